"""Run an engine that might hang in a process of its own, with a deadline on every call."""

from typing import Any

from ..errors import UserError, blamed_on
from ..explain.steps import Replay, Word
from ..offsets import Spans
from ..source import Source
from ..tables import Integers
from ..worker import Worker, WorkerStoppedError, limit_memory
from .base import Batch, Engine, Slot

SECONDS = 5
MEMORY = 3 * 2**30
CHARACTERS_PER_SECOND = 100_000
_hosted: dict[str, Engine] = {}


class IsolatedEngine(Engine):
    """Tables are read from a copy in this process. Whatever runs a regex over text is done by the worker's copy."""

    def __init__(self, engine: Engine, source: Source) -> None:
        self._local, self._source = engine, source
        self._worker = Worker()
        for name in Engine.__annotations__.keys() | {"always_lossless", "words_are_independent", "may_hang"}:
            setattr(self, name, getattr(engine, name))

    def piece(self, id: int) -> bytes | None:
        return self._local.piece(id)

    def meaning(self, id: int) -> bytes | None:
        return self._local.meaning(id)

    def frame(self, sequences: int, add_special: bool) -> list[Slot]:
        return self._local.frame(sequences, add_special)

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

    def unknown_spans(self, texts: list[str]) -> tuple[Integers, Integers, Integers]:
        return self._call("unknown_spans", sum(map(len, texts)), texts)  # type: ignore[no-any-return]

    def decode(self, ids: list[int]) -> str:
        return self.decode_many([ids])[0]

    def decode_many(self, id_lists: list[list[int]]) -> list[str]:
        return list(self._call("decode_many", sum(map(len, id_lists)), id_lists))

    def _call(self, method: str, size: int, *arguments: Any) -> Any:
        seconds = SECONDS + size / CHARACTERS_PER_SECOND
        try:
            self._worker.call(_host, self._source, seconds=60)
            return self._worker.call(_run, self._source, method, arguments, seconds=seconds)
        except WorkerStoppedError as error:
            raise UserError(
                f"{self._source.name} was stopped after {seconds:.0f} seconds: it takes too long or too much memory "
                "on this text. A regex with repeats inside repeats, such as (a+)+, is the usual cause: simplify it."
            ) from error


def _host(source: Source) -> None:
    from ..formats import read

    if source.name not in _hosted:
        limit_memory(MEMORY)
        _hosted[source.name] = read(source).engine


def _run(source: Source, method: str, arguments: tuple[Any, ...]) -> Any:
    _host(source)
    with blamed_on(f"{source.name} gave up on this text ({{reason}}). Check its split pattern."):
        return getattr(_hosted[source.name], method)(*arguments)
