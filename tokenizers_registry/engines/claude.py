"""Count Claude's tokens with ctok, Sander Land's reconstruction. It gives counts alone: no ids and no vocabulary.

ctok is pure Python, so a text is split into stretches, and each distinct stretch is counted once. That is exact:

- ctok ends every word with a marker that no piece reaches past, and no piece joins white space to anything else.
- What a stretch costs depends only on the kind of character before it. So it is counted after a stand-in for that
  character, and the stand-in's own count is subtracted.

    text        It's a 猫 too
    stretches   It | 's | ␣a | ␣猫 | ␣too
    counted     It   a's  a␣a  a␣猫  中␣too
"""

import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NoReturn

import ctok
import numpy as np
from ctok.constants import WORDY
from ctok.normalize import classify

from ..system import Worker, WorkerForEachCaller
from ..text.offsets import bounds, code_points
from ..text.segments import Segments
from ..text.tables import character_table, matching
from .base import Engine, Facts, NoIdsError

_LONG = 20_000
"""A server counts a text of more characters than this in another process, so that its other threads keep running."""
_BLOCK = 2**18
"""A text is split into stretches this many characters at a time, to keep memory flat."""
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 200_000, 60

_costs: dict[str, dict[str, int]] = defaultdict(dict)
"""For each vocabulary, what recent stretches cost. Each is spelled with its stand-in first."""
_count_alone = cache(ctok.token_count)
_workers = WorkerForEachCaller(Worker)


class ClaudeEngine(Engine):
    """One of ctok's families. Everything that needs ids raises `NoIdsError`."""

    facts = Facts("Unpublished")
    is_unofficial = True
    has_ids = False

    def __init__(self, version: str, vocabulary: str) -> None:
        """`version` is the family, as ctok names it. Families with the same `vocabulary` share what they learn."""
        self._version, self._vocabulary = version, vocabulary
        self.frame = ctok.tokenize("a", version).count("⟨pad⟩")

    def count(self, text: str) -> int:
        if _would_hold_others(text):
            return _workers.current.call(self.count, text)
        return sum(tokens for _, tokens in self._counted(text))

    def counted_stretches(self, text: str) -> Segments:
        if _would_hold_others(text):
            return _workers.current.call(self.counted_stretches, text)
        lengths, counts = np.fromiter(self._counted(text), (np.int32, 2)).T
        return Segments(bounds(lengths), bounds(counts))

    def _counted(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the length and the tokens of each of a text's stretches. An empty text has none."""
        stretches = _stretches(text)
        if first := next(stretches):
            yield len(first), ctok.token_count(first, self._version) - self.frame
        for stretch in stretches:
            yield len(stretch) - 1, self._cost(stretch)

    def _cost(self, stretch: str) -> int:
        costs = _costs[self._vocabulary]
        if (cost := costs.get(stretch)) is None:
            cost = ctok.token_count(stretch, self._version) - _count_alone(stretch[0], self._version)
            if len(costs) > _MOST_REMEMBERED:
                costs.clear()
            if len(stretch) <= _LONGEST_REMEMBERED:
                costs[stretch] = cost
        return cost

    def _refuse(self, *_: object) -> NoReturn:
        raise NoIdsError

    piece = locate = decode = layout = split = _refuse
    size = property(_refuse)  # type: ignore[assignment]


def _would_hold_others(text: str) -> bool:
    """Tell whether a text is long and this is a server's thread. Commands and workers count on their main thread."""
    return len(text) > _LONG and threading.current_thread() is not threading.main_thread()


class _Role(IntEnum):
    """What a character means for the places where a text can be split."""

    UNSAFE = 0
    """Normalizing may remove it, move it, or join it to the character before it."""
    IN_WORD = 1
    IDEOGRAPH = 2
    """A letter that gets no word markers, as in Chinese and Korean, or the ideographic full stop."""
    WHITE_SPACE = 3
    OTHER = 4


def _role(character: str) -> _Role:
    category = unicodedata.category(character)
    is_jamo = "\u1100" <= character <= "\u11ff"  # These compose into syllables, which are of another class.
    is_stable = matching(r"\p{NFC_QC=Y}")[code_points(character)][0] and not unicodedata.combining(character)
    if character in " \t\n":
        return _Role.WHITE_SPACE
    if is_jamo or not is_stable or category[0] == "C":
        return _Role.UNSAFE
    if classify(character) == WORDY:
        return _Role.IN_WORD if category[0] in "LM" else _Role.UNSAFE
    if category[0] == "L" or character == "。":
        return _Role.IDEOGRAPH
    return _Role.UNSAFE if category[0] == "M" else _Role.OTHER


_ROLES = character_table(_role)
_STAND_INS = {_Role.IN_WORD.value: "a", _Role.IDEOGRAPH.value: "中"}


def _stretches(text: str) -> Iterator[str]:
    """Yield a text's stretches. Each but the first begins with the stand-in for the character before it.

    >>> list(_stretches("It's a 猫 too"))
    ['It', "a's", 'a a', 'a 猫', '中 too']
    """
    start, stand_in = 0, ""
    for offset in range(0, len(text), _BLOCK):
        roles = _ROLES[code_points(text[offset : offset + _BLOCK + 1])]
        before, after = roles[:-1], roles[1:]
        ends_word = (before == _Role.IN_WORD) & (after > _Role.IN_WORD)
        places = np.flatnonzero(ends_word | ((before == _Role.IDEOGRAPH) & (after == _Role.WHITE_SPACE)))
        for end, role in zip((places + offset + 1).tolist(), before[places].tolist(), strict=True):
            yield stand_in + text[start:end]
            start, stand_in = end, _STAND_INS[role]
    yield stand_in + text[start:]
