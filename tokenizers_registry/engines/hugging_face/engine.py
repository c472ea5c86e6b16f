"""The engine for the `tokenizers` library: its ids, its pieces and the layout of a model's input."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import tokenizers

from ...explain.steps import Replay, Word
from ...text.offsets import Spans, bounds, integers
from ...text.tables import Integers
from ...text.words import distinct_words
from ..base import MAX_ID, Batch, Engine, LoadError, Locality, Slot, library_call, library_load
from ..sharing import loaded_with_same_tables
from .locator import Locator
from .pipeline import BULK, Pipeline, encodings
from .replayer import Replayer
from .splitter import Splitter

_TEXTS_PER_GROUP = 10_000


class HuggingFaceEngine(Engine):
    counts_slowly = True

    def __init__(self, tokenizer: Any, unknown_id: int | None = None, most_ids: int | None = None) -> None:
        """Wrap a `tokenizers` object, which is changed in place. For Unigram, the caller must give the `unknown_id`.

        `most_ids` is a number that all of the model's ids are known to be below. It saves a sixth of the loading time.
        """
        # A file may store padding, truncation and dropout, which would change the counts, so they are turned off.
        tokenizer.no_padding()
        tokenizer.no_truncation()
        if getattr(tokenizer.model, "dropout", None):
            tokenizer.model.dropout = None
        self._layouts = {(count, add): _layout(tokenizer, count, add) for count in (1, 2) for add in (False, True)}
        tokenizer.post_processor = None  # It would trim offsets, and the layouts already hold its special tokens.

        if unknown := getattr(tokenizer.model, "unk_token", None):
            unknown_id = tokenizer.model.token_to_id(unknown)
        self.tokenizer: Any = tokenizer
        self._share_model()
        self.pipeline = pipeline = Pipeline(tokenizer, unknown_id)
        self.unknown_id = unknown_id
        added_around = {slot.id for layout in self._layouts.values() for slot in layout if slot.id is not None}
        self.special_ids = frozenset({id for id, token in pipeline.added.items() if token.special} | added_around)
        self.size = max(0, _highest_id(tokenizer, most_ids), *pipeline.added, *added_around) + 1
        if self.size > MAX_ID:
            raise LoadError(f"id {self.size - 1} is above the limit of {MAX_ID:,}")
        self.facts = pipeline.facts
        self.may_hang = pipeline.may_hang
        self.always_lossless = pipeline.always_lossless
        self.only_normalizes = pipeline.only_normalizes
        self.words_are_independent = pipeline.words_are_independent
        self.lone_characters = pipeline.lone_characters

    def _share_model(self) -> None:
        model, entries = self.tokenizer.model, self.tokenizer.get_vocab_size(False)
        same = loaded_with_same_tables(
            self,
            entries,
            (model.id_to_token(entries // 2), model.id_to_token(max(entries - 1, 0))),
            lambda other: other.tokenizer.model.__getstate__() == model.__getstate__(),
        )
        if same:
            self.tokenizer.model = same.tokenizer.model

    def piece(self, id: int) -> bytes | None:
        spelling = self.tokenizer.id_to_token(id)
        if spelling is None:
            return None
        added = self.pipeline.added.get(id)
        # A run of word markers may be listed as an added token. It stands for spaces all the same.
        is_literal = added and set(added.content) != {self.pipeline.marker}
        return added.content.encode() if added and is_literal else self.pipeline.bytes_of(spelling)

    def has_entry(self, piece: str) -> bool:
        if not piece.isascii():  # Only ASCII is spelled in the same way in every model's alphabet.
            return super().has_entry(piece)
        return self.tokenizer.token_to_id(piece) is not None

    def meaning(self, id: int) -> bytes | None:
        piece, pipeline = self.piece(id), self.pipeline
        if piece is None or id in pipeline.added or pipeline.is_byte_level or pipeline.marker:
            return piece
        prefix = pipeline.prefix.encode()
        if prefix and piece.startswith(prefix) and piece != prefix:
            return piece.removeprefix(prefix)
        return b" " + piece if prefix or pipeline.algorithm == "WordLevel" else piece

    def layout(self, sequences: int, add_special: bool) -> list[Slot]:
        return self._layouts[sequences, add_special]

    def locality(self, text: str, plain: bool) -> Locality | None:
        return Locality() if self.pipeline.splits_by_words(text, plain) else None

    def splits_between(self, before: str, after: str) -> bool:
        return self._splitter.splits_between(before, after)

    def encode(self, text: str, plain: bool) -> Integers:
        if len(text) >= BULK and self.pipeline.splits_by_words(text, plain):
            words = distinct_words([text])
            return Batch.of(self.encode_lists(words.distinct, plain)).picked(words.order).ids
        return integers(self.encode_lists([text], plain)[0])

    def encode_many(self, texts: list[str]) -> Batch:
        # The texts go in groups, because the library's result for even one word takes hundreds of bytes.
        groups = (texts[at : at + _TEXTS_PER_GROUP] for at in range(0, len(texts), _TEXTS_PER_GROUP))
        return Batch.of([ids for group in groups for ids in self.encode_lists(group)])

    def encode_lists(self, texts: list[str], plain: bool = True) -> list[list[int]]:
        return [encoding.ids for encoding in encodings(self.pipeline.runner(plain), texts, offsets=False)]

    @cached_property
    def special_openings(self) -> set[str]:
        special = (token for token in self.pipeline.added.values() if token.special)
        return {"" if token.normalized and self.pipeline.normalizers else token.content[:2] for token in special}

    def locate(self, text: str, plain: bool) -> Spans:
        if self.pipeline.keeps_bytes_in_place(text):
            ids = self.encode(text, plain)
            if (spans := self.spans_by_length(ids, text.encode())) is not None:
                return spans
        return self._locator.locate(text, plain)

    def unknown_spans(self, texts: list[str]) -> tuple[Integers, Integers, Integers]:
        return self._locator.unknown_spans(texts)

    def decode(self, ids: list[int]) -> str:
        return self.decode_many([ids])[0]

    def decode_many(self, id_lists: list[list[int]]) -> list[str]:
        with library_call():
            return list(self.tokenizer.decode_batch(id_lists, skip_special_tokens=False))

    def decode_following(self, batch: Batch) -> list[str]:
        if not self.pipeline.decodes_token_by_token:
            return super().decode_following(batch)
        # Each id is decoded once. All the tokens' texts are joined, and cut where the batch's texts end.
        text_by_id, length_by_id = self._following_texts
        distinct = np.flatnonzero(np.bincount(batch.ids))
        new = distinct[length_by_id[distinct] < 0]
        decoded = super().decode_following(Batch(new, np.arange(len(new) + 1)))
        text_by_id[new], length_by_id[new] = decoded, list(map(len, decoded))
        joined = "".join(text_by_id[batch.ids].tolist())
        offsets = bounds(length_by_id[batch.ids])[batch.edges]
        return [joined[start:end] for start, end in pairwise(offsets.tolist())]

    @cached_property
    def _following_texts(self) -> tuple[Any, Integers]:
        """What each id decodes to after other text, and its length, which is -1 until it has been decoded."""
        return np.empty(self.size, object), np.full(self.size, -1, np.int32)

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        return self._replayer.split(text, plain)

    def replay(self, word: Word) -> Replay | None:
        return self._replayer.replay(word)

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self, self.pipeline)

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.pipeline)

    @cached_property
    def _replayer(self) -> Replayer:
        return Replayer(self, self.pipeline)


def _highest_id(tokenizer: Any, most_ids: int | None) -> int:
    """Find the highest id. The slow listing of the vocabulary is needed only if its ids have gaps."""
    entries, model = int(tokenizer.get_vocab_size(False)), tokenizer.model
    if most_ids:
        return next(id for id in reversed(range(most_ids)) if model.id_to_token(id) is not None)
    if isinstance(model, tokenizers.models.Unigram) or all(map(model.id_to_token, range(entries))):
        return entries - 1
    return int(max(tokenizer.get_vocab().values()))


def _layout(tokenizer: Any, sequences: int, add_special: bool) -> list[Slot]:
    """Learn the post-processor's layout by giving it sequences of one placeholder token."""
    placeholders = {"a": MAX_ID + 1, "b": MAX_ID + 2}
    probe = tokenizers.Tokenizer(tokenizers.models.WordLevel(placeholders, "a"))
    if tokenizer.post_processor is not None:
        probe.post_processor = tokenizer.post_processor
    with library_load():
        encoding = probe.encode(*list(placeholders)[:sequences], add_special_tokens=add_special)
    return [
        Slot(type_id, sequence=id - placeholders["a"]) if id in placeholders.values() else Slot(type_id, id)
        for id, type_id in zip(encoding.ids, encoding.type_ids, strict=True)
    ]
