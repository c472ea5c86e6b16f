"""The two tokenizers that are compared, the texts for which their ids differ, and the outcomes of a comparison."""

import os
import re
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tokenizers_registry import Tokenizer
from tokenizers_registry.engines import Batch
from tokenizers_registry.formats import Declarations
from tokenizers_registry.text import Mask, bounds


class Difference(NamedTuple):
    """A short description of each tokenizer's value, and the input that shows the difference if one is needed."""

    first: str
    second: str
    given: str = ""


class NotCompared(NamedTuple):
    reason: str


Outcome = Difference | NotCompared | None
"""None means that the two agree."""


def special_tokens(tokenizer: Tokenizer) -> dict[str, int]:
    """Return the ids of the special tokens and of the unknown token, by spelling."""
    engine = tokenizer.engine
    ids = sorted(id for id in {*engine.special_ids, engine.unknown_id} if id is not None)
    return {tokenizer.piece(id): id for id in ids if engine.meaning(id)}


def shown_token(tokenizer: Tokenizer, id: int) -> str:
    """Format an id with its piece. A config may name an id that the vocabulary lacks."""
    is_known = 0 <= id < tokenizer.vocab_size and tokenizer.engine.piece(id) is not None
    return f"{tokenizer.piece(id)} ({id})" if is_known else f"{id} (no token)"


class Side:
    """One of the two tokenizers, with a `name` that tells it apart from the other."""

    def __init__(self, tokenizer: Tokenizer, name: str) -> None:
        self.tokenizer, self.engine, self.name = tokenizer, tokenizer.engine, name

    @cached_property
    def meanings(self) -> list[bytes | None]:
        """The bytes that each id stands for, or None for an id that is not in use."""
        return list(map(self.engine.meaning, range(self.engine.size)))

    @cached_property
    def entries(self) -> frozenset[bytes | None]:
        return frozenset(self.meanings)

    @cached_property
    def special(self) -> dict[str, int]:
        return special_tokens(self.tokenizer)

    @cached_property
    def declared(self) -> Declarations:
        return self.tokenizer.declarations()

    def encode_plain(self, texts: list[str]) -> Batch:
        with self.tokenizer.failures_explained():
            return self.engine.encode_many(texts)

    def decode(self, lists: list[list[int]]) -> list[str]:
        with self.tokenizer.failures_explained():
            return self.engine.decode_many(lists)


class Pair:
    def __init__(self, first: Tokenizer, second: Tokenizer) -> None:
        names = _short_names(_title(first), _title(second))
        self.first, self.second = Side(first, names[0]), Side(second, names[1])
        self.sides = self.first, self.second
        self._special = {*self.first.special, *self.second.special}
        self._lengths = {len(spelling) for spelling in self._special}
        openings = "|".join({re.escape(spelling[:2]) for spelling in self._special}) or "(?!)"
        self._opening, self._openings = re.compile(openings).search, re.compile(f"(?={openings})").finditer

    def holds_special(self, text: str) -> bool:
        """Tell whether the text spells a special token of either tokenizer."""
        if not self._opening(text):
            return False
        starts = (match.start() for match in self._openings(text))
        return any(text[start : start + length] in self._special for start in starts for length in self._lengths)

    def differs(self, texts: list[str]) -> Mask:
        """Return a mask of the texts for which `encode` gives different ids."""
        if not texts:
            return np.zeros(0, bool)
        found = _unequal(self.first.encode_plain(texts), self.second.encode_plain(texts))
        # Batch encoding ignores special tokens, so texts that spell one are encoded again one by one.
        for index in compress(range(len(texts)), map(self.holds_special, texts)):
            found[index] = self.first.tokenizer.encode(texts[index]) != self.second.tokenizer.encode(texts[index])
        return found

    def differing(self, texts: list[str]) -> list[str]:
        return list(compress(texts, self.differs(texts).tolist()))


def _title(tokenizer: Tokenizer) -> str:
    """Return the name that was asked for with the tokenizer behind it, since two models may share one."""
    source = tokenizer.source
    return f"{source.asked_for} ({source.label})" if source.asked_for else source.label


def _short_names(first: str, second: str) -> tuple[str, str]:
    """Shorten two paths to as few of their last parts as tell them apart."""
    for count in range(1, max(len(Path(name).parts) for name in (first, second)) + 1):
        one, other = (
            str(Path(*Path(name).parts[-count:])) if os.path.exists(name) else name for name in (first, second)
        )
        if one != other:
            return one, other
    return "the first", "the second"


def _unequal(first: Batch, second: Batch) -> Mask:
    """Return a mask of the texts whose ids differ between the two batches.

    >>> _unequal(Batch.of([[1], [2, 3], [4], []]), Batch.of([[1], [2], [5], []])).tolist()
    [False, True, True, False]
    """
    lengths, other_lengths = np.diff(first.edges), np.diff(second.edges)
    as_long = lengths == other_lengths
    mismatches = bounds(first.ids[np.repeat(as_long, lengths)] != second.ids[np.repeat(as_long, other_lengths)])
    unequal = ~as_long
    unequal[as_long] = np.diff(mismatches[bounds(lengths[as_long])]) > 0
    return np.asarray(unequal)
