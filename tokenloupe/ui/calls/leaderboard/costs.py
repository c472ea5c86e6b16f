"""The Leaderboard's cost table. The requests are counted once, and priced again whenever a setting changes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from tokenizers_registry import UserError
from tokenizers_registry.notices import Retry, counted, in_words

from .... import export, pricing, ranking
from ....api.arguments import token_count
from ....api.cost import Costs, cost, no_price, peak_rates
from ....api.marks import Text
from ....labels import LABELS
from ....measuring.results import Result
from ....ranking import findings
from ....ranking.naming import is_assumed, row_named
from ...server.context import RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.run_input import CorpusNames, check_chosen, opened
from ...wording import for_the_page
from .table import Name, Question

MIX = "mix"
"""The value that stands for the mixed text in a list of corpora to choose from."""
_MOST_MODELS = 24
_BYTES = {"MB": 1024**2, "GB": 1024**3, "TB": 1024**4}
_SCALE = 10**9
"""A mean size is written as this many requests of the two nearest whole sizes, so that rounding does not show."""
Shortlist = Annotated[list[Name], Field(max_length=100)]


class Counted(BaseModel):
    """The requests of a sample, as one model counts them."""

    tokenizer: str | None = None
    sizes: Mapping[int, int] = {}
    labels: Mapping[str, bool] = {}
    problem: str = ""


class Sample(BaseModel):
    """Some text, in which each document is one request."""

    title: str
    bytes_each: float
    """The mean size of a request."""
    models: dict[str, Counted]
    notices: list[str] = []
    is_counted: bool = True
    """Whether each request was counted. Otherwise the sizes come from the stored total."""


class CostQuestion(BaseModel):
    shortlist: Shortlist
    board: Question
    corpus: Name = ""
    """The name of the measured corpus to price, or `MIX` to price the weighted mix of the chosen corpora."""
    job: Name = ""
    """The job whose sample to price instead."""
    amount: Name
    unit: Literal["requests", "MB", "GB", "TB"]
    reply: Name = ""
    prices: Annotated[dict[Name, Name], Field(max_length=100)] = {}


def _models(shortlist: list[str]) -> list[str]:
    """List the models to price. A name with no price, such as Gemini 3, stands for any current models of that name."""
    models: list[str] = []
    for name in shortlist:
        models += [name] if pricing.price_of(name) else _current_models(name) or [name]
    if len(models) > _MOST_MODELS:
        raise UserError(f"The cost table takes at most {_MOST_MODELS} models. Shorten the shortlist.")
    return list(dict.fromkeys(models or pricing.CURRENT_MODELS))


def _current_models(name: str) -> list[str]:
    start = "-".join(name.lower().split())
    return [model for model in pricing.CURRENT_MODELS if model.startswith((f"{start}-", f"{start}."))]


@call()
def start_counting_requests(
    context: RequestContext, shortlist: Shortlist, corpora: CorpusNames, text: Text = ""
) -> dict[str, str]:
    """Start a job that runs `cost` on the named corpora, or else on the pasted text. Its result is a `Sample`."""
    check_chosen(corpora, text)

    def work(job: Job) -> dict[str, Any]:
        with opened(context, job, corpora, text, lambda options: replace(options, chat="auto")) as chosen:
            caller, models = context.caller(job), _models(shortlist)
            result, notices = cost.run(caller, tokenizers=models, corpora=chosen, workers=context.jobs.workers)
            size = sum(len(document.encode()) for corpus in chosen for document in corpus.by_message().documents())
            readings = [for_the_page(corpus.reading) for corpus in chosen if corpora]
        requests = max(model_cost.requests for model_cost in result.costs)
        problems = {
            model_cost.model: for_the_page(model_cost.refusal) if model_cost.refusal else ""
            for model_cost in result.costs
        }
        of_prices = [
            no_price(result.costs),
            peak_rates(result.costs),
            *(str(model_cost.refusal) for model_cost in result.costs),
        ]  # The table shows these itself.
        sample = Sample(
            title=in_words(list(map(ranking.upload_title, corpora))) if corpora else "the pasted text",
            bytes_each=size / requests,
            models={
                model_cost.model: Counted(
                    tokenizer=model_cost.tokenizer,
                    sizes=model_cost.sizes,
                    labels=model_cost.labels,
                    problem=problems[model_cost.model],
                )
                for model_cost in result.costs
            },
            notices=[
                *readings,
                f"The sample has {counted({'request': int(requests)})}.",
                *(for_the_page(notice) for notice in notices if notice not in of_prices),
            ],
        )
        return {"job": job.id, "shortlist": shortlist, "sample": sample.model_dump()}

    return context.jobs.start(context.workspace, work)


def _of_job(context: RequestContext, job: str) -> Sample:
    result = context.jobs.state(context.workspace, job, cancel=False)["result"]
    if not (isinstance(result, dict) and "sample" in result):
        raise UserError("The counts of these requests no longer hold.", Retry("Count them again."))
    return Sample(**result["sample"])


def _of_results(view: ranking.View, corpus: str, models: list[str]) -> Sample:
    """Describe a corpus or the mix by its stored results, which need no tokenizer and no download."""
    board = view.board
    index = next((index for index, info in enumerate(board.corpora) if info.name == corpus), None)
    if index is None and not (corpus == MIX and board.mix):
        raise UserError("There is no measured text to price. Choose a corpus, or upload a file.")

    def per_request(standing: ranking.Standing, count: Callable[[Result], int]) -> float | None:
        if index is not None:
            return (cell := standing.cells[index]) and count(cell.result) / cell.result.documents
        assert board.mix
        documents = board.mix.total(standing.cells, lambda result: result.documents)
        return documents and (board.mix.total(standing.cells, count) or 0) / documents

    def counted_by(model: str) -> Counted:
        standing = board.standing_of(row_named(model, board.known) or "")
        if standing is None or (mean := per_request(standing, lambda result: result.tokens)) is None:
            return Counted(problem="It is not measured on this text.")
        size, longer = divmod(round(mean * _SCALE), _SCALE)
        labels = {"unofficial": standing.tokenizer.is_unofficial, "assumed": is_assumed(model)}
        cells = standing.counted if index is None else standing.cells[index : index + 1]
        changes = any(cell and cell.result.lossless_documents not in (None, cell.result.documents) for cell in cells)
        labels["lossy"] = changes and not standing.tokenizer.only_normalizes
        return Counted(
            tokenizer=standing.tokenizer.name,
            sizes={size: _SCALE - longer, size + 1: longer},
            labels={label: True for label in labels if labels[label]},
        )

    sizes = (per_request(standing, lambda result: result.bytes) for standing in board.standings)
    if not (bytes_each := next(filter(None, sizes), None)):
        raise UserError("This text is not measured yet. Measure it, or choose another.")
    title = findings.selection_in_words(board) if index is None else board.title_of(index)
    notice = (
        f"A request is taken to be a document of the mean size, which is {bytes_each:,.0f} bytes here. "
        "Upload your own requests to have each one priced on its own."
    )
    by_model = {model: counted_by(model) for model in models}
    return Sample(title=title, bytes_each=bytes_each, models=by_model, notices=[notice], is_counted=False)


class Priced(NamedTuple):
    sample: Sample
    costs: list[pricing.Cost]
    """The cheapest first."""
    title: str
    problems: dict[str, str]
    """Why a model has no count, or why the user's price for it was not taken."""

    def row(self, priced: pricing.Cost) -> dict[str, Any]:
        """Return the row of `cost --json`. A stored total cannot tell whether every request fits."""
        row = priced.to_dict() | ({} if self.sample.is_counted else {"fits": None})
        row["total_tokens"] = priced.tokens and round(priced.tokens * priced.requests)
        return row | ({"error": problem} if (problem := self.problems.get(priced.model)) else {})


