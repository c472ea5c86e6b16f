"""Read Excel workbooks, in which each visible sheet is a table."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from tokenizers_registry.errors import FormatError, as_user_error, quoted

from ...read_options import ReadOptions
from . import tables
from .corpus_file import ColumnError, CorpusFile, Records
from .tables import Row


def _explained(file: CorpusFile) -> AbstractContextManager[None]:
    return as_user_error(f"{file.name} cannot be read as a workbook: {{reason}}. Save it again as .xlsx.", FormatError)


@contextmanager
def _opened(file: CorpusFile) -> Iterator[Any]:
    import openpyxl

    with file.path.open("rb") as stream:
        with _explained(file), warnings.catch_warnings(action="ignore"):  # It warns of styles that it cannot read.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


def unpacked_size(file: CorpusFile) -> int:
    """Return the workbook's unpacked size. The stated sizes are safe to use, since `zipfile` never reads past them."""
    with _explained(file), zipfile.ZipFile(file.path) as archive:
        return sum(member.file_size for member in archive.infolist())


def inspect(file: CorpusFile, options: ReadOptions) -> list[CorpusFile]:
    """Return the sheets that have the text column by name, or else all the visible sheets."""
    with _opened(file) as book:
        states = {sheet.title: sheet.sheet_state for sheet in book.worksheets}
    sheets, errors = [], []
    left_out = [name for name, state in states.items() if state != "visible"]
    for name in (name for name in states if name not in left_out):
        shown = f"{file.name}[{name}]" if len(states) > 1 else file.name
        try:
            sheets += _inspect_sheet(replace(file, name=shown, sheet=name, variant=(name,)), options)
        except ColumnError as error:
            errors.append(error)
            left_out.append(name)
    named = [sheet for sheet in sheets if not sheet.is_guessed]
    if errors and not named:
        raise errors[0]
    left_out += [sheet.sheet for sheet in sheets if named and sheet.is_guessed]
    notices = [f"Sheets that are not read: {', '.join(map(quoted, left_out))}."] if left_out else []
    return [replace(sheet, notices=(*sheet.notices, *notices)) for sheet in named or sheets]


def _inspect_sheet(file: CorpusFile, options: ReadOptions) -> list[CorpusFile]:
    """Return a list with the sheet and its chosen columns, or an empty list if the sheet is empty."""
    file = replace(file, width=max((len(row.cells) for row in _rows(file)), default=0))
    if not (sample := list(islice(_rows(file), tables.SAMPLE))):
        return []
    file = replace(file, title_rows=tables.count_title_rows(sample, options))
    return [tables.with_columns(tables.with_header(file, sample, options), _rows(file), options)]


def _rows(file: CorpusFile) -> Iterator[Row]:
    return tables.rows_of(_lines(file))


def _lines(file: CorpusFile) -> Iterator[tuple[int, list[str]]]:
    with _opened(file) as book, _explained(file):
        sheet = book[file.sheet]
        sheet.reset_dimensions()  # Some programs state too few rows, and the rest would not be read.
        for place, values in enumerate(sheet.iter_rows(values_only=True)):
            cells = list(map(_as_text, values))
            while cells and not cells[-1]:
                cells.pop()
            yield place, cells + [""] * (file.width - len(cells))


def _as_text(value: object) -> str:
    """Convert a cell to text with plain line ends. Excel spells a carriage return as `_x000D_`."""
    text = "" if value is None else str(value).replace("_x000D_", "\r")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def records(file: CorpusFile) -> Records:
    return tables.records(file, _rows(file))
