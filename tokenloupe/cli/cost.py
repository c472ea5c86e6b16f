"""The command `cost`: print a table of what an input costs on several models."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from .. import export
from ..api.cost import Costs
from ..api.cost import cost as cost_command
from ..labels import labels_in_words
from ..pricing import Cost, dollars
from .corpus_options import Workers, with_read_flags
from .failures import BAD_INPUT
from .input import read_input
from .options import Json, OptionalCorpora, Settings, spec_option, tokens_option
from .output import print_json, print_table, warn
from .terminal import Terminal

_MODELS = "A model, named as its API names it. It may be repeated. By default, a short list of current models."
_PRICE = "Your own dollars for a million input and reply tokens, such as qwen3=0.20,0.60. It may be repeated."


@with_read_flags
def cost(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders that together are the input of one request.")
    ] = None,
    models: Annotated[list[str] | None, spec_option(metavar="MODEL", help=_MODELS)] = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="Price this text.")] = None,
    corpora: OptionalCorpora = None,
    chat: Annotated[bool, typer.Option("--chat", help="The input is the JSON of a request.")] = False,
    reply: Annotated[int | None, tokens_option(help="The tokens in each reply, reasoning included.")] = None,
    times: Annotated[str | None, typer.Option(metavar="N", help="The number of requests, such as 100k.")] = None,
    prices: Annotated[list[str] | None, typer.Option("--price", metavar="MODEL=IN,OUT", help=_PRICE)] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Leave out matching files.")] = None,
    workers: Workers = None,
    settings: Settings = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show what a text, a request or your traffic costs on several models, and whether it fits.

    With -c, each document of the corpus is one request, and --times scales the corpus to that many requests.

    \b
    Examples:
      tokenloupe cost prompt.txt --reply 500 --times 100k
      tokenloupe cost -c tickets.csv --reply 300 --times 50k
      tokenloupe cost -t claude-sonnet-4-5 -t gpt-5 --chat request.json
      tokenloupe cost -t qwen3 --price 0.20,0.60 --text "Hello, world"
    """
    paths = [] if paths is None or paths == [Path("-")] else paths
    if not (paths or corpora) and text is None:
        text = read_input(None, missing="Give a file, --text or -c CORPUS, or pipe it in.")
    with Terminal(settings).showing_progress() as terminal:
        result, _ = cost_command.run(
            terminal,
            text,
            models,
            paths=paths,
            exclude=exclude or (),
            corpora=corpora or (),
            chat=chat,
            reply=reply or 0,
            times=times,
            prices=_by_model(prices or [], models or []),
            workers=workers,
            **reading,
        )
    rows = result.rows()
    if as_json:
        print_json(rows)
    elif as_csv:
        fields = list(dict.fromkeys(field for row in rows for field in row))
        print(export.as_csv([dict.fromkeys(fields) | row for row in rows], fields), end="")
    else:
        _print_table(result)
    if result.about_prices:
        sys.stdout.flush()
        warn(result.about_prices)
    raise typer.Exit(BAD_INPUT if any(cost.refusal for cost in result.costs) else 0)


def _by_model(prices: list[str], models: list[str]) -> dict[str, str]:
    """Read each `MODEL=IN,OUT`. With only one model, its name may be left out."""
    by_model = {}
    for price in prices:
        model, _, rates = price.rpartition("=")
        if not model and len(models) != 1:
            raise UserError(f"The price {quoted(price)} does not say which model it is for. Write MODEL={price}")
        by_model[model or models[0]] = rates
    return by_model


def _print_table(result: Costs) -> None:
    warn(result.title)
    is_sample = any(sum(cost.sizes.values()) > 1 for cost in result.costs)
    header = ["model", "provider", "mean tokens" if is_sample else "tokens", "cost", "context", "fits", "count"]
    print_table(header, [_cells(cost, is_sample) for cost in result.costs if cost.sizes], numeric=[2, 3, 4])


def _cells(cost: Cost, is_sample: bool) -> list[str]:
    usd = cost.usd
    too_long = f"no: {cost.too_long:,} too long" if is_sample and cost.too_long else "no"
    return [
        cost.model,
        cost.price.provider if cost.price else "-",
        format(cost.tokens, ",.1f" if is_sample else ","),
        "no price" if usd is None else dollars(usd),
        f"{cost.context:,}" if cost.context else "?",
        {True: "yes", False: too_long, None: "?"}[cost.fits],
        labels_in_words(cost.labels) or "exact",
    ]
