"""From a CORPUS, which is a name or a path, to something that can be read."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tokenizers_registry.errors import UnknownNameError, UserError, nearest, quoted
from tokenizers_registry.system import sha256_of

from . import description, folder, readers
from .catalog import CorpusEntry, CorpusInfo, corpus_entries, key_of
from .readers import Part, ReadOptions, text
from .readers.part import dotted

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Corpus:
    info: CorpusInfo
    parts: list[Part]
    notices: list[str] = field(default_factory=list)
    """What was assumed or left out in opening it."""
    stamps: dict[Path, Stamp] = field(default_factory=dict)
    """The state of each file from before it was first read."""

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def key(self) -> str:
        assert self.info.key
        return self.info.key

    @property
    def reading(self) -> str:
        """What a document is, in a sentence. Empty for a built-in corpus, which leaves no choice."""
        return description.reading(self.parts) if self.info.reading else ""

    @property
    def label(self) -> str:
        """How it is read, in a few words. Empty for plain text."""
        return description.label(self.parts)

    def documents(self, skipped: Counter[str] | None = None) -> Iterator[str]:
        for part in self.parts:
            yield from readers.documents(part, skipped)

    def empty_error(self) -> UserError:
        columns = f" ({self.label})" if self.label else ""
        return UserError(
            " ".join([f"{self.name} has no text{columns}. Give a corpus with at least one document.", *self.notices])
        )

    def check_unchanged(self) -> None:
        """Call it before keeping anything under the key, which is a hash of what the files held at first."""
        for path, stamp in self.stamps.items():
            if _stamp(path) != stamp:
                raise UserError(
                    f"{path.name} changed while it was being read, so the result is dropped. "
                    "Wait until nothing writes to it, or use a copy."
                )


@contextmanager
def unchanged(corpora: Sequence[Corpus]) -> Iterator[None]:
    """Check after the block, and also when it fails: a file that is being written looks broken."""
    try:
        yield
    finally:
        for corpus in corpora:
            corpus.check_unchanged()


def _stamp(path: Path) -> Stamp:
    """The change time catches a program that sets the modification time back."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def open_corpus(name: str, read_options: ReadOptions = ReadOptions()) -> Corpus:  # noqa: B008
    """A built-in corpus, downloaded if need be, or else a file or folder."""
    if entry := corpus_entries().get(name.lower()):
        if read_options.chat:
            raise UserError(f"{entry.name} holds texts, not conversations. Drop --chat, or give a file of your own.")
        return open_built_in(entry)
    if not name or not os.path.exists(path := os.path.expanduser(name)):
        raise unknown_corpus(name, "Give a built-in corpus such as cc100/en, or the path of a file or folder.")
    return open_path(Path(path).absolute(), name, read_options)


def unknown_corpus(name: str, fix: str) -> UnknownNameError:
    titled = [entry.name for entry in corpus_entries().values() if entry.title.lower() == name.lower()]
    if titled:
        return UnknownNameError(f"There is no corpus {quoted(name, 200)}. Did you mean {' or '.join(titled)}?")
    hint = nearest(name, (each.name for each in corpus_entries().values()))
    return UnknownNameError(f"There is no corpus {quoted(name, 200)}.{hint} {fix}")


def open_built_in(entry: CorpusEntry) -> Corpus:
    from .fetching import fetch

    path = fetch(entry)
    stamps = {path: _stamp(path)}
    part = text.inspect(Part(path, entry.name, "jsonl" if entry.document else "lines", template=entry.document), None)
    content_hash = hashlib.sha256(b"".join(text.blocks(part))).hexdigest() if entry.lines else sha256_of(path)
    notices = []
    if entry.sha256 and content_hash != entry.sha256:
        notices.append(
            f"This copy of {entry.name} differs from the one behind the shipped results (its SHA-256 is another). "
            "It is used as it is, and its results are kept apart from the leaderboard's."
        )
    return Corpus(replace(entry.info, key=entry.key_for(content_hash)), [part], notices, stamps)


def open_path(path: Path, name: str, read_options: ReadOptions = ReadOptions()) -> Corpus:  # noqa: B008
    readers.check(read_options)
    skipped: Counter[str] = Counter()
    files = folder.files_of(path, skipped) if path.is_dir() else [path]
    stamps = {file: _stamp(file) for file in files}
    if path.is_dir():
        parts = list(folder.parts_of(path, files, read_options, skipped))
    else:
        parts = _file_parts(path, name, read_options)
    if read_options.chat:
        skipped += Counter({"plain text file": sum(not _has_columns(part) for part in parts)})
    _check_options_apply(parts, name, read_options)
    parts = [part for part in parts if _has_columns(part) or not read_options.chat]
    sizes = [(part.path.stat().st_size, readers.is_source_code(part.path)) for part in parts]
    is_code = 2 * sum(size for size, is_source in sizes if is_source) > sum(size for size, _ in sizes)
    notices = description.notices(name, parts, skipped) + _unused_options(parts, name, read_options)
    reading = " ".join([description.reading(parts), *(notice.removeprefix(f"{name}: ") for notice in notices)])
    info = CorpusInfo(name, name, key_of(list(map(_identity, parts))), is_code, reading=reading)
    return Corpus(info, parts, notices, {part.path: stamps[part.path] for part in parts})


def _file_parts(path: Path, name: str, read_options: ReadOptions) -> list[Part]:
    if not path.is_file():
        raise UserError(f"{name} is a pipe or a device, and a corpus is read more than once. Save it as a file first.")
    try:
        return readers.inspect(path, name, read_options)
    except OSError as error:
        raise UserError(f"{name} cannot be read: {error.strerror}. Check its permissions.") from error


def _has_columns(part: Part) -> bool:
    return part.format not in {"lines", "file", "notebook"}


def _check_options_apply(parts: list[Part], name: str, options: ReadOptions) -> None:
    if parts and (options.columns or options.chat) and not any(map(_has_columns, parts)):
        lacks, flag = ("conversations", "--chat") if options.chat else ("columns", "--column")
        raise UserError(f"{name} is read as plain text, which has no {lacks}. Drop {flag}, or give a .jsonl or .csv.")


def _unused_options(parts: list[Part], name: str, options: ReadOptions) -> list[str]:
    """They are not refused, since they may be meant for another corpus of the same run."""
    formats = {part.format for part in parts}
    meant_for = {"delimiter": {"table"}, "quotes": {"table"}, "header": {"table", "workbook"}}
    unused = [option for option, users in meant_for.items() if option in options.given() and users.isdisjoint(formats)]
    return [f"{name} is no CSV or TSV, so the {option} option does nothing there." for option in unused]


def _identity(part: Part) -> list[object]:
    """What decides a part's documents. Stored results are found by it, so it may change only when they do."""
    columns = [dotted(field) for field in part.columns if field]
    column = columns[0] if len(columns) == 1 else columns or None
    return [sha256_of(part.path), part.format, part.encoding, column, *part.variant]
