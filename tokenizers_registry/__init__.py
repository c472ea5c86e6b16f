"""Load a tokenizer from a name or a file, and get its exact tokens and their spans.

>>> from tokenizers_registry import load
>>> load("llama-3").count("hello world")
2
"""

from . import pickling  # noqa: F401
from .chat import Part, ToolCost
from .errors import DownloadError, FormatError, UnknownNameError, UserError
from .loading import Spec, add, load
from .sources.registry import remove
from .tokenization import Segment, Token, Tokenization
from .tokenizer import Tokenizer

__all__ = [
    "DownloadError",
    "FormatError",
    "Part",
    "Segment",
    "Spec",
    "Token",
    "Tokenization",
    "Tokenizer",
    "ToolCost",
    "UnknownNameError",
    "UserError",
    "add",
    "load",
    "remove",
]
