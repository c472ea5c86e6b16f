"""Find the words that a `tokenizers` model is given, and replay from its tables how each becomes tokens."""

from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

import tokenizers

from ...explain import bpe, unigram, wordpiece
from ...explain.steps import Replay, Step, Word, look_up
from ...text.pieces import readable
from ..base import Engine
from .pipeline import Pipeline, encodings


class Replayer:
    def __init__(self, engine: Engine, pipeline: Pipeline) -> None:
        self._engine = engine
        self._pipeline = pipeline
        # A Unigram model that knows nothing gives each word back whole, just as the real model receives it.
        self._echoes = {
            plain: pipeline.with_model(tokenizers.models.Unigram([("\0unknown", 0.0)], 0), plain)
            for plain in (False, True)
        }

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        (real,) = encodings(self._pipeline.runner(plain), [text])
        (echo,) = encodings(self._echoes[plain], [text])
        ids = {word: [id for _, id in run] for word, run in _by_word(real, real.ids)}
        words, normalized, position = [], "", 0
        for word, run in _by_word(echo, zip(echo.tokens, echo.ids, echo.offsets, strict=True)):
            spellings, echo_ids, offsets = zip(*(token for _, token in run), strict=True)
            spelling = "".join(spellings)
            if echo_ids[0]:
                start, end = offsets[0]
                normalized += self._pipeline.normalize(text[position:start]) + spelling
                position = end
                words.append(Word(spelling, ids.get(word, []), added=True))
            else:
                words += self._at_spaces(Word(self._shown(spelling), ids.get(word, []), spelling=spelling))
        return normalized + self._pipeline.normalize(text[position:]), words

    def _at_spaces(self, word: Word) -> list[Word]:
        """Split the input of a SentencePiece-style BPE at spaces, because a whole text is too long to replay.

        No merge crosses an edge between two of the final tokens, so the stretches between such edges merge alone.
        """
        pipeline, pieces = self._pipeline, self._engine.pieces(word.ids)
        is_plain_bpe = pipeline.algorithm == "BPE" and not pipeline.tables["ignore_merges"]
        if not (is_plain_bpe and pipeline.marker and b"".join(pieces) == pipeline.bytes_of(word.spelling)):
            return [word]
        starts = [at for at in range(1, len(pieces)) if pieces[at][:1] == b" " and pieces[at - 1][-1:] != b" "]
        words, position = [], 0
        for start, end in pairwise([0, *starts, len(pieces)]):
            spelling = word.spelling[position : position + len(b"".join(pieces[start:end]).decode())]
            words.append(Word(self._shown(spelling), word.ids[start:end], spelling=spelling))
            position += len(spelling)
        return words

    def replay(self, word: Word) -> Replay | None:
        tables = self._pipeline.tables
        match self._pipeline.algorithm:
            case "BPE":
                return self._replay_merges(word.spelling, word.must_merge)
            case "WordPiece":
                return wordpiece.replay(
                    word.spelling,
                    tables["vocab"],
                    self._pipeline.prefix,
                    tables["max_input_chars_per_word"],
                    self._engine,
                )
            case "Unigram":
                return unigram.replay(word, self._scores, self._unigram_ids, self._engine)
        return look_up(word, tables["vocab"].get(word.spelling), self._engine)

    def _shown(self, spelling: str) -> str:
        return readable(self._pipeline.bytes_of(spelling))

    def _fallback(self, symbol: str) -> list[str]:
        """Return the byte tokens that spell a missing symbol, or an empty list if the vocabulary lacks any of them."""
        spellings = [f"<0x{byte:02X}>" for byte in symbol.encode()]
        known = self._pipeline.tables.get("byte_fallback") and None not in map(
            self._pipeline.model.token_to_id, spellings
        )
        return spellings if known else []

    @cached_property
    def _ranks(self) -> dict[tuple[str, str], int]:
        return {(left, right): rank for rank, (left, right) in enumerate(self._pipeline.tables["merges"])}

    def _replay_merges(self, spelling: str, must_merge: bool) -> Replay:
        pipeline, tables = self._pipeline, self._pipeline.tables
        vocabulary, unknown = tables["vocab"], tables["unk_token"]
        if tables["ignore_merges"] and spelling in vocabulary and not must_merge:
            return bpe.found_whole(self._shown(spelling), vocabulary[spelling])
        symbols: list[str] = []
        missing = []
        for index, character in enumerate(spelling):
            symbol = pipeline.prefix * (index > 0) + character + pipeline.suffix * (index == len(spelling) - 1)
            if symbol in vocabulary:
                symbols.append(symbol)
                continue
            missing.append(self._shown(character))
            if fallback := self._fallback(symbol):
                symbols += fallback
            elif unknown and not (tables["fuse_unk"] and symbols[-1:] == [unknown]):
                symbols.append(unknown)
        pieces, steps = bpe.replay(
            symbols,
            lambda left, right: self._ranks.get((left, right)),
            self._shown,
            "bytes" if pipeline.is_byte_level else "characters",
            join=lambda left, right: left + right.removeprefix(pipeline.prefix),
        )
        if missing:
            lacking = Step.of_missing(self._engine, [vocabulary[symbol] for symbol in symbols], missing)
            steps[0] = Step(steps[0].pieces, f"{steps[0].note} {lacking.note}")
        return Replay([vocabulary[piece] for piece in pieces], steps)

    @cached_property
    def _entries(self) -> dict[str, tuple[int, float]]:
        entries = enumerate(self._pipeline.tables["vocab"])
        marker = self._pipeline.marker or " "
        return {spelling.replace(marker, " "): (id, score) for id, (spelling, score) in entries}

    @cached_property
    def _scores(self) -> dict[str, float]:
        return {piece: score for piece, (_, score) in self._entries.items()}

    def _unigram_ids(self, piece: str) -> list[int]:
        spellings = [piece] if piece in self._entries else self._fallback(piece)
        return [self._entries[spelling][0] for spelling in spellings]


def _by_word(encoding: Any, values: Any) -> Any:
    return groupby(zip(encoding.word_ids, values, strict=True), key=lambda pair: pair[0])
