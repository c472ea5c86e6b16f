"""Measure tokenizers on corpora: find what is not stored yet, count it shard by shard, and keep it."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from tokenizers_registry import UserError
from tokenizers_registry.cache import estimated_bytes
from tokenizers_registry.engines import DisagreementError
from tokenizers_registry.notices import Notice
from tokenizers_registry.sources import Source
from tokenizers_registry.system import usable_memory

from ..corpora import Corpus, unchanged
from ..parallel import shards
from ..parallel.loop import Progress, ShardJob, run_jobs
from ..parallel.pools import ClusterPool, InlinePool, LocalPool, Pending, Pool, finished, usable_cores
from ..parallel.shards import Shard, plan_name, shards_of, total_size
from . import tasks
from .results import Result, Results, Tally, TokenizerInfo, with_unique_names
from .results.stats import pinned_keys
from .tasks import Run
from .unstored import count_one

T = TypeVar("T")
OnFailure = Callable[[Source, UserError], None]
CHECKPOINT_SECONDS = 5.0
LARGE_BYTES = 2**23
"""Above this size, building a fast counter pays off. It takes much memory, so the tokenizers then run one by one."""
MEDIUM_BYTES = 2**21
"""Above this size, it already pays off for a single tokenizer whose engine counts slowly."""


class _Job(ShardJob[dict[str, Tally]]):
    """Counts one corpus with the tokenizers that have no result on it yet.

    Shards are added in order, so the number of finished shards is enough to resume from.
    """

    def __init__(
        self, corpus: Corpus, sources: dict[str, Source], results: Results, on_cluster: bool, run: Run, force: bool
    ) -> None:
        super().__init__(corpus)
        self._run, self._sources, self._store, self._on_cluster = run, sources, results.store, on_cluster
        self._plan = plan_name(on_cluster)
        saved = {key: None if force else self._store.checkpoint(key, corpus.key, self._plan) for key in sources}
        self._done = {key: checkpoint[0] if checkpoint else 0 for key, checkpoint in saved.items()}
        self._tallies = {key: checkpoint[1] if checkpoint else Tally() for key, checkpoint in saved.items()}
        self._resumed = {key for key, checkpoint in saved.items() if checkpoint}
        self._saved_at = time.monotonic()
        self._is_whole = True

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], dict[str, Tally]] | None]]:
        """Yield each shard's task, leaving out the tokenizers that counted that shard in an earlier run."""
        done = dict(self._done)
        for index, shard in enumerate(shards_of(self.corpus, self._on_cluster)):
            sources = {key: source for key, source in self._sources.items() if index >= done[key]}
            yield shard, partial(tasks.count, self._run, sources, shard) if sources else None

    def add(self, shard: Shard, outcome: Pending[dict[str, Tally]]) -> None:
        tallies = outcome.result()
        self._is_whole = False  # A Ctrl-C during this loop must not save a checkpoint with half a shard in it.
        for key, tally in tallies.items():
            self._tallies[key].add(tally)
            self._done[key] += 1
        self._is_whole = True
        if time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
            self.save_checkpoints()

    def save_checkpoints(self) -> None:
        if self._tallies:
            self.corpus.check_unchanged()
        for key, tally in self._tallies.items():
            if self._is_whole and self._done[key]:
                self._store.save_checkpoint(key, self.corpus.key, self._plan, self._done[key], tally)
        self._saved_at = time.monotonic()

    def finish(self) -> None:
        self.corpus.check_unchanged()
        for key in list(self._tallies):
            if not self._tallies[key].counts["documents"]:
                raise self.corpus.empty_error()
            result = self._tallies.pop(key).result("", "")
            if key in self._resumed and self.corpus.key not in pinned_keys():
                # The checkpoint did not hold the lost text, so this run has seen only a part of it.
                result = replace(result, oov={}, changes=[])
            self._store.save_result(key, self.corpus.key, result)


