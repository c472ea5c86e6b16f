"""Count the tokens of one text, however long, in little time and memory."""

from collections.abc import Iterator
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
    if engine.counts_slowly and FastCounter.pays_off(engine, len(text)) and (counter := FastCounter.of(engine)):
        with suppress(DisagreementError):  # The engine then counts the whole text again.
            return TokenCount(sum(int(counter.lengths(batch).sum()) for batch in _passages(engine, text)), unknown=0)
    tokens = unknown = 0
    for ids in engine.encode_in_parts(text):
        tokens += len(ids)
        unknown += 0 if engine.unknown_id is None else int((ids == engine.unknown_id).sum())
    return TokenCount(tokens, unknown)


def _passages(engine: Engine, text: str) -> Iterator[list[str]]:
    """Split a text at places where that changes no token, and yield the passages in batches."""
    passages = (text[start:end] for start, end in pairwise(part_edges(text, engine.splits_between, _PASSAGE)))
    while batch := list(islice(passages, _PASSAGES_PER_CALL)):
        yield batch
