"""SentencePiece models, run by `sentencepiece`. No text encodes to a control token, so `plain` changes nothing."""

import copy
import re
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import sentencepiece

from ..explain import bpe, unigram
from ..explain.steps import Replay, Step, Word, joined_ids
from ..text.offsets import Spans, bounds, from_bytes, integers
from ..text.pieces import WORD_MARKER
from ..text.tables import Integers
from .base import Batch, Engine, Facts, Locality, library_call, library_load
from .span_repair import SpanRepair

_ALGORITHMS = {1: "Unigram", 2: "BPE", 3: "WordLevel", 4: "Character"}
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)


class SentencePieceEngine(Engine):
    def __init__(self, model: bytes) -> None:
        self._model = model
        with library_load():
            self._processor: Any = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.size = self._processor.vocab_size()
        self.unknown_id = self._processor.unk_id()
        self.special_ids = frozenset(filter(self._processor.is_control, range(self.size)))
        self.bos_id, self.eos_id = bos, eos = self._processor.bos_id(), self._processor.eos_id()
        # The file gives no layout. A model with a start token puts it first; one without, like T5, appends EOS.
        self.prefix_ids = (bos,) if bos >= 0 else ()
        self.suffix_ids = (eos,) if bos < 0 <= eos else ()
        self._repair = SpanRepair(self, self._normalize)

    @cached_property
    def proto(self) -> Any:
        from sentencepiece import sentencepiece_model_pb2

        with library_load():
            return sentencepiece_model_pb2.ModelProto.FromString(self._model)  # type: ignore[attr-defined]

    def without_first_marker(self) -> "SentencePieceEngine":
        """Return an engine for the same model that puts no word marker before a text."""
        if not self.proto.normalizer_spec.add_dummy_prefix:
            return self
        proto = copy.deepcopy(self.proto)
        proto.normalizer_spec.add_dummy_prefix = False
        return SentencePieceEngine(proto.SerializeToString())

    def spelling(self, id: int) -> str:
        """Return an entry as the file spells it."""
        with library_load():
            return str(self._processor.id_to_piece(id))

    def id_of(self, spelling: str) -> int | None:
        id: int = self._processor.piece_to_id(spelling)
        return id if self.spelling(id) == spelling else None

    @cached_property
    def keeps_text(self) -> bool:
        """Whether the model normalizes nothing, and spells whatever it lacks in bytes."""
        trainer, normalizer = self.proto.trainer_spec, self.proto.normalizer_spec
        return bool(
            trainer.byte_fallback
            and normalizer.escape_whitespaces
            and not (normalizer.precompiled_charsmap or normalizer.remove_extra_whitespaces)
            and not (trainer.treat_whitespace_as_suffix or self.proto.denormalizer_spec.precompiled_charsmap)
        )

    @property
    def is_whole(self) -> bool:
        """Whether the file has its final settings. A file that was cut off between two pieces still parses."""
        return bool(self.proto.HasField("normalizer_spec"))

    @cached_property
    def facts(self) -> Facts:  # type: ignore[override]
        trainer, normalizer = self.proto.trainer_spec, self.proto.normalizer_spec.name
        return Facts(
            _ALGORITHMS[trainer.model_type],
            "" if normalizer == "identity" else normalizer,
            "spaces become word markers",
            "yes" if trainer.byte_fallback else "",
        )

    def piece(self, id: int) -> bytes:
        spelling: str = self._processor.id_to_piece(id)
        return bytes.fromhex(spelling[3:5]) if self._processor.is_byte(id) else _shown(spelling).encode()

    def locality(self, text: str, plain: bool) -> Locality | None:
        return self._locality

    @cached_property
    def _locality(self) -> Locality | None:
        if not self._only_merges:
            return None
        return Locality("".join(sorted({WORD_MARKER, *re.findall(f"(.){WORD_MARKER}", self._spellings)})))

    def splits_between(self, before: str, after: str) -> bool:
        pair = (before + after).replace(" ", WORD_MARKER)
        return self._only_merges and pair not in self._spellings and not self._has_unused

    @cached_property
    def _has_unused(self) -> bool:
        """Whether any entry is marked unused. How the library splits such an entry depends on the whole text."""
        return any(self._processor.is_unused(list(range(self.size))))

    @property
    def _only_merges(self) -> bool:
        """Whether it is a plain BPE, which joins only what an entry has side by side. Unigram scores the whole text."""
        return self.keeps_text and self.facts.algorithm == "BPE"

    @cached_property
    def _spellings(self) -> str:
        return "\n".join(self._processor.id_to_piece(list(range(self.size))))

    def _run(self, text: str | list[str], **options: Any) -> Any:
        with library_call():
            return self._processor.encode(text, **options)

    def encode(self, text: str, plain: bool) -> Integers:
        return integers(self._run(text))

    def encode_many(self, texts: list[str]) -> Batch:
        return Batch.of(self._run(texts, num_threads=1))

    def encode_lists(self, texts: list[str], plain: bool) -> list[list[int]]:
        return list(self._run(texts))

    @property
    def special_openings(self) -> list[str]:
        return []

    def locate(self, text: str, plain: bool) -> Spans:
        result = self._run(text, return_type="offset_mapping")
        ids = integers(result["ids"])
        starts, ends = integers(result["offsets"]).reshape(-1, 2).T.copy()
        # When one character becomes several tokens, the library gives all but the last an empty span.
        shares = (starts == ends) & (starts < len(text))
        ends[shares] = np.minimum.accumulate(np.where(shares, len(text), ends)[::-1])[::-1][shares]
        if self.facts.normalizer and len(ids) and not text.isascii():
            ends = np.where(shares, ends, self._ends_past_expansions(text, result["pieces"], ids))
        return self._repair.place_markers(text, Spans(ids, starts, ends))

    def _ends_past_expansions(self, text: str, spellings: list[str], ids: Integers) -> Integers:
        """Return the tokens' ends, so that a token which ends inside an expanded character (the f of ﬁ) covers it."""
        normalized, origins = self._processor.normalize(text, with_offsets=True)
        is_byte = self._processor.is_byte(ids.tolist())
        edges = bounds(np.where(is_byte, 1, [len(spelling.encode()) for spelling in spellings]))
        _, ends = from_bytes(normalized.encode(), edges[:-1], edges[1:])
        origins = integers(origins)
        return integers(origins.take(np.searchsorted(origins, origins[ends - 1], "right"), mode="clip"))

    def decode(self, ids: list[int]) -> str:
        return str(self._processor.decode(ids)) if ids else ""

    def _normalize(self, text: str) -> str:
        # The text goes between two letters, because the library strips and adds spaces at the ends.
        return _shown(self._processor.normalize(f"a{text}a")).strip()[1:-1]

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        ids, spellings = self._run(text), self._run(text, out_type=str)
        pieces = [
            _shown(spelling).encode() if id == self.unknown_id else self.piece(id)
            for id, spelling in zip(ids, spellings, strict=True)
        ]
        is_added = [id in self._user_defined for id in ids]
        # The library has no word splitter. No piece spans these boundaries, so each word can be replayed alone.
        boundaries = [
            index
            for index, piece in enumerate(pieces)
            if index == 0 or any(is_added[index - 1 : index + 1]) or (piece[:1] == b" " and pieces[index - 1].strip())
        ]
        words = [
            Word(b"".join(pieces[start:end]).decode(errors="replace"), ids[start:end], added=is_added[start])
            for start, end in pairwise([*boundaries, len(ids)])
        ]
        return _shown(self._processor.normalize(text)), words

    @cached_property
    def _user_defined(self) -> set[int]:
        return {id for id, entry in enumerate(self.proto.pieces) if entry.type == USER_DEFINED}

    @cached_property
    def _scores(self) -> dict[str, float]:
        return {_shown(entry.piece): entry.score for entry in self.proto.pieces if entry.type == NORMAL}

    def replay(self, word: Word) -> Replay | None:
        scores = self._scores
        if self.facts.algorithm == "Unigram":
            return unigram.replay(word, scores, self._ids_of, self)
        if self.facts.algorithm != "BPE":
            return None

        def rank(left: str, right: str) -> float | None:
            return -scores[left + right] if left + right in scores else None

        pieces, steps = bpe.replay(list(word.text), rank, str, "characters")
        ids = joined_ids(map(self._ids_of, pieces), self.unknown_id)
        if missing := [piece for piece in pieces if piece not in scores]:
            steps.append(Step.of_missing(self, ids, missing))
        return Replay(ids, steps)

    def _ids_of(self, piece: str) -> list[int]:
        if piece in self._scores:
            return [self._processor.piece_to_id(piece.replace(" ", WORD_MARKER))]
        return [self._processor.piece_to_id(f"<0x{byte:02X}>") for byte in piece.encode() if self.has_byte_fallback]


def _shown(spelling: str) -> str:
    return spelling.replace(WORD_MARKER, " ")
