"""Count one input with many tokenizers for the Playground's table, and work out a request's tool costs and cache.

Background processes count, so typing never waits. They divide the catalog between them. If one's part does not fit its
share of the memory, it keeps the tokenizers that are slowest to load, and loads the others anew for each input. On a
public server, a visitor's own tokenizers and long texts go to a process of that visitor's.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from tokenizers_registry import Tokenization, UserError
from tokenizers_registry.cache import TokenizerCache
from tokenizers_registry.sources import Source, catalog, prominence
from tokenizers_registry.system import Worker, WorkerForEachCaller, release_freed_memory, resident_bytes, usable_memory

from ..model_input import is_only_normalized, tokenized
from ..parallel.pools import usable_cores
from ..prefix_cache import LAST_TURNS, prefix_by_turn

Outcomes = dict[str, dict[str, Any] | Exception]
T = TypeVar("T")
_SHARE, _VISITORS_SHARE = 1 / 4, 1 / 32
"""The shares of the memory that the shared processes together, and a visitor's own one, may keep between counts."""
_FOR_LOADING = 2**30
"""These bytes are set aside before the shares. A load takes up to 450 MB more, and the server may load too."""
_MEMORY_A_PROCESS, _MOST_PROCESSES = 6 * 2**30, 3
_QUIET_SECONDS = 0.05
"""A process loads ahead only once it has been idle this long, so that a visitor's counts go first."""
_BYTES_A_CHARACTER = 250
"""Counting takes at most this much memory for each character of the input."""
_BATCH_SECONDS, _DEADLINE_SECONDS = 0.5, 120
_ENVIRONMENT = {"TOKENIZERS_PARALLELISM": "false", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
"""Huge pages take a tenth off the time of loading a tokenizer."""

_catalog = TokenizerCache(share=math.inf)
_own = TokenizerCache(share=1 / 32)
"""Users' own tokenizers come and go, so this cache has a limit and drops the least recently used."""


class Survey:
    def __init__(self) -> None:
        make = partial(Worker, background=True, environment=_ENVIRONMENT)
        processes = min(usable_cores(), usable_memory() // _MEMORY_A_PROCESS, _MOST_PROCESSES)
        self._workers = WorkerForEachCaller(make)
        self._shared = [self._workers.shared, *(make() for _ in range(processes - 1))]
        self._loaded_ahead: set[str] = set()

    def some_counts(
        self, names: Iterable[str], source_of: Callable[[str], Source], input: dict[str, Any], apart: bool = False
    ) -> Outcomes:
        """Count the input with as many of the named tokenizers as half a second allows, from the first on.

        A tokenizer that fails, or crashes the process, has its exception as its outcome and does not affect the others.
        With `apart`, even the catalog's tokenizers run in the visitor's own process.
        """
        outcomes: Outcomes = {}
        tasks: dict[Worker, dict[str, dict[str, Source]]] = defaultdict(lambda: defaultdict(dict))
        for name in names:
            try:
                source = source_of(name)
                # The models of one tokenizer are counted once, but each may lay a chat out in its own way.
                task = name if input["mode"] == "chat" else source.key
                tasks[self._worker_for(source, apart)][task][name] = source
            except Exception as error:
                outcomes[name] = error
        deadline = time.monotonic() + _BATCH_SECONDS

        def count_in(worker: Worker) -> None:
            for sources in tasks[worker].values():
                try:
                    count = self._call(worker, _count, next(iter(sources.values())), input)
                    outcomes.update({name: count | {"assumed": it.is_assumed} for name, it in sources.items()})
                except Exception as error:
                    outcomes.update(dict.fromkeys(sources, error))
                if time.monotonic() > deadline:
                    return

        with ThreadPoolExecutor() as threads:
            list(threads.map(count_in, tasks))
        if not apart:
            self.load_ahead(it for task in tasks.values() for named in task.values() for it in named.values())
        return outcomes

    def load_ahead(self, sources: Iterable[Source]) -> None:
        """Start loading those of the catalog's tokenizers that no earlier call has, while there is time and memory."""
        waiting = defaultdict(list)
        for source in sources:
            if source.built_in and source.name not in self._loaded_ahead:
                self._loaded_ahead.add(source.name)
                waiting[self._worker_for(source)].append(source)
        for worker, its_sources in waiting.items():
            threading.Thread(target=self._load_in, args=(worker, its_sources), daemon=True).start()

    def _load_in(self, worker: Worker, sources: list[Source]) -> None:
        for source in sources:
            while (since := worker.idle_since) is None or time.monotonic() - since < _QUIET_SECONDS:
                time.sleep(_QUIET_SECONDS / 2)
            with suppress(Exception):  # A count with this tokenizer will report the failure.
                worker.call(_load_if_it_fits, source, self._memory_of(worker), seconds=_DEADLINE_SECONDS)

    def details(
        self, source: Source, input: dict[str, Any], apart: bool = False
    ) -> tuple[list[dict[str, Any]], dict[str, Any] | UserError]:
        """Return a chat's tool costs, and the prefix cache's report on its last turns or else an error."""
        return self._call(self._worker_for(source, apart), _details, source, input)

    def _worker_for(self, source: Source, apart: bool = False) -> Worker:
        """Choose a tokenizer's process. Those that agree go to the same one, which holds equal tables only once."""
        if apart or not source.built_in:
            return self._workers.current
        entries = catalog.entries()
        families = sorted((name for name, entry in entries.items() if not entry.agrees_with), key=prominence)
        return self._shared[families.index(entries[source.name].agrees_with or source.name) % len(self._shared)]

    def _memory_of(self, worker: Worker) -> float:
        share = _SHARE / len(self._shared) if worker in self._shared else _VISITORS_SHARE
        return (usable_memory() - _FOR_LOADING) * share

    def _call(self, worker: Worker, function: Callable[[Tokenization], T], source: Source, input: dict[str, Any]) -> T:
        work = partial(_of_untruncated, function, source, input, self._memory_of(worker))
        return worker.call(work, seconds=_DEADLINE_SECONDS)


def _load_if_it_fits(source: Source, memory: float) -> None:
    if resident_bytes() < memory:
        tokenized(_catalog.get(source), "warm up é", "text", pair=None, add_special=False, max_length=None)


def _count(result: Tokenization) -> dict[str, Any]:
    labels = {"unofficial": not result.engine.has_ids, "estimate": result.is_estimate, "at_least": result.is_too_low}
    is_normalized = is_only_normalized(result)
    return {
        "count": result.count,
        "isLossy": result.lossless is False and not is_normalized,
        "isNormalized": is_normalized,
        **labels,
    }


def _details(result: Tokenization) -> tuple[list[dict[str, Any]], dict[str, Any] | UserError]:
    tools = [cost._asdict() for cost in result.tool_costs or ()]
    try:
        cache = prefix_by_turn(result, LAST_TURNS)
    except UserError as error:
        return tools, error
    return tools, cache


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
