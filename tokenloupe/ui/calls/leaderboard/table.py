"""The Leaderboard's table, its export and its converter."""

from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from tokenizers_registry import UserError
from tokenizers_registry.errors import UnknownNameError, quoted

from .... import export, ranking
from ....api.leaderboard import leaderboard
from ....corpora import CorpusInfo
from ....ranking import measures
from ...server.context import LONGEST_NAME, RequestContext
from ...server.declaring import call
from ...server.run_input import CorpusNames
from ...views.board import drawable, rates, table
from ...wording import for_the_page

Name = Annotated[str, Field(max_length=LONGEST_NAME)]


class Question(BaseModel):
    """The settings that decide which rows and numbers the table shows."""

    corpora: CorpusNames
    measure: str = measures.DEFAULT
    baseline: Name = ""
    weights: Annotated[str, Field(max_length=10_000)] = ""
    search: Annotated[str, Field(max_length=1000)] = ""
    kind: str = ""
    lossless_only: bool = False
    tokenizers: Annotated[list[Name], Field(max_length=100)] = []
    with_others: bool = False
    """Whether the user is ticking rows for the shortlist. The table then keeps its other rows."""

    def answer(self, context: RequestContext) -> "Answer":
        """Run `leaderboard`. The page shows what it can, so an unknown name costs only its own row or column."""
        caller = context.caller()
        corpora, tokenizers = caller.tolerate("corpus"), caller.tolerate("tokenizer")
        caller.tolerate("question")
        # An upload that is not measured yet gets an empty column.
        unmeasured = {upload.name for upload in context.workspace.corpora.items()}
        unmeasured -= {corpus.name for corpus in caller.results().own_corpora()}
        names = [CorpusInfo(name, name, None) if name in unmeasured else name for name in self.corpora]
        options = self.model_dump(exclude={"corpora", "with_others"})
        view, notices = leaderboard.run(caller, names, **options)
        listed = view
        if self.with_others and (shortlist := view.filter.tokenizers):
            listed = ranking.View(view.board, replace(view.filter, tokenizers=()))
            view = ranking.View(view.board, ranking.Filter(tokenizers=shortlist))
        missing = [name for name, error in corpora.items() if isinstance(error, UnknownNameError)]
        errors = [*(error for name, error in corpora.items() if name not in missing), *tokenizers.values()]
        return Answer(view, listed, missing, [*map(for_the_page, errors), *notices])


class Answer(NamedTuple):
    view: ranking.View
    """The rows that the sentence, the figures and the exports are about."""
    listed: ranking.View
    """The rows of the table."""
    missing: list[str]
    """The corpora that this server does not have."""
    notices: list[str]


@call()
def list_measures(context: RequestContext) -> list[dict[str, str]]:
    return [
        {"name": measure.name, "label": measure.label, "description": measure.description}
        for measure in measures.MEASURES.values()
    ]


@call()
def board(context: RequestContext, question: Question) -> dict[str, Any]:
    view, listed, missing, notices = question.answer(context)
    shown = drawable(view)
    return shown | {
        "missing": missing,
        # The cautions are shown apart, next to a button that measures what is lacking.
        "notices": [notice for notice in notices if notice not in shown["cautions"]],
        "table": None if listed is view else table(listed),
    }


@call()
def export_board(
    context: RequestContext, question: Question, order: list[str], format: Literal["csv", "json", "md"], is_long: bool
) -> dict[str, str]:
    """Export the tokenizers that `order` names, in that order. A shortlist is always exported whole."""
    view = question.answer(context).view
    places = {name: place for place, name in enumerate(order)}
    rows = (ranking.long_rows if is_long else ranking.wide_rows)(view)
    rows = [row for row in rows if view.filter.tokenizers or row["tokenizer"] in places]
    rows.sort(key=lambda row: places.get(row["tokenizer"], len(places)))
    fields = ranking.ROW_FIELDS if is_long else ranking.wide_fields(view.board)
    return {"content": export.as_format(rows, fields, format)}


@call()
def conversion(context: RequestContext, corpora: CorpusNames, weights: str, tokenizer: Name) -> dict[str, Any]:
    """Return the converter's rates for a tokenizer, or else for the best one, whatever the table's filters are."""
    everyone = Question(corpora=corpora, weights=weights).answer(context).view
    ranked = everyone.board
    if tokenizer:
        standing = ranked.standing_of(ranking.needed_row(tokenizer, ranked.known))
    else:
        standing = next((group.first for group in everyone.candidates or everyone.groups), None)
    if standing is None:
        who = f"{quoted(tokenizer)} has yet to be" if tokenizer else "No tokenizer has been"
        raise UserError(f"{who} measured on these corpora. Measure it, or choose another.")
    return {"tokenizer": tokenizer or [*standing.models, standing.tokenizer.name][0], "rates": rates(ranked, standing)}
