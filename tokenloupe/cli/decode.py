from typing import Annotated

import typer

from ..api import tokens
from .input import read_input
from .options import Json, OptionalSpec, Settings
from .output import print_json, print_text
from .terminal import Terminal


def decode(
    ids: Annotated[list[str] | None, typer.Argument(help="The ids. By default, standard input is read.")] = None,
    spec: OptionalSpec = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Turn token ids back into text.

    \b
    Examples:
      tokenloupe decode -t llama-3 15339 1917
      tokenloupe decode -t llama-3 "[15339, 1917]"
    """
    text, _ = tokens.decode.run(Terminal(settings), read_input(" ".join(ids) if ids else None), spec)
    if as_json:
        print_json({"text": text})
    else:
        print_text(text)
