"""Turn a ranking into the data that the Leaderboard's table and figures draw."""

from itertools import zip_longest
from typing import Any

from tokenizers_registry.sources import catalog

from ...corpora import corpus_entries
from ...ranking import Board, Group, View, findings, headline
from ...ranking.differences import difference, interval_on
from ...ranking.headline import small_own_corpus


def drawable(view: View) -> dict[str, Any]:
    """Return the table with all that is said about it, in the shape of `Board` in `static/leaderboard/columns.js`."""
    board = view.board
    sizes = {cell.corpus.name: cell.result.bytes for standing in board.standings for cell in standing.measured}
    entries = {corpus.title: corpus_entries().get(corpus.name.lower()) for corpus in board.corpora}
    is_search = bool(view.filter.search.strip()) and not view.shortlist
    found = (group for group in view.groups if is_search and group.names != [board.baseline])
    return {
        "measures": list(map(_measure, view.by_measure)),
        "baseline": board.baseline,
        "baseline_label": view.baseline_label,
        "reference": view.reference and view.reference.tokenizer.name,
        "reference_label": view.reference_label,
        "corpora": [
            _corpus(board, index) | {"bytes": sizes.get(corpus.name), "weight": weight}
            for index, (corpus, weight) in enumerate(zip_longest(board.corpora, board.weights or []))
        ],
        "mix": board.mix and {"size": board.mix.size, "unit": board.mix.unit, "ranks": board.is_ranked_by_mix},
        "empty": board.empty,
        "rows": [_row(view, group) for group in view.groups],
        "unmeasured": list(map(_unmeasured_row, view.unmeasured)),
        "headline": headline(view),
        "languages": findings.languages_compared(view),
        "translations": findings.translations(board),
        "normalizing": findings.normalizing_note(view),
        "labels": findings.labels_meaning(view),
        "cautions": findings.cautions(view),
        "advice": findings.reading_advice(board),
        "weights_meaning": findings.weights_meaning(board),
        "selection": findings.selection_in_words(board).removeprefix("these ").replace("this mix of", "a mix of", 1),
        "credits": list(dict.fromkeys(entry.credit if entry else f"{name}." for name, entry in entries.items())),
        "front": findings.pareto_front(view),
        "shortlist": view.filter.tokenizers or list(filter(None, map(view.name_for, view.shortlist))),
        "found": list(map(view.label, found)),
        "may_be_close": small_own_corpus(view) > 0,
        "measured": [standing.tokenizer.name for standing in board.standings],
    }


def _corpus(board: Board, index: int) -> dict[str, Any]:
    """Name a corpus. A built-in one has a family, such as `flores`, which tells it from others in its language."""
    corpus = board.corpora[index]
    if corpus.name.lower() in corpus_entries():
        return {"name": corpus.name, "title": corpus.title, "family": corpus.name.split("/")[0]}
    return {"name": corpus.name, "title": board.title_of(index), "family": ""}


def _measure(view: View) -> dict[str, Any]:
    fields = {key: value for key, value in view.board.measure._asdict().items() if key != "function"}
    return fields | {"label": view.measure_label}


def _row(view: View, group: Group) -> dict[str, Any]:
    board, first, compared = view.board, group.first, difference(view, group.first)
    further = filter(None, (other.standing_of(first.tokenizer.name) for other in board.others))
    indexes = range(len(board.corpora)) if board.has_intervals and board.baseline not in group.names else ()
    return {
        "name": first.tokenizer.name,
        "names": group.names,
        "label": view.label(group),
        "marks": view.marks(group),
        "links": [standing.tokenizer.link for standing in group.standings],
        "kinds": [standing.kind for standing in group.standings],
        "models": view.models_of(group),
        "organization": ", ".join(group.organizations),
        "vocab_sizes": group.vocab_sizes,
        "rank": first.rank,
        "reason": first.reason,
        "mean": first.mean,
        "mix": first.mix,
        "place": view.place(group),
        "change": compared and compared.change,
        "extremes": compared and compared.extremes,
        "interval": compared.interval if compared and board.has_intervals else None,
        "intervals": [interval_on(board, first, index) for index in indexes],
        "further": [{"values": standing.values, "mean": standing.mean} for standing in further],
        "normalizes": first.normalizes,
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
        "marks": ["unofficial"] if entry.unofficial else [],
        "links": [entry.homepage],
        "kinds": [entry.kind],
        "models": list(entry.models),
        "organization": entry.organization,
        "vocab_sizes": [entry.vocab_size] if entry.vocab_size else [],
    }
