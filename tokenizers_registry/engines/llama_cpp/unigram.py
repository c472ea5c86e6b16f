"""llama.cpp's Unigram, with SentencePiece's character map. Its GGUF name is `t5`."""

import re
from functools import cached_property

import numpy as np
import tokenizers

from ...explain import unigram
from ...explain.steps import Explainable, Replay, Word
from ...text.alignment import Origins
from ...text.offsets import integers
from ...text.pieces import WORD_MARKER
from ..base import Facts, library_call, library_load
from .model import Entries, EntryType, Model, Tokens, sizes_of
from .scores import bare_proto, processor_of

_RUN = re.compile("[^ ]+")
_LONGEST_START = 40


class UnigramModel(Model):
    splits_words = False

    def __init__(
        self, entries: Entries, unknown_id: int, character_map: bytes, adds_space: bool, joins_spaces: bool
    ) -> None:
        super().__init__(entries)
        self.unknown_id, self.adds_space, self._joins_spaces = unknown_id, adds_space, joins_spaces
        self.facts = Facts(
            "Unigram", "SentencePiece's character map" if character_map else "", "spaces become word markers"
        )
        scores = {id: entries.scores[id] for id in entries.of_type(EntryType.NORMAL)}
        # The library scores an unknown character by the lowest score that it is given, so fillers must stay out.
        lowest = min(scores.values(), default=0)
        scores |= {id: entries.scores[id] for id in entries.of_type(EntryType.UNUSED) if entries.scores[id] >= lowest}
        scores |= dict.fromkeys(entries.of_type(EntryType.USER_DEFINED), 0.0)
        # No normalized text has a space. An entry with one is never used, and one can stand for the unknown token.
        scores = {id: score for id, score in scores.items() if " " not in entries.spellings[id]}
        self._scores = {entries.spellings[id]: score for id, score in scores.items()}
        with library_load():
            self._tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(" ", lowest), *self._scores.items()], 0))
        self._ids = integers([unknown_id, *scores])

        proto = bare_proto()
        proto.normalizer_spec.precompiled_charsmap, proto.normalizer_spec.escape_whitespaces = character_map, False
        # llama.cpp does not normalize text that starts like a user-defined token.
        user_defined = (entries.spellings[id][:_LONGEST_START] for id in entries.of_type(EntryType.USER_DEFINED))
        for start in sorted({spelling[: end + 1] for spelling in user_defined for end in range(len(spelling))}):
            proto.pieces.add(piece=start, type=EntryType.USER_DEFINED)
        self._mapper = processor_of(proto)

    def normalize(self, text: str) -> str:
        with library_call():
            mapped: str = self._mapper.normalize(text)
        if self._joins_spaces:
            return "".join(WORD_MARKER + run for run in _RUN.findall(mapped))
        if self.adds_space:
            mapped = _RUN.sub(r" \g<0>", mapped, count=1)
        return mapped.replace(" ", WORD_MARKER)

    def origins(self, text: str, normalized: str) -> Origins:
        with library_call():
            mapped, offsets = self._mapper.normalize(text, with_offsets=True)
        # Characters that came from one stretch of the text share its offset, and it ends where the next one starts.
        offsets = integers([*offsets[: len(mapped)], len(text)])
        starts, ends = offsets[:-1], offsets[np.searchsorted(offsets, offsets[:-1], "right")]
        runs = [run.span() for run in _RUN.finditer(mapped)]
        if self._joins_spaces:
            # A word's marker stands for the space before it. A marker with no such space is inserted below.
            kept = integers([place for start, end in runs for place in range(max(start - 1, 0), end)])
            starts, ends = starts[kept], ends[kept]
        if len(starts) < len(normalized):
            place = runs[0][0]
            starts, ends = np.insert(starts, place, starts[place]), np.insert(ends, place, starts[place])
        return Origins(starts, ends, len(text))

    def encode(self, words: list[str]) -> Tokens:
        with library_call():
            (encoding,) = self._tokenizer.encode_batch([words], is_pretokenized=True, add_special_tokens=False)
        return Tokens(self._ids[integers(encoding.ids)], sizes_of(encoding.tokens))

    @cached_property
    def _shown_scores(self) -> dict[str, float]:
        return {self.shown(spelling): score for spelling, score in self._scores.items()}

    def replay(self, word: Word, engine: Explainable) -> Replay:
        return unigram.replay(word, self._shown_scores, self._ids_of, engine)

    def _ids_of(self, piece: str) -> list[int]:
        return [self.entries.ids[piece.replace(" ", WORD_MARKER)]] if piece in self._shown_scores else []
