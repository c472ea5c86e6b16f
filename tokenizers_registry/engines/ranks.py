"""Byte-level BPE given as ranks, run by `tiktoken`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
import tiktoken

from ..explain import bpe
from ..explain.steps import Replay, Word
from ..text.offsets import Spans, code_points, integers
from ..text.pieces import readable
from ..text.tables import IS_SPACE, Integers
from ..text.words import distinct_words, gather
from . import patterns
from .base import Batch, Engine, Facts, Locality, library_call
from .places import ends_word
from .sharing import loaded_with_same_tables

SEPARATOR = "\ufdd0"
"""Joins many texts, so that a library encodes them in one call. It is a noncharacter, which texts almost never hold."""
_SHORT = 2000
"""Below this many characters, finding a text's own entries is quicker than handing all to tiktoken."""
_LONG = 30_000
"""From this many characters on, it pays to encode each distinct word once."""


class RankEngine(Engine):
    _same: "RankEngine | None" = None
    """An engine with the same ranks and pattern, whose tables serve this one too."""

    def __init__(
        self,
        ranks: dict[bytes, int],
        pattern: str,
        special_tokens: Mapping[str, int],
        *,
        reserved: Mapping[int, bytes] | None = None,
        control_tokens: Mapping[str, int] | None = None,
        nfc: bool = False,
        chunks: Sequence[int] | None = None,
    ) -> None:
        """Build an engine from ranks. `reserved` pieces and `control_tokens` decode, but no text encodes to them."""
        self.ranks: dict[bytes, int] = ranks
        self._separator = max(ranks.values(), default=0) + 1
        self.special_tokens = dict(special_tokens)
        self.pattern, self._nfc, self._chunks = pattern, nfc, chunks
        named = {**special_tokens, **(control_tokens or {})}
        self._other_pieces = {**(reserved or {}), **{id: name.encode() for name, id in reversed(named.items())}}
        self.size = max(chain(ranks.values(), self._other_pieces)) + 1
        self.special_ids = frozenset(named.values())
        self._is_fresh = True
        self.words_are_independent = pattern in patterns.known()
        self.may_hang = not self.words_are_independent and pattern != patterns.WHOLE_TEXT
        self.always_lossless = not nfc and not self.may_hang
        self.only_normalizes = nfc and not self.may_hang
        shown = "" if pattern == patterns.WHOLE_TEXT else pattern
        self.facts = Facts("BPE", "NFC" if nfc else "", shown, "byte-level")
        self.longest_independent_text = chunks[1] if chunks else None
        if self.may_hang:
            self._encoding_of({b" ": 0})  # A bad regex is refused at once.
        if same := loaded_with_same_tables(self, len(ranks), pattern, lambda other: other.ranks == ranks):
            self._same, self.ranks = same, same.ranks

    @cached_property
    def _pieces(self) -> dict[int, bytes]:
        return dict(zip(self.ranks.values(), self.ranks, strict=True)) | self._other_pieces

    @cached_property
    def _encoding(self) -> tiktoken.Encoding:
        self._is_fresh = False
        return self._same._encoding if self._same else self._encoding_of(self.ranks)

    def _encoding_of(self, ranks: dict[bytes, int]) -> tiktoken.Encoding:
        with patterns.compiling(self.pattern):
            return tiktoken.Encoding(
                "ranks", pat_str=self.pattern, mergeable_ranks=ranks, special_tokens={SEPARATOR: self._separator}
            )

    def piece(self, id: int) -> bytes | None:
        return self._pieces.get(id)

    def locality(self, text: str, plain: bool) -> Locality | None:
        if not self.words_are_independent or (not plain and any(" " in token for token in self.special_tokens)):
            return None
        return Locality(chunk=self._chunks[0] if self._chunks else None)

    def encode(self, text: str, plain: bool) -> Integers:
        text = self._normalize(text)
        if self._is_fresh and plain and 0 < len(text) < _SHORT:
            # A command often encodes just one short text. Merging it needs only the entries that occur in it, so
            # tiktoken gets those, and the slow building of the whole table is put off.
            self._is_fresh, data = False, text.encode()
            return self._run(text, self._encoding_of({token: id for token, id in self.ranks.items() if token in data}))
        return np.concatenate([ids for _, ids, _ in self._stretches(text, plain)])

    def encode_in_parts(self, text: str) -> Iterator[Integers]:
        if not self._chunks:
            return super().encode_in_parts(text)
        text, size = self._normalize(text), self._chunks[0]  # The publisher splits the text at these positions too.
        return (self.encode(text[start : start + size], True) for start in range(0, len(text), size))

    def splits_between(self, before: str, after: str) -> bool:
        return self.words_are_independent and not self._chunks and ends_word(before, after)

    def encode_many(self, texts: list[str]) -> Batch:
        joined = SEPARATOR.join(map(self._normalize, texts) if self._nfc else texts)
        if joined.count(SEPARATOR) != len(texts) - 1 or (self._chunks and max(map(len, texts)) > self._chunks[1]):
            return super().encode_many(texts)
        return self._encode_separated(joined)

    def _run(self, text: str, encoding: tiktoken.Encoding | None = None, **options: Any) -> Integers:
        encoding = encoding or self._encoding
        with library_call("A very long run of one kind of character is the usual cause: break it up"):
            ids = encoding.encode_to_numpy(text, disallowed_special=(), **options)
        return ids.view(np.int32)

    def _encode_separated(self, joined: str) -> Batch:
        return Batch.split_at(self._run(joined, allowed_special="all"), self._separator)

    def locate(self, text: str, plain: bool) -> Spans:
        normalized = self._normalize(text)
        stretches = list(self._stretches(normalized, plain))
        ids = np.concatenate([ids for _, ids, _ in stretches])
        # A special token is measured by its spelling, because two spellings may share an id.
        lengths = [[len(part.encode())] if special else self.piece_lengths[ids] for part, ids, special in stretches]
        spans = self.spans_by_length(ids, normalized.encode(), np.concatenate(lengths))
        if spans is None:
            spans = self._spans_with_gaps(ids, normalized)
        if normalized == text:
            return spans
        from ..text.alignment import origins_of_nfc

        return origins_of_nfc(text, normalized).carry(spans)

    def _spans_with_gaps(self, ids: Integers, text: str) -> Spans:
        """Find the spans when a user's pattern skips part of the text."""
        from ..text.alignment import origins_by_difference, origins_by_parts
        from ..text.spelling import spell

        spelled, spans = spell(ids, self.pieces(ids.tolist()))
        matches = self._matches(text)
        if "".join(text[start:end] for start, end in matches) != spelled:
            return origins_by_difference(text, spelled).carry(spans)
        kept = np.zeros(len(text), int)
        for start, end in matches:
            kept[start:end] = 1
        return origins_by_parts(np.ones(len(text), int), kept).carry(spans)

    def decode(self, ids: list[int]) -> str:
        return b"".join(map(self._pieces.__getitem__, ids)).decode(errors="replace")

    def _normalize(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self._nfc else text

    @cached_property
    def _special_splitter(self) -> re.Pattern[str]:
        return re.compile(f"({'|'.join(map(re.escape, sorted(self.special_tokens, key=len, reverse=True)))})")

    @cached_property
    def special_openings(self) -> set[str]:
        return {spelling[:2] for spelling in self.special_tokens}

    def _stretches(self, text: str, plain: bool) -> Iterator[tuple[str, Integers, bool]]:
        """Yield the parts of a text that are encoded separately, with their ids and whether they are special."""
        for chunk in _chunks_as_published(text, *self._chunks) if self._chunks else [text]:
            has_special = not plain and any(opening in chunk for opening in self.special_openings)
            for index, part in enumerate(self._special_splitter.split(chunk) if has_special else [chunk]):
                if index % 2:
                    yield part, integers([self.special_tokens[part]]), True
                else:
                    yield part, self._encode_ordinary(part), False

    def _encode_ordinary(self, text: str) -> Integers:
        if len(text) < _LONG or not self.words_are_independent or SEPARATOR in text:
            return self._run(text)
        words = distinct_words([text])
        ids, edges = self._encode_separated(SEPARATOR.join(words.distinct))
        return ids.take(gather(edges, words.order))

    def _matches(self, text: str) -> list[tuple[int, int]]:
        """Find the pattern's matches with the `regex` module, because tiktoken does not report its own."""
        import regex

        flags = regex.V1 if "&&" in self.pattern else 0  # Kimi's pattern intersects classes.
        try:
            return [match.span() for match in regex.finditer(self.pattern, text, flags)]
        except regex.error:
            return []

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        normalized = self._normalize(text)
        words = []
        for part, id_array, special in self._stretches(normalized, plain):
            ids = id_array.tolist()
            if special:
                words.append(Word(part, ids, added=True))
                continue
            # A match ends a word only where a token ends too, so that every word holds the engine's own tokens.
            tokens_before = {size: count for count, size in enumerate(accumulate(map(len, self.pieces(ids))), 1)}
            sizes = accumulate(len(part[start:end].encode()) for start, end in self._matches(part))
            boundaries = sorted({0, len(ids), *(tokens_before[size] for size in sizes if size in tokens_before)})
            words += [Word(self.decode(ids[start:end]), ids[start:end]) for start, end in pairwise(boundaries)]
        return normalized, words

    def replay(self, word: Word) -> Replay:
        data = b"".join(self.pieces(word.ids))
        if data in self.ranks and not word.must_merge:
            return bpe.found_whole(word.text, self.ranks[data])
        symbols = [bytes([byte]) for byte in data]
        pieces, steps = bpe.replay(symbols, lambda left, right: self.ranks.get(left + right), readable, "bytes")
        return Replay([self.ranks[piece] for piece in pieces], steps)


def _chunks_as_published(text: str, chunk_size: int, run_size: int) -> Iterator[str]:
    """Split a text as Meta's tokenizers do: into chunks, and again inside very long runs of spaces or non-spaces."""
    for start in range(0, len(text) or 1, chunk_size):
        chunk = text[start : start + chunk_size]
        boundaries: list[int] = []
        # A run that long covers a whole block of half its size, and nearly every block has a space and a letter.
        blocks = (chunk[at : at + run_size // 2] for at in range(0, len(chunk), run_size // 2))
        if len(chunk) > run_size and any(" " not in block or block.isspace() for block in blocks):
            changes = np.flatnonzero(np.diff(IS_SPACE[code_points(chunk)])) + 1
            edges = np.concatenate([[0], changes, [len(chunk)]])
            for run in np.flatnonzero(np.diff(edges) > run_size):
                boundaries += range(edges[run] + run_size, edges[run + 1], run_size)
        yield from (chunk[left:right] for left, right in pairwise([0, *boundaries, len(chunk)]))
