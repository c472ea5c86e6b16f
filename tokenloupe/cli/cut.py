import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .input import read_input
from .options import Json, OptionalSpec, Settings, tokenizer_of
from .output import print_json, print_text, warn

if TYPE_CHECKING:
    from tokenizers_registry import Tokenizer


def cut(
    limit: Annotated[int, typer.Option("-n", "--tokens", metavar="N", min=0, help="The most tokens to keep.")],
    text: Annotated[
        str | None, typer.Argument(help="The text, or with --chat its file. Without it, --file or standard input.")
    ] = None,
    spec: OptionalSpec = None,
    file: Annotated[Path | None, typer.Option(metavar="PATH", help="Read the text from a file.")] = None,
    tail: Annotated[bool, typer.Option("--tail", help="Keep the end of the text, not its start.")] = False,
    chat: Annotated[bool, typer.Option("--chat", help="The input is a request: drop its oldest turns.")] = False,
    finished: Annotated[bool, typer.Option("--finished", help="With --chat: prompt no reply, as in training.")] = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Print the longest start, or end, of a text that fits in N tokens. No character is broken.

    With --chat, print the request without as few of its oldest turns as makes its prompt fit.

    \b
    Examples:
      git log | tokenloupe cut -n 4000
      tokenloupe cut -n 2000 --tail --file build.log
      tokenloupe cut -t llama-3 -n 3 "The morning train was late"
      tokenloupe cut -t qwen3 -n 8000 --chat request.json
    """
    from tokenizers_registry import UserError

    from ..counting import default_tokenizer

    if finished and not chat:
        raise UserError("Only a conversation can be --finished. Add --chat.")
    if chat and text and file is None and os.path.isfile(text) and not text.startswith(("[", "{")):
        file, text = Path(text), None  # As in `count --chat request.json`. A request's JSON starts otherwise.
    text = read_input(text, file)
    tokenizer = tokenizer_of(default_tokenizer() if spec is None else spec, settings)
    result = _cut_request(tokenizer, text, limit, finished) if chat else _cut_text(tokenizer, text, limit, tail)
    if as_json:
        print_json(result)
    else:
        ends_line = chat and result["text"].endswith("\n")
        print_text(result["text"], end="\n" if sys.stdout.isatty() and not ends_line else "")


def _cut_text(tokenizer: "Tokenizer", text: str, limit: int, tail: bool) -> dict[str, Any]:
    from tokenizers_registry.chat import is_request
    from tokenizers_registry.text import well_formed

    from ..counting import longest_part

    notices: list[str] = []
    text = well_formed(text, notices)
    if is_request(text):
        notices.append("A request was cut as plain JSON. To drop its oldest turns instead, add --chat.")
    for notice in notices:
        warn(notice)
    return longest_part(tokenizer, text, limit, tail)._asdict()


def _cut_request(tokenizer: "Tokenizer", text: str, limit: int, finished: bool) -> dict[str, Any]:
    from ..counting import fit

    fitted = fit(tokenizer, text, limit, finished)
    for notice in fitted.notices:
        if notice not in tokenizer.notices:
            warn(notice)
    if fitted.dropped:
        warn(fitted.summary)
    return fitted.to_dict()
