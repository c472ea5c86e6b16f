"""Give each caller its own worker, so that one caller's endless template or regex cannot hold up the others.

A public server runs a visitor's slow work inside `on_behalf_of`. All other work shares one worker.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakSet

from ..errors import UserError
from .memory import usable_memory
from .worker import Worker, default_memory

_MOST_KEPT = 3
"""Once this many callers have a worker, a new caller takes over an idle one."""
_caller: ContextVar[str] = ContextVar("caller", default="")
_allowed: ContextVar[tuple[float, float] | None] = ContextVar("allowed", default=None)
"""When the caller's work began, and the seconds that it may take."""
_all: "WeakSet[WorkerForEachCaller]" = WeakSet()
_lock = threading.Lock()


@contextmanager
def on_behalf_of(caller: str, seconds: float | None = None) -> Iterator[None]:
    """Within the block, run this thread's work in the caller's own workers. An empty name means the shared ones.

    After `seconds`, further work is refused. Each call has its own deadline, but one request can make thousands.
    A worker made for a caller may take 2 GB plus an eighth of the memory, which is the share of its tokenizer cache.
    """
    tokens = _caller.set(caller), _allowed.set((time.monotonic(), seconds) if seconds else None)
    memory = default_memory.set(2 * 2**30 + usable_memory() // 8 if caller else None)
    try:
        yield
    finally:
        default_memory.reset(memory)
        _caller.reset(tokens[0])
        _allowed.reset(tokens[1])


def check_time_left() -> None:
    """Raise a `UserError` if the caller's time is up. A long loop that uses no worker must call this itself."""
    if (allowed := _allowed.get()) and time.monotonic() - allowed[0] > allowed[1]:
        raise UserError(
            f"Stopped at the limit of {allowed[1]:g} seconds. Try less, or run tokenloupe on your own machine."
        )


class WorkerForEachCaller:
    """A shared worker, and one more of the same kind for each caller that `on_behalf_of` names.

    >>> workers = WorkerForEachCaller(Worker)
    >>> with on_behalf_of("a visitor"):
    ...     workers.current is workers.shared
    False
    >>> workers.current is workers.shared
    True
    """

    def __init__(self, make: Callable[[], Worker]) -> None:
        self.shared, self._make = make(), make
        self._own: OrderedDict[str, Worker] = OrderedDict()
        with _lock:
            _all.add(self)

    @property
    def current(self) -> Worker:
        """Return the current caller's worker, and make it if necessary."""
        check_time_left()
        if not (caller := _caller.get()):
            return self.shared
        with _lock:
            if caller not in self._own:
                idle = [other for other, worker in self._own.items() if worker.idle_since is not None]
                self._own[caller] = self._own.pop(idle[0]) if idle and len(self._own) >= _MOST_KEPT else self._make()
            self._own.move_to_end(caller)
            self._own[caller].idle_since = None  # Mark it busy now, so that no other caller takes it.
            return self._own[caller]


def close_idle_workers(seconds: float) -> None:
    """End the callers' own workers that have been idle for at least `seconds`."""
    with _lock:
        for workers in _all:
            for caller, worker in list(workers._own.items()):
                if worker.idle_since is not None and time.monotonic() - worker.idle_since >= seconds:
                    workers._own.pop(caller).close()
