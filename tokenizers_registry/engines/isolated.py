"""Run an engine that might hang in a process of its own, with a deadline on every call."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any

from ..explain.steps import Replay, Word
from ..system import Worker, WorkerForEachCaller
from .base import Engine, Slot

SECONDS = 5
MEMORY = 3 * 2**30
CHARACTERS_PER_SECOND = 100_000


def _in_worker(method: str) -> Any:
    """Make a method that calls the worker's engine, with a deadline that grows with the size of the input."""

    def call(self: "IsolatedEngine", given: str | list[Any], *arguments: Any, **options: Any) -> Any:
        size = len(given) if isinstance(given, str) else sum(map(len, given))
        task = methodcaller(method, given, *arguments, **options)
        return self._workers.current.call_prepared(self._build, task, seconds=SECONDS + size / CHARACTERS_PER_SECOND)

    return call


class IsolatedEngine(Engine):
    """Encodes and decodes in a worker process, and answers questions about the tables from a copy in this process."""

    encode = _in_worker("encode")
    encode_many = _in_worker("encode_many")
    encode_lists = _in_worker("encode_lists")
    locate = _in_worker("locate")
    split = _in_worker("split")
    unknown_spans = _in_worker("unknown_spans")
    decode_many = _in_worker("decode_many")

    def __init__(self, engine: Engine, name: str, build: Callable[[], Engine]) -> None:
        """Wrap `engine`. The worker calls `build` to make its own copy."""
        self._local, self._build = engine, build
        stopped = (
            f"{name} was stopped after {{seconds}} seconds: it takes too long or too much memory on this text. "
            "A regex with repeats inside repeats, such as (a+)+, is the usual cause: simplify it."
        )
        self._workers = WorkerForEachCaller(lambda: Worker(stopped, memory=MEMORY))
        flags = {"always_lossless", "only_normalizes", "words_are_independent", "may_hang"}
        for field in Engine.__annotations__.keys() | flags:
            setattr(self, field, getattr(engine, field))

    def piece(self, id: int) -> bytes | None:
        return self._local.piece(id)

    def meaning(self, id: int) -> bytes | None:
        return self._local.meaning(id)

    def layout(self, sequences: int, add_special: bool) -> list[Slot]:
        return self._local.layout(sequences, add_special)

    def replay(self, word: Word) -> Replay | None:
        return self._local.replay(word)

    def decode(self, ids: list[int]) -> str:
        return str(self.decode_many([ids])[0])
