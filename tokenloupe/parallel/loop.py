"""The loop that hands shards to workers. A `ShardJob` says what to do with a shard, and adds up the outcomes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar

from ..corpora import Corpus
from .pools import Pending, Pool, finished
from .shards import Shard, total_size

T = TypeVar("T")
Progress = Callable[[float, str], None]
"""Called several times a second with the share that is done and the current job's label. It may raise to stop."""


class ShardJob(Generic[T]):
    """One pass over a corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.label = corpus, corpus.name

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], T] | None]]:
        """Yield each shard with the call that a worker makes for it, or with None if the shard needs no work."""
        raise NotImplementedError

    def add(self, shard: Shard, outcome: Pending[T]) -> None:
        """Take in the outcome of one shard's call. Outcomes arrive in the order of `tasks`."""
        raise NotImplementedError

    def finish(self) -> None:
        """Complete the job. This is called once, after the last `add`."""


def run_jobs(jobs: Sequence[ShardJob[T]], pool: Pool, progress: Progress) -> None:
    """Run the jobs on the pool, reading just enough shards ahead to keep every worker busy."""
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
