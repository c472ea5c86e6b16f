"""Segments: the stretches of the input that each get one colour."""

from typing import NamedTuple

import numpy as np

from . import graphemes
from .tables import Integers


class Segmentation(NamedTuple):
    """Segment `i` is `text[cuts[i]:cuts[i + 1]]` and holds the tokens `firsts[i]:firsts[i + 1]`."""

    cuts: Integers
    firsts: Integers


def segment(text: str, starts: Integers, ends: Integers) -> Segmentation:
    """Widen the spans to whole graphemes and join those that overlap. Text that no span covers is a segment too."""
    is_boundary = graphemes.boundaries(text)
    is_empty = starts == ends
    if not is_boundary.all():
        boundaries = np.flatnonzero(is_boundary)
        passed = np.cumsum(is_boundary, dtype=np.int32)
        starts, ends = boundaries[passed[starts] - 1], boundaries[passed[ends] - is_boundary[ends]]
    ends = np.maximum.accumulate(np.where(is_empty, starts, ends))
    # A normalizer may reorder marks, which puts spans out of order; such tokens share a segment.
    starts = np.minimum.accumulate(starts[::-1])[::-1]

    is_cut = np.zeros(len(text) + 1, bool)
    is_cut[[0, -1]] = True
    if len(starts):
        apart = starts[1:] >= ends[:-1]
        is_cut[starts[1:][apart]] = is_cut[ends[:-1][apart]] = is_cut[starts[0]] = is_cut[ends[-1]] = True
    cuts = np.flatnonzero(is_cut)
    if not text and len(starts):
        cuts = np.zeros(2, int)
    firsts = np.searchsorted(starts, cuts.astype(starts.dtype))
    firsts[-1] = len(starts)  # An empty span at the very end belongs to the last segment.
    return Segmentation(cuts, firsts)
