"""A GGUF file's vocabulary, and the interface of each of llama.cpp's kinds of tokenizer that is built from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...explain.steps import Explainable, Replay, Word
from ...text.alignment import Origins, origins_by_parts
from ...text.offsets import bounds, integers
from ...text.pieces import BYTE_PIECE, WORD_MARKER
from ...text.tables import Integers
from ...text.words import gather
from ..base import Facts

DROPPED = -1
"""Takes the place of an id for bytes that get no token."""


class EntryType(IntEnum):
    """The values of `tokenizer.ggml.token_type`."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


@dataclass(frozen=True)
class Entries:
    """A vocabulary as three columns, which are indexed by id."""

    spellings: list[str]
    types: Integers
    scores: list[float]

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.spellings, range(len(self)), strict=True))

    def of_type(self, *types: EntryType) -> list[int]:
        return list(np.flatnonzero(np.isin(self.types, types)).tolist())


class Tokens(NamedTuple):
    """The tokens of some words, one word after another, and how many bytes of its word each stands for."""

    ids: Integers
    sizes: Integers

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> "Tokens":
        return cls(*integers(list(pairs)).reshape(-1, 2).T)

    def replacing(self, places: Integers, replacement: Callable[[int], list[tuple[int, int]]]) -> "Tokens":
        """Replace the token at each of `places` with the `(id, size)` pairs that `replacement` gives for it."""
        if not len(places):
            return self
        lists = list(map(replacement, places.tolist()))
        new = Tokens.of(pair for pairs in lists for pair in pairs)
        order = np.arange(len(self.ids))
        edges = bounds(integers([1] * len(order) + list(map(len, lists))))
        order[places] = len(order) + np.arange(len(places))
        picks = gather(edges, order)
        return Tokens(np.append(self.ids, new.ids)[picks], np.append(self.sizes, new.sizes)[picks])


class Model(ABC):
    """Turns the text between added tokens into tokens: `normalize`, then `words`, then `encode`."""

    facts: Facts
    unknown_id: int | None = None
    adds_bos = False
    """Whether a BOS token is added when the file does not say."""
    adds_space = False
    """Whether encoding puts a space before the text, which decoding then removes."""
    splits_words = True
    """Whether the text is split into words. If not, the whole text is one word."""
    splits_before_spaces = False
    """Whether a word always ends before a space that follows anything but white space."""
    may_hang = False
    keeps_bytes = False
    """Whether the pieces of any text's tokens join up to that text."""

    def __init__(self, entries: Entries) -> None:
        self.entries = entries

    @abstractmethod
    def normalize(self, text: str) -> str: ...

    def origins(self, text: str, normalized: str) -> Origins:
        """Map each normalized character to its source. By default they match one for one, after any added prefix."""
        parts = np.ones(len(normalized), int)
        parts[: len(normalized) - len(text)] = 0
        return origins_by_parts(parts, np.ones(len(normalized), int))

    def words(self, normalized: str) -> list[str]:
        """Split a normalized text into words, which are never empty and join up to that text."""
        return [normalized] if normalized else []

    @abstractmethod
    def encode(self, words: list[str]) -> Tokens: ...

    @abstractmethod
    def replay(self, word: Word, engine: Explainable) -> Replay | None: ...

    def shown(self, normalized: str) -> str:
        return normalized.replace(WORD_MARKER, " ")

    def meaning(self, spelling: str) -> bytes:
        """Return the bytes that an ordinary entry stands for."""
        byte = BYTE_PIECE.fullmatch(spelling) if self.facts.byte_fallback else None
        return bytes.fromhex(byte[1]) if byte else self.shown(spelling).encode()

    def piece(self, spelling: str) -> bytes:
        """Return the bytes that are shown for an ordinary entry."""
        return self.meaning(spelling)


def byte_spelling(byte: int) -> str:
    return f"<0x{byte:02X}>"


def sizes_of(texts: Iterable[str]) -> Integers:
    return integers(list(map(len, map(str.encode, texts))))
