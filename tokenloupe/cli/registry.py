"""The commands `list`, `add` and `remove`."""

from typing import Annotated

import typer

import tokenizers_registry
from tokenizers_registry.loading import keep, supply
from tokenizers_registry.sources import registry

from ..api import listing
from .options import Json, Settings
from .output import print_json, print_table
from .terminal import Terminal


def list_tokenizers(as_json: Json = False) -> None:
    """List the built-in tokenizers and your own. Nothing is loaded or downloaded."""
    entries = listing.list_tokenizers()
    if as_json:
        print_json(entries)
        return
    rows = [
        [
            *(entry[key] or "" for key in ("name", "organization", "kind", "algorithm")),
            f"{entry['vocab_size']:,}" if entry["vocab_size"] else "unofficial" if entry.get("unofficial") else "?",
            "yes" if entry["measured"] else "no",
            ", ".join(entry["models"][:4]) + (", …" if entry["models"][4:] else ""),
        ]
        for entry in entries
    ]
    print_table(["name", "organization", "kind", "algorithm", "vocabulary", "measured", "models"], rows, numeric=[4])


def add(
    name: Annotated[str, typer.Argument(help="The name to keep the tokenizer under.")],
    spec: Annotated[str, typer.Argument(help="A file, folder, zip or Hub id.")],
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Copy a tokenizer into your own registry, or supply the files of a built-in one while offline.

    \b
    Examples:
      tokenloupe add mine path/to/tokenizer.json
      tokenloupe add my-words words.txt --set format=words
      tokenloupe add qwen3 path/to/Qwen3-0.6B
    """
    if not settings and supply(name, spec):
        tokenizer = Terminal().tokenizer(name)
    else:
        registry.check_free(name)
        tokenizer = keep(name, Terminal(settings).tokenizer(spec))
    if as_json:
        print_json({"name": name, "algorithm": tokenizer.algorithm, "vocab_size": tokenizer.vocab_size})
    else:
        print(f"Added {name}: {tokenizer.algorithm}, {tokenizer.vocab_size:,} ids. Use it with -t {name}.")


def remove(name: str, as_json: Json = False) -> None:
    """Take a tokenizer out of your own registry."""
    tokenizers_registry.remove(name)
    if as_json:
        print_json({"name": name})
    else:
        print(f"Removed {name}.")
