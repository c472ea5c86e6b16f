"""The Leaderboard's table, its export and its converter."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from .... import export, ranking
from ....corpora import CorpusInfo
from ....ranking import measures
from ...server.context import LONGEST_NAME, RequestContext
from ...server.declaring import call
from ...server.run_input import CorpusNames
from ...views.board import drawable, rates, table
from ...wording import for_the_page

Name = Annotated[str, Field(max_length=LONGEST_NAME)]


class Question(BaseModel):
    """All that decides which rows and numbers the table shows."""

    corpora: CorpusNames
    measure: str = measures.DEFAULT
    baseline: Name = ""
    weights: Annotated[str, Field(max_length=10_000)] = ""
    search: Annotated[str, Field(max_length=1000)] = ""
    kind: str = ""
    lossless_only: bool = False
    tokenizers: Annotated[list[Name], Field(max_length=100)] = []
    with_others: bool = False
    """The shortlist is being ticked. The table keeps the other rows, and the filters apply to the table alone."""

    def board(self, context: RequestContext) -> tuple[ranking.Board, list[str]]:
        """The board, and the corpora that are left out because they are deleted or a link misspells them."""
        missing: list[str] = []

        def on_missing(name: str, _: UserError) -> CorpusInfo | None:
            if any(item.name == name for item in context.workspace.corpora.items()):
                return CorpusInfo(name, name, None)  # It is uploaded, and not measured yet.
            missing.append(name)
            return None

        selection = ranking.select(self.corpora, context.workspace.results, self.weights, on_missing=on_missing)
        return selection.board(self.measure, self.baseline), missing

    @property
    def filter(self) -> ranking.Filter:
        return ranking.Filter(self.search, self.kind, self.lossless_only)

    def view(self, board: ranking.Board) -> tuple[ranking.View, list[str]]:
        """What the sentence, the plots and the exports are about, and why any name of the shortlist is left out."""
        known, faults = [], []
        for spec in self.tokenizers:
            try:
                ranking.needed_row(spec, board.known)
                known.append(spec)
            except UserError as error:
                faults.append(for_the_page(error))
        shown = ranking.Filter() if known and self.with_others else self.filter
        return ranking.View(board, replace(shown, tokenizers=known)), faults


@call()
def list_measures(context: RequestContext) -> list[dict[str, str]]:
    return [
        {"name": each.name, "label": each.label, "description": each.description} for each in measures.MEASURES.values()
    ]


@call()
def board(context: RequestContext, question: Question) -> dict[str, Any]:
    ranked, missing = question.board(context)
    view, faults = question.view(ranked)
    listed = ranking.View(ranked, question.filter) if question.with_others and view.filter.tokenizers else view
    return drawable(view) | {
        "missing": missing,
        "not_found": faults + listed.not_found,
        "table": None if listed is view else table(listed),
    }


@call()
def export_board(
    context: RequestContext, question: Question, order: list[str], format: Literal["csv", "json", "md"], is_long: bool
) -> dict[str, str]:
    """`order` names the tokenizers that the table shows, as it shows them. A shortlist is exported whole."""
    view, _ = question.view(question.board(context)[0])
    places = {name: place for place, name in enumerate(order)}
    rows = (ranking.long_rows if is_long else ranking.wide_rows)(view)
    rows = [row for row in rows if view.filter.tokenizers or row["tokenizer"] in places]
    rows.sort(key=lambda row: places.get(row["tokenizer"], len(places)))
    fields = ranking.ROW_FIELDS if is_long else ranking.wide_fields(view.board)
    return {"content": export.as_format(rows, fields, format)}


@call()
def conversion(context: RequestContext, corpora: CorpusNames, weights: str, tokenizer: Name) -> dict[str, Any]:
    """The converter's rates. With no tokenizer, they are the cheapest one's, whatever the table is filtered by."""
    ranked, _ = Question(corpora=corpora, weights=weights).board(context)
    if tokenizer:
        standing = ranked.standing_of(ranking.needed_row(tokenizer, ranked.known))
    else:
        everyone = ranking.View(ranked)
        standing = next((group.first for group in everyone.candidates or everyone.groups), None)
    if standing is None:
        who = quoted(tokenizer) if tokenizer else "Any tokenizer"
        raise UserError(f"{who} has yet to be measured on these corpora. Measure it, or choose another.")
    return {"tokenizer": tokenizer or [*standing.models, standing.tokenizer.name][0], "rates": rates(ranked, standing)}
