"""Count the tokens of a text, however long, or of many texts, in little time and memory."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from .base import Engine
from .fast_counter import DisagreementError, FastCounter
from .places import part_edges

_PASSAGE = 2000
"""The fast counter gets passages of about this many characters, because it checks or refuses each passage whole."""
_PASSAGES_PER_CALL = 250


class TokenCount(NamedTuple):
    tokens: int
    unknown: int
    """How many of the tokens are the unknown token."""


def count_tokens(engine: Engine, text: str) -> TokenCount:
    """Count the tokens of a text, in which the spelling of a special token is ordinary text."""
    if not engine.has_ids:
        return TokenCount(engine.count(text), unknown=0)
    if counts := fast_counts(engine, [text], len(text)):
        return TokenCount(counts[0], unknown=0)
    tokens = unknown = 0
    for ids in engine.encode_in_parts(text):
        tokens += len(ids)
        unknown += 0 if engine.unknown_id is None else int((ids == engine.unknown_id).sum())
    return TokenCount(tokens, unknown)


def fast_counts(engine: Engine, texts: Iterable[str], characters: int) -> list[int] | None:
    """Count each text with the fast counter. `characters` is about how many they have in all.

    Return None if the engine should count them instead, because that is quicker or because the two disagree.
    """
    if not (engine.counts_slowly and FastCounter.pays_off(engine, characters) and (counter := FastCounter.of(engine))):
        return None
    counts: list[int] = []

    def passages() -> Iterator[tuple[int, str]]:
        """Split the texts at places where that changes no token, and yield each passage with its text's index."""
        for index, text in enumerate(texts):
            counts.append(0)
            edges = pairwise(part_edges(text, engine.splits_between, _PASSAGE))
            yield from ((index, text[start:end]) for start, end in edges if start < end)

    waiting = passages()
    with suppress(DisagreementError):
        while batch := list(islice(waiting, _PASSAGES_PER_CALL)):
            lengths = counter.lengths([passage for _, passage in batch])
            for (index, _), tokens in zip(batch, lengths.tolist(), strict=True):
                counts[index] += tokens
        return counts
    return None
