from typing import Annotated, Any

import typer

from ..api.lengths import lengths as lengths_command
from ..labels import labelled
from .corpus_options import Workers, with_read_flags
from .options import Corpora, Json, Settings, Specs, tokens_option
from .output import print_json, print_table, warn
from .terminal import Terminal

_MOST_LISTED = 10


@with_read_flags
def lengths(
    specs: Specs,
    corpora: Corpora,
    chat: Annotated[
        bool | None,
        typer.Option(
            "--chat/--no-chat",
            help="Count whole conversations as they are laid out for training, or each message alone. "
            "By default, conversations are counted whole.",
        ),
    ] = None,
    limit: Annotated[
        int | None, tokens_option(help="Find the documents with more tokens than this, such as 8k.")
    ] = None,
    workers: Workers = None,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show how many tokens a corpus's documents have, and which are too long.

    \b
    Examples:
      tokenloupe lengths -t llama-3 -c code/python --limit 512
      tokenloupe lengths -t llama-3 -t mistral-v3 -c train.jsonl --limit 8k
    """
    with Terminal(settings).showing_progress() as terminal:
        table, _ = lengths_command.run(terminal, specs, corpora, chat=chat, limit=limit, workers=workers, **reading)
    if as_json:
        print_json(table.rows())
    else:
        _print_tables(table.rows(), limit)


def _print_tables(rows: list[dict[str, Any]], limit: int | None) -> None:
    has_chats = any(row["assistant_tokens"] is not None or row["refused"] for row in rows)
    titles = {name: name for name in ("documents", "tokens", "min", "p50", "p95", "p99", "max")}
    titles |= {} if limit is None else {"over": f"over {limit:,}"}
    titles |= {"assistant_tokens": "assistant", "refused": "refused"} if has_chats else {}
    cells = [
        [
            labelled(row["tokenizer"], row),
            row["corpus"],
            *("" if row[name] is None else f"{row[name]:,}" for name in titles),
        ]
        for row in rows
    ]
    print_table(["tokenizer", "corpus", *titles.values()], cells, range(2, 2 + len(titles)))
    longest = [
        [row["tokenizer"], document["where"], f"{document['tokens']:,}"]
        for row in rows
        for document in row["longest"][: min(row["over"] or 3, _MOST_LISTED)]
    ]
    if longest:
        print()
        print_table(["tokenizer", "longest", "tokens"], longest, [2])
    if any((row["over"] or 0) > _MOST_LISTED for row in rows):
        warn(f"Only the {_MOST_LISTED} longest are listed. Add --json for more of those over the limit.")
