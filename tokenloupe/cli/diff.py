from typing import Annotated, Any

import typer

from tokenizers_registry import UserError

from ..api.diff import diff as diff_command
from ..comparison import Report, wording
from .corpus_options import with_read_flags
from .failures import VERDICT
from .options import Json, OptionalCorpora, Settings, Specs
from .output import print_json, print_table, visible
from .terminal import Terminal


@with_read_flags
def diff(
    specs: Specs,
    corpora: OptionalCorpora = None,
    settings: Settings = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A stage or a setting whose differences do not count. Repeat for more."),
    ] = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Find where two tokenizers differ.

    The status is 0 if no difference is found, 1 if one is, and 2 for bad input.

    \b
    Examples:
      tokenloupe diff -t qwen3 -t Qwen3-8B-Q4_K_M.gguf --allow normalizer
      tokenloupe diff -t old/tokenizer.json -t new/tokenizer.json -c my-corpus.jsonl
    """
    if len(specs) != 2:
        raise UserError(f"diff compares two tokenizers, not {len(specs)}. Give -t twice.")
    with Terminal(settings).showing_progress() as terminal:
        report, _ = diff_command.run(terminal, specs[0], specs[1], corpora or [], allow=allow or [], **reading)
    (print_json if as_json else _print)(report)
    raise typer.Exit(0 if report["same"] else VERDICT)


def _print(report: Report) -> None:
    print(visible(wording.headline(report)))
    if rows := wording.table_rows(report):
        print()
        print_table(["tables", *report["tokenizers"]], rows)
    for title, rows in wording.example_tables(report):
        print(f"\n{visible(title)}")
        print_table(["text", *report["tokenizers"]], rows)
    print("", *map(visible, wording.notes(report)), sep="\n")
    if not report["same"] and not report["texts"]["unsorted"]:
        flags = (f"--allow {name.lower().replace(' ', '-')}" for name in report["differences"])
        print(f"\nIf these differences are intended, {' '.join(flags)} lets them pass.")
