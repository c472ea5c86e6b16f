"""The command line. Only the module of the command that runs is imported, so none waits for another's libraries."""

import atexit
import gc
import os
import sys
import warnings
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from .. import __version__
from .command import Command
from .failures import failures_reported
from .heap import reserve_huge_pages
from .output import warn

_EXAMPLES = """\b
Examples:
  tokenloupe serve
  git diff | tokenloupe count -t gpt-4o
  tokenloupe cost -c tickets.csv --reply 300 --times 50k
  tokenloupe encode -t gpt-4o -t llama-3 "Hello, world"
  tokenloupe measure -t llama-3 -t mistral-v3 -c my-corpus.jsonl
  tokenloupe leaderboard -c flores/tha_Thai -c code/python
  tokenloupe check -t qwen3 -c train.jsonl --limit 4096 --keep clean.jsonl
  tokenloupe extend -t qwen3 -c cc100/el --add 4000 -o qwen3-greek
"""

_COMMANDS = {
    "serve": ("serve", "Start the web app."),
    "count": ("count", "Count the tokens of a text, of files or of a repository."),
    "cost": ("cost", "Show what a text or your traffic costs on several models."),
    "compare": ("compare", "Compare several texts, or the same data in several formats."),
    "cut": ("cut", "Shorten a text or a request until it fits."),
    "encode": ("encode", "Show the tokens of a text."),
    "decode": ("decode", "Turn token ids back into text."),
    "explain": ("explain", "Show step by step how each word became its tokens."),
    "prefix": ("prefix", "Find why a prefix cache misses."),
    "leaderboard": ("leaderboard", "Rank tokenizers by how few tokens they need."),
    "measure": ("measure", "Count your own corpora for the leaderboard."),
    "lengths": ("lengths", "Show how long a corpus's documents are."),
    "check": ("check", "Check a training set, or a model's tokenizer."),
    "diff": ("diff", "Find where two tokenizers differ."),
    "vocab": ("vocab", "List and search a vocabulary."),
    "overlap": ("vocab", "Count the entries that two vocabularies share."),
    "train": ("train", "Train a tokenizer."),
    "extend": ("extend", "Add tokens for your language to a model's tokenizer."),
    "list": ("registry", "List the built-in tokenizers and your own."),
    "add": ("registry", "Keep a tokenizer under a name of your own."),
    "remove": ("registry", "Remove a tokenizer that you kept."),
    "mcp": ("mcp", "Serve an agent over MCP."),
}
"""Each command's module, and its line in the list that `--help` prints."""


class _Commands(TyperGroup):
    """Lists the commands from the table above, and imports a command only when it is chosen."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        module = import_module(f".{_COMMANDS[name][0]}", __name__)
        chosen = typer.Typer(add_completion=False, rich_markup_mode=None)
        # `decode` takes -1 as an argument, so that its error can say that this is not an id.
        register = chosen.command(name, cls=Command, context_settings={"ignore_unknown_options": name == "decode"})
        register(getattr(module, "list_tokenizers" if name == "list" else name))
        return name, typer.main.get_command(chosen), rest


app = typer.Typer(
    name="tokenloupe",
    cls=_Commands,
    help="See how language models cut text into tokens, and what that text costs on each.",
    epilog=_EXAMPLES,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _name, (_, _summary) in _COMMANDS.items():
    app.command(_name, short_help=_summary)(lambda: None)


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
    if sys.argv[1:2] not in (["serve"], ["mcp"]):  # A server should give freed memory back.
        reserve_huge_pages()
    warnings.showwarning = lambda message, *_, **__: warn(message)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")  # type: ignore[union-attr]
    with failures_reported():
        # On Windows, Typer would expand `*`, `~` and `$` in every argument, the text to tokenize included.
        app(prog_name="tokenloupe", windows_expand_args=False)
