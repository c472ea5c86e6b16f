"""The kinds of argument that several commands take, and how each is read."""

import inspect
import os
import re
import traceback
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from ..read_options import ReadOptions

if TYPE_CHECKING:
    import pandas

    from tokenizers_registry import Spec, Tokenizer
    from tokenizers_registry.sources import Source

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


def token_count(size: TokenCount) -> int:
    """Read a number of tokens as people write it. `k` stands for a thousand, and `M` for a million.

    >>> [token_count(size) for size in (8192, "8,192", "8k", "1.5M")]
    [8192, 8192, 8000, 1500000]
    """
    text = str(size).strip().lower()
    if len(text) < 20 and _WHOLE_NUMBER.fullmatch(text):
        return int(text.replace(",", ""))
    if len(text) < 20 and (short := _SHORT_NUMBER.fullmatch(text)):
        return round(float(short[1]) * (1000 if short[2] == "k" else 1_000_000))
    from tokenizers_registry.errors import UserError, quoted

    raise UserError(f"{quoted(size)} is not a number of tokens. Write it like 8192, 8k or 1.5M.")


def tokenizer_of(spec: "Spec | None") -> "Tokenizer":
    from tokenizers_registry import load

    return load(default_tokenizer() if spec is None else spec)


def listed(names: Names) -> list[str]:
    return [os.fspath(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]


def specs_of(tokenizers: "Specs") -> "list[Spec]":
    return list(tokenizers) if isinstance(tokenizers, Iterable) and not isinstance(tokenizers, str) else [tokenizers]


def sources_of(tokenizers: "Specs") -> "list[Source]":
    """What is given by name is not loaded here, since the workers do that."""
    from tokenizers_registry.sources import resolve

    sources = []
    for spec in specs_of(tokenizers):
        if isinstance(spec, str | os.PathLike):
            sources.append(resolve(spec, {}))
            warn_of(sources[-1].notices)
        else:
            sources.append(tokenizer_of(spec).source)
    return sources


def warn_of(notices: Iterable[str]) -> None:
    """Each warning points at the caller's own line."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe()))
    own = takewhile(lambda name: name.startswith(("tokenloupe.", "contextlib")), modules)
    level = len(list(own)) + 1
    for notice in dict.fromkeys(notices):
        warnings.warn(notice, stacklevel=level)


@contextmanager
def open_corpora(
    corpora: Names, records: Records | None, options: ReadOptions, for_copying: bool = False
) -> "Iterator[list[Corpus]]":
    from tokenizers_registry import UserError

    from ..corpora import open_corpus, open_records

    names = [corpora] if isinstance(corpora, str | os.PathLike) else list(corpora)
    if hasattr(corpora, "columns") or not all(isinstance(each, str | os.PathLike) for each in names):
        raise UserError("corpora takes names and paths. Give data that is in memory as records=.")
    with ExitStack() as stack:
        opened = [open_corpus(name, options) for name in listed(names)]
        if records is not None:
            opened.append(stack.enter_context(open_records(records, options, for_copying)))
        warn_of(notice for corpus in opened for notice in corpus.notices)
        yield opened


def frame_of(rows: list[dict[str, Any]], corpora: "list[Corpus]", totals: list[Any]) -> "pandas.DataFrame":
    """`totals` starts with the documents and the skipped values of each corpus."""
    import pandas

    frame = pandas.DataFrame(rows)
    frame.attrs["read"] = {each.name: str(each.summary(*read)) for each, read in zip(corpora, totals, strict=False)}
    return frame
