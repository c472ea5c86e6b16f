"""Where a job's shards are counted: in processes on this machine, on a Dask cluster, or in this process."""

import math
import os
import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tokenizers_registry.errors import UserError, as_user_error
from tokenizers_registry.notices import Argument, InTerminal, Notice, Retry
from tokenizers_registry.system import Worker, cpu_quotas

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
# Each worker has a core to itself, so the libraries' own threads would only compete.
_ONE_THREAD = {"TOKENIZERS_PARALLELISM": "false", "RAYON_NUM_THREADS": "1"}
# Make glibc reuse one shard's memory for the next, instead of returning it and asking for it again page by page.
_MALLOC_SETTINGS = ("hugetlb=1", f"mmap_threshold={2**25}", f"trim_threshold={2**26}")
_REUSED_MEMORY = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC_SETTINGS)}
_KILLED = Notice(
    "A worker was killed, most likely for lack of memory.",
    Retry("Run it again to resume."),
    InTerminal("A smaller number of workers needs less memory."),
)


class Pending(Protocol[T_co]):
    def result(self) -> T_co: ...

    def exception(self, timeout: float) -> BaseException | None: ...


def finished(pending: Pending[T], tick: Callable[[], None]) -> Pending[T]:
    """Wait for a call to end, calling `tick` several times a second. `tick` may raise to stop the wait."""
    while True:
        tick()
        with suppress(TimeoutError):
            pending.exception(timeout=0.2)
            return pending


def usable_cores() -> int:
    """Return how many cores this process can keep busy, given its CPU affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min([cores, *cpu_quotas(Path("/"))]))


class Pool(Protocol):
    size: int

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]: ...

    def close(self) -> None: ...


class InlinePool:
    """Runs each call at once in this process, for work that takes less time than starting another process would."""

    size = 1

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]:
        outcome: Future[T] = Future()
        try:
            outcome.set_result(function(*arguments))
        except Exception as error:
            outcome.set_exception(error)
        return outcome

    def close(self) -> None:
        pass


class LocalPool:
    def __init__(self, size: int, background: bool = False, killed: str = _KILLED, threaded: bool = False) -> None:
        """Make a pool of `size` processes. `killed` is the error message for one that dies.

        In a `threaded` pool, the libraries in each worker may use every core.
        """
        if size < 1:
            raise UserError(f"There cannot be {size} workers.", Argument("Give 1 or more with {}.", "workers"))
        self.size = size
        environment = {} if threaded else _ONE_THREAD | _REUSED_MEMORY
        self._workers = [Worker(killed, background=background, environment=environment) for _ in range(size)]
        # Reuse the latest idle worker first, so that a small job never starts the other processes.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]:
        return self._threads.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        worker = self._idle.get()
        try:
            return worker.call(function, *arguments)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()


class ClusterPool:
    """A pool on a Dask cluster. If a worker dies, Dask runs its shards again on another."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise UserError(
                "A cluster needs Dask.", InTerminal('Install the extra: pip install ".[cluster]".')
            ) from error
        with as_user_error(f"No Dask scheduler answers at {address} ({{reason}}). Start one with `dask scheduler`."):
            self._client = Client(address, timeout=10, set_as_default=False)
        try:
            with as_user_error(f"The scheduler at {address} has no workers. Start some with `dask worker {address}`."):
                self._client.wait_for_workers(1, timeout=30)
        except BaseException:
            self.close()
            raise
        self.size = sum(self._client.nthreads().values())

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]:
        # Bind the arguments first, so that Dask does not search the arguments for tasks of its own.
        future: Pending[T] = self._client.submit(partial(function, *arguments), pure=False)
        return future

    def close(self) -> None:
        self._client.close()