def _priced(context: RequestContext, question: CostQuestion) -> Priced:
    if question.job:
        sample = _of_job(context, question.job)
    else:
        view = Question(corpora=question.board.corpora, weights=question.board.weights).answer(context).view
        sample = _of_results(view, question.corpus, _models(question.shortlist))
    reply = token_count(question.reply.strip() or 0)
    requests, amount = _requests(question, sample)
    if reply < 0:
        raise UserError("A reply cannot have fewer than 0 tokens.")

    costs, problems = [], {}
    for model, counts in sample.models.items():
        problems[model], price = counts.problem, pricing.price_of(model)
        if rates := question.prices.get(model, "").strip():
            try:
                price = pricing.own_price(model, rates)
            except UserError as error:
                problems[model], price = for_the_page(error), None
        costs.append(pricing.Cost(model, counts.tokenizer, price, counts.sizes, reply, requests, counts.labels))
    replies = f"each with a reply of {counted({'token': reply})}" if reply else "with no replies"
    return Priced(sample, pricing.cheapest_first(costs), f"The cost of {amount} {sample.title}, {replies}", problems)


def _requests(question: CostQuestion, sample: Sample) -> tuple[float, str]:
    """Convert the typed amount, such as 50k requests or 2 GB, to a number of requests and a phrase for the title."""
    if question.unit == "requests":
        if (requests := token_count(question.amount, "requests")) < 1:
            raise UserError("There must be at least one request.")
        return requests, f"{counted({'request': requests})} like those of"
    try:
        size = float(question.amount)
    except ValueError:
        size = 0
    if not 0 < size < 10**9:
        raise UserError(f"Give the number of {question.unit} as a number above 0, such as 1.5.")
    share = size * _BYTES[question.unit] / sample.bytes_each
    return share, f"{size:g} {question.unit} of text, in about {share:,.0f} requests like those of"


