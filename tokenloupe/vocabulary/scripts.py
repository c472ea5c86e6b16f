"""Find the Unicode script of each piece."""

import numpy as np
from fontTools import unicodedata

from tokenizers_registry.text import Integers, Joined, Kind, character_table

_CODES = sorted(unicodedata.Scripts.NAMES.keys() - {"Zyyy", "Zinh", "Zzzz"})
NAMES = ["Common", "Mixed", "None", *map(unicodedata.script_name, _CODES)]
"""Common is for digits, punctuation, symbols and white space; None is for special tokens and stray bytes."""
COMMON, MIXED, NONE = range(3)
_NUMBERS = {code: number for number, code in enumerate(_CODES, NONE + 1)}
_OF_CHARACTER = character_table(lambda character: _NUMBERS.get(unicodedata.script(character), COMMON))


def of_pieces(pieces: Joined, kinds: Integers) -> Integers:
    """Return for each piece the index in `NAMES` of the script that its letters are written in."""
    numbers = _OF_CHARACTER[pieces.points]
    letters = np.flatnonzero(numbers != COMMON)
    found = np.full(len(kinds), COMMON)
    owners = pieces.owners(letters)
    found[owners] = numbers[letters]
    found[owners[found[owners] != numbers[letters]]] = MIXED
    found[(kinds > Kind.BYTES) | ((kinds == Kind.BYTES) & (found == COMMON))] = NONE
    return found
