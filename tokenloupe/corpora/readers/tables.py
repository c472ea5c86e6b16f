"""Tell a table's title and header from its data, and name its columns. CSV and Excel both use this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument

from ...read_options import ReadOptions
from . import text
from .conversations import conversation_in
from .corpus_file import BrokenRecord, CorpusFile, Records
from .examples import is_request_key
from .fields import Fields, Holds, is_text

SAMPLE = 100
_MOST_TITLE_ROWS = 10
_NO_HEADER = Argument("If the first row is data, {}.", "header", False)


class Row(NamedTuple):
    """A row that is not blank."""

    place: int
    """How many lines, or rows of a sheet, come before the row."""
    cells: list[str]
    follows_blank: bool = False
    broken: BrokenRecord | None = None

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def names(self, options: ReadOptions) -> bool:
        """Tell whether a cell names the text column: one that the user asked for by name, or else `text`."""
        positions = map(str, range(1, len(self.cells) + 1))
        wanted = {name.strip().lower() for name in options.columns or ["text"]}.difference(positions)
        return any(cell.strip().lower() in wanted for cell in self.cells)


def rows_of(lines: Iterable[tuple[int, list[str] | BrokenRecord]]) -> Iterator[Row]:
    follows_blank = False
    for place, cells in lines:
        is_blank = isinstance(cells, list) and not any(map(str.strip, cells))
        if isinstance(cells, BrokenRecord):
            yield Row(place, [cells.raw], broken=cells)
        elif not is_blank:
            yield Row(place, cells, follows_blank)
        follows_blank = is_blank


def count_title_rows(rows: Sequence[Row], options: ReadOptions) -> int:
    """Count the title rows above the table. Without clear evidence of a title, the table starts in the first row."""
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        body, widest_above = rows[index + 1 :], max((above.filled for above in rows[:index]), default=0)
        follows_gap = row.follows_blank and index < 4
        # A lone word above is more likely the heading of the only column, unless an option says that there are more.
        follows_title = widest_above == 1 and bool(
            len(rows[0].cells[0].split()) > 1 or options.columns or options.delimiter
        )
        if row.names(options):
            if row.filled > widest_above or follows_title or follows_gap:
                return index
        elif widest_above == 1 < row.filled and _starts_table(row, body):
            # A spreadsheet pads its title to the table's width, and so it looks like a header with blank headings.
            is_padded = len(rows[0].cells) > 1
            if follows_gap or (_heads(row, body) if is_padded else follows_title and not _is_data(row, body)):
                return index
        elif follows_title and follows_gap and _heads_one_column(row, body, options):
            return index
    return 0


def _starts_table(row: Row, body: Sequence[Row]) -> bool:
    """Tell whether most rows below are as wide as this one. A space after a comma marks prose, and rules it out."""
    is_prose = any(cell.startswith(" ") for cell in row.cells[1:])
    return not is_prose and 2 * sum(len(below.cells) == len(row.cells) for below in body) > len(body)


def _heads_one_column(row: Row, body: Sequence[Row], options: ReadOptions) -> bool:
    """Tell whether the row is a single word, and the rows below it have no blank line among them."""
    is_word = len(row.cells) == 1 and row.cells[0].isidentifier()
    return is_word and options.header is not False and bool(body) and not any(below.follows_blank for below in body)


def _kinds(rows: Sequence[Row], index: int) -> set[bool]:
    """Return the kinds of value in a column: True stands for text, and False for numbers and the like."""
    return {is_text(row.cells[index]) for row in rows if index < len(row.cells) and row.cells[index].strip()}


def _heads(row: Row, body: Sequence[Row]) -> bool:
    """Tell whether the row has a word above a column of numbers, as a header does."""
    return any(_kinds([row], index) == {True} and _kinds(body, index) == {False} for index in range(len(row.cells)))


def _is_data(row: Row, body: Sequence[Row]) -> bool:
    """Tell whether the row looks like data: it has a number above numbers, and its other cells fit their columns."""
    pairs = [(_kinds([row], index), _kinds(body, index)) for index in range(len(row.cells))]
    return ({False}, {False}) in pairs and all(own <= below for own, below in pairs if below)


def with_header(file: CorpusFile, sample: Sequence[Row], options: ReadOptions) -> CorpusFile:
    """Decide whether the row below the title is a header, and add a notice if that is a guess."""
    if not sample:
        return file
    first, *body = sample[file.title_rows :]
    for row in sample[: file.title_rows]:
        file = file.noting(f"Left out as a title: {quoted(_shown(row))}.")
    has_header = options.header
    if has_header is None:
        has_header = first.names(options) or not _is_data(first, body)
        if not has_header:
            fix = Argument("If it is one, {}.", "header", True)
            file = file.noting("The first row is like the others, so it is not taken as a header.", fix)
        elif not (first.names(options) or _heads(first, body)):
            file = file.noting(f"The row {quoted(_shown(first))} is taken as the header.", _NO_HEADER)
    variant: tuple[str, ...] = () if has_header else ("no header", f"{file.title_rows} title rows")
    if has_header and first.filled < len(first.cells) and any(row.names(options) for row in body):
        variant = ("a blank heading",)  # That row below could pass for the header.
    return replace(file, has_header=has_header, variant=(*file.variant, *variant))


def _shown(row: Row) -> str:
    return ", ".join(filter(str.strip, row.cells))


def _names_and_body(file: CorpusFile, rows: Iterator[Row]) -> tuple[list[str], Iterator[Row]]:
    """Return the columns' names and the rows of data. A column with no heading is named by its number, from 1."""
    rows = islice(rows, file.title_rows, None)
    if (first := next(rows, None)) is None:
        return [], rows
    names: dict[str, None] = {}
    for number, heading in enumerate(first.cells, 1):
        name = heading if file.has_header and heading.strip() else str(number)
        names[f"{name} ({number})" if name in names else name] = None
    return list(names), rows if file.has_header else chain([first], rows)


