"""Look for the faults of each record in a worker, and keep only a few bytes about each."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import shortened

from ...document_lengths import Examine, Record, RecordTally, Size, SizedRecord
from . import columns
from .kinds import BITS, BLANK, KINDS, Encoded
from .rules import Rules

_MOST_CAUSES, _MOST_SHAPES, _MOST_UNREAD = 200, 10_000, 100
_JUDGES = [(name, kind.judge) for name, kind in KINDS.items() if kind.judge]
_rules_for = lru_cache(1)(Rules)
VERDICT = np.dtype([("kinds", "u4"), ("tokens", "i4"), ("digest", "u8"), ("others", "u4"), ("shape", "u4")])
"""What is kept of a record: its faults as a sum of `BITS`, the length of its longest document, and three hashes.

`digest` is the hash of what was read, and is 0 if the record was refused. `others` is that of the columns that were not
read, and `shape` that of the columns' types.
"""


@lru_cache(1024)
def hash_of(shape: columns.Shape) -> int:
    """Hash a shape in the same way in every process, which `hash` does not."""
    return zlib.crc32(ascii(sorted(shape)).encode())


@dataclass
class Judged(RecordTally):
    """The faults that were found in some records."""

    limit: int | None = None
    files: dict[str, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    """For each file, the bytes of every record's `VERDICT`, in order."""
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many records have each pair of a kind of fault and its cause."""
    special_ids: set[int] = field(default_factory=set)
    """The special tokens that the records use."""
    unread: dict[str, None] = field(default_factory=dict)
    """The names of the text columns that were not read."""
    shapes: dict[int, columns.Shape] = field(default_factory=dict)
    """The shapes of the records, by their hashes."""
    has_answers: bool = False
    """Whether any conversation has a token to train on."""

    def examiner(self) -> Examine:
        return columns.examine

    def count(self, tokenizer: Tokenizer, batch: Sequence[SizedRecord]) -> None:
        super().count(tokenizer, batch)
        rules = _rules_for(tokenizer, self.limit)
        for record, sizes in batch:
            facts: columns.Facts = record.facts or columns.Facts()
            kinds, tokens, digest = (BLANK, 0, 0) if record.is_blank else self._judge(record, sizes, rules)
            if facts.problems:
                kinds |= BITS["unloadable"]
                self.causes.update(("unloadable", problem) for problem in facts.problems)
            shape = hash_of(facts.shape)
            self._keep({shape: facts.shape}, facts.unread)
            row = kinds, tokens, digest, facts.digest, shape
            self.files[record.file] += np.array(row, VERDICT).tobytes()
        if ids := [size.ids for _, sizes in batch for size in sizes if isinstance(size, Size) and size.ids is not None]:
            used = np.flatnonzero(np.bincount(np.concatenate(ids))).tolist()
            self.special_ids |= tokenizer.engine.special_ids.intersection(used)

    def add(self, later: Self, records_before: int = 0) -> None:
        super().add(later)
        for name, verdicts in later.files.items():
            self.files[name] += verdicts
        self.causes.update(later.causes)
        if len(self.causes) > 2 * _MOST_CAUSES:  # A refusal may quote its record, so drop the rare ones to save memory.
            refusals = [key for key, _ in self.causes.most_common() if key[0] == "refused"]
            self.causes -= Counter({key: self.causes[key] for key in refusals[_MOST_CAUSES:]})
        self.special_ids |= later.special_ids
        self.has_answers |= later.has_answers
        self._keep(later.shapes, later.unread)

    def _keep(self, shapes: dict[int, columns.Shape], unread: Iterable[str]) -> None:
        """Keep more shapes and names, up to a limit, because records may use their data as keys."""
        if len(self.shapes) < _MOST_SHAPES:
            self.shapes |= shapes
        if len(self.unread) < _MOST_UNREAD:
            self.unread |= dict.fromkeys(unread)

    def _judge(self, record: Record, sizes: list[Size | UserError], rules: Rules) -> tuple[int, int, int]:
        """Count the causes of a record's faults, and return the first three fields of its `VERDICT`."""
        refusals = [shortened(str(size), 300) for size in sizes if isinstance(size, UserError)]
        if refusals or not sizes:
            self.causes["refused", refusals[0] if refusals else "It has no text in the columns that are read."] += 1
            return BITS["refused"], 0, 0
        is_pair = len(sizes) == 2 and not isinstance(record.documents[0], str)
        documents = [
            Encoded.of(document, size, rules, is_pair)
            for document, size in zip(record.documents, sizes, strict=True)
            if isinstance(size, Size) and not isinstance(document, UserError)
        ]
        causes = {(name, cause) for encoded in documents for name, judge in _JUDGES for cause in judge(encoded, rules)}
        if is_pair and documents[0].content == documents[1].content:
            causes.add(("same_answers", ""))
        self.causes.update(causes)
        self.has_answers |= bool(documents[0].messages) and not documents[0].is_prompt_only
        content = "".join(encoded.content for encoded in documents).encode(errors="surrogatepass")
        digest = int.from_bytes(hashlib.blake2b(content, digest_size=8).digest()) or 1
        return sum({BITS[name] for name, _ in causes}), max(encoded.size.tokens for encoded in documents), digest
