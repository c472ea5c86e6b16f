"""Turn a ranking into the data that the Leaderboard's table and figures draw."""

from itertools import zip_longest
from typing import Any

from tokenizers_registry.sources import catalog

from ...corpora import corpus_entries
from ...ranking import Board, Group, Standing, View, findings, measures

MIX = "mix"
"""The value that stands for the mixed text in a list of corpora to choose from."""


def table(view: View) -> dict[str, Any]:
    """Return the table's data, in the shape of `Board` in `static/leaderboard/columns.js`."""
    board = view.board
    sizes = {cell.corpus.name: cell.result.bytes for standing in board.standings for cell in standing.measured}
    return {
        "measure": {
            **{key: value for key, value in board.measure._asdict().items() if key != "function"},
            "label": board.label.replace(board.baseline, view.baseline_label),
        },
        "baseline": board.baseline,
        "baseline_label": view.baseline_label,
        "corpora": [
            {"name": corpus.name, "title": corpus.title, "bytes": sizes.get(corpus.name), "weight": weight}
            for corpus, weight in zip_longest(board.corpora, board.weights or [])
        ],
        "mix": board.mix and {"size": board.mix.size, "unit": board.mix.unit, "ranks": board.is_ranked_by_mix},
        "empty": board.empty,
        "best": view.candidates[0].names[0] if view.candidates else "",
        "rows": [_row(view, group) for group in view.groups],
        "unmeasured": list(map(_unmeasured_row, view.unmeasured)),
        "normalizing": findings.normalizing_note(view),
    }


def drawable(view: View) -> dict[str, Any]:
    """Return the table with all that is said about it, in the shape of `Answer` in `columns.js`."""
    board = view.board
    baseline = board.standing_of(board.baseline)
    entries = {corpus.name: corpus_entries().get(corpus.name.lower()) for corpus in board.corpora}
    return table(view) | {
        "headline": findings.headline(view),
        "cautions": findings.cautions(view),
        "advice": findings.reading_advice(board),
        "weights_meaning": findings.weights_meaning(board),
        "selection": findings.selection_in_words(board).removeprefix("these ").replace("this mix of", "a mix of", 1),
        "credits": list(dict.fromkeys(entry.credit if entry else f"{name}." for name, entry in entries.items())),
        "front": findings.pareto_front(view),
        "shortlist": view.shortlist,
        "baseline_row": baseline and _row(view, Group([baseline])) | {"label": view.baseline_label},
        "measured": [standing.tokenizer.name for standing in board.standings],
    }


def rates(board: Board, standing: Standing) -> list[dict[str, Any]]:
    """Return a tokenizer's tokens per byte, and the share of documents it damages, for the mix and each corpus."""
    found = [
        {
            "corpus": cell.corpus.name,
            "title": cell.corpus.title,
            "rate": cell.result.tokens / cell.result.bytes,
            "damaged": 1 - measures.lossless.function(cell) if standing.damaged else 0,
        }
        for cell in standing.measured
    ]
    size = board.mix and board.mix.total(standing.cells, lambda result: result.bytes)
    if size and standing.mixed_tokens:
        title = f"The mix: {findings.selection_in_words(board)}"
        found.insert(
            0, {"corpus": MIX, "title": title, "rate": standing.mixed_tokens / size, "damaged": standing.damaged}
        )
    return found


def _row(view: View, group: Group) -> dict[str, Any]:
    first = group.first
    return {
        "name": first.tokenizer.name,
        "names": group.names,
        "label": view.label(group),
        "model": view.model_of(group),
        "links": [standing.tokenizer.link for standing in group.standings],
        "kinds": [standing.kind for standing in group.standings],
        "models": view.models_of(group),
        "organization": ", ".join(group.organizations),
        "vocab_sizes": group.vocab_sizes,
        "rank": first.rank,
        "reason": first.reason,
        "mean": first.mean,
        "mix": first.mix,
        "extra_tokens": view.extra_tokens(group),
        "values": first.values,
        "tokens": [cell and cell.result.tokens for cell in first.cells],
        "mixed_tokens": first.mixed_tokens,
        "damaged": first.damaged,
        "oov_ratio": first.oov_ratio,
        "lossless": first.lossless,
        "fairness": first.fairness and first.fairness._asdict(),
    }


def _unmeasured_row(entry: catalog.Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "names": [entry.name],
        "label": entry.models[0],
        "model": entry.models[0],
        "links": [entry.homepage],
        "kinds": [entry.kind],
        "models": list(entry.models),
        "organization": entry.organization,
        "vocab_sizes": [entry.vocab_size] if entry.vocab_size else [],
    }
