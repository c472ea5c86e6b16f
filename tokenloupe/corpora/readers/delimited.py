"""Read CSV and TSV. The header decides the delimiter, so a comma in the data never splits a table of one column."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tokenizers_registry.errors import FormatError
from tokenizers_registry.notices import Argument

from ...read_options import ReadOptions
from . import tables, text
from .corpus_file import MAX_DOCUMENT_SIZE, BrokenRecord, CorpusFile, Records
from .tables import Row

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_NO_DELIMITER = "\ud800"
"""A character that no decoded file holds, which makes `csv` read each line as one cell."""
csv.field_size_limit(MAX_DOCUMENT_SIZE)


class _QuoteError(FormatError):
    """The file's quotes do not pair up."""


def inspect(file: CorpusFile, options: ReadOptions, usual: str) -> CorpusFile:
    """Detect a table's delimiter, quoting, header and text columns. Its suffix implies the `usual` delimiter."""
    file = found = _laid_out(replace(file, format="table"), options, [usual, *DELIMITERS])
    if options.delimiter:
        file = _laid_out(file, options, ["\t" if options.delimiter in {"tab", r"\t"} else options.delimiter])
    if (file.delimiter, file.title_rows) != (found.delimiter, found.title_rows):
        file = replace(file, variant=(f"delimiter {file.delimiter}",))
    file = _with_quotes(file, options.quotes)
    sample = _sample(file)
    if not file.delimiter:
        file = _as_one_column(file, options, usual)
    return tables.with_columns(tables.with_header(file, sample, options), _rows(file, file.skip_bad), options)


def _laid_out(file: CorpusFile, options: ReadOptions, delimiters: list[str]) -> CorpusFile:
    """Choose the delimiter: first one that finds the text column in the header, else one that gives even rows."""
    layouts = []
    for delimiter in dict.fromkeys(delimiters):
        is_usual = delimiter == delimiters[0]
        rows = _sample(replace(file, delimiter=delimiter))
        title_rows = tables.count_title_rows(rows, options)
        if not rows or len((first := rows[title_rows]).cells) == 1:
            continue
        is_named = first.names(options)
        fitting = sum(len(row.cells) == len(first.cells) for row in rows[title_rows:])
        if fitting < len(rows) - title_rows and options.header is False and not options.delimiter:
            continue  # These are lines of prose, some of which have a comma.
        if is_named or is_usual or 2 * fitting > len(rows) - title_rows:
            is_typed = options.header is not False and all(cell.startswith(" ") for cell in first.cells[1:])
            layout = replace(file, delimiter=f"{delimiter} " if is_typed else delimiter, title_rows=title_rows)
            layouts.append(((is_named, fitting, len(first.cells)), layout))
    single = replace(file, delimiter="")
    rows = _sample(single)
    single = replace(single, title_rows=tables.count_title_rows(rows, options))
    layouts.append(((bool(rows) and rows[single.title_rows].names(options), 0, 1), single))
    return max(layouts, key=lambda layout: layout[0])[1]


def _sample(file: CorpusFile) -> list[Row]:
    """Read the first rows, with quotes as plain characters if they do not pair up."""
    with suppress(_QuoteError):
        return list(islice(_rows(file), tables.SAMPLE))
    return list(islice(_rows(replace(file, quotes=False)), tables.SAMPLE))


def _with_quotes(file: CorpusFile, quotes: bool | None) -> CorpusFile:
    """Decide whether quotes enclose cells. In CSV they do, but a TSV or a list of lines may be written either way."""
    plain = replace(file, quotes=False, variant=(*file.variant, "no quotes"))
    if quotes is not None or not any('"' in chunk for chunk in text.chunks(file)):
        return plain if quotes is False else file
    is_tsv = file.delimiter == "\t"
    kept = plain.noting("Quotes are read as plain characters.", Argument("If they enclose cells, {}.", "quotes", True))
    try:
        joined = _first_joined(file)
    except _QuoteError:
        return kept if is_tsv or not file.delimiter else file
    widths = (len(row.cells) for row in islice(_rows(plain), file.title_rows, None))
    width = next(widths, 0)
    is_table_anyway = all(row_width == width for row_width in widths)
    if joined and is_tsv and is_table_anyway:
        return kept
    if joined and (is_table_anyway or (is_tsv and any("\t" in cell for cell in joined.cells))):
        fix = Argument("If it is text, {}.", "quotes", False)
        return file.noting(f"The quote in line {joined.place + 1} makes one cell of several lines.", fix)
    if is_tsv and is_table_anyway and any(cell.startswith('"') for row in _rows(plain) for cell in row.cells):
        return file.noting("Quotes around a cell are not part of it.", Argument("If they are, {}.", "quotes", False))
    return file


def _first_joined(file: CorpusFile) -> Row | None:
    """Find the first row with a quoted line break. It reads every row, to raise if later quotes do not pair up."""
    return min((row for row in _rows(file) if "\n" in "".join(row.cells)), default=None)


def _as_one_column(file: CorpusFile, options: ReadOptions, usual: str) -> CorpusFile:
    """Add a notice if a table of one column has a delimiter in every line, at which it might have been cut."""
    body = [row.cells[0] for row in _sample(file)[file.title_rows + 1 :]]
    uncut = [name for delimiter, name in DELIMITERS.items() if body and all(delimiter in line for line in body)]
    if uncut and not options.delimiter:
        fix = Argument("If it is a title, name the delimiter with {}.", "delimiter")
        file = file.noting(f"The first row has one field, so rows are not cut at {uncut[0]}.", fix)
    if file.quotes and any(row.cells[0].rstrip(" ").endswith(usual) for row in _rows(replace(file, quotes=False))):
        file = replace(file, variant=(*file.variant, "whole lines"))  # The last character could be a delimiter.
    return file


def _rows(file: CorpusFile, skip_bad: bool = False) -> Iterator[Row]:
    return tables.rows_of(_lines(file, skip_bad))


def _lines(file: CorpusFile, skip_bad: bool) -> Iterator[tuple[int, list[str] | BrokenRecord]]:
    """Yield each row's place and cells. `skip_bad` tolerates a stray quote, unless it swallows further lines."""
    line = ""
    reader = csv.reader(
        ((line := text_line) + "\n" for text_line in text.lines(file)),
        delimiter=file.delimiter[:1] or _NO_DELIMITER,
        skipinitialspace=len(file.delimiter) > 1,
        quoting=csv.QUOTE_MINIMAL if file.quotes else csv.QUOTE_NONE,
        strict=True,
    )
    while True:
        place = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = str(error).replace("\t", "tab")
            if not (skip_bad and reader.line_num == place + 1):
                fix = Argument("Check its quotes, or {} if they are plain text.", "quotes", False)
                raise _QuoteError(text.broken(file, place, problem, fix if file.quotes else "Fix it.")) from error
            yield place, BrokenRecord.of(problem, line)
        else:
            if place or not re.fullmatch("sep=.?", "".join(cells)):  # Excel's "sep=" line is not a row.
                yield place, (text.undecodable(file, ", ".join(cells)) if skip_bad else None) or cells


def records(file: CorpusFile) -> Records:
    return tables.records(file, _rows(file, file.skip_bad))
