"""The command line. Each command imports what it needs when it runs, so that none pays for another."""

import atexit
import gc
import os
import sys
import warnings
from typing import Annotated

import typer

from .. import __version__
from . import (
    check,
    count,
    cut,
    decode,
    diff,
    encode,
    explain,
    extend,
    leaderboard,
    lengths,
    mcp,
    measure,
    prefix,
    registry,
    serve,
    train,
    vocab,
)
from .command import Command
from .failures import failures_reported
from .output import warn

_EXAMPLES = """\b
Examples:
  tokenloupe serve
  git diff | tokenloupe count -t gpt-4o
  tokenloupe encode -t gpt-4o -t llama-3 "Hello, world"
  tokenloupe measure -t llama-3 -t mistral-v3 -c my-corpus.jsonl
  tokenloupe leaderboard -c flores/tha_Thai -c code/python
  tokenloupe check -t qwen3 -c train.jsonl --limit 4096 --keep clean.jsonl
  tokenloupe extend -t qwen3 -c cc100/el --add 4000 -o qwen3-greek
"""

app = typer.Typer(
    name="tokenloupe",
    help="See where tokenizers cut text, and measure which one suits your data.",
    epilog=_EXAMPLES,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command("list")(registry.list_tokenizers)
app.command()(registry.add)
app.command()(registry.remove)
app.command()(count.count)
app.command()(cut.cut)
app.command()(prefix.prefix)
app.command()(encode.encode)
app.command(context_settings={"ignore_unknown_options": True})(decode.decode)  # So that -1 is named as a bad id.
app.command()(explain.explain)
app.command()(measure.measure)
app.command()(lengths.lengths)
app.command()(leaderboard.leaderboard)
app.command()(vocab.vocab)
app.command()(vocab.overlap)
app.command()(diff.diff)
app.command()(check.check)
app.command()(train.train)
app.command()(extend.extend)
for _command in app.registered_commands:
    _command.cls = Command


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tokenloupe {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    pass


def main() -> None:
    # Nothing here multiplies matrices, and starting NumPy's threads takes longer than encoding a line.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage, and nothing needs collecting at the end.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.showwarning = lambda message, *_, **__: warn(message)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")  # type: ignore[union-attr]
    with failures_reported():
        # On Windows, Typer would expand `*`, `~` and `$` in every argument, the text to tokenize included.
        app(prog_name="tokenloupe", windows_expand_args=False)
