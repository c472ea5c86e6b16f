import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import typer

from ..api import counting
from ..counting import Count, Levels
from ..labels import explained, labelled
from .failures import BAD_INPUT, VERDICT
from .input import read_input
from .options import Json, OptionalSpecs, Settings, tokens_option
from .output import print_json, print_table, visible, warn
from .terminal import Terminal


def count(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="The files or folders to count. By default, --text or standard input.")
    ] = None,
    specs: OptionalSpecs = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="Count this text.")] = None,
    chat: Annotated[
        bool, typer.Option("--chat", help="Each input is the JSON of a request. Count the model's prompt.")
    ] = False,
    finished: Annotated[
        bool, typer.Option("--finished", help="With --chat, add no prompt for a reply, as in training.")
    ] = False,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Leave out matching files, as in a .gitignore. It may be repeated."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Show subtotals by folder, down to N levels.")
    ] = None,
    budget: Annotated[int | None, tokens_option(help="End with status 1 if a count is above N, such as 8k.")] = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Count the tokens of a text, of files or of a repository.

    The status is 0 if all is well, 1 if a count is over the budget, and 2 for bad input. With --budget, it is also 1
    if a request holds something that cannot be counted, such as audio or a linked image.

    \b
    Examples:
      git diff | tokenloupe count
      tokenloupe count -t gpt-4o -t llama-3 --text "Hello, world"
      tokenloupe count . --budget 200k
      tokenloupe count . --depth 1 --exclude '*.lock' --exclude tests/
      tokenloupe count -t qwen3 --chat request.json
    """
    paths = [] if paths is None or paths == [Path("-")] else paths
    if not paths and text is None:
        text = read_input(None, missing="Give a file, a folder or --text, or pipe it in.")
    is_listed = bool(paths and (len(paths) > 1 or paths[0].is_dir()))
    terminal = Terminal(settings)
    terminal.wants_details = as_json or (sys.stdout.isatty() and not is_listed)
    with terminal.showing_progress() if is_listed else nullcontext():
        result, _ = counting.count.run(
            terminal, text, specs, paths=paths, exclude=exclude or (), depth=depth, chat=chat, finished=finished
        )
    answered = [count for count in result.counts if not count.refusal]
    with_names = len(result.counts) > 1
    if as_json:
        print_json(result.rows())
    elif is_listed:
        _print_files(answered, with_names, result.levels)
    else:
        _print_totals(answered, with_names)
        _print_parts(answered)
        _print_tool_costs(answered)
    if not as_json and (is_listed or not sys.stdout.isatty()):
        _warn_of_labels(answered)
    over = [count for count in answered if budget is not None and count.tokens > budget]
    for count in over:
        warn(f"Over the budget of {budget:,}: {count.tokens:,} tokens under {count.name}.")
    for count in answered:
        if budget is not None and count.is_too_low and count not in over:
            warn(f"The count under {count.name} leaves something out, so it may be over the budget of {budget:,}.")
    if len(answered) < len(result.counts):
        raise typer.Exit(BAD_INPUT)
    if over or (budget is not None and any(count.has_uncounted for count in answered)):
        raise typer.Exit(VERDICT)


def _warn_of_labels(counts: list["Count"]) -> None:
    """Give each tokenizer's labels on standard error, where the output is bare numbers or has no room for them."""
    for count in counts:
        for notice in explained(count.name, count.tokenizer.labels if count.tokenizer else {}):
            warn(notice)


def _print_totals(counts: list["Count"], with_names: bool) -> None:
    if sys.stdout.isatty():
        width = max(len(f"{count.tokens:,}") for count in counts)
        lines = [
            f"{count.tokens:{width},} token{'' if count.tokens == 1 else 's'}  "
            + labelled(visible(count.name), count.labels)
            for count in counts
        ]
    else:
        lines = [f"{count.tokens}\t{visible(count.name)}" if with_names else str(count.tokens) for count in counts]
    print("\n".join(lines))


def _print_parts(counts: list["Count"]) -> None:
    columns: list[Counter[str]] = [Counter() for _ in counts]
    for column, count in zip(columns, counts, strict=True):
        for part in count.only_details.get("parts", ()):
            column[part["kind"].replace("_", " ")] += part["tokens"]
    kinds = dict.fromkeys(kind for column in columns for kind in column)
    _print_costs(counts, "part", [(kind, [column[kind] for column in columns]) for kind in kinds])


def _print_tool_costs(counts: list["Count"]) -> None:
    tables = [sorted(count.only_details.get("tool_costs", ()), key=itemgetter("name")) for count in counts]
    rows = [(row[0]["name"], [cost["tokens"] for cost in row]) for row in zip(*tables, strict=True)]
    _print_costs(counts, "tool", rows)


def _print_costs(counts: list["Count"], what: str, rows: Sequence[tuple[str, Sequence[int | None]]]) -> None:
    """Print a table with a column for each tokenizer, sorted by the first column, the largest row first."""
    if rows:
        print()
        lines = [
            [*("-" if tokens is None else f"{tokens:,}" for tokens in costs), name]
            for name, costs in sorted(rows, key=lambda row: -(row[1][0] or 0))
        ]
        titles = [count.name for count in counts] if counts[1:] else ["tokens"]
        print_table([*titles, what], lines, numeric=range(len(counts)))


def _print_files(counts: list["Count"], with_names: bool, levels: Levels | None) -> None:
    """Print the counts as `du` does: numbers, then the path, and the total last."""
    tables = (levels.rows(count.files) if levels else count.to_dict()["files"] for count in counts)
    columns = [{row["path"]: row["tokens"] for row in table} for table in tables]
    rows = [([column[path] for column in columns], path) for path in columns[0]]
    rows.append(([count.tokens for count in counts], "total"))
    style = "," if sys.stdout.isatty() else ""
    lines = [[*(format(number, style) for number in numbers), path] for numbers, path in rows]
    if with_names or sys.stdout.isatty():
        print_table([*(count.name for count in counts), "path"], lines, numeric=range(len(counts)))
    else:
        print("\n".join("\t".join(map(visible, line)) for line in lines))
