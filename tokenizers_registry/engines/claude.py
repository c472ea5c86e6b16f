"""Count Claude's tokens with ctok, Sander Land's reconstruction. It gives counts alone: no ids and no vocabulary.

ctok is pure Python, so a text is split into stretches, and each distinct stretch is counted once. That is exact:

- ctok puts markers around every word, and no piece reaches past them or joins white space to anything else.
- What a stretch costs depends only on the kind of character before it. So it is counted after a stand-in for that
  character, and the stand-in's own count is subtracted.

    text        It's a 猫 too
    stretches   It | 's | ␣a | ␣猫 | ␣too
    counted     It   a's  a␣a  a␣猫  中␣too

For the same reason, a new stretch costs the sum of its words and of the gaps between them, most of which are known.
"""

import threading
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import groupby, zip_longest
from typing import NoReturn

import ctok
import numpy as np
from ctok.constants import BOW_G, CONTRACTION_SUFFIXES, EOW_G, MARKER_GLYPHS, WORDY
from ctok.engine import char_cost, frame_tail, min_vocab_tile
from ctok.main import _family, _model
from ctok.normalize import classify, nfc, stream_norm

from ..system import Worker, WorkerForEachCaller
from ..text.offsets import bounds, code_points, integers
from ..text.segments import Segments
from ..text.tables import character_table, matching
from .base import Engine, Facts, NoIdsError

_LONG = 20_000
"""A server counts a text of more characters than this in another process, so that its other threads keep running."""
_BLOCK = 2**18
"""A text is split into stretches this many characters at a time, to keep memory flat."""
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 2**17, 60

