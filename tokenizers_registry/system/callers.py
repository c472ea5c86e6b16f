"""Give each caller a worker of its own, so that one's endless template or regex holds up no other.

A public server names the visitor around their slow work. All other work shares one worker.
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
"""With so many callers' workers, a new caller takes over an idle one."""
_caller: ContextVar[str] = ContextVar("caller", default="")
_allowed: ContextVar[tuple[float, float] | None] = ContextVar("allowed", default=None)
"""When the caller's work began, and the seconds that it may take."""
_all: "WeakSet[WorkerForEachCaller]" = WeakSet()
_lock = threading.Lock()


@contextmanager
def on_behalf_of(caller: str, seconds: float | None = None) -> Iterator[None]:
    """What this thread gives to a `WorkerForEachCaller` within the block is that caller's. "" is nobody's.

    After `seconds`, it is refused: each call of a worker has a deadline, but one request can make thousands.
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
    """Raises if the caller's time is up. A long loop that uses no worker calls this itself."""
    if (allowed := _allowed.get()) and time.monotonic() - allowed[0] > allowed[1]:
        raise UserError(
            f"Stopped at the limit of {allowed[1]:g} seconds. Try less, or run tokenloupe on your own machine."
        )


class WorkerForEachCaller:
    """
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
        check_time_left()
        if not (caller := _caller.get()):
            return self.shared
        with _lock:
            if caller not in self._own:
                idle = [other for other, worker in self._own.items() if worker.idle_since is not None]
                self._own[caller] = self._own.pop(idle[0]) if idle and len(self._own) >= _MOST_KEPT else self._make()
            self._own.move_to_end(caller)
            self._own[caller].idle_since = None  # Its call is about to begin.
            return self._own[caller]


def close_idle_workers(seconds: float) -> None:
    """End the callers' own workers that have had nothing to do for so long."""
    with _lock:
        for workers in _all:
            for caller, worker in list(workers._own.items()):
                if worker.idle_since is not None and time.monotonic() - worker.idle_since >= seconds:
                    workers._own.pop(caller).close()
