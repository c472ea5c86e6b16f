"""Tokenize what the Playground holds: a text, a chat or ids. It imports no Gradio, so a worker can run it."""

import time
from functools import lru_cache
from typing import Any

from tokenizers_registry import Tokenization, Tokenizer, UserError, catalog
from tokenizers_registry.ids import parse_ids
from tokenizers_registry.source import Source

_BATCH_SECONDS = 0.5


def tokenized(tokenizer: Tokenizer, text: str, mode: str, **options: Any) -> Tokenization:
    if mode == "ids":
        return tokenizer.tokenize_ids(parse_ids(text))
    if mode == "chat":
        return tokenizer.tokenize_chat(text, max_length=options["max_length"], truncation=options["truncation"])
    return tokenizer.tokenize(text, **options)


def counts_under(sources: list[Source], input: dict[str, Any]) -> dict[str, dict[str, Any] | None]:
    """The count under the first tokenizers, as many as a moment allows. None for one that refuses the input."""
    deadline = time.monotonic() + _BATCH_SECONDS
    counts: dict[str, dict[str, Any] | None] = {}
    uncut: dict[str, Any] = input | {"max_length": None}
    for source in sources:
        try:
            result = tokenized(_load(source), **uncut)
            counts[source.name] = {
                "count": result.count,
                "lossless": result.lossless,
                "isEstimate": result.overhead > 0,
            }
        except (UserError, OSError):
            counts[source.name] = None
        if time.monotonic() > deadline:
            break
    return counts


def _load(source: Source) -> Tokenizer:
    return (_from_catalog if source.name in catalog.entries() else _from_user)(source, source.key)


def _build(source: Source, key: str) -> Tokenizer:
    return Tokenizer(source)


# Every survey needs the whole catalog, so a smaller cache would never hit.
_from_catalog, _from_user = lru_cache(len(catalog.entries()))(_build), lru_cache(4)(_build)
