"""The interface that every engine provides, and the types that it uses."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..errors import UserError, as_user_error
from ..explain.steps import Replay, Word
from ..text.offsets import Spans, bounds, from_bytes, integers
from ..text.pieces import Kind, is_fragment
from ..text.segments import Segments
from ..text.tables import Integers, Table
from ..text.words import gather
from . import places

MAX_ID = 5_000_000


class EngineError(UserError):
    """The library behind an engine gave up on a text."""


class NoIdsError(UserError):
    """Something that needs ids was asked of an engine that only counts."""

    def __init__(self, *parts: object) -> None:
        reason = (
            "Claude's tokenizer is not published. Its tokens can be counted, but their ids, their edges and the "
            "vocabulary are not known, and this needs them. Count the text instead, or choose another tokenizer."
        )
        super().__init__(*(parts or [reason]))


class LoadError(UserError):
    """An engine cannot be built from a file's tables. The message is only the reason; the caller names the file."""


def library_load() -> AbstractContextManager[None]:
    """Wrap a call that hands a file's contents to a library, so that its failure becomes a `LoadError`."""
    return as_user_error("{reason}", LoadError)


def library_call(
    fix: str = "Check the tokenizer's files and options, or choose another",
) -> AbstractContextManager[None]:
    """Wrap a call that hands text or ids to a library, so that its failure becomes an `EngineError`."""
    return as_user_error(f"The engine gave up on this text ({{reason}}). {fix}.", EngineError)


class Facts(NamedTuple):
    """A description of an engine's stages, for showing to users."""

    algorithm: str
    normalizer: str = ""
    pattern: str = ""
    byte_fallback: str = ""


class Locality(NamedTuple):
    """A promise that an edit changes only nearby tokens: none depends on text beyond the space that follows a word."""

    holds_space: str = ""
    """The characters, besides white space, after which a space does not separate tokens."""
    chunk: int | None = None
    """If this is set, the text is first split at every multiple of this many code points, even inside a word."""


class Slot(NamedTuple):
    """One place in a model's input. It holds either the `id` of a special token, or the whole of one `sequence`."""

    type_id: int
    id: int | None = None
    sequence: int | None = None


class Batch(NamedTuple):
    """The tokens of many texts: those of text `i` are `ids[edges[i]:edges[i + 1]]`."""

    ids: Integers
    edges: Integers

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Batch":
        edges = bounds(integers(list(map(len, lists))))
        return cls(np.fromiter(chain.from_iterable(lists), np.int32, edges[-1]), edges)

    @classmethod
    def split_at(cls, ids: Integers, separator: int) -> "Batch":
        """Split the ids of joined texts at a separator's id.

        >>> Batch.split_at(integers([1, 2, 9, 9, 3]), separator=9).lists()
        [[1, 2], [], [3]]
        """
        is_separator = ids == separator
        separators = np.flatnonzero(is_separator)
        edges = np.concatenate([[0], separators - np.arange(len(separators)), [len(ids) - len(separators)]])
        return cls(ids[~is_separator], edges)

    def picked(self, order: Integers) -> "Batch":
        """Return a batch of the texts with these indices, in that order."""
        return Batch(self.ids[gather(self.edges, order)], bounds(np.diff(self.edges)[order]))

    def replaced(self, indices: Integers, others: "Batch") -> "Batch":
        """Return a batch in which the texts with these indices have the tokens of `others`.

        >>> Batch.of([[1], [2], [3]]).replaced(integers([1]), Batch.of([[7, 8]])).lists()
        [[1], [7, 8], [3]]
        """
        order = np.arange(len(self.edges) - 1)
        order[indices] = len(order) + np.arange(len(indices))
        both = Batch(np.append(self.ids, others.ids), np.append(self.edges, others.edges[1:] + len(self.ids)))
        return both.picked(order)

    def lists(self) -> list[list[int]]:
        ids = self.ids.tolist()
        return [ids[start:end] for start, end in pairwise(self.edges.tolist())]


