"""Match the entries of two vocabularies."""

from itertools import zip_longest
from typing import NamedTuple, TypedDict

from tokenizers_registry.text import WORD_MARKER

from .pair import Pair

_SHOWN = 5
_MARKER = WORD_MARKER.encode()


class UnmatchedEntry(TypedDict):
    """An entry, with its id in each tokenizer that has it."""

    piece: str
    first: int | None
    second: int | None


class Unmatched(NamedTuple):
    """The entries that do not match. Each field is a list of `(id in the first, id in the second)`."""

    only_first: list[tuple[int, None]]
    only_second: list[tuple[None, int]]
    other_id: list[tuple[int, int]]

    def counts(self) -> dict[str, int]:
        return {name: len(ids) for name, ids in self._asdict().items()}

    def examples(self, pair: Pair) -> dict[str, list[UnmatchedEntry]]:
        def entry(first: int | None, second: int | None) -> UnmatchedEntry:
            piece = pair.second.tokenizer.piece(second or 0) if first is None else pair.first.tokenizer.piece(first)
            return UnmatchedEntry(piece=piece, first=first, second=second)

        return {name: [entry(*id_pair) for id_pair in ids[:_SHOWN]] for name, ids in self._asdict().items()}


def unmatched_entries(pair: Pair) -> Unmatched:
    """Find the entries that one tokenizer lacks or numbers differently, by their bytes. Special tokens count too."""
    rows = enumerate(zip_longest(pair.first.meanings, pair.second.meanings))
    unequal = [(id, one, other) for id, (one, other) in rows if one != other and not _look_alike(one, other)]
    # Two entries may stand for the same bytes, as the letter A and the byte token <0x41> do.
    waiting: dict[bytes, list[int]] = {}
    for id, _, meaning in reversed(unequal):
        if meaning is not None:
            waiting.setdefault(meaning, []).append(id)
    found = Unmatched([], [], [])
    for id, meaning, _ in unequal:
        if meaning is not None:
            if others := waiting.get(meaning):
                found.other_id.append((id, others.pop()))
            else:
                found.only_first.append((id, None))
    found.only_second.extend((None, id) for id in sorted(id for ids in waiting.values() for id in ids))
    return found


def _look_alike(one: bytes | None, other: bytes | None) -> bool:
    """Tell whether two entries differ only in a word marker, which some formats read as a space in added tokens."""
    return one is not None and other is not None and one.replace(_MARKER, b" ") == other.replace(_MARKER, b" ")
