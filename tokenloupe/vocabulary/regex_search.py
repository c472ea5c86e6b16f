"""Search pieces with a user's regex. That may run without end, so it runs in a worker with a deadline."""

import threading
import weakref

import numpy as np
import regex

from tokenizers_registry.errors import UserError, blamed_on
from tokenizers_registry.tables import Mask
from tokenizers_registry.worker import Worker, WorkerStoppedError, limit_memory

from .joined import Joined

SECONDS = 3.0
_worker = Worker()
_lock = threading.Lock()
_sent: weakref.WeakSet[Joined] = weakref.WeakSet()
"""The pieces that the worker holds, if any. Sending them takes longer than searching them."""
_held: list[str] = []


def matching(pieces: Joined, pattern: str) -> Mask:
    with _lock:
        try:
            if pieces not in _sent:
                _sent.clear()
                _worker.call(_hold, pieces.texts)
                _sent.add(pieces)
            return _worker.call(_search, pattern, seconds=SECONDS)
        except WorkerStoppedError:
            _sent.clear()
            raise UserError(
                f"The regex was stopped after {SECONDS:.0f} seconds. "
                "Simplify it; repeats inside repeats, such as (a+)+, are the usual cause."
            ) from None


def _hold(pieces: list[str]) -> None:
    limit_memory(2**30)
    _held[:] = pieces


def _search(pattern: str) -> Mask:
    with blamed_on("That is not a regex that can be run: {reason}. Mend it, or search by text."):
        return np.frombuffer(bytearray(map(bool, map(regex.compile(pattern, cache_pattern=False).search, _held))), bool)
