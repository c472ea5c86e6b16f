"""The command `compare`: print the tokens of several texts side by side."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..api.compare import compare as compare_command
from ..labels import labelled
from .failures import BAD_INPUT
from .input import read_input
from .options import Json, OptionalSpecs, Settings
from .output import print_json, print_table, print_text
from .terminal import Terminal

_FORMATS = "Compare the data of this JSON file as JSON, minified JSON, YAML, TOON and CSV. Give - for standard input."


def compare(
    paths: Annotated[list[Path] | None, typer.Argument(help="Two or more files. The first is the baseline.")] = None,
    specs: OptionalSpecs = None,
    texts: Annotated[list[str] | None, typer.Option("--text", metavar="TEXT", help="A text. Give two or more.")] = None,
    formats: Annotated[Path | None, typer.Option(metavar="DATA.json", help=_FORMATS)] = None,
    show: Annotated[bool, typer.Option("--show", help="With --formats, also print the data in each format.")] = False,
    chat: Annotated[bool, typer.Option("--chat", help="Each input is the JSON of a request.")] = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Compare the tokens of several texts, or of the same data in several formats.

    \b
    Examples:
      tokenloupe compare -t gpt-5 -t claude-sonnet-5 before.txt after.txt
      tokenloupe compare --text "Please be very brief" --text "Be brief"
      tokenloupe compare --formats orders.json --show
    """
    if show and not formats:
        raise typer.BadParameter("It prints the texts that --formats writes. Add --formats.", param_hint="--show")
    data = None if formats is None else read_input(None, None if formats == Path("-") else formats)
    rows, _ = compare_command.run(Terminal(settings), texts, specs, paths=paths, formats=data, chat=chat)
    if as_json:
        print_json(rows)
    else:
        for name, text in {row["name"]: row["text"] for row in rows if show}.items():
            print_text(f"--- {name}\n{text}\n")
        _print_table([row for row in rows if "error" not in row])
    raise typer.Exit(BAD_INPUT if any("error" in row for row in rows) else 0)


def _print_table(rows: list[dict[str, Any]]) -> None:
    lines = [
        [
            labelled(row.get("asked_for", row["tokenizer"]), row),
            row["name"],
            f"{row['tokens']:,}",
            f"{row['change']:+.1%}" if row["change"] else "" if row["change"] is None else "0%",
        ]
        for row in rows
    ]
    print_table(["tokenizer", "text", "tokens", "change"], lines, numeric=[2, 3])
