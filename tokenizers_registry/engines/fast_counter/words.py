"""Encode a corpus's words with tokie, for the two pipelines for which it gives the publisher's own tokens.

These are BERT's WordPiece, and Unigram as XLM-RoBERTa and T5 have it. gigatoken has neither.
"""

import importlib.util
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...system.memory import no_garbage_collection, release_freed_memory
from ...text.joined import RECORD_SEPARATOR, Joined
from ...text.offsets import bounds
from ...text.pieces import WORD_MARKER
from ...text.tables import Mask, character_table
from ..base import Batch, Engine
from .sampling import Sampler

if TYPE_CHECKING:
    from ..hugging_face.pipeline import Pipeline

_SCALE = 2.0**52
"""Scores are written as whole numbers, because tokie reads a fraction with a rounding error that could decide a tie."""
_PROBE, _ASCII_PROBE = "a{0}a {0} ª{0}ª a", "a{0}a {0} a"
"""The first probe tries a character inside a word, alone, and beside a letter that a normalizer replaces.
The second is needed because tokie has separate code for ASCII texts, in which it keeps the character DEL."""


class _Model(NamedTuple):
    tables: dict[str, Any]
    """The `model` of a `tokenizer.json`."""
    doubtful_ids: list[int]
    """If tokie gives one of these ids for a text, the engine may give other tokens."""
    marker: int | None = None
    """The id of a Unigram's word marker, which tokie wrongly gives for a text that is only white space."""


class FastWords:
    """Encodes plain texts as an engine's `encode_many` would.

    Three things keep it exact. It exists only for known pipelines. It leaves to the engine any text with a character
    that the two libraries treat differently. And a sample of every batch is encoded by both.
    """

    def __init__(self, engine: Engine, tokenizer: Any, model: _Model) -> None:
        self._engine, self._tokenizer, self._marker = engine, tokenizer, model.marker
        self._is_doubtful_id = np.zeros(engine.size, bool)
        self._is_doubtful_id[model.doubtful_ids] = True
        self._differs = character_table(self._is_treated_differently)
        self._sampler = Sampler("tokie")

    @classmethod
    def of(cls, engine: Engine) -> "FastWords | None":
        """Build the engine's `FastWords`, or return None if tokie is missing or not known to be exact for it."""
        from ..hugging_face import HuggingFaceEngine

        if not (isinstance(engine, HuggingFaceEngine) and importlib.util.find_spec("tokie")):
            return None
        pipeline = engine.pipeline
        if engine.may_hang or not all(token.special for token in pipeline.added.values()):
            return None
        with no_garbage_collection():
            if not (found := _word_piece_model(pipeline) or _unigram_model(pipeline)):
                return None
            try:
                tokenizer = _built(found.tables, pipeline, separator=engine.size)
            except Exception:  # It does not run on this machine, or refuses the vocabulary.
                return None
        release_freed_memory()
        return cls(engine, tokenizer, found)

    def encode_many(self, texts: list[str]) -> Batch:
        # tokie remembers every word until its thread ends, so each batch gets a thread of its own.
        with ThreadPoolExecutor(1) as thread:
            batch, is_doubtful = thread.submit(self._encode, texts).result()
        if len(left := np.flatnonzero(is_doubtful)):
            batch = batch.replaced(left, self._engine.encode_many([texts[index] for index in left.tolist()]))
        sample = self._sampler.choose(texts)
        expected = self._engine.encode_many([texts[index] for index in sample])
        if not all(map(np.array_equal, batch.picked(np.array(sample)), expected)):
            raise self._sampler.disagreement()
        return batch

    def _encode(self, texts: list[str]) -> tuple[Batch, Mask]:
        """Return tokie's tokens, and a mask of the texts for which they might be wrong."""
        joined = Joined(texts)
        differs = self._differs[joined.points].view(bool)
        is_doubtful = joined.holding(np.flatnonzero(differs))
        if joined.text.count(RECORD_SEPARATOR) >= len(texts):
            is_doubtful |= joined.containing(RECORD_SEPARATOR)
            joined = Joined([text.replace(RECORD_SEPARATOR, "") for text in texts])
        ids, _ = self._tokenizer.encode_batch_flat([joined.text], False)
        batch = Batch.split_at(ids.view(np.int32), self._engine.size)
        if len(batch.edges) != len(texts) + 1:
            raise self._sampler.disagreement()
        if self._marker is not None and len(batch.ids):
            is_doubtful |= np.diff(bounds(self._is_doubtful_id[batch.ids])[batch.edges]) > 0
            is_doubtful |= batch.ids[batch.edges[1:] - 1] == self._marker
        return batch, is_doubtful

    def _is_treated_differently(self, character: str) -> bool:
        """Try a character in both libraries, which know different versions of Unicode."""
        if character == RECORD_SEPARATOR:
            return False
        probes = [_PROBE.format(character), *([_ASCII_PROBE.format(character)] if character.isascii() else [])]
        return [self._tokenizer.encode(probe, False).ids for probe in probes] != self._engine.encode_lists(probes, True)


