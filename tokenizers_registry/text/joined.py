"""Join many texts into one array of code points, so that a few NumPy calls can search all of them."""

from functools import cached_property
from itertools import groupby

import numpy as np

from .offsets import bounds, integers
from .tables import Integers, Mask

RECORD_SEPARATOR = "\x1e"
"""The character between the texts. It takes one byte, is white space to `str.split`, and is rare in texts."""


class Joined:
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.text = RECORD_SEPARATOR.join(texts)
        self.lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        self._starts = bounds(self.lengths + 1)

    @cached_property
    def utf8(self) -> bytes:
        return self.text.encode()

    @cached_property
    def points(self) -> Integers:
        return np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.int32)

    def owners(self, positions: Integers) -> Integers:
        """Return the index of the text that each position lies in. A separator belongs to the text before it."""
        return np.searchsorted(self._starts, positions, "right") - 1

    def holding(self, positions: Integers) -> Mask:
        """Return a mask of the texts in which one of these positions lies."""
        found = np.zeros(len(self.texts), bool)
        found[self.owners(positions)] = True
        return found

    def containing(self, *parts: str) -> Mask:
        """Return a mask of the texts that contain any of these strings.

        >>> Joined(["cat", "ca", "tcat", "dog"]).containing("cat", "o").tolist()
        [True, False, True, True]
        """
        found = [integers()]
        for first, group in groupby(sorted(filter(None, parts)), lambda part: part[0]):
            openings = np.flatnonzero(self.points == ord(first))
            room = self._starts[self.owners(openings) + 1] - 1 - openings
            found += [self._matches(part, openings[room >= len(part)]) for part in group]
        return self.holding(np.concatenate(found))

    def _matches(self, part: str, starts: Integers) -> Integers:
        for offset, character in enumerate(part[1:], 1):
            if not len(starts):
                break
            starts = starts[self.points[starts + offset] == ord(character)]
        return starts
