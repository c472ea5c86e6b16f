"""Tell the user how a corpus is read, and what was left out."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tokenizers_registry.errors import quoted, shortened
from tokenizers_registry.notices import Notice, counted, first_few

from .readers import CorpusFile
from .readers.corpus_file import dotted
from .readers.delimited import DELIMITERS
from .readers.fields import listed
from .readers.suffixes import JSON, TABLES, suffix_of

_MOST_SHOWN = 6
_PLAIN = {"lines": "each line", "file": "the whole file", "notebook": "each cell, without its output"}


def reading(files: Sequence[CorpusFile]) -> str:
    """Say what a document is, as in `A document is each value of the column 'body' (a header, commas).`"""
    alike = Counter(map(_reading, files))
    if len(files) <= 1:
        return f"A document is {next(iter(alike), 'nothing')}."
    kind = "sheet" if all(file.sheet for file in files) else "file"
    ways = [f"{way} in {counted({kind: count})}" for way, count in alike.most_common()]
    return f"A document is {'; '.join(_few(ways))}."


def _reading(file: CorpusFile) -> str:
    named = [field for field in file.columns if field]
    if file.format in _PLAIN:
        what = _PLAIN[file.format]
    elif file.is_for_chat:
        what = "each whole conversation" if file.conversations else "each whole example"
        what += f" in {listed(named)}" if named else ""
    elif file.has_examples:
        what = f"each message of the examples in {listed(named)}"
    else:
        ways = {
            "each message in": [field for field in named if field in file.conversations],
            "each value of the column": [field for field in named if field not in file.conversations],
        }
        bare = "each message" if file.conversations else "each string"
        what = " and ".join(f"{way} {listed(fields)}" for way, fields in ways.items() if fields) or bare
    details = _details(file)
    return f"{what} ({', '.join(details)})" if details else what


def _details(file: CorpusFile) -> list[str]:
    details = [f"records under {quoted(file.wrapper)}"] if file.wrapper is not None else []
    if file.format in {"table", "workbook"}:
        details.append("with a header" if file.has_header else "no header")
    if file.format == "table":
        delimiter = file.delimiter[:1]
        details.append(f"delimiter: {DELIMITERS.get(delimiter, quoted(delimiter))}" if delimiter else "no delimiter")
    return details if file.encoding == "utf-8" else [*details, file.encoding]


def label(files: Sequence[CorpusFile]) -> str:
    """Say in a few words how the files are read, as in `body; with a header, delimiter: commas`."""
    structured = [file for file in files if file.format not in _PLAIN]
    columns = dict.fromkeys(dotted(field) for file in structured for field in file.columns if field)
    details = dict.fromkeys(detail for file in structured for detail in _details(file))
    return shortened("; ".join(filter(None, [" + ".join(columns), ", ".join(details)])), 100)


def notices(name: str, files: Sequence[CorpusFile], skipped: Counter[str]) -> list[str]:
    """List what was assumed or left out. A notice that several files share is given once, under the first of them."""
    names: dict[str, list[str]] = {}
    for file in files:
        for notice in file.notices:
            names.setdefault(notice, []).append(file.name)
    found = _few([Notice(f"{first_few(alike, 1)}:", notice) for notice, alike in names.items()])
    whole = [file.name for file in files if file.format == "file" and suffix_of(file.path) in JSON | TABLES]
    if whole and whole != [name]:
        found.append(f"Read whole, as source files and not as data sets: {first_few(whole, 1)}.")
    return [*found, f"Skipped in {name}: {counted(skipped)}."] if skipped else found


def totals(documents: int, skipped: Mapping[str, int], unit: str = "document") -> str:
    """Say how much was read and skipped.

    >>> totals(1200, {"empty value": 3})
    'Read 1,200 documents, and skipped 3 empty values.'
    """
    return f"Read {counted({unit: documents})}{f', and skipped {counted(skipped)}' if skipped else ''}."


def _few(items: list[str]) -> list[str]:
    return items if len(items) <= _MOST_SHOWN else [*items[:_MOST_SHOWN], f"({len(items) - _MOST_SHOWN:,} more)"]
