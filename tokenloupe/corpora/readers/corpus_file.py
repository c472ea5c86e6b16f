"""`CorpusFile` describes a file of a corpus, or a range of one, with every decision on how to read it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tokenizers_registry.errors import FormatError
from tokenizers_registry.notices import Notice

MAX_DOCUMENT_SIZE = 64 * 2**20
Field = tuple[str, ...]
"""The keys that lead from a record to a value, through any lists on the way. Users write them with dots between."""
Records = Iterator[tuple[int, Any]]
"""Pairs of a place and a record. The place is the number of lines before the record, or of rows in a binary format."""


class BinaryFileError(FormatError):
    """The file holds no text."""


class ColumnError(FormatError):
    """The text column is unclear or missing, so the user must name it."""


class BrokenRecord(FormatError):
    """A placeholder for a record that cannot be read. `raw` is what the file has there."""

    raw: Any = None

    @classmethod
    def of(cls, problem: str, raw: Any) -> "BrokenRecord":
        broken = cls(f"{problem[0].upper()}{problem[1:]}.")
        broken.raw = raw
        return broken


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    name: str
    """The name by which messages refer to the file."""
    format: str = "lines"
    compression: str = ""
    encoding: str = "utf-8"
    skip_bad: bool = False
    """Whether a record that cannot be read is given as a `BrokenRecord`, and does not stop the reading."""

    columns: tuple[Field, ...] = ()
    conversations: tuple[Field, ...] = ()
    """The subset of `columns` that holds conversations."""
    is_for_chat: bool = False
    """Whether a document is a whole conversation."""
    has_examples: bool = False
    """Whether the columns are a training example's prompt and answers, and so are read together."""
    is_read_whole: bool = False
    """Whether a record has all its fields, and not only those that the columns need."""
    is_guessed: bool = False
    """Whether the column was taken only because no other holds text."""
    template: str = ""
    """For the built-in corpora: how a record's fields make documents. See `corpora.toml`."""

    wrapper: str | None = None
    """The key that holds the list of records, if a JSON file is one object such as `{"data": […]}`."""
    frame: str = ""
    """The `orient` with which pandas wrote a JSON file, if that is not a list of records."""
    arrays_are_records: bool = False
    """Whether an array at the top of JSON is one record, and not a list of them."""

    delimiter: str = ","
    """The character between cells, or empty if each line is one cell. A trailing space skips spaces after it."""
    quotes: bool = True
    title_rows: int = 0
    has_header: bool = True
    sheet: str = ""
    width: int = 0
    """How many columns the sheet has. A workbook leaves out the empty cells that end a row."""

    variant: tuple[str, ...] = ()
    """Extra labels for the key of stored results, where format, encoding and columns do not identify the reading."""
    notices: tuple[str, ...] = ()
    """Sentences on what was assumed or left out."""
    start: int = 0
    end: int | None = None
    """The range from `start` to `end` selects the lines that begin in those bytes, or those Parquet row groups."""

    @property
    def has_columns(self) -> bool:
        """Whether the records have fields to choose from, unlike lines of text, whole files and notebook cells."""
        return self.format not in {"lines", "file", "notebook"}

    def noting(self, *notice: object) -> "CorpusFile":
        """Return a copy of this file with one more notice, which is made of these parts."""
        return replace(self, notices=(*self.notices, Notice(*notice)))

    def error(self, *problem: object, kind: type[FormatError] = FormatError) -> FormatError:
        return kind(self.name, *problem)

    def too_large(self, line: int) -> FormatError:
        return self.error(f"has a document of over 64 MB at line {line}. Split it into lines or smaller files.")


def dotted(field: Field) -> str:
    return ".".join(field)
