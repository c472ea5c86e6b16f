from typing import Annotated

import typer

from ..api import tokens
from .input import read_input
from .options import Json, OptionalSpec, PlainSpecial, Settings
from .output import print_json, visible
from .terminal import Terminal


def explain(
    text: Annotated[str | None, typer.Argument(help="The text. By default, standard input is read.")] = None,
    spec: OptionalSpec = None,
    plain_special: PlainSpecial = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Show step by step how each word became its tokens.

    \b
    Example:
      tokenloupe explain -t llama-3 "Unhappily"
    """
    text = read_input(text)
    explanation, _ = tokens.explain.run(Terminal(settings), text, spec, plain_special=plain_special)
    if as_json:
        print_json(explanation)
        return
    words = explanation["words"]
    lines = [
        f"input          {text}",
        f"normalized     {explanation['normalized']}",
        f"pre-tokenized  {'|'.join(word['text'] for word in words)}",
        f"tokens         {'|'.join(piece for word in words for piece in word['steps'][-1]['pieces'])}",
    ]
    for word in words:
        lines += ["", f"{word['text']!r} -> {word['ids']}"]
        states = [visible("|".join(step["pieces"])) for step in word["steps"]]
        width = min(max(map(len, states)), 60)
        lines += [f"  {state:{width}}  {step['note']}" for state, step in zip(states, word["steps"], strict=True)]
    print("\n".join(map(visible, lines)))
