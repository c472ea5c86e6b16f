"""The commands `vocab` and `overlap`."""

from typing import Annotated

import typer

from tokenizers_registry import UserError

from ..api import tokens
from .options import Json, Settings, Spec, Specs
from .output import print_json, print_table
from .terminal import Terminal


def vocab(
    spec: Spec,
    search: Annotated[str, typer.Option(metavar="TEXT", help="Keep the entries that hold this text.")] = "",
    by: Annotated[str, typer.Option(metavar="text|id|bytes|regex", help="What kind of value --search is.")] = "text",
    script: Annotated[str, typer.Option(metavar="NAME", help="Keep one script, such as Latin or Han.")] = "",
    kind: Annotated[str, typer.Option(metavar="KIND", help="Keep one kind: text, bytes, unknown or special.")] = "",
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """List a vocabulary's entries.

    \b
    Examples:
      tokenloupe vocab -t llama-3 --search token
      tokenloupe vocab -t gpt2 --search Ġworld
      tokenloupe vocab -t llama-3 --by regex --search '^[0-9]{3}$' --json
    """
    entries, _ = tokens.vocab.run(Terminal(settings), spec, search, by=by, script=script, kind=kind)
    if as_json:
        print_json(entries)
        return
    header = ["id", "piece", "kind", "script", *(["blocked"] if any(entry["blocked"] for entry in entries) else [])]
    rows = [
        [str(entry["id"]), repr(entry["piece"]), entry["kind"], entry["script"], "blocked" if entry["blocked"] else ""]
        for entry in entries
    ]
    print_table(header, [row[: len(header)] for row in rows], numeric=[0])


def overlap(specs: Specs, settings: Settings = None, as_json: Json = False) -> None:
    """Count the entries that two vocabularies share, by the bytes that they stand for.

    \b
    Example:
      tokenloupe overlap -t llama-3 -t llama-4
    """
    if len(specs) != 2:
        raise UserError(f"overlap compares two tokenizers, not {len(specs)}. Give -t twice.")
    first, second = (terminal := Terminal(settings)).tokenizers(specs)
    counts, _ = tokens.overlap.run(terminal, first, second)
    if as_json:
        print_json(counts)
        return
    labels = ["shared", f"only in {first.name}", f"only in {second.name}"]
    print_table(
        ["entries", "count"], [[label, f"{n:,}"] for label, n in zip(labels, counts.values(), strict=True)], [1]
    )
