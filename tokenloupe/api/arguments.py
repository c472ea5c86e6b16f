"""The kinds of argument that several commands take, and how each is read."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from tokenizers_registry import Spec
from tokenizers_registry.errors import UserError, quoted

if TYPE_CHECKING:
    import pandas

    from ..corpora import Corpus

Specs = Spec | Sequence[Spec]
Name = str | os.PathLike[str]
Names = Name | Sequence[Name]
Records = Iterable[Any]
TokenCount = int | str
"""A number of tokens. As text, it may be written like `8k`."""

_WHOLE_NUMBER = re.compile(r"-?\d+|\d{1,3}(?:[,_]\d{3})+")
_SHORT_NUMBER = re.compile(r"(\d+(?:\.\d{1,3})?) ?([km])")


def default_tokenizer() -> str:
    """Return the tokenizer that every interface uses when none is named."""
    return os.environ.get("TOKENLOUPE_TOKENIZER") or "o200k_base"


def token_count(size: TokenCount, of: str = "tokens") -> int:
    """Read a number of tokens as people write it. `k` stands for a thousand, and `M` for a million.

    >>> [token_count(size) for size in (8192, "8,192", "8k", "1.5M")]
    [8192, 8192, 8000, 1500000]
    """
    text = str(size).strip().lower()
    if len(text) < 20 and _WHOLE_NUMBER.fullmatch(text):
        return int(text.replace(",", ""))
    if len(text) < 20 and (short := _SHORT_NUMBER.fullmatch(text)):
        return round(float(short[1]) * (1000 if short[2] == "k" else 1_000_000))
    raise UserError(f"{quoted(size)} is not a number of {of}. Write it like 8192, 8k or 1.5M.")


def listed(names: Names) -> list[str]:
    return [os.fspath(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]


def specs_of(tokenizers: Specs) -> list[Spec]:
    return list(tokenizers) if isinstance(tokenizers, Iterable) and not isinstance(tokenizers, str) else [tokenizers]


def frame_of(rows: list[dict[str, Any]], corpora: "list[Corpus]", totals: list[Any]) -> "pandas.DataFrame":
    """Make a DataFrame whose `attrs` say what was read. `totals` has each corpus's documents and skipped values."""
    import pandas

    frame = pandas.DataFrame(rows)
    frame.attrs["read"] = {
        corpus.name: str(corpus.summary(*read)) for corpus, read in zip(corpora, totals, strict=False)
    }
    return frame
