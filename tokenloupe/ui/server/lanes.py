"""Queue calls in lanes. A call waits only for other calls in its own lane, and no visitor can fill a lane alone."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

import anyio

from .limits import BusyError, heavy_work_at_once

T = TypeVar("T")
Lane = Literal["quick", "chat", "bulk", "loading", "risky", "survey", "slow"]
MOST_CALLS, MOST_CALLS_EACH = 256, 64
"""How many calls may be running or waiting in one lane: in all, and for each visitor of a public server."""


class Room(NamedTuple):
    """How many of a lane's calls may run at the same time: in all, and for one visitor."""

    at_once: int
    at_once_per_visitor: int


def rooms() -> dict[Lane, Room]:
    """Return the size of every lane. The lanes for heavy work grow with the machine's memory."""
    heavy = heavy_work_at_once()
    return {
        # Calls that answer a keystroke.
        "quick": Room(4, 3),
        # Keystrokes in a chat, which may have to wait for the template's process to start.
        "chat": Room(8, 2),
        # Long texts, and whole vocabularies.
        "bulk": Room(2, 1) if heavy == 1 else Room(3, 2),
        # Downloading and loading tokenizers, which may wait for the network.
        "loading": Room(6, 3),
        # A visitor's own template or regex, which may run until its deadline.
        "risky": Room(2 + 2 * heavy, 2),
        # The table of models for a short text.
        "survey": Room(2 + 2 * heavy, 2),
        # Work that occupies a process for seconds: a long text's table of models, a check, or `prefix`.
        "slow": Room(heavy, 1),
    }


class Queue:
    """The queue of one lane. A visitor's calls wait for each other first, so other visitors get turns between them."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._threads = anyio.CapacityLimiter(room.at_once)
        self._turns: dict[str, anyio.Semaphore] = {}
        self._calls: Counter[str] = Counter()

    async def run(self, visitor: str, work: Callable[[], T], most: int = MOST_CALLS) -> T:
        """Run the work in a thread when its turn comes. Refuse it if the visitor has `most` calls here already."""
        if self._calls[visitor] >= most:
            raise BusyError("Too many of your requests are waiting. Try again when some have been answered.")
        if self._calls.total() >= MOST_CALLS:
            raise BusyError("The server is busy. Try again in a moment.")
        if visitor not in self._turns:
            self._turns[visitor] = anyio.Semaphore(self._room.at_once_per_visitor, fast_acquire=True)
        self._calls[visitor] += 1
        try:
            async with self._turns[visitor]:
                return await anyio.to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._calls[visitor] -= 1
            if not self._calls[visitor]:
                del self._calls[visitor], self._turns[visitor]
