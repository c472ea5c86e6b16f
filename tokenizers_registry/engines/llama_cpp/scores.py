"""SentencePiece's BPE, which merges the neighbours that spell the best-scored entry. Its GGUF name is `llama`."""

from itertools import chain
from typing import Any

import numpy as np
import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from ...explain import bpe
from ...explain.steps import Explainable, Replay, Step, Word
from ...text.offsets import integers
from ...text.pieces import WORD_MARKER
from ..base import EngineError, Facts, library_call, library_load
from .model import Entries, EntryType, Model, Tokens, byte_spelling, sizes_of


class ScoreModel(Model):
    adds_bos = True
    splits_words = False

    def __init__(self, entries: Entries, adds_space: bool) -> None:
        super().__init__(entries)
        self.adds_space = adds_space
        self.facts = Facts("BPE", "", "spaces become word markers", "yes")
        bytes_ = {byte_spelling(byte): byte for byte in range(256)}
        spellings = [spelling for spelling in entries.spellings if spelling not in bytes_]
        ids = [entries.ids[spelling] for spelling in spellings]

        # The library is given every entry as an ordinary one, because llama.cpp merges them all alike.
        proto = bare_proto()
        proto.trainer_spec.model_type, proto.trainer_spec.byte_fallback = proto.trainer_spec.BPE, True
        for spelling, id in zip(spellings, ids, strict=True):
            proto.pieces.add(piece=spelling, score=entries.scores[id])
        for spelling in bytes_:
            proto.pieces.add(piece=spelling, type=EntryType.BYTE)
        self._processor = processor_of(proto)
        self._ids = integers([*ids, *map(self._byte_id, range(256))])
        self._sizes = np.append(sizes_of(spellings), integers([1] * 256))

    def _byte_id(self, byte: int) -> int:
        """Return the id of a byte's token, or -1 if the vocabulary has none."""
        ids = self.entries.ids
        return ids.get(byte_spelling(byte), ids.get(chr(byte), -1) if byte < 0x80 else -1)

    def normalize(self, text: str) -> str:
        return WORD_MARKER * self.adds_space + text.replace(" ", WORD_MARKER)

    def encode(self, words: list[str]) -> Tokens:
        with library_call():
            lists = self._processor.encode(words, num_threads=1)
        places = np.fromiter(chain.from_iterable(lists), np.int32)
        ids = self._ids[places]
        if (ids < 0).any():
            raise EngineError(
                "This text has a character with no entry, and the file has no byte tokens to spell it with. "
                "llama.cpp fails on it too. Convert the model again."
            )
        return Tokens(ids, self._sizes[places])

    def replay(self, word: Word, engine: Explainable) -> Replay:
        known, scores = self.entries.ids, self.entries.scores

        def rank(left: str, right: str) -> float | None:
            return -scores[known[left + right]] if left + right in known else None

        symbols, steps = bpe.replay(list(word.spelling), rank, self.shown, "characters")
        found = ([known[symbol]] if symbol in known else map(self._byte_id, symbol.encode()) for symbol in symbols)
        ids = list(chain.from_iterable(found))
        if missing := [symbol for symbol in symbols if symbol not in known]:
            steps.append(Step.of_missing(engine, ids, missing))
        return Replay(ids, steps)


def bare_proto() -> Any:
    """Make a SentencePiece model that has no entries and leaves white space as it is."""
    proto = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    proto.normalizer_spec.add_dummy_prefix = proto.normalizer_spec.remove_extra_whitespaces = False
    return proto


def processor_of(proto: Any) -> Any:
    """Load a SentencePiece model, after adding the unknown token and the ordinary entry that the library requires."""
    proto.pieces.add(piece="<no text has this unknown token>", type=EntryType.UNKNOWN)
    proto.pieces.add(piece="<nor this entry>")
    with library_load():
        return sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
