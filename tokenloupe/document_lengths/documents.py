"""Read a corpus as numbered records, shard by shard, and find a record again by its place."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ..corpora import Corpus, CorpusFile, Document, readers
from ..parallel import Shard, batched, shards_of

_EXAMPLE_SHARD_BYTES = 2**20
"""Shards of training examples are small, because running a chat template takes longer than encoding does."""
Examine = Callable[[CorpusFile, Any], Any]
"""A function that notes a few facts about a whole record, which includes the columns that are not read."""


class Record(NamedTuple):
    file: str
    number: int
    """The record's number, from 1. In a shard that starts in the middle of a file, it counts from the shard's start."""
    documents: Sequence[Document]
    is_blank: bool
    """Whether this is a blank line of a text file, which has a number but does not count as a record."""
    facts: Any = None
    """What an `Examine` function noted, if there is one."""


class Place(NamedTuple):
    file: str
    record: int
    """The record's number, from 1. In a text file, this is the line number."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.record}"


def counted_apart(corpus: Corpus) -> list[str]:
    """Return a notice if a record is counted in pieces, so that it is longer than its lengths suggest."""
    files = [file for file in corpus.files if not file.is_for_chat]
    notices: list[str] = []
    if any(file.conversations or file.has_examples for file in files):
        notices.append("Each message is counted alone, so whole conversations are longer than these lengths.")
    if any(len(file.columns) > 1 and not file.has_examples for file in files):
        notices.append("Each column is counted alone. For the lengths of whole records, join the columns into one.")
    return notices


def shard_bytes_for(corpora: Sequence[Corpus]) -> int | None:
    return _EXAMPLE_SHARD_BYTES if any(file.is_for_chat for corpus in corpora for file in corpus.files) else None


def record_shards(corpus: Corpus, examine: Examine | None) -> Iterator[Shard]:
    """Split a corpus into shards that `record_batches` can read."""

    def read_here(file: CorpusFile, limit: int) -> Iterator[Shard]:
        skipped: Counter[str] = Counter()
        for batch in batched(_records(file, skipped, examine), limit, _size_of):
            yield Shard(limit, documents=tuple(batch))
        yield Shard(0, skipped=skipped)

    return shards_of(corpus, False, read_here, shard_bytes_for([corpus]))


def record_batches(shard: Shard, skipped: Counter[str], examine: Examine | None) -> Iterator[list[Record]]:
    """Yield a shard's records in batches that are small enough to keep memory flat."""
    skipped.update(shard.skipped)
    return batched(chain(shard.documents, *(_records(file, skipped, examine) for file in shard.files)), 2**21, _size_of)


def _records(file: CorpusFile, skipped: Counter[str], examine: Examine | None = None) -> Iterator[Record]:
    for number, (place, record) in enumerate(readers.records(replace(file, is_read_whole=bool(examine))), 1):
        documents = readers.documents_of(file, place, record, skipped)
        facts = examine(file, record) if examine and file.has_columns else None
        yield Record(file.name, number, documents, not documents and not file.has_columns, facts)


def _size_of(record: Record) -> int:
    """Estimate how many bytes of memory a record takes."""
    return 16 + sum(len(str(document)) for document in record.documents)


def documents_at(corpus: Corpus, places: Sequence[Place]) -> list[Sequence[Document]]:
    """Return the documents of the record at each place. Each file is read once, and no further than needed."""
    found = {}
    for file in corpus.files:
        wanted = {place.record for place in places if place.file == file.name}
        for record in islice(_records(file, Counter()), max(wanted, default=0)):
            if record.number in wanted:
                found[file.name, record.number] = record.documents
    return [found.get((place.file, place.record), ()) for place in places]
