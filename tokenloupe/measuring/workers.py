"""What every run over corpora begins with: a pool of the right size, with the tokenizers loaded."""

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
    """What `attempt` gives. If the fast counter is caught out, nothing of it is trusted, and all is counted again."""
    try:
        return attempt(run)
    except DisagreementError as error:
        warnings.warn(f"{error} All of this run is counted again without it.", stacklevel=1)
        return attempt(replace(run, fast=False))


def pool_for(size: int, workers: int | None, background: bool, shard_bytes: int | None = None) -> LocalPool:
    """By default every core, but one worker for one shard: loading a tokenizer takes longer than counting that."""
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
) -> Iterator[Workers]:
    """`size` is about how many bytes there are to count here."""
    sources = list({source.label: source for source in sources}.values())
    run = run or Run()
    is_large = size > (shard_bytes or shards.SHARD_BYTES)
    with closing(pool_for(size, workers, background, shard_bytes)) as pool:
        # Asking twice costs nothing, and has a second worker load the tokenizer while the first does.
        asked = [*sources] * (max(1, pool.size // len(sources)) if is_large else 1)
        described = [pool.submit(tasks.describe_with_notices, run, source) for source in asked]
        loaded = []
        for source, pending in zip(sources, described, strict=False):
            try:
                info, notices = finished(pending, lambda: progress(0, "loading")).result()
            except UserError as error:
                if on_failure is None:
                    raise
                progress(0, "loading")  # If it was this that raised, to stop the run, it does so again.
                on_failure(source, error)
                continue
            loaded.append((info, source))
            for notice in notices:
                warnings.warn(Notice(f"{source.label}:", notice), stacklevel=1)
        yield Workers(pool, run, loaded)
