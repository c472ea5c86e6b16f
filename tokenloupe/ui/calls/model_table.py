"""The calls of the Playground's table of models: the counts, their prices, and a model's context."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.sources import Source

from ...api.arguments import token_count
from ...survey import PriceList, Row, counted_as, table_rows
from ..server.context import LONGEST_NAME, RequestContext
from ..server.declaring import call
from ..server.messages import message_for
from .playground import LimitedInput, ModelInput, background, goes_apart

Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Tokens = Annotated[int, Field(ge=0, lt=2**31)]
_prices = PriceList()


@call("survey")
def survey(
    context: RequestContext,
    input: LimitedInput,
    skip: list[str],
    chosen: Annotated[dict[Name, Name] | None, Field(max_length=4)] = None,
    everything: bool = False,
) -> dict[str, Any]:
    """List the table's rows, and count the input under some of them. The page asks again for the rest, using `skip`.

    `chosen` maps the model of each pane to its tokenizer. Without `everything`, only the short table is counted.
    """
    rows = _rows(context, chosen or {})
    wanted = {
        row.model: counted_as(row, dict(input))
        for row in rows
        if (everything or not row.family) and row.model not in skip
    }
    outcomes = background.some_counts(wanted, lambda name: context.source(wanted[name]), dict(input), goes_apart(input))
    return {
        "rows": [row._asdict() for row in rows],
        "counts": {name: found for name, found in outcomes.items() if not isinstance(found, Exception)},
        "problems": {name: message_for(found) for name, found in outcomes.items() if isinstance(found, Exception)},
        "waiting": [name for name in wanted if name not in outcomes],
    }


def _rows(context: RequestContext, chosen: dict[str, str]) -> list[Row]:
    own = [upload.name for upload in context.workspace.tokenizers.items()] + [kept.name for kept in context.kept()]
    # Only a pane may download a tokenizer, in the lane that is meant for waiting on the network.
    loaded = {model: name for model, name in chosen.items() if model in own or context.is_ready(model)}
    return table_rows(loaded, own, context.limits.access)


@call("loading")
def model_costs(
    context: RequestContext,
    counts: Annotated[dict[Name, tuple[Tokens, bool]], Field(max_length=300)],
    reply: Name,
    times: Name,
    own: dict[Name, list[float]],
) -> dict[str, Any]:
    """Price the counted input on each model. `reply` and `times` are as the user typed them, such as `100k`."""
    reply_tokens, requests = token_count(reply.strip() or 0), token_count(times.strip() or 1, "requests")
    if reply_tokens < 0 or requests < 1:
        raise UserError("There must be at least one request, and a reply cannot have fewer than 0 tokens.")
    return _prices.costs(counts, reply_tokens, requests, own) | {"times": requests}


@call("loading")
def model_context(context: RequestContext, model: Name) -> dict[str, int | None]:
    return {"context": _prices.context(model)}


def prepare_table(context: RequestContext, everything: bool = False) -> None:
    """Start loading the table's tokenizers, the best known first, and load the prices."""
    plain = dict(ModelInput(text=""))
    names = [
        counted_as(row, plain) for row in table_rows({}, (), context.limits.access) if everything or not row.family
    ]
    background.load_ahead(_found(context, names))
    with suppress(UserError):  # The table will report the failure.
        _prices.context(names[0])


def _found(context: RequestContext, names: Iterable[str]) -> Iterator[Source]:
    for name in names:
        with suppress(UserError, OSError):
            yield context.source(name)
