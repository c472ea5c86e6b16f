"""Count one input with every tokenizer for the Playground's bar chart, and work out a request's tool costs and cache.

A background process counts, so typing never waits. If the whole catalog does not fit its share of the memory, it keeps
the tokenizers that are slowest to load, and loads the others anew for each input. On a public server, a visitor's own
tokenizers and long texts go to a process of that visitor's.
"""

import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from tokenizers_registry import Tokenization, UserError
from tokenizers_registry.cache import TokenizerCache
from tokenizers_registry.sources import Source, catalog
from tokenizers_registry.system import Worker, WorkerForEachCaller, release_freed_memory, resident_bytes, usable_memory

from .model_input import is_only_normalized, tokenized
from .prefix_cache import prefix_by_turn

T = TypeVar("T")
_SHARE, _VISITORS_SHARE = 1 / 4, 1 / 32
"""The shares of the memory that the shared process and a visitor's own process may keep between two counts."""
_FOR_LOADING = 2**30
"""These bytes are set aside before the shares. A load takes up to 450 MB more, and the server may load too."""
_BYTES_A_CHARACTER = 250
"""Counting takes at most this much memory for each character of the input."""
_BATCH_SECONDS, _DEADLINE_SECONDS = 0.5, 120
_LAST_TURNS = 8
"""Only this many turns are compared, because all the turns of a long conversation would take quadratic time."""

_catalog = TokenizerCache(share=math.inf)
_own = TokenizerCache(share=1 / 32)
"""Users' own tokenizers come and go, so this cache has a limit and drops the least recently used."""


class Survey:
    def __init__(self) -> None:
        environment = {"TOKENIZERS_PARALLELISM": "false"}
        self._workers = WorkerForEachCaller(lambda: Worker(background=True, environment=environment))
        self._seconds: dict[str, float] = {}

    def some_counts(
        self, names: Iterable[str], source_of: Callable[[str], Source], input: dict[str, Any], apart: bool = False
    ) -> dict[str, dict[str, Any] | Exception]:
        """Count the input with as many of the named tokenizers as half a second allows, the quickest first.

        A tokenizer that fails, or crashes the process, has its exception as its outcome and does not affect the others.
        With `apart`, even the catalog's tokenizers run in the visitor's own process.
        """
        outcomes: dict[str, dict[str, Any] | Exception] = {}
        deadline = time.monotonic() + _BATCH_SECONDS
        for name in sorted(names, key=lambda name: self._seconds.get(name, 0)):
            if (start := time.monotonic()) > deadline:
                break
            try:
                outcomes[name] = self._call(_count, source_of(name), input, apart)
            except Exception as error:
                outcomes[name] = error
            if name in catalog.entries() and not apart:
                self._seconds[name] = time.monotonic() - start
        return outcomes

    def details(
        self, source: Source, input: dict[str, Any], apart: bool = False
    ) -> tuple[list[dict[str, Any]], dict[str, Any] | UserError]:
        """Return a chat's tool costs, and the prefix cache's report on its last turns or else an error."""
        return self._call(_details, source, input, apart)

    def _call(self, function: Callable[[Tokenization], T], source: Source, input: dict[str, Any], apart: bool) -> T:
        worker = self._workers.current if apart or not source.built_in else self._workers.shared
        memory = (usable_memory() - _FOR_LOADING) * (_SHARE if worker is self._workers.shared else _VISITORS_SHARE)
        return worker.call(partial(_of_untruncated, function, source, input, memory), seconds=_DEADLINE_SECONDS)


def _count(result: Tokenization) -> dict[str, Any]:
    estimate = {"isEstimate": result.is_estimate, "isTooLow": result.is_too_low}
    return {
        "count": result.count,
        "lossless": result.lossless,
        "isNormalized": is_only_normalized(result),
        **estimate,
    }


def _details(result: Tokenization) -> tuple[list[dict[str, Any]], dict[str, Any] | UserError]:
    tools = [cost._asdict() for cost in result.tool_costs or ()]
    try:
        cache = prefix_by_turn(result, _LAST_TURNS)
    except UserError as error:
        return tools, error
    return tools, cache | {"isPartial": len(cache["turns"]) == _LAST_TURNS}


def _of_untruncated(function: Callable[[Tokenization], T], source: Source, input: dict[str, Any], memory: float) -> T:
    """Tokenize the whole input and apply `function`. This runs in the background process, within `memory` bytes."""
    _shrink_to(memory - _BYTES_A_CHARACTER * (len(input["text"]) + len(input["pair"] or "")))
    untruncated: dict[str, Any] = input | {"max_length": None}
    return function(tokenized((_catalog if source.built_in else _own).get(source), **untruncated))


def _shrink_to(memory: float) -> None:
    if resident_bytes() > memory:
        release_freed_memory()
    while resident_bytes() > memory and _catalog.drop_quickest():
        pass
