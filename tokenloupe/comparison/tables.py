"""Match the entries of two vocabularies."""

from itertools import zip_longest
from typing import TypedDict

from tokenizers_registry.text import WORD_MARKER

from .pair import Pair

_MARKER = WORD_MARKER.encode()


class UnmatchedEntry(TypedDict):
    """An entry, with its id in each tokenizer that has it."""

    piece: str
    first: int | None
    second: int | None


IdPair = tuple[int | None, int | None]
"""An entry's id in the first tokenizer, and its id in the second."""


def unmatched_entries(pair: Pair) -> dict[str, list[IdPair]]:
    """Find the entries that one tokenizer lacks or numbers differently, by their bytes. Special tokens count too."""
    rows = enumerate(zip_longest(pair.first.meanings, pair.second.meanings))
    unequal = [(id, one, other) for id, (one, other) in rows if one != other and not _look_alike(one, other)]
    # Two entries may stand for the same bytes, as the letter A and the byte token <0x41> do.
    waiting: dict[bytes, list[int]] = {}
    for id, _, meaning in reversed(unequal):
        if meaning is not None:
            waiting.setdefault(meaning, []).append(id)
    found: dict[str, list[IdPair]] = {"only_first": [], "only_second": [], "other_id": []}
    for id, meaning, _ in unequal:
        if meaning is not None:
            if others := waiting.get(meaning):
                found["other_id"].append((id, others.pop()))
            else:
                found["only_first"].append((id, None))
    found["only_second"] = [(None, id) for id in sorted(id for ids in waiting.values() for id in ids)]
    return found


def example(pair: Pair, first: int | None, second: int | None) -> UnmatchedEntry:
    piece = pair.second.tokenizer.piece(second or 0) if first is None else pair.first.tokenizer.piece(first)
    return UnmatchedEntry(piece=piece, first=first, second=second)


def _look_alike(one: bytes | None, other: bytes | None) -> bool:
    """Tell whether two entries differ only in a word marker, which some formats read as a space in added tokens."""
    return one is not None and other is not None and one.replace(_MARKER, b" ") == other.replace(_MARKER, b" ")
