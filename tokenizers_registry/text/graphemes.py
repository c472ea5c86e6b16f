"""Find where one glyph ends and the next begins (Unicode's extended grapheme clusters)."""

import numpy as np

from .offsets import bounds, code_points, from_code_points, integers
from .tables import Mask, matching

CONTINUES = r"\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}"
"""The characters that continue the glyph before them, as the inside of a character class."""

_JOINER = rf"[\r{CONTINUES}\p{{GCB=L}}\p{{GCB=Prepend}}\p{{GCB=RI}}\p{{InCB=Linker}}]"
_WINDOW = 1024
# Fonts draw these clusters as one shape, though Unicode puts a boundary inside them.
_MARK_THAT_STARTS_A_GRAPHEME = r"(?=\p{Mc})\p{GCB=Other}"
_STACKS_THE_NEXT_LETTER = "[\u0a4d\u0ccd\u1039\u17d2]"  # The viramas of Gurmukhi, Kannada, Burmese and Khmer.
_SINHALA_VIRAMA, _ZERO_WIDTH_JOINER = 0x0DCA, 0x200D  # Together they do the same.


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


def glyph_boundaries(text: str) -> Mask:
    """Mark the grapheme boundaries at which a text can be drawn in separate boxes.

    Unicode makes some vowel signs, such as Burmese `ာ`, graphemes of their own. Drawn apart from its consonant, such a
    sign gets a dotted circle. A consonant that is stacked under another must stay with it too.

    >>> grapheme_boundaries("ကာ").tolist(), glyph_boundaries("ကာ").tolist()
    ([True, True, True], [True, False, True])
    """
    result = grapheme_boundaries(text)
    if text.isascii():
        return result
    points = code_points(text)
    before, after = points[:-1], points[1:]
    is_attached = matching(_MARK_THAT_STARTS_A_GRAPHEME)[after] & matching(r"[\p{L}\p{M}]")[before]
    links = matching(_STACKS_THE_NEXT_LETTER)[before]
    links[1:] |= (before[:-1] == _SINHALA_VIRAMA) & (before[1:] == _ZERO_WIDTH_JOINER)
    result[1:-1] &= (is_attached | (links & matching(r"\p{Lo}")[after])) == 0
    return result


def _lengths(text: str) -> list[int]:
    import regex

    # The text is taken in windows, because the regex takes quadratic time over a long row of flag emoji.
    lengths: list[int] = []
    start, window = 0, _WINDOW
    while start < len(text):
        found = list(map(len, regex.findall(r"\X", text[start : start + window])))
        if start + window < len(text):
            found.pop()
        window = _WINDOW if found else window * 2
        lengths += found
        start += sum(found)
    return lengths
