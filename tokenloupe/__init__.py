"""See where tokenizers cut text, and measure which one suits your data. Each command is a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .shipped import __version__

if TYPE_CHECKING:
    from tokenizers_registry import Tokenization, Tokenizer, UserError, add, load, remove

    from .api.check import check
    from .api.compare import compare
    from .api.cost import cost
    from .api.counting import count, cut
    from .api.diff import diff
    from .api.leaderboard import leaderboard
    from .api.lengths import lengths
    from .api.listing import list_tokenizers
    from .api.measure import measure
    from .api.prefix import prefix
    from .api.tokens import decode, encode, explain, overlap, vocab
    from .api.training import extend, train
    from .serving import mcp, serve

_MODULES = {
    "tokenizers_registry": "Tokenization Tokenizer UserError add load remove",
    ".api.counting": "count cut",
    ".api.listing": "list_tokenizers",
    ".api.tokens": "decode encode explain overlap vocab",
    ".api.training": "extend train",
    ".serving": "mcp serve",
}
"""Where the public names are defined. Any other command has a module of its own name in `api`."""

__all__ = [
    "Tokenization",
    "Tokenizer",
    "UserError",
    "__version__",
    "add",
    "check",
    "compare",
    "cost",
    "count",
    "cut",
    "decode",
    "diff",
    "encode",
    "explain",
    "extend",
    "leaderboard",
    "lengths",
    "list_tokenizers",
    "load",
    "mcp",
    "measure",
    "overlap",
    "prefix",
    "remove",
    "serve",
    "train",
    "vocab",
]


def __getattr__(name: str) -> Any:
    """Import each name on first use, so that a program pays only for the commands that it runs."""
    name = "list_tokenizers" if name == "list" else name  # `list` is not in `__all__`, where it would hide Python's.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = next((module for module, names in _MODULES.items() if name in names.split()), f".api.{name}")
    return getattr(import_module(module, __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