_count_short_message = lru_cache(_MOST_REMEMBERED // 8)(ctok.token_count)
_workers = WorkerForEachCaller(Worker)


class ClaudeEngine(Engine):
    """One of ctok's families. Everything that needs ids raises `NoIdsError`."""

    facts = Facts("Unpublished")
    has_ids = False

    def __init__(self, version: str, vocabulary: str) -> None:
        """`version` is the family, as ctok names it. Families with the same `vocabulary` share what they learn."""
        self._version, self._vocabulary = version, vocabulary
        self.frame = ctok.tokenize("a", version).count("⟨pad⟩")

    def count(self, text: str) -> int:
        if _would_hold_others(text):
            return _workers.current.call(self.count, text)
        stretches = _stretches(text)
        return self._count_first(next(stretches)) + sum(map(self._costs.__getitem__, stretches))

    def counted_stretches(self, text: str) -> Segments:
        if _would_hold_others(text):
            return _workers.current.call(self.counted_stretches, text)
        first, *others = _stretches(text)
        lengths = [len(first), *(len(stretch) - 1 for stretch in others)]
        counts = [self._count_first(first), *map(self._costs.__getitem__, others)]
        return Segments(bounds(integers(lengths if text else ())), bounds(integers(counts if text else ())))

    def _count_first(self, stretch: str) -> int:
        """Count a text's first stretch, which is the only one that the families of one vocabulary differ on."""
        count = _count_short_message if len(stretch) <= _LONGEST_REMEMBERED else ctok.token_count
        return int(count(stretch, self._version)) - self.frame if stretch else 0

    @property
    def _costs(self) -> "_Costs":
        if self._vocabulary not in _costs_by_vocabulary:
            _costs_by_vocabulary[self._vocabulary] = _Costs(self._version)
        return _costs_by_vocabulary[self._vocabulary]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NoIdsError

    piece = locate = decode = layout = split = _refuse
    size = property(_refuse)


class _Costs(dict[str, int]):
    """The tokens of each stretch after a text's first. It counts a stretch that it lacks, and remembers short ones."""

    def __init__(self, version: str) -> None:
        self._model = _model(_family(version))
        self._remembered = lru_cache(_MOST_REMEMBERED)(self._count_normalized)

    def __missing__(self, stretch: str) -> int:
        before, text = stretch[0], nfc(stretch[1:], fold_quotes=self._model.fold_quotes)
        runs = ["".join(run) for _, run in groupby(text, _is_in_word)]
        tokens = 0
        for gap, word in zip_longest(runs[::2], runs[1::2], fillvalue=""):
            if word and not (word in CONTRACTION_SUFFIXES and gap.endswith("'")):
                tokens += self._count(f"{before}{gap}b") - self._count(before) - self._count("b") + self._count(word)
            else:
                tokens += self._count(before + gap + word) - self._count(before)
            before = "a" if word[-1:].isalpha() else word[-1:]
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(stretch) <= _LONGEST_REMEMBERED:
            self[stretch] = tokens
        return tokens

    def _count(self, text: str) -> int:
        return self._remembered(text) if len(text) <= _LONGEST_REMEMBERED else self._count_normalized(text)

    def _count_normalized(self, text: str) -> int:
        """Count a text that is normalized already. This is ctok's own `tile`, without the work of listing pieces."""
        model = self._model
        is_plain_word = text[0].isalpha() and text[0].lower() == text[0] and all(map(_is_in_word, text))
        stream = f"{BOW_G}{text}{EOW_G}" if is_plain_word else stream_norm(text, model)

        def cost_of_character(index: int) -> int:
            return 1 if stream[index] in MARKER_GLYPHS else int(char_cost(model, stream[index]))

        tokens, _ = min_vocab_tile(stream, model.trie, cost_of_character)
        return int(tokens) + len(frame_tail(len(text) - len(text.rstrip("\n")), model))


_costs_by_vocabulary: dict[str, _Costs] = {}


@cache
def _is_in_word(character: str) -> bool:
    return bool(classify(character) == WORDY)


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
    SPACE = 3
    LINE_END = 4
    OTHER = 5


def _role(character: str) -> _Role:
    category = unicodedata.category(character)
    is_jamo = "\u1100" <= character <= "\u11ff"  # These compose into syllables, which are of another class.
    is_stable = matching(r"\p{NFC_QC=Y}")[code_points(character)][0] and not unicodedata.combining(character)
    if character == "\n":
        return _Role.LINE_END
    if character == "\t" or (category[0] == "Z" and is_stable):
        return _Role.SPACE
    if is_jamo or not is_stable or category[0] == "C":
        return _Role.UNSAFE
    if _is_in_word(character):
        return _Role.IN_WORD if category[0] in "LM" else _Role.UNSAFE
    if category[0] == "L" or character == "。":
        return _Role.IDEOGRAPH
    return _Role.UNSAFE if category[0] == "M" else _Role.OTHER


_ROLES = character_table(_role)
_STAND_INS = {_Role.IN_WORD.value: "a", _Role.IDEOGRAPH.value: "中", _Role.OTHER.value: "a"}
_IS_PLACE = np.zeros((len(_Role), len(_Role)), bool)
"""Whether a text can be split between characters of two roles. A sign's marker depends on the space after it."""
_IS_PLACE[_Role.IN_WORD, _Role.IDEOGRAPH :] = True
_IS_PLACE[_Role.IDEOGRAPH, [_Role.SPACE, _Role.LINE_END]] = True
_IS_PLACE[_Role.OTHER, _Role.LINE_END] = True


def _stretches(text: str) -> Iterator[str]:
    """Yield a text's stretches. Each but the first begins with the stand-in for the character before it.

    >>> list(_stretches("It's a 猫 too"))
    ['It', "a's", 'a a', 'a 猫', '中 too']
    """
    start, stand_in = 0, ""
    for offset in range(0, len(text), _BLOCK):
        roles = _ROLES[code_points(text[offset : offset + _BLOCK + 1])]
        before, after = roles[:-1], roles[1:]
        places = np.flatnonzero(_IS_PLACE[before, after])
        for end, role in zip((places + offset + 1).tolist(), before[places].tolist(), strict=True):
            yield stand_in + text[start:end]
            start, stand_in = end, _STAND_INS[role]
    yield stand_in + text[start:]
