"""Put a report into words and rows of text, for the terminal, a notebook and the page."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from .report import Report

_MOST_TOKENS, _LONGEST_TEXT = 8, 40


def example_tables(report: Report) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield a title and rows for each cause. A row has an example text and each tokenizer's tokens for it."""
    for (stage, cause, count), examples in groupby(report["examples"], itemgetter("stage", "cause", "count")):
        rows = [
            [
                _quoted(example["text"]),
                _tokens(example["first_pieces"], example["first"]),
                _tokens(example["second_pieces"], example["second"]),
            ]
            for example in examples
        ]
        yield f"{_marked(stage, report)}: {cause} ({count:,} {'text' if count == 1 else 'texts'})", rows


def _marked(name: str, report: Report) -> str:
    return f"{name} (allowed)" if name in report["allowed"] else name


def notes(report: Report) -> list[str]:
    """Say what was tried, and what was not compared or not traced to a cause."""
    tried = ", ".join(["every entry's own text", "built-in awkward texts", *report["corpora"]])
    skipped = "; ".join(f"{', '.join(group['names'])} ({group['reason']})" for group in report["not_compared"])
    untraced = report["texts"]["unsorted"]
    return [
        f"Tried: {tried}.",
        *([f"Not compared: {skipped}."] if skipped else []),
        *([f"Not traced to a cause: {untraced:,} of the differing texts."] if untraced else []),
    ]


def headline(report: Report) -> str:
    """Return the verdict without its list of what was not compared, which `notes` gives with the reasons."""
    return report["verdict"].partition(" Not compared: ")[0]


def entry_titles(report: Report) -> dict[str, str]:
    """Return a title for each kind of unmatched entry. Unlike in `overlap`, special tokens count as entries."""
    first, second = report["tokenizers"]
    endings = {"only_first": f"only in {first}", "only_second": f"only in {second}", "other_id": "with another id"}
    return {
        kind: f"{count:,} {'entry or special token' if count == 1 else 'entries or special tokens'} {endings[kind]}"
        for kind, count in report["entries"].items()
    }


def table_rows(report: Report) -> list[list[str]]:
    """Return rows for the entries and the settings that differ."""
    rows = []
    titles = entry_titles(report)
    for kind, entries in report["entry_examples"].items():
        count, title = report["entries"][kind], titles[kind]
        for entry in entries:
            ids = entry["first"], entry["second"]
            rows.append([title, *("-" if id is None else _tokens([entry["piece"]], [id]) for id in ids)])
            title = ""
        rows += [["", "…", "…"]] if count > len(entries) else []
    for setting in report["settings"]:
        rows.append([_marked(setting["name"], report), setting["first"], setting["second"]])
        rows += [[f"  for {setting['given']}", "", ""]] if setting["given"] else []
    return rows


def _tokens(pieces: list[str], ids: list[int]) -> str:
    shown = [f"{_quoted(piece)} {id}" for piece, id in zip(pieces[:_MOST_TOKENS], ids, strict=False)]
    return ", ".join([*shown, f"… ({len(ids):,} tokens)"] if len(ids) > _MOST_TOKENS else shown) or "no tokens"


def _quoted(text: str) -> str:
    """Quote a text, with escapes if it could be mistaken for another, as with a separate combining accent."""
    start = text[:_LONGEST_TEXT]
    shown = repr(start) if unicodedata.is_normalized("NFC", f"a{start}") else ascii(start)
    return shown if start == text else f"{shown}… ({len(text):,} characters)"