@call("bulk")
def cost_table(context: RequestContext, question: CostQuestion) -> dict[str, Any]:
    """Return the table in the shape of `Costs` in `static/leaderboard/cost-table.js`."""
    priced = _priced(context, question)
    labels = {label for model_cost in priced.costs for label in model_cost.labels}
    meanings = LABELS | {"lossy": "It changes the text, so its count may be too low."}
    return {
        "title": priced.title,
        "rows": [
            priced.row(model_cost)
            | {
                "dollars": None if model_cost.usd is None else pricing.dollars(model_cost.usd),
                "marks": [label for label in meanings if label in model_cost.labels],
                "too_long": model_cost.too_long,
            }
            for model_cost in priced.costs
        ],
        "is_counted": priced.sample.is_counted,
        "labels": {label: meaning for label, meaning in meanings.items() if label in labels},
        "about_prices": Costs(priced.costs).about_prices,
        "notices": list(filter(None, [*priced.sample.notices, peak_rates(priced.costs)])),
    }


@call("bulk")
def export_costs(
    context: RequestContext, question: CostQuestion, format: Literal["csv", "json", "md", "tex"]
) -> dict[str, str]:
    priced = _priced(context, question)
    about_prices = Costs(priced.costs).about_prices
    if format == "tex":
        header = ["model", "provider", "tokens a request", "cost", "count"]
        cells = [
            [
                model_cost.model,
                model_cost.price.provider if model_cost.price else "",
                "" if model_cost.tokens is None else f"{model_cost.tokens:,.1f}",
                "not known" if model_cost.usd is None else pricing.dollars(model_cost.usd),
                ", ".join(model_cost.labels).replace("_", " "),
            ]
            for model_cost in priced.costs
        ]
        return {"content": export.as_latex(header, cells, [2, 3], f"{priced.title}. {about_prices}")}
    rows = [priced.row(model_cost) | {"priced": priced.title, "prices": about_prices} for model_cost in priced.costs]
    return {"content": export.as_format(rows, ranking.fields_of(rows, ()), format)}
