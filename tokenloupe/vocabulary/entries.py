"""A tokenizer's entries, as columns with one row for each id in use."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from tokenizers_registry import Tokenizer
from tokenizers_registry.engines import Engine
from tokenizers_registry.text import Integers, Joined, Kind, Mask, integers, readable

from . import scripts

_built: "WeakKeyDictionary[Tokenizer, Vocabulary]" = WeakKeyDictionary()
_by_engine: "WeakValueDictionary[int, Vocabulary]" = WeakValueDictionary()
# A piece from inside a word needs something before it. These are unlikely to join with what follows.
_OPENINGS = ("", "0", "q", "Q", "ж", "ω", "中", "\n", "§")


def as_text(piece: bytes) -> str:
    """Decode a piece. A stray byte becomes a lone surrogate: one character that has no script and matches no text."""
    return piece.decode(errors="surrogateescape")


class Vocabulary:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        pieces = list(map(engine.piece, range(engine.size)))
        self.ids = np.flatnonzero([piece is not None for piece in pieces])
        self.texts = characters = Joined([as_text(piece) for piece in pieces if piece is not None])
        """The texts that a search looks at. Unlike the `pieces` that are shown, they never spell a byte as `<0xA1>`."""
        self.lengths = characters.lengths

        is_fragment = characters.holding(np.flatnonzero((characters.points >= 0xDC80) & (characters.points <= 0xDCFF)))
        self.kinds = np.where(is_fragment, Kind.BYTES, Kind.TEXT)
        self.kinds[np.isin(self.ids, list(engine.special_ids))] = Kind.SPECIAL
        self.kinds[self.ids == engine.unknown_id] = Kind.UNKNOWN
        self.scripts = scripts.of_pieces(characters, self.kinds)

        self.pieces = list(characters.texts)
        for row in np.flatnonzero(is_fragment).tolist():
            self.pieces[row] = readable(pieces[self.ids[row]] or b"")
        self.copy_texts: Callable[[], list[str]] = partial(list, characters.texts)
        """Returns the texts for the regex worker, which keeps them for as long as it is given this same function."""

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> "Vocabulary":
        """Return the tokenizer's vocabulary. It is built once for each engine, and freed with its last tokenizer."""
        if tokenizer not in _built:
            key = id(tokenizer.engine)
            _built[tokenizer] = _by_engine[key] = _by_engine.get(key) or cls(tokenizer.engine)
        return _built[tokenizer]

    @property
    def is_ordinary(self) -> Mask:
        return np.asarray(self.kinds <= Kind.BYTES)

    def entries(self, ids: Integers) -> list[dict[str, Any]]:
        rows = np.searchsorted(self.ids, integers(ids))
        columns = zip(ids.tolist(), rows.tolist(), self.kinds[rows].tolist(), self.scripts[rows].tolist(), strict=True)
        labels = [kind.label for kind in Kind]
        return [
            {
                "id": id,
                "piece": self.pieces[row],
                "kind": labels[kind],
                "script": scripts.NAMES[script],
                "blocked": id in self.engine.blocked_ids,
            }
            for id, row, kind, script in columns
        ]

    @cached_property
    def meanings(self) -> list[bytes | None]:
        """The bytes that each row stands for, or None for a special token."""
        rows = zip(self.ids.tolist(), self.is_ordinary.tolist(), strict=True)
        return [self.engine.meaning(id) if is_ordinary else None for id, is_ordinary in rows]

    @cached_property
    def meant_texts(self) -> Joined:
        """The `texts`, with the space that WordPiece and word lists leave out before a word."""
        return Joined([as_text(meaning or b"") for meaning in self.meanings])

    @cached_property
    def raw_bytes(self) -> Joined:
        """Each entry's bytes, written with one character for each byte."""
        return Joined([text.encode(errors="surrogateescape").decode("latin-1") for text in self.texts.texts])

    @cached_property
    def unreachable(self) -> Mask:
        """The text entries that their own text never encodes to, alone or at the end of a word."""
        suspect = np.asarray(self.kinds == Kind.TEXT)
        for opening, strip in [("", True), *((opening, False) for opening in _OPENINGS)]:
            rows = np.flatnonzero(suspect)
            if not len(rows):
                break
            texts = [(self.meanings[row] or b"").decode() for row in rows.tolist()]
            batch = self.engine.encode_many([text.removeprefix(" ") if strip else opening + text for text in texts])
            owners = np.repeat(rows, np.diff(batch.edges))
            suspect[owners[batch.ids == self.ids[owners]]] = False
        return suspect

    @cached_property
    def _row_of(self) -> dict[bytes, int]:
        """The row of each meaning. SentencePiece has `a` as a byte and as a letter, and uses the later of the two."""
        return {meaning: row for row, meaning in enumerate(self.meanings) if meaning is not None}

    def shared_with(self, other: "Vocabulary") -> Mask:
        return self._rows_meaning(self._row_of.keys() & other._row_of.keys())

    def missing_from(self, other: "Vocabulary") -> Mask:
        return self._rows_meaning(self._row_of.keys() - other._row_of.keys())

    def _rows_meaning(self, meanings: set[bytes]) -> Mask:
        found = np.zeros(len(self.ids), bool)
        found[list(map(self._row_of.__getitem__, meanings))] = True
        return found

    def overlap(self, other: "Vocabulary") -> dict[str, int]:
        """Count the shared and the unshared entries, compared by the bytes that they stand for."""
        shared = len(self._row_of.keys() & other._row_of.keys())
        return {
            "shared": shared,
            "only_first": len(self._row_of) - shared,
            "only_second": len(other._row_of) - shared,
        }
