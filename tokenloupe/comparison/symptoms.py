"""Group differing texts by how their tokens differ. That is far quicker than tracing each one to its cause."""

import unicodedata
from collections.abc import Hashable, Iterator
from itertools import takewhile
from operator import eq

from .pair import Pair, Side


def symptoms(pair: Pair, texts: list[str]) -> Iterator[Hashable]:
    """Yield a value for each text. Texts with the same value probably differ for the same cause."""
    for text, first, second in zip(texts, _pieces(pair.first, texts), _pieces(pair.second, texts), strict=True):
        if pair.holds_special(text):
            yield "a special token"
        elif first == second:
            yield "other ids"
        elif (spelt := b"".join(first)) != (other := b"".join(second)):
            place = sum(takewhile(bool, map(eq, spelt, other)))
            yield "other text", _kinds_around(spelt, place)[1], _kinds_around(other, place)[1]
        else:
            yield "other cuts", *_first_cut(pair, first, second)


def _pieces(side: Side, texts: list[str]) -> Iterator[list[bytes]]:
    meanings = side.meanings
    return ([meanings[id] or b"" for id in ids] for ids in side.encode_plain(texts).lists())


def _first_cut(pair: Pair, first: list[bytes], second: list[bytes]) -> tuple[Hashable, ...]:
    """Describe the first cut that only one side makes: which side, whether it lacks the other's entry, and where."""
    place = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            side, longer = (pair.first, other) if len(one) < len(other) else (pair.second, one)
            return side.name, longer in side.entries, _kinds_around(b"".join(first), place + min(len(one), len(other)))
        place += len(one)
    return ()


def _kinds_around(data: bytes, place: int) -> tuple[str, str]:
    """Return the Unicode categories of the characters before and after a place in UTF-8 text.

    >>> _kinds_around(b"aB1", 1), _kinds_around(b"aB1", 3)
    (('Ll', 'Lu'), ('Nd', ''))
    """
    before = data[max(place - 4, 0) : place].decode(errors="replace")[-1:]
    after = data[place : place + 4].decode(errors="replace")[:1]
    return before and unicodedata.category(before), after and unicodedata.category(after)
