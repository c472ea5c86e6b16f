"""The options that say how to read a corpus, and with how many processes."""

from dataclasses import Field
from typing import Annotated, Any

import typer

from ..read_options import F, spelt_out

Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes to use. [default: every core]")]


def with_read_flags(command: F) -> F:
    """Give the command a flag for each of the `ReadOptions`. Their values arrive in its `**reading`."""

    def flag(option: Field[Any]) -> object:
        if option.name == "skip_bad":
            return Annotated[bool | None, typer.Option("--skip-bad", help=option.metadata["help"])]
        if option.type == bool | None:
            return Annotated[
                bool | None, typer.Option(f"--{option.name}/--no-{option.name}", help=option.metadata["help"])
            ]
        kind: Any = list[str] | None if option.name == "column" else option.type
        return Annotated[kind, typer.Option(**option.metadata)]

    return spelt_out(command, flag)
