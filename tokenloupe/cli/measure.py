"""`tokenloupe measure`: count corpora, and print a row for each tokenizer and corpus."""

from typing import Annotated, Any

import typer

from ..api.measure import measure as measure_command
from ..labels import labelled
from .corpus_options import Workers, with_read_flags
from .options import Corpora, Json, Settings, Specs
from .output import print_json, print_table, warn
from .terminal import Terminal


@with_read_flags
def measure(
    specs: Specs,
    corpora: Corpora,
    workers: Workers = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Count again even if a result is stored.")] = False,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Count the tokens of corpora, and store the counts for the leaderboard.

    \b
    Examples:
      tokenloupe measure -t llama-3 -t mistral-v3 -c sample/th
      tokenloupe measure -t gpt-4o -c tickets.csv --column body
    """
    try:
        with Terminal(settings).showing_progress() as terminal:
            terminal.wants_details = as_json
            measured, _ = measure_command.run(
                terminal, specs, corpora, workers=workers, scheduler=scheduler, force=force, **reading
            )
    except KeyboardInterrupt:
        warn("Stopped. What was finished is kept: run the same command to go on.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(measured.rows())
        return
    rows = [
        [
            labelled(result.tokenizer, measured.labels.get(result.tokenizer, {})),
            result.corpus,
            *(f"{count:,}" for count in (result.documents, result.bytes, result.tokens)),
            f"{result.bytes / result.tokens:.3f}" if result.tokens else "",
            f"{result.oov_chars / result.chars:.2%}",
            _share(result.lossless_documents, result.documents),
        ]
        for result in measured.results
    ]
    print_table(
        ["tokenizer", "corpus", "documents", "bytes", "tokens", "bytes/token", "oov", "lossless"], rows, range(2, 8)
    )


def _share(part: int | None, whole: int) -> str:
    """Write a share as a percentage that is never rounded up to 100%."""
    return "unknown" if part is None else f"{1000 * part // whole / 1000:.1%}"
