"""Copy some of a corpus's records to a new file of the same format, unchanged and in order."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, islice, pairwise
from pathlib import Path
from typing import TextIO

from tokenizers_registry import UserError
from tokenizers_registry.text import Mask

from . import readers
from .readers import CorpusFile, arrow, frames, json_records, text
from .readers.json_stream import JsonStream
from .readers.suffixes import COMPRESSORS, JSON, TABLES, WORKBOOKS, suffix_of

Chosen = Sequence[tuple[CorpusFile, Mask]]
"""Pairs of a file and a mask of the records to copy from it."""

_FORMATS = {
    "jsonl": ("JSON Lines", ".jsonl"),
    "json": ("JSON", ".json"),
    "table": ("CSV or TSV", ".csv"),
    "parquet": ("Parquet", ".parquet"),
    "arrow": ("Arrow", ".arrow"),
    "lines": ("text", ".txt"),
}
"""The formats that can be copied, each with its name in messages and its usual suffix."""
_PROMISING = JSON | TABLES | WORKBOOKS | {".parquet", ".arrow", ".feather"}
"""The suffixes from which a reader expects a particular format."""
_ROWS_A_GROUP = 4096


def copy_name(file: CorpusFile) -> str:
    """Suggest a name for the copy, such as `train.clean.jsonl`."""
    return f"{_stem(file.path.name)}.clean{_suffix(file)}"


def _stem(name: str) -> str:
    """Return a file's name without the suffixes for its format and its compression.

    >>> _stem("gpt-4.1.v2.jsonl.gz"), _stem("train")
    ('gpt-4.1.v2', 'train')
    """
    path = Path(name)
    path = path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path
    return path.stem if path.suffix[1:].isalpha() else path.name


def _suffix(file: CorpusFile) -> str:
    return suffix_of(file.path) if suffix_of(file.path) in _PROMISING else _FORMATS.get(file.format, ("", ""))[1]


def check_copyable(files: Sequence[CorpusFile], name: str) -> None:
    """Raise a `UserError` if the files' records cannot be copied unchanged into one file with this name."""
    first, suffix = files[0], suffix_of(Path(name))
    if other := next((file for file in files if file.format not in _FORMATS), None):
        raise UserError(
            f"The records of {other.name} cannot be written back. Those of JSON Lines, JSON, CSV, TSV, Parquet, Arrow "
            "and lines of text can: save it as one of these."
        )
    if other := next((file for file in files[1:] if _layout(file) != _layout(first) or file.format == "json"), None):
        raise UserError(f"{first.name} and {other.name} cannot be joined into one file unchanged. Check each alone.")
    if other := next(filter(_has_bare_records, files), None):
        raise UserError(
            f"The records of {other.name} are bare lists or texts, so `datasets` could not load a clean file of them. "
            'Make each an object, such as {"messages": […]} or {"text": "…"}.'
        )
    is_compressed = Path(name).suffix.lower() in COMPRESSORS
    allowed = {_suffix(first), *(JSON - {".json"} if first.format == "jsonl" else ())}
    is_misnamed = suffix not in allowed and (suffix in _PROMISING or first.format not in {"jsonl", "lines"})
    if is_misnamed or (is_compressed and first.format in {"parquet", "arrow"}):
        raise UserError(
            f"The records are written unchanged, as {_FORMATS[first.format][0]}, but {name} suggests another format. "
            f"Name it {_stem(name)}{_suffix(first)}."
        )


def _has_bare_records(file: CorpusFile) -> bool:
    """Tell whether the records are lists or strings that follow each other, and are not the items of one array."""
    if file.format not in {"json", "jsonl"} or file.columns != ((),):
        return False
    return file.arrays_are_records or JsonStream(file).peek() != "["


def _layout(file: CorpusFile) -> object:
    """Return the properties that must be equal in files that are joined."""
    if file.format in {"parquet", "arrow"}:
        return file.format, arrow.schema_of(file).remove_metadata()
    heading = list(next(readers.records(replace(file, columns=())), (0, []))[1]) if file.format == "table" else None
    return file.format, _encoding_of_copy(file), file.delimiter, file.quotes, file.has_header, heading


