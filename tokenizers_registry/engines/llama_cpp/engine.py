"""The engine for GGUF files. It finds the added tokens, and a `Model` encodes the text between them."""

from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...explain.steps import Replay, Word
from ...text.offsets import Spans, bounds, from_bytes, integers
from ...text.pieces import WORD_MARKER
from ...text.tables import Integers
from ...text.words import gather
from ..added_tokens import Stretch
from ..base import Batch, Engine, Locality, Slot
from ..places import ends_word, touches_token
from .added import AddedTokens
from .model import DROPPED, EntryType, Model, Tokens, sizes_of
from .wordpiece import WordPieceModel

_SPECIAL = (EntryType.CONTROL, EntryType.UNKNOWN)


class _Part(NamedTuple):
    """A stretch of text, with its normalized form and its words."""

    stretch: Stretch
    normalized: str
    words: list[str] | list[int]
    """The stretch's words. For an added token, this holds its id instead."""


class LlamaCppEngine(Engine):
    def __init__(
        self,
        model: Model,
        prefix_ids: tuple[int, ...],
        suffix_ids: tuple[int, ...],
        strip_before: Set[str] = frozenset(),
        strip_after: Set[str] = frozenset(),
    ) -> None:
        """Wrap a model. `strip_before` and `strip_after` are the added tokens that drop white space on that side."""
        self._model, self._entries = model, model.entries
        self.prefix_ids, self.suffix_ids = prefix_ids, suffix_ids
        self.facts, self.size, self.may_hang = model.facts, len(model.entries), model.may_hang
        self.special_ids = frozenset(model.entries.of_type(*_SPECIAL))
        unknown = model.entries.of_type(EntryType.UNKNOWN)
        self.unknown_id = unknown[0] if unknown and model.unknown_id is None else model.unknown_id

        user_defined = model.entries.of_type(EntryType.USER_DEFINED)
        self._added_ids = self.special_ids.union(user_defined)
        spellings = model.entries.spellings
        self._added = {
            plain: AddedTokens({spellings[id]: id for id in ids}, strip_before, strip_after)
            for plain, ids in {True: user_defined, False: self._added_ids}.items()
        }
        self._added_join_words = any([strip_before, strip_after, *(" " in spellings[id] for id in self._added_ids)])
        # The converter fills the vocabulary up to the size of the model's embedding.
        self._fillers = {id for id in model.entries.of_type(EntryType.UNUSED) if spellings[id] == f"[PAD{id}]"}
        self.always_lossless = (
            model.keeps_bytes
            and not (strip_before or strip_after)
            and all(model.meaning(spellings[id]) == spellings[id].encode() for id in self._added_ids)
        )

    def piece(self, id: int) -> bytes | None:
        spelling = self._entries.spellings[id]
        return (
            spelling.encode() if id in self._added_ids else None if id in self._fillers else self._model.piece(spelling)
        )

    def meaning(self, id: int) -> bytes | None:
        if id in self._added_ids or id in self._fillers:
            return self.piece(id)
        return self._model.meaning(self._entries.spellings[id])

    def decode(self, ids: list[int]) -> str:
        text = b"".join(self.meaning(id) or b"" for id in ids).decode(errors="replace")
        return text.removeprefix(" ") if self._model.adds_space else text

    def layout(self, sequences: int, add_special: bool) -> list[Slot]:
        slots = super().layout(sequences, add_special)
        if isinstance(self._model, WordPieceModel):  # BERT's [CLS] comes once.
            return [slot for slot in slots if not (slot.type_id and slot.id in self.prefix_ids)]
        return slots

    def locality(self, text: str, plain: bool) -> Locality | None:
        return Locality() if self._model.splits_before_spaces and not self._added_join_words else None

    def splits_between(self, before: str, after: str) -> bool:
        added = (self._entries.spellings[id] for id in self._added_ids)
        is_word_end = self._model.splits_before_spaces and ends_word(before, after)
        return is_word_end and not touches_token(added, before, after)

    def encode(self, text: str, plain: bool) -> Integers:
        return self._encode_texts([text], plain).ids

    def encode_many(self, texts: list[str]) -> Batch:
        return self._encode_texts(texts, True)

    def encode_lists(self, texts: list[str], plain: bool) -> list[list[int]]:
        return self._encode_texts(texts, plain).lists()

    def _encode_texts(self, texts: list[str], plain: bool) -> Batch:
        words: list[str | int] = []
        word_edges = [0]
        model, may_hold_added = self._model, self._added[plain].may_be_in
        for text in texts:
            if may_hold_added(text):
                words += (word for part in self._parts(text, plain) for word in part.words)
            elif text:
                words += model.words(model.normalize(text))
            word_edges.append(len(words))
        (ids, _), edges = self._encode_words(words)
        is_kept = ids != DROPPED
        return Batch(ids[is_kept], bounds(is_kept)[edges[word_edges]])

    def _parts(self, text: str, plain: bool) -> list[_Part]:
        parts = []
        for stretch in self._added[plain].stretches(text):
            own = text[stretch.start : stretch.end]
            if stretch.id is None:
                normalized = self._model.normalize(own)
                parts.append(_Part(stretch, normalized, self._model.words(normalized)))
            else:
                parts.append(_Part(stretch, own, [stretch.id]))
        return parts

    def _encode_words(self, words: list[str | int]) -> tuple[Tokens, Integers]:
        """Return the words' tokens, and the index at which each word begins. A repeated word is encoded once."""
        distinct = dict.fromkeys(words)
        ordinary = [word for word in distinct if isinstance(word, str)]
        added = [word for word in distinct if not isinstance(word, str)]
        ids, sizes = self._model.encode(ordinary)
        edges = np.searchsorted(bounds(sizes), bounds(sizes_of(ordinary)))
        edges = np.append(edges, len(ids) + 1 + np.arange(len(added)))
        ids = np.append(ids, integers(added))
        sizes = np.append(sizes, sizes_of(self._entries.spellings[id] for id in added))

        places = {word: place for place, word in enumerate([*ordinary, *added])}
        order = np.fromiter(map(places.__getitem__, words), np.int32, len(words))
        picks = gather(edges, order)
        return Tokens(ids[picks], sizes[picks]), bounds(np.diff(edges)[order])

    def locate(self, text: str, plain: bool) -> Spans:
        parts = self._parts(text, plain)
        (ids, sizes), _ = self._encode_words([word for part in parts for word in part.words])
        normalized, edges = "".join(part.normalized for part in parts), bounds(sizes)
        spans = Spans(ids, *from_bytes(normalized.encode(), edges[:-1], edges[1:])).part(ids != DROPPED)
        if normalized == text and self.facts.byte_fallback == "byte-level":
            return spans
        starts, ends = [integers()], [integers()]
        for (start, end, id), own, _ in parts:
            if id is None:
                origins = self._model.origins(text[start:end], own)
                starts.append(origins.starts + start)
                ends.append(origins.ends + start)
            else:
                starts.append(np.arange(start, end, dtype=np.int32))
                ends.append(starts[-1] + 1)
        return Spans(spans.ids, np.concatenate(starts)[spans.starts], np.concatenate(ends)[spans.ends - 1])

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        parts = self._parts(text, plain)
        given = [word for part in parts for word in part.words]
        (ids, sizes), edges = self._encode_words(given)
        words = []
        for word, (first, last) in zip(given, pairwise(edges.tolist()), strict=True):
            if isinstance(word, int):
                words.append(Word(self._entries.spellings[word], [word], added=True))
                continue
            for spelling, own in self._shown_words(word, Tokens(ids[first:last], sizes[first:last])):
                words.append(Word(self._model.shown(spelling), [id for id in own if id != DROPPED], spelling=spelling))
        shown = (self._model.shown(part.normalized) if part.stretch.id is None else part.normalized for part in parts)
        return "".join(shown), words

    def _shown_words(self, word: str, tokens: Tokens) -> list[tuple[str, list[int]]]:
        """Split a whole-text model's input into words for display, at word markers that no token spans."""
        ids = tokens.ids.tolist()
        if self._model.splits_words:
            return [(word, ids)]
        data, marker, starts = word.encode(), WORD_MARKER.encode(), bounds(tokens.sizes).tolist()
        firsts = [
            index
            for index, start in enumerate(starts[:-1])
            if index == 0 or (data.startswith(marker, start) and not data.endswith(marker, 0, start))
        ]
        return [(data[starts[a] : starts[b]].decode(), ids[a:b]) for a, b in pairwise([*firsts, len(ids)])]

    def replay(self, word: Word) -> Replay | None:
        return self._model.replay(word, self)
