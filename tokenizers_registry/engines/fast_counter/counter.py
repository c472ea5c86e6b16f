"""The fast counter, the rules for which texts it may encode, and the check of its results against the engine."""

import importlib.util
import operator
import re
import unicodedata
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...text.joined import RECORD_SEPARATOR, Joined
from ...text.offsets import Spans, integers
from ...text.tables import Integers, Mask, character_table
from ..base import Batch, Engine
from ..matching import matched
from .sampling import Sampler

if TYPE_CHECKING:
    from .recipes import Recipe

CHARACTERS_PER_BUILD = 48_000_000
"""gigatoken caches every word for ever, so it is rebuilt after this many characters, at about 200 MB."""
_CHARACTERS_PER_ID = 10
"""Building a fast counter takes about as long as encoding this many characters for each id of the vocabulary."""

# The libraries know different Unicode versions. They agree on the characters of version 13, but for one: ʕ later
# ceased to be a small letter.
_SETTLED = r"[\p{Age:13.0}&&[^\x{295}]]"
_IS_UNSETTLED = character_table(lambda character: not matched(_SETTLED, character))


class FastCount(NamedTuple):
    frequencies: Integers
    """How often each id occurs in the texts that it counted."""
    left: list[str]
    """The texts that it might get wrong, and so did not count."""
    normalized: list[str]
    """The counted texts that NFC changes. The others decode to themselves."""


