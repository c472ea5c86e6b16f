"""Measure tokenizers on corpora: find what is not stored yet, count it shard by shard, and keep it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial

from tokenizers_registry import UserError
from tokenizers_registry.cache import estimated_bytes
from tokenizers_registry.sources import Source
from tokenizers_registry.system import usable_memory

from ..corpora import Corpus
from ..parallel.loop import Progress, ShardJob, run_jobs
from ..parallel.pools import ClusterPool, LocalPool, Pending
from ..parallel.shards import Shard, plan_name, shards_of, total_size
from . import tasks
from .results import Result, Results, Tally, TokenizerInfo, with_unique_names
from .tasks import Run
from .workers import OnFailure, again_if_wrong, started

CHECKPOINT_SECONDS = 5.0
LARGE_BYTES = 2**23
"""Above this, a fast counter repays its building. It takes much memory, so the tokenizers then take turns."""


class _Job(ShardJob[dict[str, Tally]]):
    """One corpus under the tokenizers that still need it. Shards are added in order, so a count marks the progress."""

    def __init__(
        self, corpus: Corpus, sources: dict[str, Source], results: Results, on_cluster: bool, run: Run, force: bool
    ) -> None:
        super().__init__(corpus)
        self._run, self._sources, self._store, self._on_cluster = run, sources, results.store, on_cluster
        self._plan = plan_name(on_cluster)
        saved = {key: None if force else self._store.checkpoint(key, corpus.key, self._plan) for key in sources}
        self._done = {key: checkpoint[0] if checkpoint else 0 for key, checkpoint in saved.items()}
        self._tallies = {key: checkpoint[1] if checkpoint else Tally() for key, checkpoint in saved.items()}
        self._saved_at = time.monotonic()
        self._is_whole = True

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], dict[str, Tally]] | None]]:
        """A shard is counted under the tokenizers that did not count it in an earlier run."""
        done = dict(self._done)
        for index, shard in enumerate(shards_of(self.corpus, self._on_cluster)):
            sources = {key: source for key, source in self._sources.items() if index >= done[key]}
            yield shard, partial(tasks.count, self._run, sources, shard) if sources else None

    def add(self, shard: Shard, outcome: Pending[dict[str, Tally]]) -> None:
        tallies = outcome.result()
        self._is_whole = False  # Until the end: Ctrl-C in between must not save half a shard.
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
            self._store.save_result(key, self.corpus.key, self._tallies.pop(key).result("", ""))


def measure(
    sources: Sequence[Source],
    corpora: Sequence[Corpus],
    *,
    results: Results | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    background: bool = False,
    progress: Progress = lambda share, name: None,
    on_failure: OnFailure | None = None,
) -> list[Result]:
    """One result for each tokenizer and corpus.

    `background` lets every other process go first. With `on_failure`, a tokenizer that does not load is reported to it,
    and the others go on.
    """
    if not sources or not corpora:
        raise UserError("Measuring needs at least one tokenizer and one corpus.")
    results = results or Results()
    size = total_size(corpora)
    is_large = size > LARGE_BYTES
    run = Run(in_turn=is_large, fast=is_large)
    with ExitStack() as stack:
        local, _, loaded = stack.enter_context(
            started(sources, 0 if scheduler else size, workers, background, progress, on_failure, run=run)
        )
        infos = [info for info, _ in loaded]
        work = []
        for group in _groups(loaded, is_large):
            for corpus in {corpus.key: corpus for corpus in corpora}.values():
                needed = {info.key: source for info, source in group if force or not results.get(info, corpus.info)}
                work += [partial(_Job, corpus, needed, results, bool(scheduler))] if needed else []
        results.store.save_names(infos, [corpus.info for corpus in corpora])
        if work:
            pool = stack.enter_context(closing(ClusterPool(scheduler))) if scheduler else local
            again_if_wrong(lambda each: _run([job(each, force or each != run) for job in work], pool, progress), run)
    return [
        result for info in with_unique_names(infos) for corpus in corpora if (result := results.get(info, corpus.info))
    ]


def _groups(loaded: list[tuple[TokenizerInfo, Source]], is_large: bool) -> list[list[tuple[TokenizerInfo, Source]]]:
    """The tokenizers that count each shard together: all, unless they must take turns."""
    alone = [[each] for each in {each[0].key: each for each in loaded}.values()]
    if is_large:
        return alone
    if sum(estimated_bytes(info.vocab_size) for info, _ in loaded) > tasks.SHARE * usable_memory():
        return alone[::-1]  # The last to be described are still loaded.
    return [loaded]


def _run(jobs: list[_Job], pool: LocalPool | ClusterPool, progress: Progress) -> None:
    try:
        run_jobs(jobs, pool, progress)
    except BaseException:
        # This also names a file that has changed, which may be what looked like a broken record.
        for job in jobs:
            job.save_checkpoints()
        raise
    progress(1, "")
