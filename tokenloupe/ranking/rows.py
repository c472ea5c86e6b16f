"""Turn a view into rows of plain values, for programs and spreadsheets."""

from collections.abc import Sequence
from typing import Any

from tokenizers_registry.sources import catalog

from . import measures
from .board import Board, Fairness, Standing
from .differences import difference, interval_on
from .naming import is_assumed
from .view import Group, View

NO_RESULTS = "is not measured yet"
ROW_FIELDS = [
    "rank",
    "tokenizer",
    "organization",
    "vocab_size",
    "corpus",
    "measure",
    "value",
    "tokens",
    "oov_ratio",
    "lossless",
    "mean",
    "unranked",
    "kind",
    "models",
    "mix",
    "baseline",
    "weight",
    "weight_of",
]


def fields_of(rows: Sequence[dict[str, Any]], usual: Sequence[str]) -> list[str]:
    """List the usual fields, followed by those that only some rows have, such as `unofficial`."""
    return list(dict.fromkeys([*usual, *(field for row in rows for field in row)]))


def long_rows(view: View) -> list[dict[str, Any]]:
    """Return a row for each measure, tokenizer and corpus. It has the `ROW_FIELDS`, and any labels and interval."""
    return [row for measured in view.by_measure for row in _long_rows(measured)]


def _labels(view: View, standings: Sequence[Standing]) -> dict[str, bool]:
    names = {standing.tokenizer.name for standing in standings}
    applies = {
        "unofficial": standings[0].tokenizer.is_unofficial,
        "assumed": any(is_assumed(typed) for typed, name in view.shortlisted.items() if name in names),
    }
    return {label: True for label in applies if applies[label]}


def _interval(board: Board, standing: Standing, index: int) -> dict[str, float | None]:
    if not board.has_intervals:
        return {}
    interval = interval_on(board, standing, index) if board.measure is measures.relative else None
    return dict(zip(("low", "high"), interval or (None, None), strict=True))


def _long_rows(view: View) -> list[dict[str, Any]]:
    board = view.board
    weights: Sequence[float | None] = board.weights or [None for _ in board.corpora]
    return [
        {
            "rank": standing.rank,
            "tokenizer": standing.tokenizer.name,
            "organization": standing.tokenizer.organization,
            "vocab_size": standing.tokenizer.vocab_size,
            "corpus": cell.corpus.name,
            "measure": board.measure.name,
            "value": value,
            "tokens": cell.result.tokens,
            "oov_ratio": measures.oov_ratio.function(cell),
            "lossless": measures.lossless.value(cell)[0],
            "mean": standing.mean,
            "unranked": standing.reason or None,
            "kind": standing.kind or None,
            "models": standing.models,
            "mix": standing.mix,
            "baseline": board.baseline if view.uses_baseline else None,
            "weight": weight,
            "weight_of": board.mix.unit if board.mix else None,
            **_interval(board, standing, index),
            **_labels(view, [standing]),
        }
        for standing in view.standings
        for index, (cell, value, weight) in enumerate(zip(standing.cells, standing.values, weights, strict=True))
        if cell
    ]


def wide_fields(board: Board) -> list[str]:
    return [
        *("rank", "tokenizer", "same_counts", "models", "kind", "organization", "vocab_size"),
        *_settings(board),
        *(["mix"] if board.mix else []),
        *("mean", "extra_tokens"),
        *_corpus_fields(board),
        *(Fairness._fields if any(standing.fairness for standing in board.standings) else ()),
        *("lossless", "oov_ratio", "unranked"),
        *("place", "compared_with", "change"),
        *(("change_low", "change_high") if board.has_intervals else ()),
    ]


def _settings(board: Board) -> dict[str, Any]:
    settings: dict[str, Any] = {"measure": board.measure.name}
    if board.measure is measures.relative or board.mix:
        settings["baseline"] = board.baseline
    if board.weights:
        settings["weights"] = [round(weight, 6) for weight in board.weights]
    if board.mix:
        settings["weight_of"] = board.mix.unit
    return settings


def _corpus_fields(board: Board) -> list[str]:
    """Name each corpus's field, so that a folder called `models` cannot clash with the field of that name."""
    return [f"corpus {corpus.name}" if corpus.name.isidentifier() else corpus.name for corpus in board.corpora]


def wide_rows(view: View) -> list[dict[str, Any]]:
    """Return the table for each measure: a row for each group, then one for each catalog entry with no results."""
    return [row for measured in view.by_measure for row in _wide_rows(measured)]


def _wide_rows(view: View) -> list[dict[str, Any]]:
    blank = dict.fromkeys(wide_fields(view.board)) | _settings(view.board)
    columns = _corpus_fields(view.board)

    def measured(group: Group) -> dict[str, Any]:
        first, compared = group.first, difference(view, group.first)
        low, high = (compared and compared.interval) or (None, None)
        return {
            "rank": first.rank,
            "tokenizer": first.tokenizer.name,
            "same_counts": group.names[1:],
            "models": group.models,
            "kind": ", ".join(filter(None, group.kinds)) or None,
            "organization": ", ".join(group.organizations),
            "vocab_size": first.tokenizer.vocab_size,
            **({"mix": first.mix} if view.board.mix else {}),
            "mean": first.mean,
            "extra_tokens": view.extra_tokens(group),
            **dict(zip(columns, first.values, strict=True)),
            **(first.fairness._asdict() if first.fairness else {}),
            "lossless": first.lossless,
            "oov_ratio": first.oov_ratio,
            "unranked": first.reason or None,
            "place": view.place(group),
            "compared_with": view.reference.tokenizer.name if view.reference else None,
            "change": compared.change if compared else None,
            **({"change_low": low, "change_high": high} if view.board.has_intervals else {}),
            **_labels(view, group.standings),
        }

    def listed(entry: catalog.Entry) -> dict[str, Any]:
        facts = {name: getattr(entry, name) for name in ("kind", "organization", "vocab_size")}
        return {
            "tokenizer": entry.name,
            "same_counts": [],
            "models": list(entry.models),
            "unranked": NO_RESULTS,
            **({"unofficial": True} if entry.unofficial else {}),
            **facts,
        }

    return [blank | row for row in (*map(measured, view.groups), *map(listed, view.unmeasured))]