def measure(
    sources: Sequence[Source],
    corpora: Sequence[Corpus],
    *,
    results: Results | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    with_oov: bool = False,
    background: bool = False,
    progress: Progress = lambda share, name: None,
    notify: Callable[[str], None] = warnings.warn,
    on_failure: OnFailure | None = None,
) -> list[Result]:
    """Return a result for each tokenizer and corpus, counting only those that are not stored yet.

    Args:
        with_oov: Fill in each result's `oov`. For a user's corpus that is not stored, so it may take another pass.
        background: Run the workers at the lowest priority.
        notify: Is told what was assumed in loading a tokenizer.
        on_failure: Is told of a tokenizer that does not load, and the others go on. Without it, that is an error.
    """
    if not sources or not corpora:
        raise UserError("Measuring needs at least one tokenizer and one corpus.")
    results = results or Results()
    size = total_size(corpora)
    is_large = size > LARGE_BYTES
    with ExitStack() as stack:
        local_size = 0 if scheduler else size
        local = stack.enter_context(closing(pool_for(local_size, workers, background)))
        is_fast = is_large or (len(sources) == 1 and size > MEDIUM_BYTES)
        run = Run(in_turn=is_large, fast=is_fast, is_inline=isinstance(local, InlinePool))
        loaded = _load_in_workers(local, run, sources, progress, notify, on_failure, local_size > shards.SHARD_BYTES)
        infos = with_unique_names([info for info, _ in loaded])
        work = []
        for group in _groups(loaded, is_large):
            for corpus in {corpus.key: corpus for corpus in corpora}.values():
                needed = {info.key: source for info, source in group if force or not results.get(info, corpus.info)}
                work += [partial(_Job, corpus, needed, results, bool(scheduler))] if needed else []
        results.store.save_names([info for info, _ in loaded], [corpus.info for corpus in corpora])
        if work:
            pool = stack.enter_context(closing(ClusterPool(scheduler))) if scheduler else local

            def count(attempt: Run) -> None:
                _run([job(attempt, force or attempt != run) for job in work], pool, progress)

            again_if_wrong(count, run)
        found = []
        for info, (_, source) in zip(infos, loaded, strict=True):
            for corpus in corpora:
                result = results.get(info, corpus.info)
                if result and with_oov and result.oov_chars and result.lacks_lost_text:
                    with unchanged([corpus]):
                        result = result.with_lost_text(count_one(source, corpus, local, progress))
                found += [result] if result else []
    return found


def again_if_wrong(attempt: Callable[[Run], T], run: Run) -> T:
    """Call `attempt`. If the fast counter disagrees with the engine, call it again without the fast counter."""
    try:
        return attempt(run)
    except DisagreementError as error:
        warnings.warn(f"{error} All of this run is counted again without it.", stacklevel=1)
        return attempt(replace(run, fast=False))


def pool_for(size: int, workers: int | None, background: bool, shard_bytes: int | None = None) -> Pool:
    """Make a pool for counting `size` bytes, by default with a worker for each core.

    A single shard gets a single worker, because loading a tokenizer takes longer than counting the shard. A corpus
    of up to a quarter of a shard is counted in this process, which may have loaded the tokenizers already. A server's
    `background` work always goes to a worker.
    """
    if 0 < size <= shards.SHARD_BYTES // 4 and workers is None and not background:
        return InlinePool()
    is_large = size > (shard_bytes or shards.SHARD_BYTES)
    return LocalPool((usable_cores() if is_large else 1) if workers is None else workers, background)


def _load_in_workers(
    pool: Pool,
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
    described = [pool.submit(tasks.describe, run, source) for source in asked]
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


def _groups(loaded: list[tuple[TokenizerInfo, Source]], is_large: bool) -> list[list[tuple[TokenizerInfo, Source]]]:
    """Group the tokenizers that count each shard together. That is all of them, unless memory is short."""
    distinct = {info.key: (info, source) for info, source in loaded}.values()
    # Claude's families stay together, because those with one vocabulary share most of their work.
    families = [(info, source) for info, source in distinct if info.is_unofficial]
    alone = [[pair] for pair in distinct if pair not in families] + ([families] if families else [])
    if is_large:
        return alone
    if sum(estimated_bytes(info.vocab_size) for info, _ in loaded) > tasks.SHARE * usable_memory():
        return alone[::-1]  # Start with the tokenizers that were described last, because they are still loaded.
    return [loaded]


def _run(jobs: list[_Job], pool: Pool, progress: Progress) -> None:
    try:
        run_jobs(jobs, pool, progress)
    except BaseException:
        # Saving also reports a file that has changed, which may be the real cause of a broken record.
        for job in jobs:
            job.save_checkpoints()
        raise
    progress(1, "")
