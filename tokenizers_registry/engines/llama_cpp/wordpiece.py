"""llama.cpp's WordPiece. Its GGUF name is `bert`, and its entries mark the start of a word, not the continuation."""

import re
import unicodedata
from functools import cached_property

import numpy as np
import regex

from ...explain import wordpiece
from ...explain.steps import LONGEST_REPLAYED_WORD, Explainable, Replay, Word
from ...text.alignment import Origins
from ...text.offsets import code_points
from ...text.pieces import WORD_MARKER
from ..base import Facts
from .characters import CharacterMap, is_known
from .model import Entries, Model, Tokens

_WORD = re.compile(" [^ ]+")
_SPACE, _DROPPED, _MARK = map(regex.compile, [r"\s", r"[\p{Cc}\p{Cf}\p{Co}\ufffd]", r"\p{M}"])
_PUNCTUATION = regex.compile(r"[\p{P}!-/:-@\[-`{-~]")
_CHINESE = re.compile(
    r"[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f\U0002b920-\U0002ceaf"
    r"\U0002f800-\U0002fa1f]"
)
_PREFIX = "##"
_HARMLESS_ENTRY = 100
"""Encoding takes quadratic time in the longest entry's length, so a model with longer ones runs with a deadline."""


class WordPieceModel(Model):
    adds_space = True

    def __init__(self, entries: Entries, unknown_id: int, lowercase: bool, strip_accents: bool) -> None:
        super().__init__(entries)
        self.unknown_id = self._unknown = unknown_id
        self._lowercase, self._strip_accents = lowercase, strip_accents
        self._characters = CharacterMap(self._normalize_character)
        self._longest = max(map(len, entries.spellings))
        self.may_hang = self._longest > _HARMLESS_ENTRY
        steps = filter(None, ["clean text", "lowercase" if lowercase else "", "strip accents" if strip_accents else ""])
        self.facts = Facts("WordPiece", f"BERT ({', '.join(steps)})", "at white space, punctuation and Chinese")

    def _normalize_character(self, character: str) -> str:
        """Normalize a character, and put spaces around it if it is a word by itself."""
        if is_known(character):
            if self._strip_accents:
                character = unicodedata.normalize("NFD", character)[0]
            if _SPACE.match(character):
                return " "
            if _DROPPED.match(character):
                return ""
            if _PUNCTUATION.match(character):
                return f" {character} "
            if self._lowercase:
                character = character.lower()[0]
        return f" {character} " if _CHINESE.match(character) else character

    def normalize(self, text: str) -> str:
        return "".join(_WORD.findall(" " + text.translate(self._characters)))

    def origins(self, text: str, normalized: str) -> Origins:
        lengths = [len(self._characters[point]) for point in code_points(text).tolist()]
        is_kept = code_points(text.translate(self._characters)) != ord(" ")
        kept = np.repeat(np.arange(len(text), dtype=np.int32), lengths)[is_kept]
        # The space in front of a word stands for nothing: it takes the place of the word's first character.
        is_space = code_points(normalized) == ord(" ")
        starts = kept[np.cumsum(~is_space) - ~is_space]
        return Origins(starts, starts + ~is_space, len(text))

    def words(self, normalized: str) -> list[str]:
        return _WORD.findall(normalized)

    def encode(self, words: list[str]) -> Tokens:
        return Tokens.of(pair for word in words for pair in self._encode_word(word))

    def _encode_word(self, word: str) -> list[tuple[int, int]]:
        spelling, known = WORD_MARKER + word[1:], self.entries.ids
        tokens, start = [], 0
        while start < len(word):
            end = min(len(word), start + self._longest)
            while end > start and spelling[start:end] not in known:
                end -= 1
            if end == start:
                return [(self._unknown, len(word.encode()))]
            tokens.append((known[spelling[start:end]], len(word[start:end].encode())))
            start = end
        return tokens

    def shown(self, normalized: str) -> str:
        return normalized.removeprefix(" ")

    def meaning(self, spelling: str) -> bytes:
        return _marked(spelling).replace(WORD_MARKER, " ").encode()

    def piece(self, spelling: str) -> bytes:
        return _as_in_bert(_marked(spelling)).encode()

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {_as_in_bert(spelling): id for spelling, id in self.entries.ids.items()}

    def replay(self, word: Word, engine: Explainable) -> Replay:
        return wordpiece.replay(word.text, self._vocabulary, _PREFIX, LONGEST_REPLAYED_WORD, engine)


def _marked(spelling: str) -> str:
    """Add the word marker to an entry such as [unused0], which llama.cpp's converter leaves without one."""
    return WORD_MARKER + spelling if spelling.startswith("[") and spelling.endswith("]") else spelling


def _as_in_bert(spelling: str) -> str:
    return spelling[1:] if spelling.startswith(WORD_MARKER) else _PREFIX + spelling
