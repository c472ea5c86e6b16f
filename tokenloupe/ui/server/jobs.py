"""Run long work, such as measuring and training, as jobs that queue, report progress and can be cancelled.

A job keeps running when no page is watching it, because its visitor may be reloading or offline.
"""

import threading
import time
import uuid
from collections.abc import Callable, Container
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any

from tokenizers_registry.errors import UnknownNameError, UserError
from tokenizers_registry.notices import Retry
from tokenizers_registry.system import on_behalf_of

from .limits import BusyError, Limits, heavy_work_at_once
from .made_from import MadeFrom, of_running_job
from .messages import failure_of
from .workspace import Workspace

_MOST_QUEUED, MOST_FOR_A_VISITOR = 20, 2
_MOST_ENDED = 1000
_SECONDS_TO_STOP = 3


class StoppedError(UserError):
    """The job was cancelled, or ran out of time."""


@dataclass
class Job:
    workspace: Workspace
    seconds: float | None
    made_from: MadeFrom
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    share: float | None = None
    """The fraction of the work that is done, or None if the work does not report it."""
    label: str = "waiting for its turn"
    result: object = None
    """What the work returned. The work may also set this while it runs, to show a partial result."""
    corpora: list[str] = field(default_factory=list)
    """The names of the corpora that the job reads."""
    problem: dict[str, Any] | None = None
    outdated: str = ""
    """If the result was withdrawn because an upload changed, the sentence that says so."""
    is_cancelled: bool = False
    is_done: bool = False
    started_at: float | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started_at if self.started_at else 0

    def progress(self, share: float | None, label: str) -> None:
        """Record the job's progress. Raise `StoppedError` if the job was cancelled or has run out of time."""
        self.share, self.label = share, label
        if self.is_cancelled:
            raise StoppedError("Cancelled.")
        if self.seconds and self.elapsed > self.seconds:
            raise StoppedError(
                f"Stopped at the limit of {self.seconds:g} seconds. Try less, or run tokenloupe on your own machine."
            )


class Jobs:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._at_once = heavy_work_at_once() if limits.public else min(heavy_work_at_once(), 2)
        self._threads = ThreadPoolExecutor(self._at_once)
        self._waiting: list[tuple[Job, Callable[[Job], object]]] = []
        self._running: list[Job] = []
        self.workers = 1 if limits.public else None
        """How many processes a job may use. None means one for each core."""

    def start(self, workspace: Workspace, work: Callable[[Job], object]) -> dict[str, str]:
        with self._lock:
            for id in [id for id, job in self._jobs.items() if job.is_done][:-_MOST_ENDED]:
                del self._jobs[id]
            active = self.active()
            if self._limits.public and sum(job.workspace is workspace for job in active) >= MOST_FOR_A_VISITOR:
                raise BusyError(f"The limit is {MOST_FOR_A_VISITOR} runs at a time. Wait for one, or cancel it.")
            if len(active) >= _MOST_QUEUED:
                raise BusyError(f"The queue is full ({_MOST_QUEUED} runs). Try again in a few minutes.")
            job = Job(workspace, self._limits.job_seconds, MadeFrom(workspace))
            self._jobs[job.id] = job
            self._waiting.append((job, work))
        self._start_next()
        return {"job": job.id}

    def _start_next(self) -> None:
        """Start the oldest job for which there is room. In public mode, a visitor has at most one running."""
        with self._lock:
            busy = [job.workspace for job in self._running if self._limits.public]
            ready = [index for index, (job, _) in enumerate(self._waiting) if job.workspace not in busy]
            if not ready or len(self._running) >= self._at_once:
                return
            job, work = self._waiting.pop(ready[0])
            self._running.append(job)
        self._threads.submit(Context().run, self._run, job, work)  # No context variable outlives its job.

    def _run(self, job: Job, work: Callable[[Job], object]) -> None:
        of_running_job.set(job.made_from)
        job.started_at = time.monotonic()
        try:
            job.progress(None, "starting")
            with on_behalf_of(f"runs in {job.workspace.folder}" if self._limits.public else ""):
                job.result = work(job)
        except BaseException as error:
            job.problem = failure_of(error)
        job.is_done = True
        with self._lock:
            self._running = [other for other in self._running if other is not job]
        self._start_next()

    def forget(self, workspaces: Container[Workspace]) -> None:
        """Drop the jobs of these workspaces, because a job's result may quote the visitor's text."""
        with self._lock:
            self._jobs = {id: job for id, job in self._jobs.items() if job.workspace not in workspaces}

    def state(self, workspace: Workspace, id: str, cancel: bool) -> dict[str, Any]:
        """Return a job's progress and outcome for the page. With `cancel`, ask the job to stop first."""
        job = self._jobs.get(id)
        if job is None or job.workspace is not workspace:
            raise UnknownNameError(
                "That run is no longer known; the server may have restarted.", Retry("Start it again.")
            )
        job.is_cancelled |= cancel and not job.is_done
        if job.is_cancelled and job.started_at is None:
            job.problem, job.is_done = failure_of(StoppedError("Cancelled.")), True
        if job.is_done and job.result is not None and (change := job.made_from.change()):
            job.result, job.outdated = None, f"{change} Its result no longer holds."
        shown = {"done": job.is_done, "share": job.share, "label": job.label, "elapsed": job.elapsed}
        outcome = {"result": job.result, "problem": job.problem, "outdated": job.outdated}
        return {**shown, **outcome, "cancelled": job.is_cancelled}

    def active(self) -> list[Job]:
        return [job for job in list(self._jobs.values()) if not job.is_done]

    def cancel_all(self) -> None:
        _stop(self.active())

    def cancel_reading(self, workspace: Workspace, corpus: str) -> None:
        _stop([job for job in self.active() if job.workspace is workspace and corpus in job.corpora])


def _stop(jobs: list[Job]) -> None:
    """Cancel the jobs, and wait a few seconds for them to stop their worker processes and finish writing."""
    for job in jobs:
        job.is_cancelled = True
    deadline = time.monotonic() + _SECONDS_TO_STOP
    while any(job.started_at and not job.is_done for job in jobs) and time.monotonic() < deadline:
        time.sleep(0.02)
