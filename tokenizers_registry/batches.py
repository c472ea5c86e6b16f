"""Encode many texts at once, by the quickest way that is exact for an engine."""

import threading
from collections.abc import Callable
from functools import cached_property, partial
from itertools import compress

import numpy as np

from .engines import Batch, Engine
from .engines.fast_counter import DisagreementError, FastCounter
from .text.offsets import bounds
from .text.words import distinct_words

Lists = list[list[int]]

_LEAST = 50_000
"""A batch of fewer characters repeats too few words to gain from encoding each distinct word once."""
_MOST = 16_000_000
"""A batch of more characters is encoded in two halves, to keep memory flat."""
_CHARACTERS_A_WORD = 4
"""Encoding a word by itself costs about as much as this many more characters."""


class BatchEncoder:
    """Encodes lists of texts for one engine, and moves to the fast counter once it has seen enough text."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._characters, self._lock = engine, 0, threading.Lock()

    def __call__(self, texts: list[str], plain: bool) -> Lists:
        size, half = sum(map(len, texts)), len(texts) // 2
        if size > _MOST and half:
            return self(texts[:half], plain) + self(texts[half:], plain)
        self._characters += size
        openings = [] if plain else self._engine.special_openings
        is_plain = [bool(text) and not any(map(text.__contains__, openings)) for text in texts]
        found = iter(self._plain(list(compress(texts, is_plain))))
        lists = [next(found) if was_encoded else None for was_encoded in is_plain]
        return _completed(lists, texts, partial(self._engine.encode_lists, plain=plain))

    @cached_property
    def _fast(self) -> FastCounter | None:
        return FastCounter.of(self._engine)

    def _plain(self, texts: list[str]) -> Lists:
        lists: list[list[int] | None] = [None] * len(texts)
        # Only one thread at a time can use the fast counter. The others use the engine, and do not wait.
        if texts and FastCounter.pays_off(self._engine, self._characters) and self._lock.acquire(blocking=False):
            try:
                lists = self._fast.encode_each(texts) if self._fast else lists
            except DisagreementError:
                self._fast = None
            finally:
                self._lock.release()
        return _completed(lists, texts, self._by_words)

    def _by_words(self, texts: list[str]) -> Lists:
        """Encode each distinct word once where that is exact and saves work, and otherwise encode the whole texts."""
        engine, size, longest = self._engine, sum(map(len, texts)), max(map(len, texts))
        if size >= _LEAST and engine.words_are_independent and longest <= (engine.longest_independent_text or longest):
            distinct, order, edges = distinct_words(texts, engine.lone_characters)
            if sum(map(len, distinct)) + _CHARACTERS_A_WORD * len(distinct) < size:
                words = engine.encode_many(distinct)
                return Batch(words.picked(order).ids, bounds(np.diff(words.edges)[order])[edges]).lists()
        return engine.encode_lists(texts, True)


def _completed(lists: list[list[int] | None], texts: list[str], encode: Callable[[list[str]], Lists]) -> Lists:
    """Fill the gaps in `lists` by calling `encode` on the texts that have no ids yet."""
    left = [text for text, ids in zip(texts, lists, strict=True) if ids is None]
    found = iter(encode(left) if left else ())
    return [next(found) if ids is None else ids for ids in lists]
