"""Read JSON Lines, JSON arrays, and objects that wrap one list of records."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from tokenizers_registry.errors import FormatError

from ...read_options import ReadOptions
from . import frames, text
from .conversations import is_conversation, is_message
from .corpus_file import MAX_DOCUMENT_SIZE, BrokenRecord, ColumnError, CorpusFile, Records
from .fields import Fields
from .json_stream import JsonStream, not_json

_SAMPLE, _FIRST = 100, 5


class RepeatedKeys(dict[str, Any]):
    """A record in whose text an object has one key twice. Python keeps the last value, but Arrow refuses the file."""


def inspect(file: CorpusFile, options: ReadOptions, one_a_line: bool) -> CorpusFile:
    file = replace(file, format="json")
    first = JsonStream(file).peek()
    if one_a_line and _are_lines_objects(file):
        file = replace(file, format="jsonl")
    elif first == "[":
        file = replace(file, arrays_are_records=_are_arrays_records(file, one_a_line))
        if not file.arrays_are_records and _most(map(_is_row, _first_values(file))):
            file = replace(file, frame="values", variant=("a frame by values",))
    elif one_a_line:
        file = replace(file, format="jsonl")
    elif orient := frames.orient_of(file):
        file = replace(file, frame=orient, variant=(f"a frame by {orient}",))
    elif first == "{" and (wrapper := _wrapper(file)) is not None:
        return _inspect_wrapped(file, options, wrapper)
    return _with_columns(file, options)


def _with_columns(file: CorpusFile, options: ReadOptions) -> CorpusFile:
    """Choose the columns. Unless the first records decide it, read them all, since a field may first appear late."""
    fields = Fields(options)
    for count, (_, record) in enumerate(records(file), 1):
        fields.add_record(None if isinstance(record, BrokenRecord) else record)
        if count % _SAMPLE == 0 and fields.is_settled:
            break
    return fields.chosen_for(file)


def _inspect_wrapped(file: CorpusFile, options: ReadOptions, wrapper: str) -> CorpusFile:
    """Choose the columns of a wrapped list. A column's path may start at a record or at the top of the file."""
    wrapped = replace(file, wrapper=wrapper, variant=(f"in {wrapper}",))
    inside = [name.removeprefix(f"{wrapper}.") for name in options.columns]
    try:
        return _with_columns(wrapped, options)
    except ColumnError as error:
        if inside != options.columns:
            return _with_columns(wrapped, replace(options, column=inside))
        if not inside:
            raise
        try:
            return _with_columns(file, options)
        except FormatError:
            raise error from None


def _are_arrays_records(file: CorpusFile, one_a_line: bool) -> bool:
    """Tell whether a top-level array is one record, as on each line of JSON Lines or in a file of one conversation."""
    if one_a_line:
        try:
            return len(list(islice(_lines(replace(file, skip_bad=False)), 2))) == 2 or _opens_with_messages(file)
        except FormatError:
            pass  # The file is one array that spans many lines.
    return _opens_with_messages(file)


def _opens_with_messages(file: CorpusFile) -> bool:
    start = _first_values(file)
    fits_in_memory = not file.compression and file.path.stat().st_size < MAX_DOCUMENT_SIZE
    messages = [item for item in start if is_message(item)]
    are_messages = is_conversation(start) and 2 * len(messages) >= len(start)
    return fits_in_memory and are_messages and not any("text" in message for message in messages)


def _first_values(file: CorpusFile) -> list[Any]:
    """Return several values, so that one unusual value does not decide how the whole file is read."""
    return [record for _, record in islice(_values(file), _FIRST)]


def _most(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _wrapper(file: CorpusFile) -> str | None:
    """Return the key of the only list of records in a file's one object, or None if that object is itself a record."""
    stream, lists = JsonStream(file), []
    for key in stream.keys():  # noqa: SIM118
        if key.strip().lower() == "text":
            return None
        if stream.peek() != "[":
            stream.value()
            continue
        start = [element for index, (_, element) in enumerate(stream.elements()) if index < 2]
        if is_conversation(start, key):
            return None
        lists += [key] if start and isinstance(start[0], dict) else []
    return lists[0] if len(lists) == 1 and not stream.peek() else None


def is_one_record(file: CorpusFile) -> bool:
    """Tell whether the file is a single object that wraps no list of records, as a file of settings is."""
    try:
        return JsonStream(file).peek() == "{" and _wrapper(file) is None and len(list(islice(_values(file), 2))) == 1
    except FormatError:
        return False


def records(file: CorpusFile) -> Records:
    if file.frame == "values":
        return ((place, _numbered(row)) for place, row in _values(file))
    if file.frame:
        return enumerate(frames.rows(file, file.frame))
    return _lines(file) if file.format == "jsonl" else _values(file)


def _is_row(record: Any) -> bool:
    """Tell whether a record is a row of mixed cells, as pandas writes without names. A list of only strings is not."""
    kinds = set(map(type, record)) if isinstance(record, list) else set()
    return str in kinds and bool(kinds & {int, float, bool}) and not kinds & {list, dict}


def _numbered(row: Any) -> Any:
    return {str(number): cell for number, cell in enumerate(row, 1)} if isinstance(row, list) else row


def looks_like_lines(file: CorpusFile) -> bool:
    """Tell whether a file of any name starts as JSON Lines does, with an object on each line."""
    return next(text.chunks(file), "").lstrip().startswith('{"') and _are_lines_objects(file)


def _are_lines_objects(file: CorpusFile) -> bool:
    return _most(isinstance(record, dict) for _, record in islice(_lines(replace(file, skip_bad=True)), _FIRST))


def _lines(file: CorpusFile) -> Records:
    parse = _noting_repeated_keys if file.is_read_whole else json.loads
    for lines_before, line in enumerate(text.lines(file)):
        if line.strip():
            try:
                record = text.undecodable(file, line) or parse(line)
            except (ValueError, RecursionError) as error:
                record = text.bad_record(file, lines_before, not_json(error), line)
            yield lines_before, record


def _noting_repeated_keys(line: str) -> Any:
    repeats = []

    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(keys := dict(pairs)) < len(pairs):
            repeats.append(keys)
        return keys

    record = json.loads(line, object_pairs_hook=as_dict)
    return RepeatedKeys(record) if repeats and isinstance(record, dict) else record


def _values(file: CorpusFile) -> Records:
    stream = JsonStream(file)
    return ((place, text.undecodable(file, stream.last) or record) for place, record in values_in(stream, file))


def values_in(stream: JsonStream, file: CorpusFile) -> Records:
    """Yield the elements of the file's array, or its top-level values if they simply follow each other."""
    if file.wrapper is not None:
        for key in stream.keys():  # noqa: SIM118
            if stream.peek() == "[":
                yield from (record for record in stream.elements() if key == file.wrapper)
            else:
                stream.value()
    while first := stream.peek():
        if first == "[" and not file.arrays_are_records:
            yield from stream.elements()
        else:
            yield stream.lines_before, stream.value()
