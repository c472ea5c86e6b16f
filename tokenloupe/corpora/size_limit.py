"""Limit the size of corpora by counting their unpacked bytes, without trusting the size that a file declares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tokenizers_registry.errors import UserError
from tokenizers_registry.notices import InTerminal, Notice
from tokenizers_registry.system import Worker, megabytes

from . import folder, readers
from .corpus import Corpus
from .readers import CorpusFile, arrow, text, workbook
from .readers.suffixes import WORKBOOKS
from .source import CorpusSource

_BINARY_FORMATS = {"parquet", "arrow", "workbook"}
_SPARE_MEMORY, _SPARE_SECONDS, _SLOWEST_BYTES_A_SECOND = 2**30, 60, 2**19


class UploadTotals(NamedTuple):
    documents: int
    skipped: Counter[str]
    size: int
    """The size in bytes after decompression."""


def open_upload(source: CorpusSource, max_bytes: int) -> tuple[Corpus, UploadTotals]:
    """Open a stranger's file or folder and read it through, so that a large, broken or empty one is refused at once."""
    assert source.path
    paths = folder.paths_in(source.path, Counter())
    if not any(arrow.format_of(path) or path.suffix.lower() in WORKBOOKS for path in paths):
        return _open_upload(source, paths, max_bytes)
    # Arrow and Excel readers unpack a whole block before we can count it, so they run under a memory limit.
    allocator = {"ARROW_DEFAULT_MEMORY_POOL": "system"}  # Arrow's own reserves more than it uses.
    stopped = Notice(_too_large(source.name, max_bytes))
    with closing(Worker(stopped, memory=_SPARE_MEMORY + 4 * max_bytes, environment=allocator)) as worker:
        seconds = _SPARE_SECONDS + max_bytes / _SLOWEST_BYTES_A_SECOND
        return worker.call(_open_upload, source, paths, max_bytes, seconds=seconds)


def _open_upload(source: CorpusSource, paths: list[Path], max_bytes: int) -> tuple[Corpus, UploadTotals]:
    try:
        # Opening may look through whole files, so the limit comes first.
        unpacked = _total((size for path in paths for size in _file_sizes(path)), source.name, max_bytes)
        corpus = source.open()
        if any(file.format in _BINARY_FORMATS for file in corpus.files):
            unpacked = max(unpacked, check_size([corpus], max_bytes))
        skipped: Counter[str] = Counter()
        documents = sum(1 for _ in corpus.documents(skipped))
    except (MemoryError, UserError) as error:
        if isinstance(error, MemoryError) or isinstance(error.__cause__, MemoryError):
            raise _too_large(source.name, max_bytes) from None
        raise
    if not documents:
        raise corpus.empty_error()
    return corpus, UploadTotals(documents, skipped, unpacked)


def check_size(corpora: Sequence[Corpus], max_bytes: int) -> int:
    """Return the corpora's total size after decompression, or raise a `UserError` as soon as it passes the limit."""
    name = corpora[0].name if len(corpora) == 1 else "The sum of these corpora"
    return _total(
        (size for corpus in corpora for file in corpus.files for size in _unpacked_sizes(file)), name, max_bytes
    )


def _file_sizes(path: Path) -> Iterable[int]:
    if path.suffix.lower() in WORKBOOKS:
        return [workbook.unpacked_size(CorpusFile(path, path.name))]
    return _unpacked_sizes(text.with_compression(CorpusFile(path, path.name)))


def _unpacked_sizes(file: CorpusFile) -> Iterator[int]:
    """Yield a file's unpacked size in parts. Binary formats store a repeated value once, so count their documents."""
    if file.format in _BINARY_FORMATS:
        by_record = readers.by_record(file, Counter())
        return (
            1 + sum(len(str(document).encode(errors="replace")) for document in documents) for documents in by_record
        )
    return map(len, text.blocks(file)) if file.compression else iter([file.path.stat().st_size])


def _total(sizes: Iterable[int], name: str, max_bytes: int) -> int:
    total = 0
    for size in sizes:
        total += size
        if total > max_bytes:
            raise _too_large(name, max_bytes)
    return total


def _too_large(name: str, max_bytes: int) -> UserError:
    return UserError(
        f"{name} is larger than the limit of {megabytes(max_bytes)} after decompression. Use a part of it.",
        InTerminal("The command line has no limit."),
    )
