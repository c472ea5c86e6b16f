"""Split texts into words and keep each distinct word once. Most text repeats itself, so this saves most encoding.

It is exact for an engine whose `words_are_independent`. A word ends only where a space follows a character that is not
white space, and such an engine never looks across that place.
"""

from typing import NamedTuple

import numpy as np

from .offsets import bounds, code_points, integers
from .tables import Integers, matching

# A prepended mark forms one grapheme with the space after it, and some normalizers work by graphemes.
_HOLDS_ON_TO_SPACE = r"[\s\x00-\x1f\p{GCB=Prepend}]"


class Words(NamedTuple):
    """Text `i` is the words `order[edges[i]:edges[i + 1]]` of `distinct`, joined."""

    distinct: list[str]
    order: Integers
    edges: Integers


def distinct_words(texts: list[str], lone_characters: str = "") -> Words:
    """Split texts into words at spaces, and on both sides of whatever matches the regex `lone_characters`.

    >>> words = distinct_words(["a b  c b"])
    >>> words.distinct, words.order.tolist()
    (['a', ' b', '  c'], [0, 1, 2, 1])
    """
    import pyarrow as pa

    encoded = [text.encode() for text in texts]
    text_edges = bounds(integers(list(map(len, encoded))))
    data = b"".join(encoded)
    values = np.frombuffer(data, np.uint8)
    spaces = np.flatnonzero(values[1:] == 0x20) + 1
    is_boundary = np.zeros(len(data) + 1, bool)
    is_boundary[spaces[matching(_HOLDS_ON_TO_SPACE)[_code_points_before(values, spaces)] == 0]] = True
    if lone_characters:
        starts = np.append(np.flatnonzero((values & 0xC0) != 0x80), len(data))
        lone = np.flatnonzero(matching(lone_characters)[code_points("".join(texts))])
        is_boundary[starts[lone]] = is_boundary[starts[lone + 1]] = True
    is_boundary[text_edges] = True
    boundaries = integers(np.flatnonzero(is_boundary))
    words = pa.StringArray.from_buffers(
        len(boundaries) - 1, pa.py_buffer(boundaries), pa.py_buffer(data)
    ).dictionary_encode()
    # The buffer is read directly, because `to_numpy` would import pandas.
    order = np.frombuffer(words.indices.buffers()[1], np.int32, len(words)) if len(words) else integers()
    return Words(words.dictionary.to_pylist(), order, np.searchsorted(boundaries, text_edges))


def _code_points_before(utf8: Integers, positions: Integers) -> Integers:
    points = utf8[positions - 1].astype(np.int32)
    unfinished = np.flatnonzero(points >= 0x80)
    points[unfinished] &= 0x3F
    for length in (2, 3, 4):
        byte = utf8[positions[unfinished] - length].astype(np.int32)
        is_first = byte >= 0xC0
        points[unfinished] |= (byte & np.where(is_first, 0xFF >> (length + 1), 0x3F)) << (6 * (length - 1))
        unfinished = unfinished[~is_first]
    return points


def gather(edges: Integers, order: Integers) -> Integers:
    """Return all the positions in the runs `edges[i]:edges[i + 1]`, for each `i` of `order` in turn.

    >>> gather(integers([0, 2, 3]), integers([1, 0])).tolist()
    [2, 0, 1]
    """
    lengths = np.diff(edges)[order]
    targets = bounds(lengths)
    return np.repeat(edges[order] - targets[:-1], lengths) + np.arange(targets[-1], dtype=np.int32)
