import textwrap
from pathlib import Path
from typing import Annotated

import typer

from tokenizers_registry import UserError

from ..api.prefix import prefix as prefix_command
from ..prefix_cache import Report, as_percent
from .failures import VERDICT
from .input import read_input
from .options import Json, OptionalSpec, PlainSpecial, Settings
from .output import print_json, print_table, visible
from .terminal import Terminal


def prefix(
    first: Annotated[Path, typer.Argument(help="The earlier prompt's file, or - for standard input.")],
    second: Annotated[
        Path | None, typer.Argument(help="The later prompt's file. With --chat it may be left out.")
    ] = None,
    spec: OptionalSpec = None,
    chat: Annotated[bool, typer.Option("--chat", help="Each file is JSON: messages, or a request with tools.")] = False,
    finished: Annotated[bool, typer.Option("--finished", help="With --chat: FIRST ends with its reply.")] = False,
    plain_special: PlainSpecial = False,
    all_turns: Annotated[
        bool, typer.Option("--all-turns", help="Check every turn of one conversation, and not just the last 8.")
    ] = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Find why a prefix cache misses: where the tokens of two prompts begin to differ.

    With one conversation, each prompt and its reply are compared with the next prompt.
    The status is 0 if the second prompt starts with all of the first, 1 if it does not, and 2 for bad input.

    \b
    Examples:
      tokenloupe prefix -t qwen3 --chat conversation.json
      tokenloupe prefix -t gpt-oss --chat monday.json tuesday.json
      tokenloupe prefix -t llama-3 fixed-part.txt whole-prompt.txt
    """
    if first == second == Path("-"):
        raise UserError("Standard input can be only one of the two prompts. Give a file for the other.")
    earlier, *later = (read_input(None, None if path == Path("-") else path) for path in (first, second) if path)
    with Terminal(settings).showing_progress() as terminal:
        report, _ = prefix_command.run(
            terminal,
            earlier,
            next(iter(later), None),
            spec,
            chat=chat,
            finished=finished,
            plain_special=plain_special,
            all_turns=all_turns,
        )
    (print_json if as_json else _print)(report)
    raise typer.Exit(0 if report["ok"] else VERDICT)


def _print(report: Report) -> None:
    print(visible(report["verdict"]))
    if "turns" not in report:
        if report["parting"]:
            _print_parting(report["parting"], "first", "second")
        return
    rows = [
        [
            f"message {turn['message'] + 1}",
            *(f"{turn[key]:,}" for key in ("first", "second", "shared")),
            as_percent(turn["share"]),
            turn["parting"]["where"] if turn["parting"] else "",
        ]
        for turn in report["turns"]
    ]
    print()
    print_table(["reply", "cached", "next prompt", "reused", "share", "differs in"], rows, numeric=range(1, 5))
    shown = set()
    for turn in report["turns"]:
        if (parting := turn["parting"]) and parting["cause"] not in shown:
            shown.add(parting["cause"])
            print(f"\nAfter the reply in message {turn['message'] + 1}:", end="")
            _print_parting(parting, "cached", "next")


def _print_parting(parting: Report, *labels: str) -> None:
    print(f"\n{'both':8}{visible(parting['before']) or '(nothing)'}")
    for label, side in zip(labels, (parting["first"], parting["second"]), strict=True):
        print(f"{label:8}{visible(side['text']) or '(nothing more)'}")
        if side["ids"]:
            tokens = (f"{piece!r} {id}" for piece, id in zip(side["pieces"][:5], side["ids"], strict=False))
            print(f"{'':8}{visible(', '.join(tokens))}")
    if parting["explanation"]:
        print(f"\n{textwrap.fill(parting['explanation'], 100)}")
