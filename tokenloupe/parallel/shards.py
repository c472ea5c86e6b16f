"""Split a corpus into shards whose counts add up. The split never depends on the number of workers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from ..corpora import Corpus, CorpusFile, readers
from ..corpora.readers import arrow

SHARD_BYTES = 2**21
CLUSTER_SHARD_BYTES = 2**24
_USUAL_COMPRESSION = 3
T = TypeVar("T")


class Shard(NamedTuple):
    """One worker's part of a corpus: either files for it to read, or documents that were read for it."""

    size: int
    """About how many bytes it holds, for showing progress."""
    files: tuple[CorpusFile, ...] = ()
    documents: tuple[Any, ...] = ()
    skipped: Mapping[str, int] = {}
    """How many values of each kind were skipped in reading `documents`."""

    def batches(self, skipped: Counter[str] | None = None) -> Iterator[list[str]]:
        """Yield the shard's documents in batches of bounded size, and add what is left out to `skipped`."""
        if skipped is not None:
            skipped.update(self.skipped)
        documents = chain(self.documents, *(readers.documents(file, skipped) for file in self.files))
        is_surely_small = self.size <= SHARD_BYTES and all(file.end and file.format != "parquet" for file in self.files)
        return filter(None, [list(documents)]) if is_surely_small else batched(documents, 2 * SHARD_BYTES, len)


def estimated_size(file: CorpusFile) -> int:
    if file.format == "parquet":
        return sum(arrow.row_group_sizes(file))
    return file.path.stat().st_size * (_USUAL_COMPRESSION if file.compression or file.sheet else 1)


def total_size(corpora: Iterable[Corpus]) -> int:
    return sum(estimated_size(file) for corpus in corpora for file in corpus.files)


def plan_name(on_cluster: bool) -> str:
    """Name the way of splitting, so that a checkpoint is resumed only with the same shards.

    Change these names whenever `shards_of` starts to split differently.
    """
    return f"cluster-{CLUSTER_SHARD_BYTES}" if on_cluster else f"local-{SHARD_BYTES}"


def _documents_read_here(file: CorpusFile, limit: int) -> Iterator[Shard]:
    skipped: Counter[str] = Counter()
    batches = batched(readers.documents(file, skipped), limit, len)
    following = next(batches, None)
    while batch := following:
        following = next(batches, None)
        size = sum(len(document.encode()) for document in batch)
        yield Shard(size, documents=tuple(batch), skipped={} if following else skipped)


def shards_of(
    corpus: Corpus,
    on_cluster: bool = False,
    read_here: Callable[[CorpusFile, int], Iterator[Shard]] = _documents_read_here,
    shard_bytes: int | None = None,
) -> Iterator[Shard]:
    """Yield a corpus's shards, putting small files together and splitting large ones.

    A large file that can only be read from its start is read in this process by `read_here`, so that every core can
    still count a part of it.
    """
    limit = shard_bytes or (CLUSTER_SHARD_BYTES if on_cluster else SHARD_BYTES)
    small: list[CorpusFile] = []
    small_size = 0
    for file in corpus.files:
        size = estimated_size(file)
        if size > limit * 1.5:
            yield from _of_large_file(file, size, limit, on_cluster, read_here)
            continue
        small.append(file)
        small_size += size
        if small_size >= limit:
            yield Shard(small_size, tuple(small))
            small, small_size = [], 0
    if small:
        yield Shard(small_size, tuple(small))


def _of_large_file(
    file: CorpusFile, size: int, limit: int, on_cluster: bool, read_here: Callable[[CorpusFile, int], Iterator[Shard]]
) -> Iterator[Shard]:
    if file.format in {"lines", "jsonl"} and not file.compression and file.encoding == "utf-8":
        for start in range(0, size, limit):
            end = min(start + limit, size)
            yield Shard(end - start, (replace(file, start=start, end=end),))
    elif not on_cluster:
        yield from read_here(file, limit)
    elif file.format == "parquet":
        for index, group_size in enumerate(arrow.row_group_sizes(file)):
            yield Shard(group_size, (replace(file, start=index, end=index + 1),))
    else:
        yield Shard(size, (file,))


def batched(items: Iterable[T], limit: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Group items into lists, ending each list as soon as its sizes add up to `limit`."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
