"""Look up a property of a million ids or code points at once."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
_MANY, _SAMPLE_STEP = 10_000, 101


class Table:
    """Applies a function of an integer to whole arrays. Each value is computed once, when it is first needed."""

    def __init__(self, function: Callable[[int], int], size: int, dtype: type[np.integer[Any]] = np.int32) -> None:
        self._function = function
        # Each value is stored plus one, so that "not yet known" is zero and untouched pages cost no memory.
        self._values = np.zeros(size, dtype)

    def __getitem__(self, keys: Integers) -> Integers:
        if len(keys) > _MANY:
            self[keys[::_SAMPLE_STEP]]  # This teaches it the frequent keys, so that few are left to find below.
        values = self._values.take(keys)
        if not values.all():
            unknown = np.flatnonzero(values == 0)
            new = keys[unknown]
            missing = list(set(new.tolist())) if len(new) < _MANY else np.flatnonzero(np.bincount(new)).tolist()
            self._values[missing] = [self._function(key) + 1 for key in missing]
            values[unknown] = self._values.take(new)
        values -= 1
        return values


def character_table(function: Callable[[str], int]) -> Table:
    """Make a table that is indexed by code point, for a function whose values are from 0 to 254."""
    return Table(lambda point: function(chr(point)), sys.maxunicode + 1, np.uint8)


IS_SPACE = character_table(str.isspace)


@cache
def matching(pattern: str) -> Table:
    """Make a table of which code points match a regex."""
    import regex

    compiled = regex.compile(pattern)
    return character_table(lambda character: bool(compiled.match(character)))
