"""The table, its export, and the evidence behind a cell."""

from itertools import islice
from typing import Any, Literal

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from ... import export
from ...compression import findings, measures, ranking
from ...compression.corpus_catalog import listings
from ...compression.fetching import is_at_hand
from ...compression.ranking import Board
from ..server.calls import call
from ..server.visit import Visit
from .diffs import diff
from .inspector import described

_DOCUMENTS_SHOWN, _DOCUMENTS_TRIED, _LONGEST_DOCUMENT = 5, 5000, 5000


def _board(visit: Visit, corpora: list[str], measure: str) -> Board:
    results = visit.workspace.results
    return ranking.rank(ranking.corpora_named(corpora, results), measures.named(measure), results)


@call()
def board(visit: Visit, corpora: list[str], measure: str) -> dict[str, Any]:
    return drawable(_board(visit, corpora, measure))


def drawable(board: Board) -> dict[str, Any]:
    """As `static/leaderboard/table.js` reads it."""
    sizes = {cell.corpus.name: cell.result.bytes for standing in board.standings for cell in standing.measured}
    return {
        "measure": {key: getattr(board.measure, key) for key in ("name", "description", "lower_is_better", "is_share")},
        "corpora": [{"name": each.name, "title": each.title, "bytes": sizes.get(each.name)} for each in board.corpora],
        "empty": board.empty,
        "headline": findings.headline(board),
        "cautions": findings.cautions(board),
        "front": findings.pareto_front(board),
        "rows": [
            {
                **vars(standing.tokenizer),
                "rank": standing.rank,
                "reason": standing.reason,
                "score": standing.score,
                "values": standing.values,
                "tokens": [cell and cell.result.tokens for cell in standing.cells],
                "oov_ratio": standing.mean_of(measures.oov_ratio),
                "lossless": standing.mean_of(measures.lossless),
                "fairness": standing.fairness,
            }
            for standing in board.standings
        ],
    }


@call()
def export_board(
    visit: Visit, corpora: list[str], measure: str, order: list[str], format: Literal["csv", "json", "md"]
) -> dict[str, str]:
    """`order` names the tokenizers that the table shows, as it shows them."""
    places = {name: place for place, name in enumerate(order)}
    rows = [row for row in _board(visit, corpora, measure).rows() if row["tokenizer"] in places]
    rows.sort(key=lambda row: places[row["tokenizer"]])
    return {"content": export.as_format(rows, ranking.ROW_FIELDS, format)}


@call()
def evidence(visit: Visit, name: str, corpus: str) -> dict[str, Any]:
    """From the stored result alone. `name` is the tokenizer's."""
    standings = _board(visit, [corpus], measures.DEFAULT).standings
    cell = next((standing.cells[0] for standing in standings if standing.tokenizer.name == name), None)
    if cell is None:
        raise UserError(f"{quoted(name)} has no result on {quoted(corpus)}. Measure it first.")
    listing = listings().get(corpus.lower())
    uploaded = [item.name for item in visit.workspace.corpora.items()]
    values = {name: measure.value(cell) for name, measure in measures.MEASURES.items()}
    return {
        **vars(cell.result),
        "oov": [[*described(character), count] for character, count in cell.result.oov.items()],
        "measures": [[name, value, why] for name, (value, why) in values.items()],
        "credit": listing.credit if listing else "",
        "at_hand": is_at_hand(listing) if listing else corpus in uploaded,
    }


@call("bulk")
def lossy_documents(visit: Visit, tokenizer: str, corpus: str) -> list[dict[str, Any]]:
    loaded = visit.tokenizer(tokenizer)
    found = []
    for document in islice(visit.corpus(corpus).documents(), _DOCUMENTS_TRIED):
        if len(document) <= _LONGEST_DOCUMENT:
            decoded = loaded.decode(loaded.encode(document, plain_special=True))
            if decoded != document:
                found.append({"text": document, "diff": diff(document, decoded, loaded.engine.unknown_text)})
        if len(found) == _DOCUMENTS_SHOWN:
            break
    return found
