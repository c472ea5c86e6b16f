"""Start a run over corpora: make a pool of the right size, and load the tokenizers in its workers."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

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


class Workers(NamedTuple):
    local: LocalPool
    run: Run
    tokenizers: list[tuple[TokenizerInfo, Source]]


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


@contextmanager
def started(
    sources: Sequence[Source],
    size: int,
    workers: int | None,
    background: bool,
    progress: Progress,
    on_failure: OnFailure | None = None,
    shard_bytes: int | None = None,
    run: Run | None = None,
    notify: Callable[[str], None] = warnings.warn,
) -> Iterator[Workers]:
    """Start a pool for about `size` bytes of text, and load and describe each tokenizer in it."""
    sources = list({source.label: source for source in sources}.values())
    run = run or Run()
    is_large = size > (shard_bytes or shards.SHARD_BYTES)
    with closing(pool_for(size, workers, background, shard_bytes)) as pool:
        # Ask for each tokenizer several times, so that the other workers load it while the first one does.
        asked = [*sources] * (max(1, pool.size // len(sources)) if is_large else 1)
        described = [pool.submit(tasks.describe_with_notices, run, source) for source in asked]
        loaded = []
        for source, pending in zip(sources, described, strict=False):
            try:
                info, notices = finished(pending, lambda: progress(0, "loading")).result()
            except UserError as error:
                if on_failure is None:
                    raise
                progress(0, "loading")  # If the error came from `progress` stopping the run, this raises it again.
                on_failure(source, error)
                continue
            loaded.append((info, source))
            for notice in notices:
                notify(Notice(f"{source.label}:", notice))
        yield Workers(pool, run, loaded)