def _word_piece_model(pipeline: "Pipeline") -> _Model | None:
    """Return a WordPiece model that has BERT's own stages, or None for any other pipeline."""
    if (pipeline.algorithm, pipeline.prefix) != ("WordPiece", "##") or not pipeline.lone_characters:
        return None
    (normalizer,), model = pipeline.normalizers, _tables(pipeline)
    is_standard = normalizer["clean_text"] and normalizer["handle_chinese_chars"]
    strips_as_usual = normalizer["strip_accents"] in (None, normalizer["lowercase"])
    has_no_gaps = sorted(model["vocab"].values()) == list(range(pipeline.tokenizer.get_vocab_size(False)))
    return _Model(model, []) if is_standard and strips_as_usual and has_no_gaps else None


def _unigram_model(pipeline: "Pipeline") -> _Model | None:
    """Return a Unigram model that has SentencePiece's stages, or None for any other pipeline."""
    stages = [stage["type"] for stage in pipeline.normalizers + pipeline.splitters]
    if pipeline.algorithm != "Unigram" or stages != ["Precompiled", "WhitespaceSplit", "Metaspace"]:
        return None
    if not (pipeline.words_are_independent and pipeline.splitters[1]["split"] and pipeline.marker == WORD_MARKER):
        return None
    tables = _tables(pipeline)
    pieces, scores = zip(*tables["vocab"], strict=True)
    entries, letters, scaled = set(pieces), "".join(pieces), np.array(scores) * _SCALE
    is_ordinary = len(entries) == len(pieces) and "" not in entries and WORD_MARKER in entries and "<0x" not in letters
    stays_in_words = letters.count(WORD_MARKER) == sum(map(str.startswith, pieces, repeat(WORD_MARKER)))
    can_scale = not (scaled % 1).any() and abs(scaled).max() < 2**63
    if pipeline.unknown_id is None or not (is_ordinary and stays_in_words and can_scale):
        return None
    # The libraries score the unknown token differently. It competes wherever a character has no entry of its own.
    unlisted = set(letters) - entries
    doubtful = [id for id, piece in enumerate(pieces) if not unlisted.isdisjoint(piece)] if unlisted else []
    tables["vocab"] = list(zip(pieces, scaled.astype(np.int64).tolist(), strict=True))
    return _Model(tables, [pipeline.unknown_id, *doubtful], pieces.index(WORD_MARKER))


def _tables(pipeline: "Pipeline") -> dict[str, Any]:
    from pydantic_core import from_json  # It is three times as fast as `json`, and these tables take megabytes.

    return dict(from_json(pipeline.model.__getstate__()))


def _built(model: dict[str, Any], pipeline: "Pipeline", separator: int) -> Any:
    """Build a tokie tokenizer whose only added token is `RECORD_SEPARATOR`, with the id `separator`."""
    import tokie
    from pydantic_core import to_json

    stages = {
        name: json.loads(getattr(pipeline.tokenizer, name).__getstate__()) for name in ("normalizer", "pre_tokenizer")
    }
    added = {"id": separator, "content": RECORD_SEPARATOR, "normalized": False, "special": True}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tokenizer.json")).write_bytes(
            to_json({"model": model, "added_tokens": [added], **stages})
        )
        model.clear()  # Building takes much memory of its own.
        return tokie.Tokenizer.from_json(str(path))
