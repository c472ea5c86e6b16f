"""Stream the documents of users' files. `inspect` decides how a file is read, and `documents` reads it."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers_registry.errors import FormatError, UserError, quoted
from tokenizers_registry.notices import Argument
from tokenizers_registry.text import well_formed

from ...read_options import ReadOptions
from . import arrow, delimited, json_records, notebook, text, values, workbook
from .corpus_file import BinaryFileError, BrokenRecord, ColumnError, CorpusFile, Records
from .examples import Completion, Conversation, Example, examples_in, is_beside
from .fields import is_text
from .json_records import RepeatedKeys
from .suffixes import JSON, TABLES, WHOLE, WORKBOOKS, suffix_of

Document = str | Example | UserError
"""What is encoded at one time, or the reason why a record gives nothing to encode."""
_RECORDS: dict[str, Callable[[CorpusFile], Records]] = {
    "lines": text.line_records,
    "file": text.file_records,
    "jsonl": json_records.records,
    "json": json_records.records,
    "table": delimited.records,
    "workbook": workbook.records,
    "parquet": arrow.records,
    "arrow": arrow.records,
    "notebook": notebook.records,
}


def records(file: CorpusFile) -> Records:
    """Yield each record as the file has it. A file with no `columns` gives every field."""
    return _RECORDS[file.format](file)


def documents(file: CorpusFile, skipped: Counter[str] | None = None) -> Iterator[str]:
    """Yield a file's texts, except blank ones. `skipped` counts whatever else the records hold."""
    if file.format == "lines" and not file.skip_bad:
        return filter(str.strip, text.lines(file))
    skipped = Counter() if skipped is None else skipped
    found = (document for record in by_record(replace(file, is_for_chat=False), skipped) for document in record)
    return (_whole_characters(document, skipped) for document in found if isinstance(document, str))


def _whole_characters(document: str, skipped: Counter[str]) -> str:
    """Replace each lone surrogate (half an emoji, which JSON can spell) with U+FFFD."""
    if (whole := well_formed(document, [])) is not document:
        skipped["broken character"] += 1
    return whole


def by_record(file: CorpusFile, skipped: Counter[str]) -> Iterator[Sequence[Document]]:
    """Yield a list of documents for every record: its texts, or its whole examples if the file `is_for_chat`."""
    return (documents_of(file, place, record, skipped) for place, record in records(file))


def documents_of(file: CorpusFile, place: int, record: Any, skipped: Counter[str]) -> Sequence[Document]:
    """Return the documents of one record, as `records` yields it."""
    found: Sequence[Document]
    try:
        if isinstance(record, BrokenRecord):
            found = [record]
        elif not file.is_for_chat:
            is_plain = file.format in {"lines", "file"} or file.template  # Blank lines are usual there.
            found = values.texts_of(file, record, Counter() if is_plain else skipped)
        elif not (found := examples_in(record, file.columns, skipped)):
            skipped["missing conversation"] += 1
    except UserError as error:
        found = [error if file.is_for_chat else _bad_record(file, place, str(error).rstrip("."), record)]
    if found and isinstance(found[0], BrokenRecord):
        skipped["broken record"] += 1
    return found


def _bad_record(file: CorpusFile, place: int, problem: str, record: object) -> BrokenRecord:
    if file.skip_bad or (file.format in {"json", "jsonl"} and not file.frame):
        return text.bad_record(file, place, problem, record)
    raise file.error(f"has a broken record, number {place + 1}: {problem}. Fix it.", text.SKIP_BAD)


def inspect(path: Path, name: str, options: ReadOptions) -> list[CorpusFile]:
    """Detect a file's compression, encoding, format and text columns. A workbook gives one result for each sheet."""
    suffix = suffix_of(path)
    file = CorpusFile(path, name, skip_bad=bool(options.skip_bad))
    if binary_format := arrow.format_of(path):
        return [arrow.inspect(replace(file, format=binary_format), options)]
    if path.suffix.lower() in WORKBOOKS:
        return workbook.inspect(replace(file, format="workbook"), options)
    file = text.inspect(file, options.encoding)
    if options.split == "files":
        return [replace(file, format="file")]
    if suffix in JSON or (suffix == ".jl" and not options.split and json_records.looks_like_lines(file)):  # Or Julia.
        return [json_records.inspect(file, options, one_a_line=suffix != ".json")]
    if suffix in TABLES or (suffix not in WHOLE and options.delimiter):
        return [delimited.inspect(file, options, "," if suffix == ".csv" else "\t")]
    if suffix not in WHOLE and not options.split and json_records.looks_like_lines(file):
        with suppress(*([] if options.columns or options.chat is True else [FormatError])):  # A log may look alike.
            fix = Argument("To take each line as it is, {}.", "split", "lines")
            return [json_records.inspect(file.noting("It is read as JSON Lines.", fix), options, one_a_line=True)]
    if suffix == ".ipynb":
        return [replace(file, format="notebook", columns=(("source",),))]
    return [replace(file, format="file" if suffix in WHOLE and options.split != "lines" else "lines")]


def check(options: ReadOptions) -> None:
    """Raise a `UserError` if an option has a value that no reader accepts."""
    if options.split not in {None, "lines", "files"}:
        raise UserError(
            f"There is no split {quoted(options.split)}.", Argument("Give lines or files with {}.", "split")
        )
    if options.delimiter is not None and not re.fullmatch(r'tab|\\t|[^"\r\n]', options.delimiter):
        fix = Argument("Give the word tab, or one character other than a quote, with {}.", "delimiter")
        raise UserError(f"{quoted(options.delimiter)} cannot be a delimiter.", fix)
    try:
        "a".encode(codecs.lookup(options.encoding or "utf-8").name)
    except (LookupError, ValueError) as error:
        raise UserError(
            f"There is no encoding {quoted(options.encoding)}. Try cp1252, latin-1 or utf-16-le."
        ) from error
