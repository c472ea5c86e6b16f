from typing import TYPE_CHECKING, Annotated, Any

import typer

from .corpus_options import Workers, open_corpora, say_totals, with_read_flags
from .options import Corpora, Json, Settings, Specs, sources_of
from .output import print_json, print_table, progress_bar, warn

if TYPE_CHECKING:
    from ..document_lengths import Lengths

_MOST_LISTED, _MOST_REFUSALS = 10, 5


@with_read_flags
def lengths(
    specs: Specs,
    corpora: Corpora,
    chat: Annotated[bool, typer.Option("--chat", help="Count whole conversations, laid out as for training.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", min=0, help="Find the documents above N tokens.")] = None,
    workers: Workers = None,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show how long a corpus's documents are, and which are too long.

    \b
    Examples:
      tokenloupe lengths -t llama-3 -c code/python --limit 512
      tokenloupe lengths -t llama-3 -t mistral-v3 -c train.jsonl --chat --limit 4096
    """
    from ..document_lengths import counted_apart, measure_lengths

    sources = sources_of(specs, settings)
    opened = open_corpora(corpora, chat=chat, **reading)
    with progress_bar() as bar:
        results = measure_lengths(sources, opened, workers=workers, progress=bar)
    for corpus, result in zip(opened, results, strict=False):
        say_totals(corpus, result.read, result.skipped)
        for notice in counted_apart(corpus):
            warn(f"{corpus.name}:", notice)
    for result in results:
        _say_problems(result)
    rows = [result.to_dict(limit) for result in results]
    if as_json:
        print_json(rows)
    else:
        _print_tables(rows, limit)


def _say_problems(result: "Lengths") -> None:
    for notice in result.notices:
        warn(notice)
    if result.refused:
        warn(result.refusal_summary)
    for reason, place in result.refusals[:_MOST_REFUSALS]:
        warn(f"  {place.where}: {reason}")
    if result.refused > _MOST_REFUSALS:
        warn("  --json names more of them.")


def _print_tables(rows: list[dict[str, Any]], limit: int | None) -> None:
    titles = {name: name for name in ("documents", "tokens", "min", "p50", "p95", "p99", "max")}
    titles |= {} if limit is None else {"over": f"over {limit:,}"}
    titles |= {} if rows[0]["assistant_tokens"] is None else {"assistant_tokens": "assistant", "refused": "refused"}
    cells = [
        [row["tokenizer"], row["corpus"], *("" if row[name] is None else f"{row[name]:,}" for name in titles)]
        for row in rows
    ]
    print_table(["tokenizer", "corpus", *titles.values()], cells, range(2, 2 + len(titles)))
    longest = [
        [row["tokenizer"], each["where"], f"{each['tokens']:,}"]
        for row in rows
        for each in row["longest"][: min(row["over"] or 3, _MOST_LISTED)]
    ]
    if longest:
        print()
        print_table(["tokenizer", "longest", "tokens"], longest, [2])
    if any((row["over"] or 0) > _MOST_LISTED for row in rows):
        warn(f"Only the {_MOST_LISTED} longest are listed. Add --json for more of those over the limit.")
