"""Run functions in a process of their own, which can be given a deadline or be killed.

`multiprocessing` would import the caller's main script again in every child, and its children outlive a killed parent.
Only this package's own calls and replies are pickled here; no user's file ever is.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from ..errors import UserError
from .scratch import sweep_scratch

T = TypeVar("T")
_PREPARING_SECONDS = 180
_state: list[object] = []
"""In a child process, this holds the result of the last `prepare` function."""
_exiting = threading.Lock()
default_memory: ContextVar[int | None] = ContextVar("default_memory", default=None)
"""The memory limit of a worker that is made without one. `on_behalf_of` sets it for a public server's visitors."""


class WorkerStoppedError(UserError):
    """The worker ran out of time or memory, or was killed."""


class Worker:
    """One child process, started on first use and again after it stops. Calls run one at a time.

    >>> worker = Worker()
    >>> worker.call(pow, 2, 5)
    32
    >>> from functools import partial
    >>> letters = partial(list, "abca")
    >>> worker.call_prepared(letters, list.count, "a")
    2
    >>> worker.close()
    """

    def __init__(
        self,
        stopped: str = "The work was stopped: it ran out of time or memory. Try less at once.",
        *,
        memory: int | None = None,
        background: bool = False,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """`stopped` is the message for a call that the child does not survive, with its deadline as `{seconds}`.

        Beyond `memory` bytes the child's allocations fail. A `background` child lets every other process go first.
        """
        self._stopped = stopped
        self._serve = f"from {__name__} import serve; serve({memory or default_memory.get()!r}, {background!r})"
        self._environment = environment or {}
        self._process: subprocess.Popen[bytes] | None = None
        self._prepared_by: Callable[[], object] | None = None
        self._lock = threading.Lock()
        self._retired = False
        self.idle_since: float | None = time.monotonic()
        """When the last call ended, or None during a call."""

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            self.idle_since = None
            try:
                yield
            finally:
                self.idle_since = time.monotonic()

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._prepared_by = None
            # The child sees the parent's modules, and nothing from the current folder.
            search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", self._serve],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": search_path, **self._environment},
                # Its own process group keeps Ctrl-C from the child; the parent closes it instead. A new session would
                # too, but Linux would then give the child a fair share of the processor despite its low priority.
                process_group=0 if os.name == "posix" else None,
            )
            self._end = weakref.finalize(self, _end, self._process)
        return self._process

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
        """Run `function(*arguments)` in the child, for at most `seconds`. The function must be importable."""
        with self._turn():
            return self._exchange(self._start(), function, arguments, seconds)

    def call_prepared(
        self, prepare: Callable[[], object], function: Callable[..., T], *arguments: Any, seconds: float | None = None
    ) -> T:
        """Run `function(state, *arguments)` in the child, where `state` is the result of `prepare()` there.

        Preparing does not count towards `seconds`. The child keeps the state for as long as calls pass the same
        `prepare`, and a restarted child is prepared again.
        """
        with self._turn():
            process = self._start()
            if self._prepared_by is not prepare:
                self._prepared_by = None
                self._exchange(process, _prepare, (prepare,), _PREPARING_SECONDS)
                self._prepared_by = prepare
            result: T = self._exchange(process, _with_state, (function, *arguments), seconds)
            return result

    def _exchange(
        self,
        process: "subprocess.Popen[bytes]",
        function: Callable[..., T],
        arguments: tuple[Any, ...],
        seconds: float | None,
    ) -> T:
        assert process.stdin and process.stdout
        request = pickle.dumps((function, arguments, seconds))
        try:
            if self._retired:
                raise EOFError
            process.stdin.write(request)
            process.stdin.flush()
            failed, value = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.close()
            if "{seconds}" in self._stopped:
                raise WorkerStoppedError(self._stopped.replace("{seconds}", f"{seconds or 0:.0f}")) from error
            raise WorkerStoppedError(self._stopped) from error
        except BaseException:
            self.close()
            raise
        if failed:
            raise value
        result: T = value
        return result

    def close(self) -> None:
        """Kill the child, even in the middle of a call from another thread."""
        if self._process is not None:
            self._end()
            self._process = None

    def retire(self) -> None:
        """Close the worker permanently, so that a call that is just about to begin fails too."""
        self._retired = True
        self.close()


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            assert pipe
            pipe.close()


def serve(memory: int | None, background: bool) -> None:
    """Run the child process: read each call from standard input, and write its result to standard output."""
    if memory:
        with suppress(ImportError, ValueError, OSError):  # Not every platform has this limit.
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not mix with the replies.
    if background and hasattr(os, "nice"):
        os.nice(19)
    gc.set_threshold(100_000)  # Workers make millions of small lists, and next to no cycles.
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    with open(os.devnull, "w") as nowhere, suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            if seconds:
                # This timer runs in C, so it fires even while a regex engine holds the interpreter.
                faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                reply = pickle.dumps((False, function(*arguments)))
            except MemoryError:
                os._exit(1)  # The parent reports that the work ran out of memory.
            except Exception as error:
                reply = pickle.dumps((True, error if isinstance(error, UserError | OSError) else _portable(error)))
            faulthandler.cancel_dump_traceback_later()
            replies.write(reply)
            replies.flush()
            del function, arguments, reply  # They hold a user's text, and the next call may be long in coming.
    time.sleep(0.1)  # A killed parent's pipes close a moment before its locks are released.
    _clean_up_and_exit()


def _prepare(prepare: Callable[[], object]) -> None:
    _state.clear()
    _state.append(prepare())


def _with_state(function: Callable[..., T], *arguments: Any) -> T:
    return function(*_state, *arguments)


def _portable(error: Exception) -> Exception:
    """Return a stand-in for an exception that may not survive pickling. Its message is the traceback."""
    import traceback

    return RuntimeError("".join(traceback.format_exception(error)))


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    _clean_up_and_exit()


def _clean_up_and_exit() -> None:
    """Delete abandoned temporary folders and exit. A killed parent leaves them, with its user's text inside."""
    try:
        _exiting.acquire()  # Both threads notice, and the second must not end the process while the first deletes.
        sweep_scratch()
    finally:
        os._exit(1)
