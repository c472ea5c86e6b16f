"""The one pass over a corpus's records. Workers find each document's size, and a tally keeps what a command needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple, Self, TypeVar

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import LeftOut
from tokenizers_registry.sources import Source

from ..corpora import BrokenRecord, Corpus, unchanged
from ..measuring import Run, again_if_wrong, pool_for, tasks
from ..parallel import InlinePool, Pending, Progress, Shard, ShardJob, run_jobs, total_size
from .documents import Examine, Record, record_batches, record_shards, shard_bytes_for
from .sizes import Size, sizes_of

_MOST_NOTICES = 10
_LARGE_TEXT_BYTES = 2**21
"""From this size on, plain texts repay the building of a fast counter."""


class SizedRecord(NamedTuple):
    record: Record
    sizes: list[Size | UserError]
    """For each of the record's documents, its size or the reason why it has none."""


@dataclass
class RecordTally:
    """What one tokenizer made of some records. A subclass extends `count` and `add` to keep facts of its own."""

    trained_tokens: int | None = None
    """How many tokens are trained on, or None if no record is a training example."""
    notices: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many things of each kind the reader left out, such as empty values."""

    def examiner(self) -> Examine | None:
        """Return the function that gives each record its `facts`, if this tally needs more than the documents."""
        return None

    def count(self, tokenizer: Tokenizer, batch: Sequence[SizedRecord]) -> None:
        """Take in the next records of a shard. This runs in a worker."""
        documents = [document for record, _ in batch for document in record.documents]
        examples = [size for _, sizes in batch for size in sizes if isinstance(size, Size) and size.trained is not None]
        if not all(isinstance(document, str | BrokenRecord) for document in documents):
            self._add_trained(sum(len(size.trained) for size in examples if size.trained is not None))
        self.note(notice for notice in tokenizer.notices if notice not in tokenizer.source.notices)
        if any(isinstance(document, dict) for document in documents):
            self.note([tokenizer.source.chat_notice])
        self.note(notice for size in examples for notice in size.notices if not isinstance(notice, LeftOut))

    def add(self, later: Self, records_before: int = 0) -> None:
        """Add the tally of the next shard, which numbered its records from 1 although `records_before` precede them."""
        if later.trained_tokens is not None:
            self._add_trained(later.trained_tokens)
        self.note(later.notices)
        self.skipped.update(later.skipped)

    def note(self, notices: Iterable[str]) -> None:
        """Keep the first few distinct notices."""
        self.notices = list(dict.fromkeys(filter(None, [*self.notices, *notices])))[:_MOST_NOTICES]

    def _add_trained(self, tokens: int) -> None:
        self.trained_tokens = (self.trained_tokens or 0) + tokens


Tally = TypeVar("Tally", bound=RecordTally)


def tally_records(
    new_tally: Callable[[], Tally],
    sources: Sequence[Source],
    corpora: Sequence[Corpus],
    workers: int | None,
    background: bool,
    progress: Progress,
) -> list[list[Tally]]:
    """Read every record once, and return for each corpus a list with one tally for each tokenizer."""

    def attempt(run: Run) -> list[list[Tally]]:
        jobs = [_RecordJob(corpus, new_tally, sources, run) for corpus in corpora]
        run_jobs(jobs, pool, progress)
        return [job.tallies for job in jobs]

    size, shard_bytes = total_size(corpora), shard_bytes_for(corpora)
    is_fast = size > (shard_bytes or _LARGE_TEXT_BYTES) and len(sources) == 1  # Each fast counter takes much memory.
    with closing(pool_for(size, workers, background, shard_bytes)) as pool, unchanged(corpora):
        return again_if_wrong(attempt, Run(fast=is_fast, is_inline=isinstance(pool, InlinePool)))


class _RecordJob(ShardJob[tuple[list[Tally], int]]):
    def __init__(self, corpus: Corpus, new_tally: Callable[[], Tally], sources: Sequence[Source], run: Run) -> None:
        super().__init__(corpus)
        self.tallies = [new_tally() for _ in sources]
        self._tally_shard = partial(_tally_shard, new_tally, sources, run)
        self._records_before = 0

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], tuple[list[Tally], int]]]]:
        for shard in record_shards(self.corpus, self.tallies[0].examiner()):
            yield shard, partial(self._tally_shard, shard)

    def add(self, shard: Shard, outcome: Pending[tuple[list[Tally], int]]) -> None:
        later_tallies, records = outcome.result()
        # A shard that starts in the middle of a file does not know how many records precede it.
        before = self._records_before if shard.files and shard.files[0].start else 0
        for tally, later in zip(self.tallies, later_tallies, strict=True):
            tally.add(later, before)
        self._records_before = before + records


def _tally_shard(
    new_tally: Callable[[], Tally], sources: Sequence[Source], run: Run, shard: Shard
) -> tuple[list[Tally], int]:
    """Return a shard's tally under each tokenizer, and its number of records. This runs in a worker."""
    tallies, skipped, records = [new_tally() for _ in sources], Counter[str](), 0
    for batch in record_batches(shard, skipped, tallies[0].examiner()):
        records += len(batch)
        documents = [document for record in batch for document in record.documents]
        for tally, source in zip(tallies, sources, strict=True):
            tokenizer = tasks.load(run, source)
            sizes = iter(sizes_of(tokenizer, documents, run.fast))
            tally.count(tokenizer, [SizedRecord(record, [*islice(sizes, len(record.documents))]) for record in batch])
    for tally in tallies:
        tally.skipped = skipped
    return tallies, records
