"""Write rows as CSV, JSON or Markdown. A user's text is escaped, so that it is never run or rendered."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Literal

Rows = Sequence[Mapping[str, object]]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def as_csv(rows: Rows, fields: Sequence[str]) -> str:
    """Write rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> as_csv([{"piece": "=1+1", "id": -1}], ["piece", "id"])
    "piece,id\\r\\n'=1+1,-1\\r\\n"
    """
    return "".join(csv_lines(rows, fields))


def csv_lines(rows: Iterable[Mapping[str, object]], fields: Sequence[str]) -> Iterator[str]:
    """Yield the lines of `as_csv` one at a time."""
    writer = csv.writer(SimpleNamespace(write=str))  # `writerow` returns what `write` returns: the line.
    return (writer.writerow(map(_inert, line)) for line in _lines(rows, fields))


def _lines(rows: Iterable[Mapping[str, object]], fields: Sequence[str]) -> Iterator[list[object]]:
    """Yield the cells of the header, and then those of each row. A list is joined into one cell."""

    def flat(value: object) -> object:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    yield list(fields)
    yield from ([flat(row[field]) for field in fields] for row in rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_markdown(rows: Rows, fields: Sequence[str]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str):
            return re.sub(r"([\\`*\[\]<>|&~]|\b_|_\b)", r"\\\1", " ".join(value.split()))
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    header, *body = (list(map(cell, line)) for line in _lines(rows, fields))
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(fields), *body])


def as_format(rows: Rows, fields: Sequence[str], name: Literal["csv", "json", "md"]) -> str:
    if name == "json":
        return json.dumps(rows, ensure_ascii=False, indent=1)
    return as_csv(rows, fields) if name == "csv" else as_markdown(rows, fields)
