"""Split text into words by a list of regexes, as llama.cpp does before BPE."""

from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from .characters import CharacterMap, is_known

HAN = r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ebef\U0002f800-\U0002fa1f"
"""The ranges that llama.cpp takes as Han, unassigned code points included."""


class PreTokenizer(NamedTuple):
    patterns: tuple[str, ...]
    """The regexes, each of which splits the parts that the one before it made. Text between matches is a part too."""
    whole_words: str = ""
    """A regex for the words that are looked up whole, with no merging, if they are in the vocabulary."""
    adds_bos: bool = False
    """Whether a BOS token is added when the file does not say."""
    byte_level: bool = True
    """Whether entries are spelled in GPT-2's byte alphabet. If not, they are characters, with byte fallback."""
    marks_spaces: bool = False
    """Whether a space is spelled as the word marker."""

    def split(self, text: str) -> list[str]:
        """Split a text into words with each of the patterns in turn.

        >>> PreTokenizer((r"\\p{N}+", "[0-9]{3}")).split("No. 12345")
        ['No. ', '123', '45']
        """
        parts = _split(self.patterns[0], text)
        for pattern in self.patterns[1:]:
            parts = [part for whole in parts for part in _split(pattern, whole)]
        return parts


def _split(pattern: str, text: str) -> list[str]:
    compiled, stand_ins = _compiled(pattern)
    seen = text if text.isascii() else text.translate(stand_ins)
    parts = list(filter(None, compiled.split(seen)))
    if compiled.flags & _REVERSE:
        parts.reverse()
    if seen == text:
        return parts
    return [text[start:end] for start, end in pairwise(accumulate(map(len, parts), initial=0))]


@cache
def _compiled(pattern: str) -> tuple[regex.Pattern[str], CharacterMap]:
    return regex.compile(f"({pattern})", regex.V1), _FOR_CATEGORIES if r"\p{" in pattern else _FOR_RANGES


def _for_ranges(character: str) -> str:
    """Replace white space beyond ASCII with a vertical tab, as llama.cpp does before it runs a regex."""
    return "\v" if character > "\x7f" and character.isspace() else character


def _for_categories(character: str) -> str:
    """Replace a character that llama.cpp does not know with an unassigned one, which is in no category."""
    if is_known(character):
        return _for_ranges(character)
    return "\ufaff" if regex.match(f"[{HAN}]", character) else "\uffff"


_FOR_RANGES, _FOR_CATEGORIES = CharacterMap(_for_ranges), CharacterMap(_for_categories)
_REVERSE = int(regex.REVERSE)
