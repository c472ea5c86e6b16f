"""See where tokenizers cut text, and measure which one suits your data."""

import os
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

    from tokenizers_registry import Tokenizer

__version__ = "0.1.0"
__all__ = ["__version__", "leaderboard", "measure"]

_Name = str | os.PathLike[str]


def measure(
    tokenizers: "_Name | Tokenizer | Sequence[_Name | Tokenizer]",
    corpora: _Name | Sequence[_Name],
    *,
    column: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> "pandas.DataFrame":
    """A row of counts for each tokenizer and corpus. What is stored already is not measured again, unless forced.

    >>> measure("llama-3", "sample/en").lossless_documents.tolist()
    [20]
    """
    import pandas

    from tokenizers_registry import Tokenizer
    from tokenizers_registry.resolve import resolve

    from .compression import corpora as all_corpora
    from .compression import measuring
    from .compression.readers import Reading

    specs = [tokenizers] if isinstance(tokenizers, str | os.PathLike | Tokenizer) else tokenizers
    sources = [spec.source if isinstance(spec, Tokenizer) else resolve(spec, {}) for spec in specs]
    opened = [all_corpora.open_corpus(name, Reading(column, split, encoding)) for name in _listed(corpora)]
    for notice in (notice for corpus in opened for notice in corpus.notices):
        warnings.warn(notice, stacklevel=2)
    results = measuring.measure(sources, opened, workers=workers, scheduler=scheduler, force=force)
    return pandas.DataFrame([result.to_dict() for result in results])


def leaderboard(
    corpora: _Name | Sequence[_Name] | None = None, measure: str = "b_tokens/g_bytes", search: str = ""
) -> "pandas.DataFrame":
    """A row for each tokenizer and corpus, best first, from stored results alone.

    >>> leaderboard(["cc100/zh-Hans"]).tokenizer[0]
    'qwen'
    """
    import pandas

    from .compression.ranking import ROW_FIELDS, board_for

    rows = board_for(_listed(corpora or []), measure).rows(search)
    return pandas.DataFrame(rows, columns=ROW_FIELDS).astype({"rank": "Int64"})


def _listed(names: _Name | Sequence[_Name]) -> list[str]:
    return [os.fspath(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]
