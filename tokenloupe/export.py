"""Write rows as CSV, JSON, Markdown or LaTeX. A user's text is escaped, so that it is never run or rendered."""

import csv
import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Literal

Rows = Sequence[Mapping[str, object]]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_IN_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After the end of a row, these would be read as its options.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "“": "``",
    "”": "''",
    "\N{MINUS SIGN}": "$-$",
    "³": r"\textsuperscript{3}",
    "⁴": r"\textsuperscript{4}",
}
_BEYOND_PDFLATEX = re.compile(r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿ]")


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
    yield from ([flat(row.get(field)) for field in fields] for row in rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_markdown(rows: Rows, fields: Sequence[str]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str):
            return re.sub(r"([\\`*\[\]<>|&~]|\b_|_\b)", r"\\\1", " ".join(value.split()))
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    header, *body = (list(map(cell, line)) for line in _lines(rows, fields))
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(fields), *body])


def as_latex(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Container[int], caption: str) -> str:
    """Write a table for the LaTeX package booktabs. `numeric` has the indexes of the columns to align on the right."""

    def line(cells: Sequence[str]) -> str:
        return "    " + " & ".join(map(_latex_text, cells)) + r" \\"

    alignment = "".join("r" if index in numeric else "l" for index in range(len(header)))
    lines = [
        r"% This table needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"  \centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"  \caption{{{_latex_text(caption)}}}",
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        line(header),
        r"    \midrule",
        *map(line, rows),
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_text(text: str) -> str:
    r"""Escape a text. pdfLaTeX stops at a character that it has no font for, so it gets that character's code point.

    >>> print(_latex_text("50% of a_b--é"), _latex_text("字"))
    50\% of a\_b-{}-é \ifdefined\Umathcode 字\else{[U+5B57]}\fi{}
    """

    def escaped(character: str) -> str:
        if character in _IN_LATEX or not _BEYOND_PDFLATEX.match(character):
            return _IN_LATEX.get(character, character)
        point = f"{{[U+{ord(character):04X}]}}"
        return rf"\ifdefined\Umathcode {character}\else{point}\fi{{}}" if character.isprintable() else point

    plain = unicodedata.normalize("NFC", " ".join(text.split()))
    return re.sub("-(?=-)", "-{}", "".join(map(escaped, plain)))


def as_format(rows: Rows, fields: Sequence[str], name: Literal["csv", "json", "md"]) -> str:
    if name == "json":
        return json.dumps(rows, ensure_ascii=False, indent=1)
    return as_csv(rows, fields) if name == "csv" else as_markdown(rows, fields)
