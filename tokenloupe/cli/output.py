"""What commands print: JSON for programs, colours and tables on a terminal, and plain text in a pipe."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_MOST_ALIGNED_ROWS = 2000
"""Longer tables are not aligned, because Rich would take a minute over a whole vocabulary."""
_LOG_SECONDS = 10
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def visible(text: str) -> str:
    """Write control characters as escapes, so that a user's text cannot steer the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def print_text(text: str, end: str = "\n") -> None:
    """Print a user's text unchanged in a pipe, and with its control characters as escapes on a terminal."""
    print("\n".join(map(visible, text.split("\n"))) if sys.stdout.isatty() else text, end=end)


def warn(*parts: object) -> None:
    print(visible(worded(*parts)), file=sys.stderr)


def worded(*parts: object) -> str:
    """Join the parts of a `Notice` into one text, in which the advice names command-line flags."""
    from tokenizers_registry.notices import Argument, Fix, Notice

    def word(fix: Fix) -> str:
        if not isinstance(fix, Argument):
            return str(fix)
        if fix.value is False:
            return fix.filled("drop --chat" if fix.name == "chat" else f"add --no-{fix.name}")
        name = "price" if fix.name == "prices" else fix.name.replace("_", "-")
        flag = f"--{name}" + (f" {fix.value}" if isinstance(fix.value, str) else "")
        return fix.filled(flag if fix.value is None else f"add {flag}")

    return Notice(*parts).worded(word)


def uses_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int] = ()) -> None:
    """Print a table with aligned columns on a terminal. In a pipe, or if it is very long, separate them by tabs."""
    titles, *lines = (list(map(visible, row)) for row in [header, *rows])
    if not sys.stdout.isatty() or len(lines) > _MOST_ALIGNED_ROWS:
        print("\n".join("\t".join(line) for line in [titles, *lines]))
        return
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(title, justify="right" if index in numeric else "left") for index, title in enumerate(titles))
    table = Table(*columns, box=None, pad_edge=False)
    for line in lines:
        table.add_row(*line)
    # Users' text stays text. The width has no end, because Rich would shorten numbers to fit the terminal.
    console = Console(color_system="auto" if uses_colour() else None, markup=False, emoji=False, width=10**6)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip(" ") for line in captured.get().split("\n")), end="")


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Show progress as a bar on a terminal. In a log, write a line at most every ten seconds."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(total=1.0, bar_format="{desc} {percentage:3.0f}% |{bar}| {elapsed}<{remaining}", leave=False) as bar:

            def draw(share: float, name: str) -> None:
                bar.set_description_str(visible(name)[-40:], refresh=False)
                bar.update(share - bar.n)

            yield draw
        return
    last, shown = time.monotonic(), set()

    def log(share: float, name: str) -> None:
        nonlocal last
        if time.monotonic() - last > _LOG_SECONDS and (line := f"{share:.0%} {name}") not in shown:
            last = time.monotonic()
            shown.add(line)
            warn(line)

    yield log
