"""A corpus's records with their documents, shard by shard, and where each stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from tokenizers_registry.notices import Argument, Notice

from ..corpora import Corpus, CorpusFile, Document, readers
from ..parallel import Shard, batched, shards_of

_EXAMPLE_SHARD_BYTES = 2**20
"""A template takes longer than encoding does, so a smaller file of examples is worth sharing out."""


class Record(NamedTuple):
    file: str
    number: int
    """From 1, and in a shard that is a range of a file's bytes, from the range's start."""
    documents: Sequence[Document]


class Place(NamedTuple):
    file: str
    record: int
    """From 1. In a text file, the line."""
    item: int
    """Which of the record's documents, from 0."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.record}"


def counted_apart(corpus: Corpus) -> list[str]:
    """Warnings that a record is several documents, so that an example is longer than its lengths suggest."""
    files = [file for file in corpus.files if not file.is_for_chat]
    notices: list[str] = []
    if any(file.conversations or file.has_examples for file in files):
        notices.append(
            Notice("Each message is counted alone.", Argument("For the lengths of whole chats, {}.", "chat", True))
        )
    if any(len(file.columns) > 1 and not file.has_examples for file in files):
        notices.append("Each column is counted alone. For the lengths of whole records, join the columns into one.")
    return notices


def shard_bytes_for(corpora: Sequence[Corpus]) -> int | None:
    return _EXAMPLE_SHARD_BYTES if any(file.is_for_chat for each in corpora for file in each.files) else None


def record_shards(corpus: Corpus) -> Iterator[Shard]:
    """Shards for `record_batches`."""

    def read_here(file: CorpusFile, limit: int) -> Iterator[Shard]:
        skipped: Counter[str] = Counter()
        for batch in batched(_records(file, skipped), limit, _size_of):
            yield Shard(limit, documents=tuple(batch))
        yield Shard(0, skipped=skipped)

    return shards_of(corpus, False, read_here, shard_bytes_for([corpus]))


def record_batches(shard: Shard, skipped: Counter[str]) -> Iterator[list[Record]]:
    """A shard's records, so few at a time that memory stays flat."""
    skipped.update(shard.skipped)
    return batched(chain(shard.documents, *(_records(file, skipped) for file in shard.files)), 2**21, _size_of)


def _records(file: CorpusFile, skipped: Counter[str]) -> Iterator[Record]:
    return (Record(file.name, number, each) for number, each in enumerate(readers.by_record(file, skipped), 1))


def _size_of(record: Record) -> int:
    """About the memory that it takes."""
    return 16 + sum(len(str(each)) for each in record.documents)


def documents_at(corpus: Corpus, places: Sequence[Place]) -> list[Sequence[Document]]:
    """The documents of the record at each place. A file is read once, and only as far as it must be."""
    found = {}
    for file in corpus.files:
        wanted = {place.record for place in places if place.file == file.name}
        for record in islice(_records(file, Counter()), max(wanted, default=0)):
            if record.number in wanted:
                found[file.name, record.number] = record.documents
    return [found.get((place.file, place.record), ()) for place in places]
