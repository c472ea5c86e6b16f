"""Count a corpus under tokenizers without storing anything, as for held-out text."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tokenizers_registry.sources import Source

from ..corpora import Corpus
from ..parallel.loop import Progress, ShardJob, run_jobs
from ..parallel.pools import Pending, Pool
from ..parallel.shards import Shard, shards_of
from . import tasks
from .results import Tally, TokenizerInfo


class Counted(ShardJob[tuple[TokenizerInfo, Tally]]):
    """Counts a corpus with one tokenizer. If that fails, `error` says why, and the other tokenizers go on."""

    tokenizer: TokenizerInfo
    error: Exception | None = None

    def __init__(self, source: Source, corpus: Corpus, run: tasks.Run) -> None:
        super().__init__(corpus)
        self.source, self.label, self.tally, self._run = source, source.name, Tally(), run

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], tuple[TokenizerInfo, Tally]]]]:
        for shard in shards_of(self.corpus):
            yield shard, partial(tasks.describe_and_count, self._run, self.source, shard)

    def add(self, shard: Shard, outcome: Pending[tuple[TokenizerInfo, Tally]]) -> None:
        try:
            self.tokenizer, tally = outcome.result()
            self.tally.add(tally)
        except Exception as error:
            self.error = error


def count_each(sources: Sequence[Source], corpus: Corpus, pool: Pool, progress: Progress) -> list[Counted]:
    """Count a corpus with each tokenizer in turn, so that a worker holds only one of them at a time."""
    run = tasks.Run(in_turn=True)
    jobs = [Counted(source, corpus, run) for source in sources]
    run_jobs(jobs, pool, progress)
    return jobs


def count_one(source: Source, corpus: Corpus, pool: Pool, progress: Progress) -> Tally:
    """Count a corpus with one tokenizer, and raise its error if it fails."""
    (counted,) = count_each([source], corpus, pool, progress)
    if counted.error:
        raise counted.error
    return counted.tally
