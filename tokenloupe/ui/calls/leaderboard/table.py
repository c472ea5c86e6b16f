"""The Leaderboard's table and its exports."""

import shlex
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from tokenizers_registry.errors import UnknownNameError

from .... import export, ranking
from ....api.leaderboard import leaderboard
from ....corpora import CorpusInfo
from ....ranking import findings, measures, printed
from ....ranking.naming import shown_name, terms_of
from ...server.context import LONGEST_NAME, RequestContext
from ...server.declaring import call
from ...server.run_input import CorpusNames
from ...views.board import drawable
from ...wording import for_the_page

Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Search = Annotated[str, Field(max_length=10_000)]


class Question(BaseModel):
    """The settings that decide which rows and numbers the table shows. They are the arguments of `leaderboard`."""

    corpora: CorpusNames
    measure: Annotated[list[Name], Field(min_length=1, max_length=len(measures.MEASURES))] = [measures.relative.name]
    baseline: Name = ""
    weights: Annotated[str, Field(max_length=10_000)] = ""
    search: Search = ""
    kind: str = ""
    lossless_only: bool = False
    tokenizers: Annotated[list[Name], Field(max_length=100)] = []
    intervals: bool = False

    def answer(self, context: RequestContext, may_count: bool = False) -> "Answer":
        """Run `leaderboard`. Only with `may_count` does it read documents, for intervals and close calls."""
        answer = self._run(context, may_count)
        board = answer.view.board
        if self.baseline or not (stand_in := _stand_in(answer.view)):
            return answer
        answer = self.model_copy(update={"baseline": stand_in})._run(context, may_count)
        notice = (
            f"{board.baseline_label} is not measured on all of this, so {answer.view.baseline_label} is the baseline."
        )
        return answer._replace(stand_in=notice)

    def _run(self, context: RequestContext, may_count: bool) -> "Answer":
        """The page shows what it can, so an unknown name costs only its own row or column."""
        caller = context.caller()
        caller.reads_findings = may_count
        corpora, tokenizers = caller.tolerate("corpus"), caller.tolerate("tokenizer")
        caller.tolerate("question")
        caller.tolerate("unused")
        # An upload that is not measured yet gets an empty column.
        unmeasured = {upload.name for upload in context.workspace.corpora.items()}
        unmeasured -= {corpus.name for corpus in caller.results().own_corpora()}
        names = [CorpusInfo(name, name, None) if name in unmeasured else name for name in self.corpora]
        options: dict[str, Any] = self.model_dump(exclude={"corpora"}) | {"intervals": self.intervals and may_count}
        view, notices = leaderboard.run(caller, names, **options)
        missing = [name for name, error in corpora.items() if isinstance(error, UnknownNameError)]
        errors = [*(error for name, error in corpora.items() if name not in missing), *tokenizers.values()]
        return Answer(self, view.for_people, missing, list(map(for_the_page, [*errors, *notices])))


def _stand_in(view: ranking.View) -> str:
    """If the baseline lacks results that others have, choose another, or the first view would have no values."""

    def merit(standing: ranking.Standing) -> tuple[int, bool, bool, bool, int]:
        is_listed = standing.tokenizer.name in view.shortlisted.values()
        tokens = sum(cell.result.tokens for cell in standing.measured)
        return len(standing.measured), not standing.damaged, is_listed, bool(standing.kind), -tokens

    best, usual = max(view.board.standings, key=merit, default=None), view.board.standing_of(view.board.baseline)
    return best.tokenizer.name if best and len(best.measured) > len(usual.measured if usual else ()) else ""


class Answer(NamedTuple):
    question: Question
    """What was asked, with any baseline that stands in."""
    view: ranking.View
    missing: list[str]
    """The corpora that this server does not have."""
    notices: list[str]
    stand_in: str = ""
    """If another tokenizer stands in for the usual baseline, a sentence that says so."""

    @property
    def command(self) -> str:
        """The command that prints the same table in a terminal."""
        asked, board = self.question, self.view.board
        weights = [f"{100 * weight:.10g}" for weight in board.weights or []]
        options = {
            "-c": [corpus.name for corpus in board.corpora],
            "--weights": [",".join(weights) if len(board.corpora) < len(asked.corpora) else asked.weights],
            "-t": self.view.filter.tokenizers,
            "--search": [asked.search],
            "--kind": [asked.kind],
            "--baseline": [asked.baseline],
            "--measure": asked.measure,
        }
        words = [word for flag, values in options.items() for value in values if value for word in (flag, value)]
        flags = ["--lossless"] * asked.lossless_only + ["--intervals"] * asked.intervals
        return shlex.join(["tokenloupe", "leaderboard", *words, *flags])

    def shown(self) -> dict[str, Any]:
        shown = drawable(self.view)
        # The cautions are shown apart, next to a button that measures what is lacking.
        notices = [notice for notice in self.notices if notice not in findings.cautions(self.view)]
        usual = measures.DEFAULT_BASELINE
        return shown | {
            "missing": self.missing,
            "notices": notices,
            "stand_in": self.stand_in,
            "usual_baseline": [usual, shown_name(usual, usual)],
            "command": self.command,
        }


@call()
def list_measures(context: RequestContext) -> list[dict[str, str]]:
    """List the measures. The page opens on the first, which alone reads the same in every column."""
    ordered = dict.fromkeys([measures.relative, *measures.MEASURES.values()])
    return [{"name": measure.name, "label": measure.label, "description": measure.description} for measure in ordered]


@call()
def board(context: RequestContext, question: Question) -> dict[str, Any]:
    return question.answer(context).shown()


@call("slow")
def counted_board(context: RequestContext, question: Question) -> dict[str, Any]:
    """Return the board with its intervals and close calls. The page shows `board` first, as this may take long."""
    return question.answer(context, may_count=True).shown()


@call()
def shortlist_names(context: RequestContext, question: Question, typed: Search) -> dict[str, list[str]]:
    """Turn each term that was typed into the model that a search for it would compare. Some may find none."""
    view = question.model_copy(update={"search": "", "tokenizers": [], "kind": "all"}).answer(context).view
    names = {term: view.name_for(term) for term in terms_of(typed)[:100]}
    return {"names": list(filter(None, names.values())), "unknown": [term for term in names if not names[term]]}


@call("bulk")
def export_board(
    context: RequestContext,
    question: Question,
    order: list[str],
    format: Literal["csv", "json", "md", "tex"],
    is_long: bool,
) -> dict[str, str]:
    """Export the tokenizers that `order` names, in that order."""
    view = question.answer(context, may_count=question.intervals).view
    places = {name: place for place, name in enumerate(order)}
    if format == "tex":
        groups = sorted(view.groups, key=lambda group: places.get(group.names[0], len(places)))
        return {"content": printed.as_latex(view, groups)}
    rows = [row for row in (ranking.long_rows if is_long else ranking.wide_rows)(view) if row["tokenizer"] in places]
    rows.sort(key=lambda row: places[row["tokenizer"]])
    fields = ranking.fields_of(rows, ranking.ROW_FIELDS if is_long else ranking.wide_fields(view.board))
    return {"content": export.as_format(rows, fields, format)}
