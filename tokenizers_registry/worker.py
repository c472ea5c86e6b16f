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
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from .errors import UserError

T = TypeVar("T")


class WorkerStoppedError(UserError):
    """The worker ran out of time or memory, or was killed."""


class Worker:
    """One child process, started on first use and again after it stops. Calls run one at a time."""

    def __init__(self, *, background: bool = False, environment: Mapping[str, str] | None = None) -> None:
        self._arguments = ["background"] if background else []
        self._environment = environment or {}
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._retired = False

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            # The child sees the parent's modules, and nothing from the current folder.
            search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", *self._arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": search_path, **self._environment},
                # Ctrl-C is for the parent, which then closes its workers. In a session of its own, Linux would give
                # the child a fair share of the processor however nice it was.
                process_group=0 if os.name == "posix" else None,
            )
            self._end = weakref.finalize(self, _end, self._process)
        return self._process

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float | None = None) -> T:
        """`function(*arguments)` in the child. The function must be importable."""
        with self._lock:
            process = self._start()
            assert process.stdin and process.stdout
            try:
                if self._retired:
                    raise EOFError
                process.stdin.write(pickle.dumps((function, arguments, seconds)))
                process.stdin.flush()
                failed, value = pickle.load(process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
                self.close()
                raise WorkerStoppedError("The work was stopped: it ran out of time or memory.") from error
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
        """Close for good: a call that is just about to begin fails too."""
        self._retired = True
        self.close()


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            assert pipe
            pipe.close()


def limit_memory(size: int) -> None:
    """Called in a worker: make allocations beyond `size` bytes fail, where the platform can."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def serve() -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not mix with the replies.
    if "background" in sys.argv and hasattr(os, "nice"):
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
            except Exception as error:
                reply = pickle.dumps((True, error if isinstance(error, UserError | OSError) else _portable(error)))
            faulthandler.cancel_dump_traceback_later()
            replies.write(reply)
            replies.flush()
    os._exit(0)


def _portable(error: Exception) -> Exception:
    import traceback

    return RuntimeError("".join(traceback.format_exception(error)))


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
