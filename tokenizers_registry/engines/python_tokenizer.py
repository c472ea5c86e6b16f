"""A tokenizer that `transformers` implements in Python. It reports no offsets, so spans are found by alignment."""

import inspect
from functools import lru_cache
from typing import Any

import numpy as np

from ..text.alignment import origins_by_difference, origins_by_parts
from ..text.offsets import Spans, integers
from ..text.pieces import BYTE_PIECE, WORD_MARKER
from ..text.spelling import spell
from ..text.tables import Integers
from .base import Engine, Facts, Slot, library_call

_UNKNOWN = "\ue000"


class PythonTokenizerEngine(Engine):
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._spellings = {id: spelling for spelling, id in tokenizer.get_vocab().items()}
        self._space = str(getattr(tokenizer, "word_delimiter_token", None) or WORD_MARKER)
        self.size = max(self._spellings) + 1
        self.unknown_id = tokenizer.unk_token_id
        self.special_ids = frozenset(id for id in tokenizer.all_special_ids if self._spellings.get(id) != self._space)
        self.facts = Facts(type(tokenizer).__name__.removesuffix("Tokenizer"))
        # A speech model's decoder merges repeated letters by default. That suits its audio, not a text's tokens.
        groups = "group_tokens" in inspect.signature(tokenizer.convert_tokens_to_string).parameters
        self._decoding = {"group_tokens": False} if groups else {}
        self._fold = lru_cache(65536)(self._spelled_alone)

    def piece(self, id: int) -> bytes | None:
        spelling = self._spellings.get(id)
        if spelling is None:
            return None
        if byte := BYTE_PIECE.fullmatch(spelling):
            return bytes.fromhex(byte[1])
        if type(self._tokenizer).__name__ in {"ByT5Tokenizer", "PerceiverTokenizer"} and len(spelling) == 1:
            return bytes([ord(spelling)])
        return str(spelling.replace(self._space, " ")).encode(errors="replace")

    def encode(self, text: str, plain: bool) -> Integers:
        with library_call():
            ids = self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=plain, verbose=False)
        return integers(ids)

    def decode(self, ids: list[int]) -> str:
        with library_call():
            return str(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False, **self._decoding)) if ids else ""

    def layout(self, sequences: int, add_special: bool) -> list[Slot]:
        placeholders = [[-1 - index] for index in range(sequences)]
        if not add_special:
            return super().layout(sequences, add_special)
        ids = self._tokenizer.build_inputs_with_special_tokens(*placeholders)
        type_ids = self._tokenizer.create_token_type_ids_from_sequences(*placeholders)
        pairs = zip(ids, type_ids if len(type_ids) == len(ids) else [0] * len(ids), strict=True)
        return [Slot(type_id, id) if id >= 0 else Slot(type_id, sequence=-1 - id) for id, type_id in pairs]

    def locate(self, text: str, plain: bool) -> Spans:
        # The text and the tokens are both put into the tokenizer's own spelling, so that they differ little.
        ids = self.encode(text, plain)
        spelled, spans = self._spell(ids)
        parts, folded = self._fold_text(text, plain)
        spans = origins_by_difference("".join(folded), spelled).carry(spans)
        ids, starts, ends = origins_by_parts(parts, list(map(len, folded))).carry(spans)
        # One unknown token may stand for a whole word.
        for index in np.flatnonzero(ids == self.unknown_id).tolist():
            floor = ends[index - 1] if index else 0
            ceiling = starts[index + 1] if index + 1 < len(ids) else len(text)
            while starts[index] > floor and not text[starts[index] - 1].isspace():
                starts[index] -= 1
            while ends[index] < ceiling and not text[ends[index]].isspace():
                ends[index] += 1
        return Spans(ids, starts, ends)

    def _spell(self, ids: Integers) -> tuple[str, Spans]:
        id_list = ids.tolist()
        pieces = zip(id_list, self.pieces(id_list), strict=True)
        return spell(ids, [_UNKNOWN.encode() if id == self.unknown_id else _bare(piece) for id, piece in pieces])

    def _fold_text(self, text: str, plain: bool) -> tuple[list[int], list[str]]:
        """Split a text into characters and added tokens. Return their lengths, and how the tokenizer spells each."""
        parts: list[int] = []
        folded: list[str] = []
        for stretch in [text] if plain else self._tokenizer.tokens_trie.split(text):
            whole = not plain and stretch in self._tokenizer.added_tokens_encoder
            parts += [len(stretch)] if whole else [1] * len(stretch)
            folded += [self._fold(stretch, False)] if whole else [self._fold(letter, plain) for letter in stretch]
        return parts, folded

    def _spelled_alone(self, text: str, plain: bool) -> str:
        spelled = self._spell(self.encode(text, plain))[0]
        return spelled.strip(" ") or (" " if text.isspace() else spelled[:1])


def _bare(piece: bytes) -> bytes:
    """Strip from a piece the signs that mark where a word continues or ends."""
    return piece.removeprefix(b"##").removesuffix(b"@@").removesuffix(b"</w>") or piece
