"""Use records in memory as a corpus. They go to a private temporary file, which the worker processes can read."""

import datetime
import json
import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

from tokenizers_registry.errors import UserError, quoted
from tokenizers_registry.notices import in_words
from tokenizers_registry.system import scratch_folder

from ..read_options import ReadOptions
from .corpus import Corpus, open_path
from .readers.arrow import rows_of

NAME = "records"
_ROWS_AT_ONCE = 1000


@contextmanager
def open_records(records: Iterable[Any], options: ReadOptions, for_copying: bool = False) -> Iterator[Corpus]:
    """Yield the records as a corpus of JSON Lines, in which a string becomes `{"text": …}`."""
    encoder = _Encoder()
    with scratch_folder() as folder:
        path = folder / f"{NAME}.jsonl"
        # Half an emoji is written as JSON's escape for it.
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(encoder.line(record, number) for number, record in enumerate(_rows(records), 1))
        foreign = (
            f"{NAME} holds values that JSON cannot store ({in_words(sorted(encoder.foreign))})"
            if encoder.foreign
            else ""
        )
        if foreign and for_copying:
            raise UserError(f"{foreign}, and a copy would lose them. Save the records as Parquet, and give that file.")
        corpus = open_path(path, NAME, replace(options, encoding=None, split=None))
        yield replace(corpus, notices=[*corpus.notices, f"{foreign}. They are not read."]) if foreign else corpus


def _rows(records: Any) -> Iterable[Any]:
    kind = type(records).__name__
    if hasattr(records, "to_pylist") and hasattr(records, "schema"):
        return rows_of(records)
    if isinstance(records, Mapping):
        keys = in_words(list(map(quoted, records))[:5], "or")
        raise UserError(
            f"{NAME} is a {kind}, and not a list of records. Give one of its parts ({keys}), or a list of dicts."
        )
    if isinstance(records, str | bytes) or not hasattr(records, "__iter__"):
        raise UserError(f"{NAME} must be a list of strings or dicts, not a {kind}. A file's path goes in corpora.")
    if hasattr(records, "with_format") and getattr(records, "format", {"type": "custom"})["type"] != "custom":
        # A `Dataset`'s own rows would have a null for each key of every other row's tools.
        return (row for table in records.with_format("arrow").iter(_ROWS_AT_ONCE) for row in rows_of(table))
    if hasattr(records, "iter_rows"):  # Polars.
        records = records.iter_rows(named=True)
    elif hasattr(records, "notna"):  # pandas, which has several kinds of missing value.
        present = records.astype(object).where(records.notna(), None)
        records = present.to_dict("records") if hasattr(present, "columns") else present
    return cast(Iterable[Any], records)


class _Encoder(json.JSONEncoder):
    def __init__(self) -> None:
        super().__init__(ensure_ascii=False)
        self.foreign: set[str] = set()
        """The names of the types in the records that JSON cannot store."""

    def line(self, record: Any, number: int) -> str:
        if record is None or isinstance(record, str) or (isinstance(record, float) and math.isnan(record)):
            record = {"text": record if isinstance(record, str) else None}
        elif hasattr(record, "_asdict"):
            record = record._asdict()
        elif isinstance(record, bytes) or not isinstance(record, Iterable):
            raise UserError(
                f"Record {number} is of the type {type(record).__name__}. Give strings, dicts or lists of messages."
            )
        try:
            return self.encode(record) + "\n"
        except (TypeError, ValueError, RecursionError) as error:
            raise UserError(f"Record {number} cannot be read: {error}. Give it as plain dicts and lists.") from error

    def default(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, datetime.date | datetime.time):
            return value.isoformat()
        if hasattr(value, "tolist"):
            return value.tolist()
        # Store a checksum. It is never read as text, and it tells apart records that differ only in their images.
        self.foreign.add(type(value).__name__)
        return zlib.crc32(value.tobytes() if hasattr(value, "tobytes") else ascii(value).encode())
