r"""Find the places where a long text can be split, so that encoding it part by part gives the same tokens.

A library takes hundreds of bytes for each character that it is handed at once. So `part_edges` proposes places, each
between two characters, and the engine says whether that pair keeps the tokens on its two sides apart in every text:

    a letter        before a digit, a sign or white space        id|7   name|,   end|\n
    a digit         before an ASCII letter, a sign or white space
    an ASCII sign   before white space

Both characters survive NFC whatever stands around them. That rules out `<`, `=` and `>` as the second, which a
following U+0338 would strike through. An apostrophe is ruled out because patterns join `'s` to its word.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

PART = 2**19
"""An engine is given a long text in parts of at least this many characters."""
_MOST_TRIED = 1000
"""After this many refused places, the search skips ahead, so that an engine which refuses all costs little time."""

WHITE_SPACE = " \t\r\n"
_FOLLOWS = WHITE_SPACE + r"""!"#$%\&()*+,\-./:;?@\[\\\]^_`{\|}\~，。、"""
# A prepended letter forms one grapheme with what follows, and some normalizers work by graphemes.
_LETTER = r"[[\p{L}&&\p{NFC_QC=Y}]--\p{GCB=Prepend}]"
_PLACE = rf"{_LETTER}[0-9{_FOLLOWS}]|[0-9][A-Za-z{_FOLLOWS}]|[!-~][{WHITE_SPACE}]"


def part_edges(text: str, splits_between: Callable[[str, str], bool], size: int) -> Iterator[int]:
    """Yield the edges of parts of at least `size` characters, from 0 to the text's length.

    A text with no safe place stays whole.
    """
    yield 0
    splits, start = cache(splits_between), size
    while start < len(text):
        import regex  # A short text does not wait for this import.

        proposed = regex.finditer(_PLACE, text, regex.V1, start - 1, start + size, overlapped=True)
        for pair in islice(proposed, _MOST_TRIED):
            if _has_one_class(pair[0][0]) and splits(*pair[0]):
                start = pair.start() + 1
                yield start
                break
        start += size
    yield len(text)


def _has_one_class(character: str) -> bool:
    """Tell whether a character is old enough for every library's version of Unicode to class it alike."""
    return character.isascii() or unicodedata.ucd_3_2_0.category(character).startswith("L")


def ends_word(before: str, after: str) -> bool:
    """Tell whether every known split pattern ends a word at this proposed place.

    After a letter, the patterns continue only with a letter, a mark or an apostrophe, and after a digit only with a
    number. So the text before the place matches as it would at the end of a text. No pattern looks behind. A sign can
    take the following line ends with it, so after a sign only a space is safe.
    """
    return before.isalnum() or after == " "


def touches_token(spellings: Iterable[str], before: str, after: str) -> bool:
    """Tell whether the place could be inside an added token, or at its edge, where it may strip or test a neighbour.

    >>> touches_token(["<think>"], "k", ">"), touches_token(["<think>"], ">", " "), touches_token(["<think>"], "k", ",")
    (True, True, False)
    """
    return any(before + after in token or token.endswith(before) or token.startswith(after) for token in spellings)
