"""Convert offsets between units. Spans count code points, engines count bytes, and browsers count UTF-16 units."""

from typing import NamedTuple

import numpy as np

from .tables import Integers, Mask


class Spans(NamedTuple):
    """Tokens in order, each with the code points of the input that it stands for."""

    ids: Integers
    starts: Integers
    ends: Integers

    def part(self, which: slice | Mask) -> "Spans":
        return Spans(self.ids[which], self.starts[which], self.ends[which])


def integers(values: object = ()) -> Integers:
    return np.asarray(values, dtype=np.int32)


NO_SPANS = Spans(integers(), integers(), integers())


def code_points(text: str) -> Integers:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


def from_code_points(points: Integers) -> str:
    return points.astype("<i4").tobytes().decode("utf-32-le")


def bounds(lengths: Integers | Mask) -> Integers:
    """Return the offsets at which consecutive runs of these lengths start, followed by the end of the last.

    >>> bounds(integers([2, 3])).tolist()
    [0, 2, 5]
    """
    result = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=result[1:])
    return result


def covered(starts: Integers, ends: Integers, size: int) -> Mask:
    """Return a mask of the `size` positions that lie in at least one of the spans."""
    depth = np.cumsum(np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1))
    return depth[:size] > 0


def from_bytes(data: bytes, starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """Convert spans of UTF-8 bytes to spans of code points. A part of a character covers the whole character."""
    if data.isascii():
        return starts, ends
    is_first_byte = (np.frombuffer(data + b"\0", np.uint8) & 0xC0) != 0x80
    begun = np.cumsum(is_first_byte, dtype=np.int32)
    return begun[starts] - 1, begun[ends] - is_first_byte[ends]


def to_utf16(text: str, positions: Integers) -> Integers:
    """Convert code point positions to UTF-16 positions, which is how a browser counts."""
    if text.isascii():
        return positions
    two_units = np.flatnonzero(code_points(text) > 0xFFFF)
    return positions + np.searchsorted(two_units, positions)
