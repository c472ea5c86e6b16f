"""Run an engine that might hang in a process of its own, with a deadline on every call."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any

from ..explain.steps import Replay, Word
from ..system import Worker, WorkerForEachCaller
from ..text.offsets import Spans
from ..text.tables import Integers
from .base import Batch, Engine, Slot

SECONDS = 5
MEMORY = 3 * 2**30
CHARACTERS_PER_SECOND = 100_000


class IsolatedEngine(Engine):
    """Encodes and decodes in a worker process, and answers questions about the tables from a copy in this process."""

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

    def encode(self, text: str, plain: bool) -> Integers:
        return self._call("encode", len(text), text, plain)  # type: ignore[no-any-return]

    def locate(self, text: str, plain: bool) -> Spans:
        return self._call("locate", len(text), text, plain)  # type: ignore[no-any-return]

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        return self._call("split", len(text), text, plain)  # type: ignore[no-any-return]

    def encode_many(self, texts: list[str]) -> Batch:
        return self._call("encode_many", sum(map(len, texts)), texts)  # type: ignore[no-any-return]

    def encode_lists(self, texts: list[str], plain: bool) -> list[list[int]]:
        return list(self._call("encode_lists", sum(map(len, texts)), texts, plain))

    def unknown_spans(self, texts: list[str]) -> tuple[Integers, Integers, Integers]:
        return self._call("unknown_spans", sum(map(len, texts)), texts)  # type: ignore[no-any-return]

    def decode(self, ids: list[int]) -> str:
        return self.decode_many([ids])[0]

    def decode_many(self, id_lists: list[list[int]]) -> list[str]:
        return list(self._call("decode_many", sum(map(len, id_lists)), id_lists))

    def _call(self, method: str, size: int, *arguments: Any) -> Any:
        seconds = SECONDS + size / CHARACTERS_PER_SECOND
        return self._workers.current.call_prepared(self._build, methodcaller(method, *arguments), seconds=seconds)