def copy_records(chosen: Chosen, target: Path, name: str) -> None:
    """Write the chosen records to `target`. Its final `name` decides whether it is compressed."""
    first, kept = chosen[0]
    if first.format in {"parquet", "arrow"}:
        return _copy_rows(chosen, target)
    if first.format == "json":
        texts = (
            iter([frames.filtered(first, kept.tolist())]) if first.frame not in {"", "values"} else _values(first, kept)
        )
    else:
        texts = _joined([_lines(file, kept, is_first=file is first) for file, kept in chosen])
    with created(target, name, _encoding_of_copy(first), "surrogateescape") as stream:
        stream.writelines(texts)
    return None


def created(target: Path, name: str, encoding: str, errors: str) -> TextIO:
    """Open `target` for writing text, with the compression that its final `name` promises."""
    stream = text.open_compressed(target, COMPRESSORS.get(Path(name).suffix.lower(), ""), "wb")
    return io.TextIOWrapper(stream, encoding, errors, newline="")


def _encoding_of_copy(file: CorpusFile) -> str:
    """JSON is always written as UTF-8 with no byte-order mark, because that is what `json` and `datasets` load."""
    return "utf-8" if file.format in {"json", "jsonl"} else file.encoding


def _lines(file: CorpusFile, kept: Mask, is_first: bool) -> Iterator[str]:
    """Yield the lines of the kept records with their own line ends. Only the first file of a table keeps its header."""
    with io.TextIOWrapper(text.opened(file), file.encoding, "surrogateescape", newline="") as stream:
        opening = next(stream, "")
        if is_first and opening.startswith("\ufeff") and file.format != "jsonl":
            yield "\ufeff"
        lines = chain([opening.removeprefix("\ufeff")], stream)
        if file.format != "table":
            yield from compress(lines if file.format == "lines" else filter(str.strip, lines), kept)
            return
        # A table's record runs from its place to the next one's.
        places = chain([0], (place for place, _ in readers.records(file)), [None])
        for (start, stop), is_kept in zip(pairwise(places), chain([is_first], kept), strict=True):
            record = list(islice(lines, None if stop is None or start is None else stop - start))
            yield from record if is_kept else ()


def _joined(files: list[Iterator[str]]) -> Iterator[str]:
    """Chain the lines of several files, and add a line end where a file's last line has none."""
    last = "\n"
    for line in chain(*files):
        yield line if last.endswith(("\n", "\r")) or last == "\ufeff" else "\n" + line
        last = line


def _values(file: CorpusFile, kept: Mask) -> Iterator[str]:
    """Yield the text of a JSON file with only the kept records.

    The text around and between them is preserved where it is valid JSON. Several arrays become one, and values that
    simply follow each other get a line each.
    """
    stream = JsonStream(file)
    is_array, is_wrapped = stream.peek() == "[", file.wrapper is not None
    passed = stream.passed = []
    has_written = False
    for number, (_, is_kept) in enumerate(zip(json_records.values_in(stream, file), kept, strict=True)):
        gap, value = "".join(passed[:-1]), passed[-1]
        passed.clear()
        if not (is_array or is_wrapped):
            yield from [re.sub(r"\n[ \t]*", "", value), "\n"] if is_kept else ()
            continue
        if number == 0:
            yield gap if is_wrapped or gap.strip() == "[" else "["
        if is_kept:
            yield (gap if gap.strip() == "," else ",\n") * has_written + value
            has_written = True
    ending = "".join(passed)
    yield ending if is_wrapped or (is_array and ending.strip() == "]") else "\n]\n" * is_array


def _copy_rows(chosen: Chosen, target: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    first = chosen[0][0]
    schema = arrow.schema_of(first)
    new_arrow = pyarrow.ipc.new_file if arrow.has_index(first) else pyarrow.ipc.new_stream
    with (pyarrow.parquet.ParquetWriter if first.format == "parquet" else new_arrow)(str(target), schema) as writer:
        for file, kept in chosen:
            row = 0
            for batch in arrow.batches(replace(file, columns=()), _ROWS_A_GROUP):
                if (rows := batch.filter(kept[row : row + batch.num_rows])).num_rows:
                    writer.write_batch(rows)
                row += batch.num_rows
