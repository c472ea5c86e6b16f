"""Read Parquet and Arrow files, a few columns and rows at a time."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any

from tokenizers_registry.errors import FormatError, as_user_error

from ...read_options import ReadOptions
from .corpus_file import CorpusFile, Records
from .examples import is_request_key
from .fields import Fields

_ARROW_FILE = b"ARROW1\0\0"
_ROWS_AT_ONCE = 64


def format_of(path: Path) -> str | None:
    with path.open("rb") as reader:
        start = reader.read(8)
    if start.startswith(b"PAR1\x15") or path.suffix.lower() == ".parquet":
        return "parquet"
    return "arrow" if start == _ARROW_FILE or path.suffix.lower() in {".arrow", ".arrows", ".feather"} else None


def _explained(file: CorpusFile) -> AbstractContextManager[None]:
    return as_user_error(
        f"{file.name} cannot be read as {file.format.title()}: {{reason}}. Copy it again.", FormatError
    )


def _open_parquet(file: CorpusFile) -> Any:
    import pyarrow.parquet

    with _explained(file):
        return pyarrow.parquet.ParquetFile(file.path, buffer_size=2**20, pre_buffer=False)


def has_index(file: CorpusFile) -> bool:
    """Tell whether the file is in Arrow's indexed format, as Feather is, and not the stream that `datasets` saves."""
    with file.path.open("rb") as stream:
        return stream.read(8) == _ARROW_FILE


def _open_arrow(file: CorpusFile) -> Any:
    import pyarrow.ipc

    open_reader = pyarrow.ipc.open_file if has_index(file) else pyarrow.ipc.open_stream
    with _explained(file):
        return open_reader(pyarrow.OSFile(str(file.path)))


def schema_of(file: CorpusFile) -> Any:
    return _open_parquet(file).schema_arrow if file.format == "parquet" else _open_arrow(file).schema


def inspect(file: CorpusFile, options: ReadOptions) -> CorpusFile:
    fields = Fields(options)
    fields.add({field.name: _example_of(field.type) for field in schema_of(file)})
    fields.sizes.clear()
    for _, record in islice(records(file), _ROWS_AT_ONCE):  # The schema does not say what JSON or a string holds.
        fields.add_record(record)
    return fields.chosen_for(file)


def _example_of(kind: Any) -> Any:
    """Make up a value of this Arrow type, so that `Fields` can inspect a schema as if it were a record."""
    from pyarrow import types

    if types.is_struct(kind):
        return {field.name: _example_of(field.type) for field in kind}
    if types.is_dictionary(kind):
        return _example_of(kind.value_type)
    if hasattr(kind, "value_field"):  # Any kind of list.
        return [_example_of(kind.value_type)]
    is_string = types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind)
    return "user" if is_string else None  # "user" is valid both as a text and as a role.


def row_group_sizes(file: CorpusFile) -> list[int]:
    metadata = _open_parquet(file).metadata
    return [metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups)]


def batches(file: CorpusFile, rows: int = _ROWS_AT_ONCE) -> Iterator[Any]:
    """Yield batches of rows with only the columns that are needed. A file with no `columns` gives them all."""
    wanted = {field[0] for field in file.columns}

    def is_needed(name: str) -> bool:
        return not wanted or file.is_read_whole or name in wanted or (file.has_examples and is_request_key(name))

    if file.format == "parquet":
        reader = _open_parquet(file)
        groups = list(range(file.start, reader.num_row_groups if file.end is None else file.end))
        names = list(filter(is_needed, reader.schema_arrow.names))
        stream = reader.iter_batches(rows, row_groups=groups, columns=names, use_threads=False)
    else:
        reader = _open_arrow(file)
        names = list(filter(is_needed, reader.schema.names))
        stream = map(reader.get_batch, range(reader.num_record_batches)) if has_index(file) else reader
    with _explained(file):
        for batch in stream:
            selected = batch.select(names)
            selected.validate(full=True)  # Arrow trusts a file's offsets, and a wrong one would crash the process.
            yield selected


def records(file: CorpusFile) -> Records:
    metadata = _open_parquet(file).metadata if file.start else None
    rows_before = sum(metadata.row_group(index).num_rows for index in range(file.start)) if metadata else 0
    with _explained(file):
        yield from enumerate((row for batch in batches(file) for row in rows_of(batch)), rows_before)


def rows_of(table: Any) -> Iterator[dict[str, Any]]:
    """Yield the rows of an Arrow table or batch as the dicts that they were before they were stored."""
    readers = {field.name: reader for field in table.schema if (reader := _reader_of(field.type))}
    for start in range(0, table.num_rows, _ROWS_AT_ONCE):
        for row in table.slice(start, _ROWS_AT_ONCE).to_pylist():
            yield row | {name: read(row[name]) for name, read in readers.items()}


def _reader_of(kind: Any) -> Callable[[Any], Any] | None:
    """Return a function that restores a stored value of this type, or None if storing does not change such values.

    `datasets` stores objects whose keys differ as Arrow's JSON type. And a struct has the keys of all rows, so a tool's
    schema would gain a null for each key of every other tool.
    """
    from pyarrow import types

    if getattr(kind, "extension_name", "") == "arrow.json":
        return lambda value: value and json.loads(value)
    if hasattr(kind, "value_field") and (read_item := _reader_of(kind.value_type)):
        return lambda items: items and list(map(read_item, items))
    if not types.is_struct(kind):
        return None
    readers = {field.name: _reader_of(field.type) or (lambda value: value) for field in kind}
    return lambda struct: (
        struct and {key: readers[key](value) for key, value in struct.items() if value is not None or key == "content"}
    )
