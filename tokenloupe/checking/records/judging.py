"""What a worker does with a shard: it judges each record, and keeps a few bytes of each."""

import hashlib
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

import numpy as np

from tokenizers_registry import UserError
from tokenizers_registry.chat import LeftOut
from tokenizers_registry.errors import shortened
from tokenizers_registry.sources import Source

from ...document_lengths import Record, Size, record_batches, sizes_of
from ...measuring import Run, tasks
from ...parallel import Shard
from .kinds import BITS, BLANK, KINDS, Encoded, Rules

_MOST_CAUSES, _MOST_NOTICES = 200, 10
_JUDGES = [(name, kind.judge) for name, kind in KINDS.items() if kind.judge]


@dataclass
class Verdicts:
    """A column for each fact of one file's records, in order."""

    kinds: "array[int]" = field(default_factory=lambda: array("H"))
    """The `BITS` of its faults."""
    tokens: "array[int]" = field(default_factory=lambda: array("i"))
    """Of its longest document."""
    digests: "array[int]" = field(default_factory=lambda: array("Q"))
    """Of its content, or 0 if it was refused."""


@dataclass
class Judged:
    """What was found in some records. It adds up across shards."""

    files: dict[str, Verdicts] = field(default_factory=lambda: defaultdict(Verdicts))
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many records have each kind of fault for each cause."""
    trained_tokens: int = 0
    special_ids: set[int] = field(default_factory=set)
    notices: dict[str, None] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, later: "Judged") -> None:
        for name, verdicts in later.files.items():
            for column, values in vars(verdicts).items():
                getattr(self.files[name], column).extend(values)
        self.causes.update(later.causes)
        if len(self.causes) > 2 * _MOST_CAUSES:  # A refusal may quote its record, so rare ones go.
            refusals = [key for key, _ in self.causes.most_common() if key[0] == "refused"]
            self.causes -= Counter({key: self.causes[key] for key in refusals[_MOST_CAUSES:]})
        self.trained_tokens += later.trained_tokens
        self.special_ids |= later.special_ids
        self.notices = dict.fromkeys(islice(self.notices | later.notices, _MOST_NOTICES))
        self.skipped.update(later.skipped)


@lru_cache(1)
def _rules(run: Run, source: Source, limit: int | None) -> Rules:
    return Rules(tasks.load(run, source), limit)


def judge(run: Run, source: Source, limit: int | None, shard: Shard, text_files: frozenset[str]) -> Judged:
    """`text_files` names the files in which a line with no text is no record."""
    rules, judged = _rules(run, source, limit), Judged()
    for batch in record_batches(shard, judged.skipped):
        sizes = sizes_of(rules.tokenizer, [document for record in batch for document in record.documents], run.fast)
        remaining = iter(sizes)
        for record in batch:
            if record.documents or record.file not in text_files:
                row = _judge(record, list(islice(remaining, len(record.documents))), rules, judged)
            else:
                row = BLANK, 0, 0
            for column, value in zip(vars(judged.files[record.file]).values(), row, strict=True):
                column.append(value)
        if ids := [size.ids for size in sizes if isinstance(size, Size) and size.ids is not None]:
            used = np.flatnonzero(np.bincount(np.concatenate(ids))).tolist()
            judged.special_ids |= rules.tokenizer.engine.special_ids.intersection(used)
    judged.files = dict(judged.files)
    return judged


def _judge(record: Record, sizes: list[Size | UserError], rules: Rules, judged: Judged) -> tuple[int, int, int]:
    """The record's row of `Verdicts`. The rest is added to `judged`."""
    refusals = [shortened(str(size), 300) for size in sizes if isinstance(size, UserError)]
    if refusals or not sizes:
        judged.causes["refused", refusals[0] if refusals else "It has no text in the columns that are read."] += 1
        return BITS["refused"], 0, 0
    documents = [
        Encoded.of(document, size, rules)
        for document, size in zip(record.documents, sizes, strict=True)
        if isinstance(size, Size) and not isinstance(document, UserError)
    ]
    causes = {(name, cause) for each in documents for name, judge in _JUDGES for cause in judge(each, rules)}
    judged.causes.update(causes)
    for _, size, _ in documents:
        judged.trained_tokens += 0 if size.trained is None else len(size.trained)
        judged.notices |= {notice: None for notice in size.notices if not isinstance(notice, LeftOut)}
    content = "".join(each.content for each in documents).encode(errors="surrogatepass")
    digest = int.from_bytes(hashlib.blake2b(content, digest_size=8).digest()) or 1
    return sum({BITS[name] for name, _ in causes}), max(each.size.tokens for each in documents), digest
