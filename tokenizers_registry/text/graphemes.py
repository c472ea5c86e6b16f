"""Find where one glyph ends and the next begins (Unicode's extended grapheme clusters)."""

import numpy as np
import regex

from .offsets import bounds, code_points, from_code_points, integers
from .tables import Mask, matching

CONTINUES = r"\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}"
"""The characters that continue the glyph before them, as the inside of a character class."""

_JOINER = rf"[\r{CONTINUES}\p{{GCB=L}}\p{{GCB=Prepend}}\p{{GCB=RI}}\p{{InCB=Linker}}]"
_GRAPHEME = regex.compile(r"\X")
_WINDOW = 1024


def grapheme_boundaries(text: str) -> Mask:
    """Mark each position from 0 to `len(text)` at which a grapheme starts or ends.

    >>> grapheme_boundaries("e\\u0301x").tolist()
    [True, False, True, True]
    """
    result = np.ones(len(text) + 1, bool)
    if text.isascii() and "\r" not in text:
        return result
    # Two characters share a grapheme only if one is a joiner, so the regex sees joiners and their neighbours alone.
    points = code_points(text)
    joins = matching(_JOINER)[points].astype(bool)
    near = joins.copy()
    near[1:] |= joins[:-1]
    near[:-1] |= joins[1:]
    positions = np.flatnonzero(near)
    result[positions] = False
    result[positions[bounds(integers(_lengths(from_code_points(points[positions]))))[:-1]]] = True
    return result


def _lengths(text: str) -> list[int]:
    # The text is taken in windows, because the regex takes quadratic time over a long row of flag emoji.
    lengths: list[int] = []
    start, window = 0, _WINDOW
    while start < len(text):
        found = list(map(len, _GRAPHEME.findall(text[start : start + window])))
        if start + window < len(text):
            found.pop()
        window = _WINDOW if found else window * 2
        lengths += found
        start += sum(found)
    return lengths
