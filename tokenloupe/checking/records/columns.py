"""Look at a record as its file has it: which columns were not read, and whether `datasets` can load it.

The rules for loading are those of `datasets` 5, which parses JSON with Arrow. It takes the columns and their types from
the first 10 MB of JSON Lines, and stores a column whose types differ there as JSON.
"""

import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tokenizers_registry.errors import quoted

from ...corpora import BrokenRecord, CorpusFile, readers

FIRST_CHUNK_BYTES = 10 * 2**20
Path = tuple[str, ...]
"""The keys that lead to a value. An empty key stands for the items of a list."""
Shape = frozenset[tuple[Path, str]]
"""Each path in a record, with the type of its value."""

_SERIAL = re.compile(
    r"(.*[_. -])?((uu|gu)?id|idx|index)|n|no|num|row|line|unnamed: 0|__index_level_0__|", re.IGNORECASE
)
_RATING_OR_TIME = re.compile(r"(.*[_. -])?(score|timestamp)(_.*)?|(created|updated)(_at)?", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPES: dict[type, str] = {str: "text", bool: "true or false", int: "a whole number", float: "a fraction"}
_OBJECT = "an object"
_NUMBERS = {"true or false", "a whole number", "a fraction"}
_DEEPEST_SHAPE = 3
"""A shape reaches the keys of a message. Below that, as in the arguments of calls, records usually differ early on."""


class Facts(NamedTuple):
    """What `check` needs to know of a record besides its documents."""

    digest: int = 0
    """A hash of the columns that are not read, without the ids, scores and times that differ between true copies."""
    unread: tuple[str, ...] = ()
    """The names of the columns that hold text and are not read."""
    problems: tuple[str, ...] = ()
    """Why the record cannot be loaded, whatever the other records are like."""
    shape: Shape = frozenset()


def examine(file: CorpusFile, record: Any) -> Facts:
    if isinstance(record, BrokenRecord):
        return Facts()
    unread = {path: value for path, value in _unread(record, (), file.columns, file) if not _SERIAL.fullmatch(path[-1])}
    telling = sorted((path, value) for path, value in unread.items() if not _RATING_OR_TIME.fullmatch(path[-1]))
    digest = zlib.crc32(ascii(telling).encode()) if telling else 0
    names = tuple(".".join(path) for path, value in unread.items() if any(map(_is_text, _leaves(value))))
    if file.format not in {"json", "jsonl"}:
        return Facts(digest, names)
    return Facts(digest, names, tuple(set(_problems(record, file))), frozenset(_shape(record, ())))


def _unread(value: Any, path: Path, columns: tuple[Path, ...], file: CorpusFile) -> Iterator[tuple[Path, Any]]:
    """Yield the values that sit beside the paths to the columns."""
    if not isinstance(value, dict) or path in columns:
        return
    for key, item in value.items():
        if _leads_to_a_column(field := (*path, key), columns):
            yield from _unread(item, field, columns, file)
        elif item not in (None, "") and not (file.has_examples and _is_beside(field, columns, file.conversations)):
            yield field, item


@lru_cache(1024)
def _leads_to_a_column(path: Path, columns: tuple[Path, ...]) -> bool:
    return any(column[: len(path)] == path for column in columns)


@lru_cache(1024)
def _is_beside(field: Path, columns: tuple[Path, ...], conversations: tuple[Path, ...]) -> bool:
    return readers.is_beside(field, columns, columns[0] not in conversations)


def _leaves(value: Any) -> Iterator[Any]:
    """Yield every value that is neither an object nor a list, however deep."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += item.values()
        elif isinstance(item, list):
            pending += item
        else:
            yield item


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and readers.is_text(value)


def _problems(record: Any, file: CorpusFile) -> Iterator[str]:
    if isinstance(record, readers.RepeatedKeys):
        yield "a key that an object has twice"
    if not isinstance(record, dict) and file.columns != ((),):
        yield "a record that is not an object"
    if _SURROGATE.search(json.dumps(record, ensure_ascii=False)):
        yield "half a character"
    for value in _leaves(record):
        if type(value) is float and not math.isfinite(value):
            yield "NaN or Infinity, where JSON needs null"
        elif type(value) is int and not -(2**63) <= value < 2**64:
            yield "a number of more than 64 bits"


def _shape(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        is_open = len(path) < _DEEPEST_SHAPE
        # Objects with different keys count as different types, except for the records themselves.
        yield path, f"{_OBJECT} with {sorted(value)}" if path and is_open else _OBJECT
        for key, item in value.items() if is_open else ():
            yield from _shape(item, (*path, key))
    elif isinstance(value, list):
        yield path, "a list"
        for item in value if len(path) < _DEEPEST_SHAPE else ():
            yield from _shape(item, (*path, ""))
    else:
        yield path, _TYPES.get(type(value), "null")


def odd_types(shapes: Mapping[Shape, int], file: CorpusFile) -> Iterator[tuple[Shape, str]]:
    """Where a column that is read has both texts and numbers, yield the shapes that have the rarer of the two.

    Older versions of `datasets` refuse such a column. Newer ones hand the trainer numbers, even for a text such as "7".
    """
    for column in file.columns:
        texts = [shape for shape in shapes if (column, "text") in shape]
        numbers = [shape for shape in shapes if any((column, number) in shape for number in _NUMBERS)]
        if texts and numbers:
            are_texts_usual = sum(map(shapes.__getitem__, texts)) >= sum(map(shapes.__getitem__, numbers))
            odd, cause = (numbers, "a number among texts") if are_texts_usual else (texts, "a text among numbers")
            yield from ((shape, f"{cause} in {_named(column)}") for shape in odd)


def late_types(first: Iterable[Shape], later: Iterable[Shape]) -> Iterator[tuple[Shape, str]]:
    """Yield the later shapes that do not fit the columns which `datasets` finds in the first records."""
    known: dict[Path, set[str]] = defaultdict(set)
    for path, kind in frozenset().union(*first):
        known[path] |= {kind} - {"null"}
    stored_as_json = {path for path, kinds in known.items() if len(kinds - {"a whole number"} or kinds) > 1}

    def fits(path: Path, kind: str) -> bool:
        if path not in known:
            return kind == "null" and path[-1] == ""
        if kind.startswith(_OBJECT):  # Each of its keys has a path of its own.
            return any(other.startswith(_OBJECT) for other in known[path])
        return kind in {*known[path], "null"} or (kind == "a whole number" and "a fraction" in known[path])

    for shape in later:
        for path, kind in sorted(shape):
            if not (fits(path, kind) or any(path[:depth] in stored_as_json for depth in range(len(path) + 1))):
                yield shape, f"a kind of {_named(path)} that the first 10 MB lack (move one such record to the top)"
                break


def _named(path: Path) -> str:
    return quoted(".".join(filter(None, path)))
