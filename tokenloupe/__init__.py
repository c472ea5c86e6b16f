"""See where tokenizers cut text, and measure which one suits your data. Each command is a function here."""

from typing import TYPE_CHECKING, Any

from .api.check import check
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
from .shipped import __version__

if TYPE_CHECKING:
    from tokenizers_registry import Tokenization, Tokenizer, UserError, add, load, remove

__all__ = [
    "Tokenization",
    "Tokenizer",
    "UserError",
    "__version__",
    "add",
    "check",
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
    """Import the library's names on first use, so that `--help` does not wait for NumPy."""
    if name == "list":  # It is not in `__all__`, where it would hide Python's own.
        return list_tokenizers
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import tokenizers_registry

    return getattr(tokenizers_registry, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