class Engine(ABC):
    """Encodes and decodes with one library. No method adds special tokens.

    Wherever a method takes `plain`, True means that text which spells a special token stays ordinary text.
    """

    facts: Facts
    size: int
    """The highest id plus one."""
    special_ids: frozenset[int] = frozenset()
    blocked_ids: frozenset[int] = frozenset()
    unknown_id: int | None = None
    prefix_ids: tuple[int, ...] = ()
    suffix_ids: tuple[int, ...] = ()
    always_lossless = False
    """Whether every plain text decodes back to itself, so that there is no need to check."""
    only_normalizes = False
    """Whether every plain text decodes to its Unicode NFC form, with no other change."""
    words_are_independent = False
    """Whether encoding or decoding a text gives the same as doing so word by word. See `text/words.py`."""
    longest_independent_text: int | None = None
    """The length of text above which `words_are_independent` no longer holds."""
    lone_characters = ""
    """A regex for the characters that are always independent words by themselves."""
    counts_slowly = False
    """Whether its library is so slow that one long text is worth building the fast counter for."""
    has_ids = True
    """If this is false, the engine only counts. Whatever needs its ids or its `size` raises `NoIdsError`."""
    frame = 0
    """For an engine without ids, the tokens that its maker's API counts around the text of one user message."""
    may_hang = False
    """Whether the engine runs a regex of unknown origin, or has settings that could take any time or memory."""

    @abstractmethod
    def piece(self, id: int) -> bytes | None:
        """Return the bytes that are shown for an id below `size`, or None if the id is not in use."""

    @abstractmethod
    def locate(self, text: str, plain: bool) -> Spans:
        """Encode a text, and return each token's id with its span in the text."""

    @abstractmethod
    def decode(self, ids: list[int]) -> str:
        """Decode ids with the tokenizer's own decoder, and no clean-up."""

    def encode(self, text: str, plain: bool) -> Integers:
        return self.locate(text, plain).ids

    def count(self, text: str) -> int:
        """Count the tokens of a plain text. An engine without ids can do this too."""
        return len(self.encode(text, True))

    def counted_stretches(self, text: str) -> Segments:
        """Split a plain text into stretches whose counts add up to its own. An engine without ids can do this too."""
        return Segments(integers([0, len(text)]), integers([0, self.count(text)]))

    def encode_in_parts(self, text: str) -> Iterator[Integers]:
        """Yield the ids of a plain text part by part, so that a long text takes little memory."""
        for start, end in pairwise(places.part_edges(text, self.splits_between, places.PART)):
            # A later part begins with the character before it, so that it is not taken for the start of a text.
            lead = text[start - 1 : start]
            yield self.encode(lead + text[start:end], True)[len(self.encode(lead, True)) if lead else 0 :]

    def splits_between(self, before: str, after: str) -> bool:
        """Tell whether any plain text can be split between these two characters with no change to its tokens.

        It is asked only about the pairs that `places.py` proposes.
        """
        return False

    def encode_many(self, texts: list[str]) -> Batch:
        """Encode each text separately, as plain text."""
        return Batch.of([self.encode(text, True).tolist() for text in texts])

    def encode_lists(self, texts: list[str], plain: bool) -> list[list[int]]:
        """Encode each text into a list of ids, with the library's own batch call where it has one."""
        return self.encode_many(texts).lists() if plain else [self.encode(text, False).tolist() for text in texts]

    @property
    def special_openings(self) -> Collection[str]:
        """The strings that special tokens begin with. For a text that has none of them, `plain` changes nothing."""
        return [""]

    def decode_many(self, id_lists: list[list[int]]) -> list[str]:
        return [self.decode(ids) for ids in id_lists]

    def decode_following(self, batch: Batch) -> list[str]:
        """Decode each text's tokens as if they followed other text, where a decoder keeps a leading space."""
        skipped = len(self.decode([self._word_id]))
        return [text[skipped:] for text in self.decode_many([[self._word_id, *ids] for ids in batch.lists()])]

    @cached_property
    def _word_id(self) -> int:
        words = (id for id in range(self.size) if (self.piece(id) or b"").strip().isalnum())
        return next(words, self.size - 1)  # A vocabulary may have no word in ASCII.

    def unknown_spans(self, texts: list[str]) -> tuple[Integers, Integers, Integers]:
        """Find the unknown tokens in plain texts. Return arrays of each one's text index, start and end."""
        located = [self.locate(text, True) for text in texts]
        ids, starts, ends = (np.concatenate(column) for column in zip(*located, strict=True))
        owners = np.repeat(np.arange(len(texts)), [len(spans.ids) for spans in located])
        is_unknown = ids == self.unknown_id
        return owners[is_unknown], starts[is_unknown], ends[is_unknown]

    def layout(self, sequences: int, add_special: bool) -> list[Slot]:
        """Return the order of the sequences and special tokens in a model's input of one or two sequences."""
        prefix, suffix = (self.prefix_ids, self.suffix_ids) if add_special else ((), ())
        slots = []
        for index in range(sequences):
            slots += [Slot(index, id) for id in prefix] + [Slot(index, sequence=index)]
            slots += [Slot(index, id) for id in suffix]
        return slots

    def locality(self, text: str, plain: bool) -> Locality | None:
        """Return how far an edit of this text can reach, or None if it could change any token.

        An edit can change the answer, for instance by spelling an added token, so ask again about the words around it.
        The answer is always None for a SentencePiece Unigram, an unknown regex, a transformers class and most GGUF
        kinds.
        """
        return None

    def meaning(self, id: int) -> bytes | None:
        """Return an entry's text in a form that compares across vocabularies: a word's first piece has its space."""
        return self.piece(id)

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        """Return the normalized text, and the words that the model is given."""
        return text, [Word(text, self.encode(text, plain).tolist())] if text else []

    def replay(self, word: Word) -> Replay | None:
        """Return the steps from a word to its tokens, or None if the model's tables cannot be read."""
        return None

    @property
    def has_byte_fallback(self) -> bool:
        return self.facts.byte_fallback == "yes"

    def pieces(self, ids: Sequence[int]) -> list[bytes]:
        return [self.piece(id) or b"" for id in ids]

    def has_entry(self, piece: str) -> bool:
        """Tell whether the vocabulary has an entry for a text without white space, even if encoding never gives it."""
        return piece.encode() in map(self.piece, range(self.size))

    def kind(self, id: int) -> Kind:
        if id == self.unknown_id:
            return Kind.UNKNOWN
        if id in self.special_ids:
            return Kind.SPECIAL
        return Kind.BYTES if is_fragment(self.piece(id) or b"") else Kind.TEXT

    @cached_property
    def unknown_text(self) -> str:
        """What the unknown token decodes to."""
        return "" if self.unknown_id is None else self.decode([self.unknown_id])

    @cached_property
    def kinds(self) -> Table:
        return Table(self.kind, self.size)

    @cached_property
    def piece_lengths(self) -> Table:
        return Table(lambda id: len(self.piece(id) or b""), self.size)

    def spans_by_length(self, ids: Integers, data: bytes, lengths: Integers | None = None) -> Spans | None:
        """Find the spans of tokens whose pieces join up to the UTF-8 `data`. Return None if the lengths differ."""
        edges = bounds(self.piece_lengths[ids] if lengths is None else lengths)
        return Spans(ids, *from_bytes(data, edges[:-1], edges[1:])) if edges[-1] == len(data) else None
