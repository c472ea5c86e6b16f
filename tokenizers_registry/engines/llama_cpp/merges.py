"""BPE by a list of merges: `tokenizer.ggml.model` is `gpt2`, `gemma4` or `whitespace`."""

import re
from functools import cached_property
from itertools import chain, filterfalse, starmap
from operator import add

import numpy as np
import regex
import tokenizers

from ...explain import bpe
from ...explain.steps import Explainable, Replay, Step, Word
from ...text.offsets import bounds, integers
from ...text.pieces import WORD_MARKER, from_alphabet, readable, to_alphabet
from ...text.tables import Integers
from ...text.words import gather
from ..base import Facts, library_call, library_load
from .characters import CharacterMap, is_known
from .model import DROPPED, Entries, Model, Tokens, byte_spelling, sizes_of
from .pre_tokenizers import splits_before_spaces
from .splitting import PreTokenizer

_LACKING = "\0"
"""Stands in for a character that is in no entry or merge. It is a null, because no entry can hold one."""
_SPACE = regex.compile(r"(\p{White_Space}+)")
_LOWER_CASE = CharacterMap(lambda character: character.lower()[0] if is_known(character) else character)


class MergeModel(Model):
    def __init__(self, entries: Entries, merges: list[tuple[str, str]], rules: PreTokenizer) -> None:
        super().__init__(entries)
        self._rules, self.adds_bos = rules, rules.adds_bos
        self._is_taken_whole = re.compile(rules.whole_words or "(?!)").fullmatch
        self._merges = list(dict.fromkeys(merges))  # If a merge is listed twice, the first one counts.
        # llama.cpp merges first and looks ids up afterwards, so symbols that are not entries need temporary ids.
        symbols = chain(chain.from_iterable(self._merges), starmap(add, self._merges))
        lacking = [_LACKING, *sorted(set(filterfalse(entries.ids.__contains__, symbols)))]
        ids = entries.ids | {symbol: id for id, symbol in enumerate(lacking, len(entries))}
        with library_load():
            self._tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(ids, self._merges, unk_token=_LACKING))
        self._lengths = integers(list(map(len, ids)))

        has_bytes = all(symbol in entries.ids for symbol in to_alphabet(bytes(range(256))))
        self.splits_words = not rules.marks_spaces
        self.splits_before_spaces = splits_before_spaces(rules)
        self.keeps_bytes = rules.byte_level and has_bytes and lacking == [_LACKING]
        fallback = "byte-level" if rules.byte_level else "yes"
        self.facts = Facts("BPE", "", ", then ".join(rules.patterns), fallback)

    def normalize(self, text: str) -> str:
        return text.replace(" ", WORD_MARKER) if self._rules.marks_spaces else text

    def words(self, normalized: str) -> list[str]:
        return self._rules.split(normalized)

    def shown(self, normalized: str) -> str:
        return super().shown(normalized) if self._rules.marks_spaces else normalized

    def meaning(self, spelling: str) -> bytes:
        return from_alphabet(spelling) if self._rules.byte_level else super().meaning(spelling)

    def _spelled(self, word: str) -> str:
        return to_alphabet(word.encode()) if self._rules.byte_level else word

    def _whole(self, word: str, spelling: str) -> int | None:
        id = self.entries.ids.get(spelling)
        return id if id is not None and self._is_taken_whole(word) else None

    def encode(self, words: list[str]) -> Tokens:
        spellings = list(map(self._spelled, words))
        ids = self._merged_or_whole(words, spellings)
        lengths = self._lengths[ids]
        text, edges = "".join(spellings), bounds(lengths)

        def symbol_at(place: int) -> str:
            return text[edges[place] : edges[place + 1]]

        sizes = lengths if self._rules.byte_level else sizes_of(map(symbol_at, range(len(ids))))
        lacking = np.flatnonzero(ids >= len(self.entries))
        return Tokens(ids, sizes).replacing(lacking, lambda place: self._fall_back(symbol_at(place)))

    def _merged_or_whole(self, words: list[str], spellings: list[str]) -> Integers:
        whole = list(map(self._whole, words, spellings)) if self._rules.whole_words else [None] * len(words)
        is_merged = np.array([id is None for id in whole], bool)
        rest = [spelling for spelling, id in zip(spellings, whole, strict=True) if id is None]
        with library_call():
            (encoding,) = self._tokenizer.encode_batch_fast([rest], is_pretokenized=True, add_special_tokens=False)
        ids = integers([*encoding.ids, *(id for id in whole if id is not None)])
        # The merged words came first, and now each word goes back to its place.
        moved = np.argsort(~is_merged, kind="stable")
        edges = np.searchsorted(bounds(self._lengths[ids]), bounds(integers(list(map(len, spellings)))[moved]))
        return ids[gather(edges, np.argsort(moved))]

    def _fall_back(self, symbol: str) -> list[tuple[int, int]]:
        """Spell a missing symbol in byte tokens. In the byte alphabet, llama.cpp finds only the ASCII bytes."""
        if self._rules.byte_level:
            spellings = [letter if letter.isascii() else _LACKING for letter in symbol]
        else:
            spellings = list(map(byte_spelling, symbol.encode()))
        return [(self.entries.ids.get(spelling, DROPPED), 1) for spelling in spellings]

    @cached_property
    def _ranks(self) -> dict[tuple[str, str], int]:
        return {merge: rank for rank, merge in enumerate(self._merges)}

    def replay(self, word: Word, engine: Explainable) -> Replay:
        spelling = self._spelled(word.spelling)
        if (id := self._whole(word.spelling, spelling)) is not None and not word.must_merge:
            return bpe.found_whole(word.text, id)

        def show(symbol: str) -> str:
            return readable(self.meaning(symbol))

        unit = "bytes" if self._rules.byte_level else "characters"
        symbols, steps = bpe.replay(list(spelling), lambda left, right: self._ranks.get((left, right)), show, unit)
        known = self.entries.ids
        found = ([(known[symbol], 0)] if symbol in known else self._fall_back(symbol) for symbol in symbols)
        ids = [id for pairs in found for id, _ in pairs if id != DROPPED]
        if missing := [show(symbol) for symbol in symbols if symbol not in known]:
            steps.append(Step.of_missing(engine, ids, missing))
        return Replay(ids, steps)


class SpacelessModel(MergeModel):
    """BPE of the characters between white space, which is dropped. Its GGUF name is `whitespace`."""

    def __init__(self, entries: Entries, merges: list[tuple[str, str]], rules: PreTokenizer, lowercase: bool) -> None:
        super().__init__(entries, merges, rules)
        self._lowercase = lowercase
        self.keeps_bytes = self.splits_before_spaces = False
        self.facts = self.facts._replace(normalizer="lower case" if lowercase else "")

    def normalize(self, text: str) -> str:
        return text.translate(_LOWER_CASE) if self._lowercase else text

    def words(self, normalized: str) -> list[str]:
        parts = filter(None, _SPACE.split(normalized))
        return [word for part in parts for word in ([part] if _SPACE.match(part) else self._rules.split(part))]

    def encode(self, words: list[str]) -> Tokens:
        ids, sizes = super().encode(words)
        is_space = np.array([bool(_SPACE.match(word)) for word in words], bool)
        owners = np.searchsorted(bounds(sizes_of(words)), bounds(sizes)[:-1], "right") - 1
        return Tokens(np.where(is_space[owners], DROPPED, ids), sizes)