def _fault(file: CorpusFile, row: Row, width: int, needed: int = 0) -> BrokenRecord | None:
    """Return a broken record if the row has cells beyond the table's `width`, or fewer cells than are `needed`."""
    if row.broken or (len(row.cells) >= needed and not any(map(str.strip, row.cells[width:]))):
        return row.broken
    problem = f"it has {len(row.cells)} fields, and the {'header' if file.has_header else 'first row'} has {width}"
    fix = Argument("Check its quotes, or name the delimiter with {}.", "delimiter")
    return text.bad_record(file, row.place, problem, row.cells, fix)


def with_columns(file: CorpusFile, rows: Iterator[Row], options: ReadOptions) -> CorpusFile:
    """Choose the text columns. This reads every row, since a column may be empty until the last one."""
    names, body = _names_and_body(file, rows)
    holds = [Holds.STRING] * len(names)
    for row in body:
        for index, cell in enumerate([] if _fault(file, row, len(names)) else row.cells[: len(names)]):
            if holds[index] is Holds.STRING and is_text(cell):
                holds[index] = Holds.CONVERSATION if options.chat and conversation_in(cell) else Holds.TEXT
    fields = Fields(options)
    fields.found = {(name,): kind for name, kind in zip(names, holds, strict=True)}
    return fields.chosen_for(file, _NO_HEADER if file.has_header and options.header is None else None)


def records(file: CorpusFile, rows: Iterator[Row]) -> Records:
    """Yield each row as a dict of the chosen columns. A file with no `columns` gives them all."""
    names, body = _names_and_body(file, rows)
    wanted = [name for (name,) in file.columns] + [name for name in names if file.has_examples and is_request_key(name)]
    chosen = {name: names.index(name) for name in (names if file.is_read_whole else wanted or names)}
    needed = max((names.index(name) for (name,) in file.columns), default=0) + 1
    for row in body:
        record = {name: row.cells[index] for name, index in chosen.items() if index < len(row.cells)}
        yield row.place, _fault(file, row, len(names), needed) or record
