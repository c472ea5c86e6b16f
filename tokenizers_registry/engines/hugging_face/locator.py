"""Turn the offsets of the `tokenizers` library into spans, and correct their known faults."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import tokenizers

from ...text.offsets import Spans, bounds, integers
from ...text.tables import Integers
from ...text.words import distinct_words, gather
from ..base import Batch, Engine
from ..span_repair import SpanRepair
from .pipeline import BULK, Pipeline, encodings

_DROPPED = "\0dropped"


class Locator:
    def __init__(self, engine: Engine, pipeline: Pipeline) -> None:
        self._engine = engine
        self._pipeline = pipeline
        self._repair = SpanRepair(engine, self._normalize_inside_text)
        self._symbol_tokenizers: dict[bool, Any] = {}

    def _normalize_inside_text(self, character: str) -> str:
        # The character goes between two digits, because a normalizer may strip the ends or put a marker in front.
        normalized = self._pipeline.normalize(f"0{character}0")
        return normalized[normalized.find("0") + 1 : normalized.rfind("0")]

    def locate(self, text: str, plain: bool) -> Spans:
        if len(text) >= BULK and self._pipeline.splits_by_words(text, plain):
            words = distinct_words([text])
            spans, edges = self._offsets(words.distinct, plain)
            picks = gather(edges, words.order)
            word_starts = bounds(integers(list(map(len, words.distinct)))[words.order])[:-1]
            origins = np.repeat(word_starts, np.diff(edges)[words.order])
            spans = Spans(spans.ids[picks], spans.starts[picks] + origins, spans.ends[picks] + origins)
        else:
            spans, _ = self._offsets([text], plain)
        if self._pipeline.has_byte_fallback:
            spans = self._repair.share_out_fallback_bytes(text, spans)
        return self._repair.cover_absorbed_marks(text, self._repair.place_markers(text, spans))

    def unknown_spans(self, texts: list[str]) -> tuple[Integers, Integers, Integers]:
        (ids, starts, ends), edges = self._offsets(texts, True)
        owners = np.repeat(np.arange(len(texts)), np.diff(edges))
        origins = bounds(integers([len(text) + 1 for text in texts]))[owners]
        joined = self._repair.cover_absorbed_marks("\n".join(texts), Spans(ids, starts + origins, ends + origins))
        is_unknown = ids == self._engine.unknown_id
        return owners[is_unknown], starts[is_unknown], (joined.ends - origins)[is_unknown]

    def _offsets(self, texts: list[str], plain: bool) -> tuple[Spans, Integers]:
        """Return all the texts' tokens, with offsets into their own text, and the index where each text begins."""
        encoded = encodings(self._pipeline.runner(plain), texts)
        id_lists = [encoding.ids for encoding in encoded]
        if self._pipeline.may_drop_symbols:
            symbols = encodings(self._symbol_tokenizer(plain), texts)
            offsets = [self._offsets_by_symbols(*pair) for pair in zip(encoded, symbols, strict=True)]
        else:
            offsets = [encoding.offsets for encoding in encoded]
        if self._miscounted and not self._miscounted.isdisjoint("".join(texts)):
            offsets = [self._shifted(*row) for row in zip(texts, id_lists, offsets, strict=True)]
        ids, edges = Batch.of(id_lists)
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(offsets)), np.int32, 2 * len(ids))
        return Spans(ids, flat[0::2].copy(), flat[1::2].copy()), edges

    # After a symbol that a BPE drops, the library's offsets are too low for the rest of the word. A copy with no
    # merges and an unknown token has a true offset for every symbol, and the real tokens take those in turn.

    def _symbol_tokenizer(self, plain: bool) -> Any:
        if plain not in self._symbol_tokenizers:
            pipeline = self._pipeline
            model = tokenizers.models.BPE(
                {spelling: id for id, spelling in enumerate([*pipeline.tables["vocab"], _DROPPED])},
                [],
                unk_token=_DROPPED,
                continuing_subword_prefix=pipeline.prefix,
                end_of_word_suffix=pipeline.suffix,
                byte_fallback=pipeline.has_byte_fallback,
            )
            self._symbol_tokenizers[plain] = pipeline.with_model(model, plain)
        return self._symbol_tokenizers[plain]

    def _offsets_by_symbols(self, encoding: Any, symbols: Any) -> list[tuple[int, int]]:
        spellings = symbols.tokens
        if _DROPPED not in spellings:
            return list(encoding.offsets)
        kept = iter(pair for pair in zip(spellings, symbols.offsets, strict=True) if pair[0] != _DROPPED)
        offsets = []
        for token in encoding.tokens:
            spelled, (start, end) = next(kept)
            while len(spelled) < len(token):
                spelling, (_, end) = next(kept)
                spelled += spelling.removeprefix(self._pipeline.prefix)
            offsets.append((start, end))
        return offsets

    # SentencePiece's character map loses count of the characters that it removes from the start of a text, or just
    # after an added token, so the offsets from there to the next added token are too low.

    @cached_property
    def _miscounted(self) -> frozenset[str]:
        if not any(stage["type"] == "Precompiled" for stage in self._pipeline.normalizers):
            return frozenset()
        controls = [chr(point) for point in [*range(0x20), *range(0x7F, 0xA0)]]
        probes = encodings(self._pipeline.tokenizer, [f"{control}a" for control in controls])
        return frozenset(
            control for control, probe in zip(controls, probes, strict=True) if probe.ids and probe.offsets[-1][1] == 1
        )

    def _shifted(self, text: str, ids: list[int], offsets: list[tuple[int, int]]) -> list[tuple[int, int]]:
        def removed_at(start: int) -> int:
            end = start
            while text[end : end + 1] in self._miscounted:
                end += 1
            return end - start

        shift, shifted = removed_at(0), []
        for id, (start, end) in zip(ids, offsets, strict=True):
            added = self._pipeline.added.get(id)
            if added and not added.normalized and text[start:end].strip() == added.content:
                shifted.append((start, end))
                shift = removed_at(end)
            else:
                shifted.append((min(start + shift, len(text)), min(end + shift, len(text))))
        return shifted
