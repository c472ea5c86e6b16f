"""Open a corpus: list its files, and decide how each of them is read."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tokenizers_registry.errors import UserError
from tokenizers_registry.notices import Argument, Notice
from tokenizers_registry.system import sha256_of

from ..read_options import ReadOptions
from ..shipped import __version__
from . import description, folder, readers
from .catalog import CorpusEntry, CorpusInfo, key_of
from .readers import CorpusFile, text
from .readers.corpus_file import dotted
from .readers.fields import NO_CHAT
from .readers.suffixes import SOURCE_CODE, suffix_of

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Corpus:
    info: CorpusInfo
    files: list[CorpusFile]
    notices: list[str] = field(default_factory=list)
    """What was assumed or left out in opening it."""
    stamps: dict[Path, Stamp] = field(default_factory=dict)
    """Each file's size and times from before it was first read, to notice a change."""

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def key(self) -> str:
        assert self.info.key
        return self.info.key

    @property
    def reading(self) -> str:
        """A sentence that says what one document is. It is empty for a built-in corpus, which is read in one way."""
        return description.reading(self.files) if self.info.reading else ""

    @property
    def label(self) -> str:
        """A few words on how the corpus is read. It is empty for plain text."""
        return description.label(self.files)

    def summary(self, documents: int, skipped: Mapping[str, int], unit: str = "document") -> Notice:
        """Describe what was read and left out. Unlike `info.reading`, this includes the suggested fixes."""
        notices = [part for part in Notice(*self.notices).parts if part != f"{self.name}:"]
        return Notice(self.reading, *notices, description.totals(documents, skipped, unit))

    def documents(self, skipped: Counter[str] | None = None) -> Iterator[str]:
        for file in self.files:
            yield from readers.documents(file, skipped)

    def by_message(self) -> "Corpus":
        """Return this corpus with each message as a document, where it had whole conversations."""
        return replace(self, files=[replace(file, is_for_chat=False) for file in self.files])

    def empty_error(self) -> UserError:
        columns = f" ({self.label})" if self.label else ""
        return UserError(f"{self.name} has no text{columns}. Give a corpus with at least one document.", *self.notices)

    def check_unchanged(self) -> None:
        """Raise if a file has changed. Call this before storing a result, because `key` hashes the old content."""
        for path, stamp in self.stamps.items():
            if stamp_of(path) != stamp:
                raise UserError(
                    f"{path.name} changed while it was being read, so the result is dropped. "
                    "Wait until nothing writes to it, or use a copy."
                )


@contextmanager
def unchanged(corpora: Sequence[Corpus]) -> Iterator[None]:
    """Raise if a file changed during the block. That replaces the block's own error, which the change may explain."""
    try:
        yield
    finally:
        for corpus in corpora:
            corpus.check_unchanged()


def stamp_of(path: Path) -> Stamp:
    """Return numbers that change when a file does. The change time catches a program that resets the other time."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def state_of(stamps: dict[Path, Stamp], options: ReadOptions) -> str:
    """Return a hash that changes whenever the documents may have, which includes an upgrade of the readers."""
    return key_of([__version__, options.given(), [[str(path), *stamp] for path, stamp in stamps.items()]])


def open_built_in(entry: CorpusEntry) -> Corpus:
    from .fetching import fetch

    path = fetch(entry)
    stamps = {path: stamp_of(path)}
    file = text.inspect(
        CorpusFile(path, entry.name, "jsonl" if entry.document else "lines", template=entry.document), None
    )
    content_hash = hashlib.sha256(b"".join(text.blocks(file))).hexdigest() if entry.lines else sha256_of(path)
    notices = []
    if entry.sha256 and content_hash != entry.sha256:
        notices.append(
            f"This copy of {entry.name} differs from the one behind the shipped results (its SHA-256 is another). "
            "It is used as it is, and its results are kept apart from the leaderboard's."
        )
    return Corpus(replace(entry.info, key=entry.key_for(content_hash)), [file], notices, stamps)


def open_path(path: Path, name: str, read_options: ReadOptions) -> Corpus:
    readers.check(read_options)
    skipped: Counter[str] = Counter()
    paths = folder.paths_in(path, skipped)
    stamps = {member: stamp_of(member) for member in paths}
    files = (
        list(folder.inspect_all(path, paths, read_options, skipped))
        if path.is_dir()
        else _inspect_one(path, name, read_options)
    )
    if read_options.chat is True:
        skipped += Counter({"plain text file": sum(not file.has_columns for file in files)})
    _check_options_apply(files, name, read_options)
    files = [file for file in files if file.has_columns or read_options.chat is not True]
    sizes = [(file.path.stat().st_size, suffix_of(file.path) in SOURCE_CODE and not file.has_columns) for file in files]
    is_code = 2 * sum(size for size, is_source in sizes if is_source) > sum(size for size, _ in sizes)
    notices = description.notices(name, files, skipped) + _unused_options(files, name, read_options)
    reading = " ".join(
        [description.reading(files), *(Notice(notice).cause.removeprefix(f"{name}: ") for notice in notices)]
    )
    key = key_of(list(map(_identity, files)))
    stamp, given = state_of(stamps, read_options), read_options.given()
    info = CorpusInfo(name, name, key, is_code, reading=reading, stamp=stamp, path=str(path), options=given)
    return Corpus(info, files, notices, {file.path: stamps[file.path] for file in files})


def _inspect_one(path: Path, name: str, read_options: ReadOptions) -> list[CorpusFile]:
    if not path.is_file():
        raise UserError(f"{name} is a pipe or a device, and a corpus is read more than once. Save it as a file first.")
    try:
        return readers.inspect(path, name, read_options)
    except OSError as error:
        raise UserError(f"{name} cannot be read: {error.strerror}. Check its permissions.") from error


def _check_options_apply(files: list[CorpusFile], name: str, options: ReadOptions) -> None:
    if files and (options.columns or options.chat is True) and not any(file.has_columns for file in files):
        lacks, fix = (
            ("conversations", NO_CHAT) if options.chat is True else ("columns", Argument("Do without {}.", "column"))
        )
        raise UserError(f"{name} is read as plain text, which has no {lacks}.", fix, "Or give a .jsonl or .csv.")


def _unused_options(files: list[CorpusFile], name: str, options: ReadOptions) -> list[str]:
    """Return a notice for each option that has no effect here. It is no error, as it may be for another corpus."""
    formats = {file.format for file in files}
    meant_for = {"delimiter": {"table"}, "quotes": {"table"}, "header": {"table", "workbook"}}
    unused = [option for option, users in meant_for.items() if option in options.given() and users.isdisjoint(formats)]
    return [f"{name} is not a CSV or TSV file, so the {option} option does nothing there." for option in unused]


def _identity(file: CorpusFile) -> list[object]:
    """List what decides a file's documents. Stored results are found by it, so change it only if the documents do."""
    columns = [dotted(field) for field in file.columns if field]
    column = columns[0] if len(columns) == 1 else columns or None
    return [sha256_of(file.path), file.format, file.encoding, column, *file.variant]
