"""Group tokens into segments, which are the stretches of the input that each get one colour."""

from typing import NamedTuple

import numpy as np

from .graphemes import glyph_boundaries
from .tables import Integers


class Segments(NamedTuple):
    """Segment `i` is `text[boundaries[i]:boundaries[i + 1]]` and holds the tokens `firsts[i]:firsts[i + 1]`."""

    boundaries: Integers
    firsts: Integers


def segment(text: str, starts: Integers, ends: Integers) -> Segments:
    """Widen the spans to whole glyphs and join those that overlap. Text that no span covers is a segment too.

    Take `e`, a combining accent, a space and `x`, with a token for each but the space:

        position   0  1  2  3  4
        spans      [e][´]   [x]      (0, 1), (1, 2), (3, 4)
        widened    [e  ´]   [x]      (0, 2), (0, 2), (3, 4)
        segments   [e  ´][ ][x]      with tokens 0 and 1, with none, and with token 2

    >>> segments = segment("e\\u0301 x", np.array([0, 1, 3]), np.array([1, 2, 4]))
    >>> segments.boundaries.tolist(), segments.firsts.tolist()
    ([0, 2, 3, 4], [0, 2, 2, 3])
    """
    is_glyph_edge = glyph_boundaries(text)
    is_empty = starts == ends
    if not is_glyph_edge.all():
        glyph_edges = np.flatnonzero(is_glyph_edge)
        passed = np.cumsum(is_glyph_edge, dtype=np.int32)
        starts, ends = glyph_edges[passed[starts] - 1], glyph_edges[passed[ends] - is_glyph_edge[ends]]
    ends = np.maximum.accumulate(np.where(is_empty, starts, ends))
    # A normalizer may reorder marks, which puts spans out of order; such tokens share a segment.
    starts = np.minimum.accumulate(starts[::-1])[::-1]

    is_boundary = np.zeros(len(text) + 1, bool)
    is_boundary[[0, -1]] = True
    if len(starts):
        apart = starts[1:] >= ends[:-1]
        is_boundary[starts[1:][apart]] = is_boundary[ends[:-1][apart]] = True
        is_boundary[starts[0]] = is_boundary[ends[-1]] = True
    boundaries = np.flatnonzero(is_boundary)
    if not text and len(starts):
        boundaries = np.zeros(2, int)
    firsts = np.searchsorted(starts, boundaries.astype(starts.dtype))
    firsts[-1] = len(starts)  # An empty span at the very end belongs to the last segment.
    return Segments(boundaries, firsts)
