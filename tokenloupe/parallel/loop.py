"""The one loop over shards. A `ShardJob` says what a worker does with each, and adds up what comes back."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar

from ..corpora import Corpus
from .pools import ClusterPool, LocalPool, Pending, finished
from .shards import Shard, total_size

T = TypeVar("T")
Progress = Callable[[float, str], None]
"""Called several times a second with the share that is done and what is in work. It may raise to stop the run."""


class ShardJob(Generic[T]):
    """One pass over a corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.label = corpus, corpus.name

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], T] | None]]:
        """Each shard with the call that a worker makes for it, or None if it needs no work."""
        raise NotImplementedError

    def add(self, shard: Shard, outcome: Pending[T]) -> None:
        """Take in a finished call. They arrive in the order of `tasks`."""
        raise NotImplementedError

    def finish(self) -> None:
        """Runs after the last `add`."""


def run_jobs(jobs: Sequence[ShardJob[T]], pool: LocalPool | ClusterPool, progress: Progress) -> None:
    """Only so many shards are read ahead that every worker stays busy, so memory stays flat."""
    total, done = total_size([job.corpus for job in jobs]) or 1, 0
    steps: deque[Callable[[], None]] = deque()

    def collect(job: ShardJob[T], shard: Shard, pending: Pending[T] | None) -> None:
        nonlocal done
        if pending:
            job.add(shard, finished(pending, partial(progress, min(done / total, 0.99), job.label)))
        done += shard.size

    for job in jobs:
        for shard, task in job.tasks():
            steps.append(partial(collect, job, shard, pool.submit(task) if task else None))
            while len(steps) > 3 * pool.size + 2:
                steps.popleft()()
        steps.append(job.finish)
    while steps:
        steps.popleft()()