class FastCounter:
    """Counts plain texts as an engine would.

    Three things keep it exact. It exists only for the pipelines of `recipes.py`. It leaves any text that it could get
    wrong to the engine. And a sample of every batch is encoded by both.
    """

    def __init__(self, engine: Engine, recipe: "Recipe", for_prompts: bool = False) -> None:
        self._engine, self._recipe = engine, recipe
        # Rebuilding more often saves memory, and costs little beside the time that laying out prompts takes.
        self._characters_per_build = CHARACTERS_PER_BUILD // (4 if for_prompts else 1)
        self._tokenizer = recipe.build()
        self._characters = 0
        self._sampler = Sampler("gigatoken")

    @classmethod
    def of(cls, engine: Engine, for_prompts: bool = False) -> "FastCounter | None":
        """Build the engine's fast counter, or return None if gigatoken is missing or not known to be exact for it."""
        from .recipes import recipe_for  # This is imported late, because it imports every engine's library.

        recipe = recipe_for(engine) if importlib.util.find_spec("gigatoken") else None
        try:
            return cls(engine, recipe, for_prompts) if recipe and (recipe.added or not for_prompts) else None
        except (ImportError, RuntimeError):  # It does not run on this machine, or refuses the vocabulary.
            return None

    @staticmethod
    def pays_off(engine: Engine, characters: int) -> bool:
        """Tell whether encoding this many characters on the engine would take longer than building its fast counter."""
        return characters > _CHARACTERS_PER_ID * engine.size

    def normalize(self, text: str) -> str:
        # Python's quick check is safe: a text that is in NFC under a later Unicode is so under earlier ones too.
        normalize = self._recipe.normalize
        return normalize(text) if normalize and not unicodedata.is_normalized("NFC", text) else text

    def count(self, joined: Joined) -> FastCount:
        """Count how often each id occurs in the texts. No text may be empty."""
        ids, is_unsafe, is_changed = self._encode_safe(joined)
        separator = self._tokenizer.vocab_size - 1
        frequencies = np.zeros(self._engine.size, np.int64)
        own = np.bincount(ids, minlength=separator + 1)[:separator]
        frequencies[slice(None) if self._recipe.ids is None else self._recipe.ids] = own
        return FastCount(frequencies, _picked(joined.texts, is_unsafe), _picked(joined.texts, is_changed & ~is_unsafe))

    def encode_each(self, texts: list[str]) -> list[list[int] | None]:
        """Return the ids of each plain text, or None for a text that it might get wrong. No text may be empty."""
        ids, is_unsafe, _ = self._encode_safe(Joined(texts))
        own, edges = Batch.split_at(ids, self._tokenizer.vocab_size - 1)
        lists = iter(Batch(own if self._recipe.ids is None else self._recipe.ids[own], edges).lists())
        return [None if is_left_out else next(lists) for is_left_out in is_unsafe.tolist()]

    def lengths(self, texts: list[str]) -> Integers:
        """Return each text's number of tokens. The engine encodes those that are refused. No text may be empty."""
        ids, is_unsafe, _ = self._encode_safe(Joined(texts))
        lengths = np.zeros(len(texts), np.int32)
        if not is_unsafe.all():
            lengths[~is_unsafe] = np.diff(Batch.split_at(ids, self._tokenizer.vocab_size - 1).edges)
        if is_unsafe.any():
            lengths[is_unsafe] = np.diff(self._engine.encode_many(_picked(texts, is_unsafe)).edges)
        return lengths

    def _encode_safe(self, joined: Joined) -> tuple[Integers, Mask, Mask]:
        """Encode the safe texts. Return their ids, a mask of the unsafe texts, and a mask of those that NFC changes."""
        texts, prefix = joined.texts, self._recipe.prefix
        normalized = list(map(self.normalize, texts)) if self._recipe.normalize else texts
        is_changed = np.fromiter(map(operator.ne, texts, normalized), bool, len(texts))
        given = Joined([prefix + text for text in normalized]) if prefix or is_changed.any() else joined
        is_unsafe = self._unsafe(given)
        is_unsafe[is_changed] |= self._unsafe(Joined(_picked(texts, is_changed)))
        if is_unsafe.all():
            return integers(), is_unsafe, is_changed
        ids = self._encode(Joined(_picked(given.texts, ~is_unsafe)) if is_unsafe.any() else given)
        self._check(_picked(texts, ~is_unsafe), ids, np.flatnonzero(ids == self._tokenizer.vocab_size - 1))
        return ids, is_unsafe, is_changed

    def locate_each(self, texts: list[str]) -> dict[str, Spans]:
        """Return what `engine.locate(text, plain=False)` would, for each safe text. This needs `for_prompts`.

        The engine encodes the stretches between added tokens separately. So each added token is replaced by a separator
        for encoding, and gets its own id back afterwards.
        """
        added = self._recipe.added or {}
        texts = [text for text in texts if RECORD_SEPARATOR not in text and self.normalize(text) == text]
        found = {text: self._added_tokens.split(text) for text in texts}
        is_unsafe = self._unsafe(Joined([" ".join(pieces[::2]) for pieces in found.values()] or [""]))
        if not (texts := _picked(list(found), ~is_unsafe)):
            return {}
        ids = self._encode(Joined([piece for text in texts for piece in found[text][::2]]))
        separators = np.flatnonzero(ids == self._tokenizer.vocab_size - 1)
        tokens = [id for text in texts for id in (*map(added.__getitem__, found[text][1::2]), -1)][:-1]
        if len(separators) == len(tokens):
            ids = ids.copy()
            ids[separators] = tokens
            batch = Batch.split_at(ids, -1)
            lengths, edges = self._engine.piece_lengths[batch.ids], batch.edges.tolist()
            own = {text: slice(*edge) for text, edge in zip(texts, pairwise(edges), strict=True)}
            sample = [texts[index] for index in self._sampler.choose(texts)]
            if all(np.array_equal(batch.ids[own[text]], self._engine.encode(text, False)) for text in sample):
                spans_of = self._engine.spans_by_length
                located = {text: spans_of(batch.ids[at], text.encode(), lengths[at]) for text, at in own.items()}
                return {text: spans for text, spans in located.items() if spans}
        raise self._sampler.disagreement()

    @cached_property
    def _added_tokens(self) -> re.Pattern[str]:
        return re.compile(f"({'|'.join(map(re.escape, self._recipe.added or ()))})")

    def _unsafe(self, joined: Joined) -> Mask:
        """Return a mask of the texts for which gigatoken might give other tokens than the engine."""
        is_unsafe = joined.containing(RECORD_SEPARATOR, *self._recipe.unsafe)
        if self._recipe.splits_by_class and not joined.text.isascii():
            is_unsafe |= joined.holding(np.flatnonzero(_IS_UNSETTLED[joined.points].view(bool)))
        if longest := self._engine.longest_independent_text:
            is_unsafe |= joined.lengths > longest
        return is_unsafe

    def _encode(self, joined: Joined) -> Integers:
        """Encode the texts into gigatoken's own ids, with the separator's id between one text and the next."""
        if self._characters > self._characters_per_build:
            del self._tokenizer  # Free the old one first, or both would be in memory.
            self._tokenizer, self._characters = self._recipe.build(), 0
        self._characters += len(joined.text)
        utf8 = joined.utf8 if self._recipe.space == " " else joined.utf8.replace(b" ", self._recipe.space.encode())
        ids: Integers = self._tokenizer.encode(utf8).view(np.int32)
        return ids

    def _check(self, texts: list[str], ids: Integers, separators: Integers) -> None:
        """Raise `DisagreementError` unless the engine gives the same ids for a sample of the texts."""
        starts, ends = np.append(0, separators + 1), np.append(separators, len(ids))
        sample = self._sampler.choose(texts)
        if len(starts) == len(texts):
            own = np.concatenate([ids[starts[index] : ends[index]] for index in sample])
            own = own if self._recipe.ids is None else self._recipe.ids[own]
            if np.array_equal(own, self._engine.encode_many([texts[index] for index in sample]).ids):
                return
        raise self._sampler.disagreement()


def _picked(texts: list[str], which: Mask) -> list[str]:
    return texts if which.all() else list(map(texts.__getitem__, np.flatnonzero(which).tolist()))
