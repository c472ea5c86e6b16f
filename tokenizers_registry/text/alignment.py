"""Match two spellings of one text: to show what changed, and to carry spans from one to the other."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .graphemes import grapheme_boundaries
from .offsets import Spans, bounds, integers
from .tables import Integers

_WINDOW = 2000


class Change(NamedTuple):
    """One difference: `before[start:end]` became `after[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def changes(before: str, after: str, whole: str = "") -> Iterator[Change]:
    """Yield the stretches that differ, in order and in linear time.

    `whole` is a marker such as [UNK], whose letters in `after` are never matched to letters of `before`.

    >>> list(changes("a，b c", "a,bc"))
    [Change(start=1, end=2, new_start=1, new_end=2), Change(start=3, end=4, new_start=3, new_end=3)]
    """
    if whole and whole not in before:
        after = after.replace(whole, "\uffff" * len(whole))
    start = new_start = 0
    for same_start, same_new_start, size in _matches(before, after):
        if (start, new_start) != (same_start, same_new_start):
            yield Change(start, same_start, new_start, same_new_start)
        start, new_start = same_start + size, same_new_start + size


@cache
def _levenshtein() -> Any:
    """Import rapidfuzz on first use. An `import` in `_matches` would take a tenth of its time on a word."""
    from rapidfuzz.distance import Levenshtein

    return Levenshtein


def _matches(before: str, after: str) -> Iterator[tuple[int, int, int]]:
    left = right = 0
    while left < len(before) and right < len(after):
        old, new = before[left : left + _WINDOW], after[right : right + _WINDOW]
        blocks = [(block.a, block.b, block.size) for block in _levenshtein().editops(old, new).as_matching_blocks()]
        is_last = left + _WINDOW >= len(before) and right + _WINDOW >= len(after)
        blocks.pop()
        if not is_last:
            # A window's end forces a false alignment there: go on from a long match well before it.
            early = [block for block in blocks if max(block[:2]) < _WINDOW // 2] or blocks[:1]
            late = early[len(early) // 2 :]
            blocks = early[: early.index(max(late, key=lambda block: block[2])) + 1] if early else []
        yield from ((left + a, right + b, size) for a, b, size in blocks)
        if is_last:
            break
        a, b, size = blocks[-1] if blocks else (len(old) // 2 + 1, len(new) // 2 + 1, 0)
        left, right = left + a + size, right + b + size
    yield len(before), len(after), 0


class Origins(NamedTuple):
    """For each character of a derived text, the span of the original that it came from."""

    starts: Integers
    ends: Integers
    size: int

    def carry(self, spans: Spans) -> Spans:
        """Convert spans of the derived text to spans of the original."""
        starts = np.append(self.starts, self.size)[spans.starts]
        ends = np.append(self.ends, 0)[spans.ends - 1]
        return Spans(spans.ids, starts, np.where(spans.starts == spans.ends, starts, ends))


def origins_by_parts(parts: Sequence[int] | Integers, derived_parts: Sequence[int] | Integers) -> Origins:
    """Find the origins when each part of the original became one part of the derived text, given their lengths."""
    edges = bounds(integers(parts))
    return Origins(np.repeat(edges[:-1], derived_parts), np.repeat(edges[1:], derived_parts), int(edges[-1]))


def origins_by_difference(original: str, derived: str) -> Origins:
    """Find the origins by comparing the two texts. An inserted character gets an empty span."""
    parts: list[int] = []
    derived_parts: list[int] = []
    position = 0
    for start, end, new_start, new_end in changes(original, derived):
        old, new = end - start, new_end - new_start
        same = [1] * ((end if old == new else start) - position)
        parts += same if old == new else [*same, old]
        derived_parts += same if old == new else [*same, new]
        position = end
    rest = [1] * (len(original) - position)
    return origins_by_parts(parts + rest, derived_parts + rest)


def origins_of_nfc(original: str, normalized: str) -> Origins:
    """Find the origins of a text's NFC form, by normalizing one grapheme at a time."""
    edges = np.flatnonzero(grapheme_boundaries(original)).tolist()
    parts: list[int] = []
    spellings: list[str] = []
    for start, end in pairwise(edges):
        grapheme = original[start:end]
        composed = unicodedata.normalize("NFC", grapheme)
        parts += [1] * len(grapheme) if composed == grapheme else [len(grapheme)]
        spellings += grapheme if composed == grapheme else [composed]
    if "".join(spellings) != normalized:
        return origins_by_difference(original, normalized)
    return origins_by_parts(parts, list(map(len, spellings)))
