from typing import Annotated, Any

import typer

from .corpus_options import Workers, open_corpora, say_totals, with_read_flags
from .options import Corpora, Json, Settings, Specs, sources_of
from .output import print_json, print_table, progress_bar, warn


@with_read_flags
def measure(
    specs: Specs,
    corpora: Corpora,
    workers: Workers = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Measure again what is stored already.")] = False,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Count the tokens of corpora, and keep the results.

    \b
    Examples:
      tokenloupe measure -t llama-3 -t mistral-v3 -c sample/th
      tokenloupe measure -t gpt-4o -c tickets.csv --column body
    """
    from .. import measuring

    sources = sources_of(specs, settings)
    opened = open_corpora(corpora, **reading)
    try:
        with progress_bar() as bar:
            results = measuring.measure(
                sources, opened, workers=workers, scheduler=scheduler, force=force, progress=bar
            )
    except KeyboardInterrupt:
        warn("Stopped. What was finished is kept: run the same command to go on.")
        raise typer.Exit(130) from None
    for corpus, result in zip(opened, results, strict=False):
        say_totals(corpus, result.documents, result.skipped)
    if as_json:
        print_json([result.to_dict() for result in results])
        return
    rows = [
        [
            result.tokenizer,
            result.corpus,
            *(f"{count:,}" for count in (result.documents, result.bytes, result.tokens)),
            f"{result.bytes / result.tokens:.3f}" if result.tokens else "",
            f"{result.oov_chars / result.chars:.2%}",
            f"{result.lossless_documents / result.documents:.1%}",
        ]
        for result in results
    ]
    print_table(
        ["tokenizer", "corpus", "documents", "bytes", "tokens", "bytes/token", "oov", "lossless"], rows, range(2, 8)
    )
