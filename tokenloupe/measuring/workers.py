"""Start a run over corpora: make a pool of the right size, and load the tokenizers in its workers."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from tokenizers_registry import UserError
from tokenizers_registry.engines import DisagreementError
from tokenizers_registry.notices import Notice
from tokenizers_registry.sources import Source

from ..parallel import shards
from ..parallel.loop import Progress
from ..parallel.pools import LocalPool, finished, usable_cores
from . import tasks
from .results import TokenizerInfo
from .tasks import Run

T = TypeVar("T")
OnFailure = Callable[[Source, UserError], None]


def again_if_wrong(attempt: Callable[[Run], T], run: Run) -> T:
    """Call `attempt`. If the fast counter disagrees with the engine, call it again without the fast counter."""
    try:
        return attempt(run)
    except DisagreementError as error:
        warnings.warn(f"{error} All of this run is counted again without it.", stacklevel=1)
        return attempt(replace(run, fast=False))


def pool_for(size: int, workers: int | None, background: bool, shard_bytes: int | None = None) -> LocalPool:
    """Make a pool for counting `size` bytes, by default with a worker for each core.

    A single shard gets a single worker, because loading a tokenizer takes longer than counting the shard.
    """
    is_large = size > (shard_bytes or shards.SHARD_BYTES)
    return LocalPool((usable_cores() if is_large else 1) if workers is None else workers, background)


def load_in_workers(
    pool: LocalPool,
    run: Run,
    sources: Sequence[Source],
    progress: Progress,
    notify: Callable[[str], None],
    on_failure: OnFailure | None,
    in_every_worker: bool,
) -> list[tuple[TokenizerInfo, Source]]:
    """Load each distinct tokenizer in the pool, and return the description and source of those that load."""
    sources = list({source.label: source for source in sources}.values())
    # With fewer tokenizers than workers, ask for each several times, so that all workers load it at once.
    asked = sources * (max(1, pool.size // len(sources)) if in_every_worker else 1)
    described = [pool.submit(tasks.describe_with_notices, run, source) for source in asked]
    loaded = []
    for source, pending in zip(sources, described, strict=False):
        finished(pending, lambda: progress(0, "loading"))
        try:
            info, notices = pending.result()
        except UserError as error:
            if on_failure is None:
                raise
            on_failure(source, error)
            continue
        loaded.append((info, source))
        for notice in notices:
            notify(Notice(f"{source.label}:", notice))
    return loaded
