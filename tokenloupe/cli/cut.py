import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tokenizers_registry import UserError

from ..api import counting
from ..counting import CannotFitError
from ..labels import explained
from .failures import VERDICT
from .input import read_input
from .options import Json, OptionalSpec, Settings, tokens_option
from .output import print_json, print_text, warn
from .terminal import Terminal


def cut(
    text: Annotated[
        str | None, typer.Argument(help="The text, or with --chat a request's file. By default, standard input.")
    ] = None,
    limit: Annotated[int | None, tokens_option("-n", "--tokens", help="The most tokens to keep, such as 8k.")] = None,
    context: Annotated[
        int | None, tokens_option(help="With --chat, fit the prompt and the request's limit for the reply into N.")
    ] = None,
    spec: OptionalSpec = None,
    file: Annotated[Path | None, typer.Option(metavar="PATH", help="Read the text from a file.")] = None,
    tail: Annotated[bool, typer.Option("--tail", help="Keep the end of the text, not its start.")] = False,
    chat: Annotated[bool, typer.Option("--chat", help="The input is a request: drop its oldest turns.")] = False,
    finished: Annotated[
        bool, typer.Option("--finished", help="With --chat, add no prompt for a reply, as in training.")
    ] = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Print the longest start, or end, of a text that fits in N tokens. No character is broken.

    With --chat, drop the request's oldest turns, and then its oldest tool calls, until its prompt fits.

    \b
    Examples:
      git log | tokenloupe cut -n 4000
      tokenloupe cut -n 2000 --tail --file build.log
      tokenloupe cut -t llama-3 -n 3 "The morning train was late"
      tokenloupe cut -t qwen3 -n 8000 --chat request.json
      tokenloupe cut --context 128k --chat request.json
    """
    if limit is None and context is None:
        raise UserError("There is no limit to cut to. Give -n N, or for a request --context N.")
    if chat and text and file is None and os.path.isfile(text) and not text.startswith(("[", "{")):
        file, text = Path(text), None  # A file may be named as in `count --chat request.json`. JSON starts otherwise.
    text = read_input(text, file)
    try:
        result, _ = counting.cut.run(
            Terminal(settings), text, limit, spec, tail=tail, chat=chat, finished=finished, context=context
        )
    except CannotFitError as error:
        warn(error)
        raise typer.Exit(VERDICT) from None
    if as_json:
        print_json(result.to_dict())
    else:
        for notice in explained(result.tokenizer, result.labels):
            warn(notice)
        ends_line = chat and result.kept.endswith("\n")
        print_text(result.kept, end="\n" if sys.stdout.isatty() and not ends_line else "")
