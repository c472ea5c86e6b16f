"""Classify characters as llama.cpp does. It uses Unicode 15.1, whichever version the installed libraries use."""

from collections.abc import Callable

from ..matching import matched


class CharacterMap(dict[int, str]):
    """A table for `str.translate` that is filled as characters turn up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, point: int) -> str:
        self[point] = self._function(chr(point))
        return self[point]


def is_known(character: str) -> bool:
    """Tell whether a character is assigned in llama.cpp's version of Unicode.

    >>> is_known("é"), is_known("\\N{GRINNING FACE}"), is_known("\\U0001fae9")
    (True, True, False)
    """
    return bool(matched(r"\p{Age=15.1}", character))
