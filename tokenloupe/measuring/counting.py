"""Count one batch of documents under any number of tokenizers.

Each distinct unit of text is encoded once and weighted by how often it occurs. The units are words where the engine
allows it, and whole documents otherwise. Tests compare both ways with a plain loop over the documents.

For the documents `to be` and `to be or be`, where ` or` takes two tokens:

    units.distinct   "to"  " be"  " or"
    units.order      0 1 | 0 1 2 1          the units of each document, split at `units.edges`
    weights          2     3      1         how often each unit occurs
    batch.ids        7     4      9 5       each unit encoded once, split at `batch.edges`
    frequencies      7: 2, 4: 3, 9: 1, 5: 1, which adds up to 7 tokens
"""

from collections import Counter
from functools import cached_property

import numpy as np

from tokenizers_registry.engines import Batch, Engine, FastCounter, FastWords
from tokenizers_registry.text import IS_SPACE, Integers, Joined, Mask, Words, bounds, distinct_words, integers

from . import losses
from .results import Tally


class Documents:
    """A batch of documents. It caches the work that is the same for every tokenizer, such as splitting into words."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self._words: dict[str, Words] = {}
        self.longest = max(map(len, texts))

    def units_for(self, engine: Engine) -> Words:
        """Split the documents into the smallest units that the engine encodes independently of each other."""
        if not engine.words_are_independent or self.longest > (engine.longest_independent_text or self.longest):
            return Words(self.texts, np.arange(len(self.texts)), np.arange(len(self.texts) + 1))
        if engine.lone_characters not in self._words:
            self._words[engine.lone_characters] = distinct_words(self.texts, engine.lone_characters)
        return self._words[engine.lone_characters]

    @cached_property
    def joined(self) -> Joined:
        return Joined(self.texts)

    @cached_property
    def counts(self) -> Counter[str]:
        separators = len(self.texts) - 1
        return Counter(
            documents=len(self.texts),
            bytes=len(self.joined.utf8) - separators,
            chars=len(self.joined.text) - separators,
            words=_count_words(self.joined.points),
        )

    def lengths(self, engine: Engine) -> tuple[Integers, Mask]:
        """Return each document's number of tokens, and whether it has an unknown token."""
        if not engine.has_ids:
            return integers(list(map(engine.count, self.texts))), np.zeros(len(self.texts), bool)
        units = self.units_for(engine)
        batch = engine.encode_many(units.distinct)
        unknown = np.diff(bounds(batch.ids == engine.unknown_id)[batch.edges])
        lengths, unknown = (
            np.add.reduceat(per_unit[units.order], units.edges[:-1]) for per_unit in (np.diff(batch.edges), unknown)
        )
        return lengths, unknown > 0

    def tally(self, engine: Engine, faster: FastWords | None = None) -> Tally:
        """Count the batch's tokens, and the text that the engine loses or changes."""
        if not engine.has_ids:
            return self._tally_without_ids(engine)
        units = self.units_for(engine)
        weights = np.bincount(units.order, minlength=len(units.distinct))
        batch = (faster or engine).encode_many(units.distinct)
        frequencies = np.bincount(batch.ids, np.repeat(weights, np.diff(batch.edges)), engine.size).astype(np.int64)
        tally = Tally(Counter(self.counts), frequencies)
        tally.counts["tokens"] = int(frequencies.sum())
        tally.counts["unknown_tokens"] = 0 if engine.unknown_id is None else int(frequencies[engine.unknown_id])
        if engine.always_lossless:
            tally.counts["lossless_documents"] = len(self.texts)
        else:
            tally.counts["oov_chars"], tally.oov = losses.out_of_vocabulary(engine, units.distinct, weights, batch)
            tally.counts["lossless_documents"], tally.changes = self._round_trip(engine, units, batch)
        return tally

    def _tally_without_ids(self, engine: Engine) -> Tally:
        """For an engine without ids, count the tokens and the characters that yield none. Nothing is decoded."""
        tally = Tally(Counter(self.counts), oov=losses.never_counted(engine, self.texts))
        tokens = sum(map(engine.count, self.texts))
        tally.counts.update(tokens=tokens, oov_chars=tally.oov.total(), only_counted=len(self.texts))
        return tally

    def fast_tally(self, engine: Engine, counter: FastCounter) -> Tally:
        """Count the documents that the fast counter accepts with it, and the rest with the engine.

        An accepted document has no unknown token and decodes to its normalized form, so it need not be decoded.
        """
        frequencies, left, normalized = counter.count(self.joined)
        lossless = len(self.texts) - len(left) - len(normalized)
        tally = Tally(Counter(self.counts), frequencies)
        tally.counts.update(tokens=int(frequencies.sum()), lossless_documents=lossless)
        if normalized:
            units = Documents(normalized).units_for(engine)
            pairs = [(unit, counter.normalize(unit)) for unit in units.distinct]
            changed = [index for index, (before, after) in enumerate(pairs) if before != after]
            weights = np.bincount(units.order)[changed]
            tally.changes = losses.change_counts(engine, [pairs[index] for index in changed], weights)
        if left:
            rest = Documents(left)
            tally.add(rest.tally(engine))
            tally.counts.subtract(rest.counts)  # The batch's sizes include these documents already.
        return tally

    def _round_trip(self, engine: Engine, units: Words, batch: Batch) -> tuple[int, Counter[tuple[str, str]]]:
        """Return how many documents decode to themselves, and what changes in the others.

        A unit decodes in one way at a document's start and in another after it, so each has two variants: its own
        number, and that plus the number of units. In the example above, `variants` is `0 4 | 0 4 5 4`.
        """
        size = len(units.distinct)
        variants = units.order + size
        variants[units.edges[:-1]] -= size
        weights = np.bincount(variants, minlength=2 * size)
        opening, following = (np.flatnonzero(half) for half in np.split(weights, 2))
        decoded = engine.decode_many(batch.picked(opening).lists()) + engine.decode_following(batch.picked(following))
        decodings = dict(zip(np.flatnonzero(weights).tolist(), decoded, strict=True))

        changed = [variant for variant, text in decodings.items() if text != units.distinct[variant % size]]
        pairs = [(units.distinct[variant % size], decodings[variant]) for variant in changed]
        is_changed, growth = np.zeros(2 * size, np.int64), np.zeros(2 * size, np.int64)
        is_changed[changed], growth[changed] = 1, [len(after) - len(before) for before, after in pairs]

        def by_document(values: Integers) -> Integers:
            return np.add.reduceat(values[variants], units.edges[:-1])

        # Changes in neighbouring units could cancel out. They can only where the document's length is unchanged.
        lossless = int((by_document(is_changed) == 0).sum())
        for index in np.flatnonzero((by_document(is_changed) > 1) & (by_document(growth) == 0)).tolist():
            own = variants[units.edges[index] : units.edges[index + 1]].tolist()
            lossless += "".join(map(decodings.__getitem__, own)) == self.texts[index]
        return lossless, losses.change_counts(engine, pairs, integers(weights[changed]))


def _count_words(points: Integers) -> int:
    """Count words as `len(text.split())` does, but without building the list of them."""
    is_space = np.concatenate([[True], IS_SPACE[points].view(bool)])
    return int(np.count_nonzero(is_space[:-1] > is_space[1:]))
