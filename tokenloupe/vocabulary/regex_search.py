"""Search pieces with a user's regex. A regex may never finish, so it runs in a worker with a deadline."""

from collections.abc import Callable

import numpy as np
import regex

from tokenizers_registry.errors import as_user_error
from tokenizers_registry.system import Worker, WorkerForEachCaller
from tokenizers_registry.text import Mask

SECONDS = 3.0
_STOPPED = (
    "The regex was stopped after {seconds} seconds. "
    "Simplify it; repeats inside repeats, such as (a+)+, are the usual cause."
)
_workers = WorkerForEachCaller(lambda: Worker(_STOPPED, memory=2**30))


def matching(pieces: Callable[[], list[str]], pattern: str) -> Mask:
    """Return a mask of the matching pieces. The worker keeps the pieces, since sending them is slower than a search."""
    return _workers.current.call_prepared(pieces, _search, pattern, seconds=SECONDS)


def _search(pieces: list[str], pattern: str) -> Mask:
    with as_user_error("The regex is not valid: {reason}. Fix it, or search by text."):
        found = bytearray(map(bool, map(regex.compile(pattern, cache_pattern=False).search, pieces)))
    return np.frombuffer(found, bool)
