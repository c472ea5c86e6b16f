"""Count a corpus's lengths shard by shard, on the workers that measure."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tokenizers_registry import UserError
from tokenizers_registry.sources import Source

from ..corpora import Corpus, unchanged
from ..measuring import Run, Workers, again_if_wrong, started
from ..measuring.results import with_unique_names
from ..parallel import Pending, Progress, Shard, ShardJob, run_jobs, total_size
from . import counting
from .documents import record_shards, shard_bytes_for
from .tally import Lengths


def measure_lengths(
    sources: Sequence[Source],
    corpora: Sequence[Corpus],
    *,
    workers: int | None = None,
    background: bool = False,
    progress: Progress = lambda share, name: None,
) -> list[Lengths]:
    """One result for each tokenizer and corpus. If the corpora were opened for `chat`, a document is a conversation."""
    if not sources or not corpora:
        raise UserError("Lengths need at least one tokenizer and one corpus.")
    size, shard_bytes = total_size(corpora), shard_bytes_for(corpora)
    run = Run(fast=size > (shard_bytes or size) and not sources[1:])  # Each fast counter takes much memory.
    with started(sources, size, workers, background, progress, None, shard_bytes, run) as pool, unchanged(corpora):

        def attempt(run: Run) -> list[Lengths]:
            jobs = [_LengthsJob(corpus, pool._replace(run=run)) for corpus in corpora]
            run_jobs(jobs, pool.local, progress)
            return [tally for row in zip(*(job.tallies for job in jobs), strict=True) for tally in row]

        return again_if_wrong(attempt, run)


class _LengthsJob(ShardJob[tuple[list[Lengths], int]]):
    def __init__(self, corpus: Corpus, pool: Workers) -> None:
        super().__init__(corpus)
        infos, sources = map(list, zip(*pool.tokenizers, strict=True))
        self.tallies = [Lengths(info.name, corpus.name) for info in with_unique_names(infos)]
        self._count = partial(counting.count, pool.run, sources)
        self._records_before = 0

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], tuple[list[Lengths], int]]]]:
        for shard in record_shards(self.corpus):
            yield shard, partial(self._count, shard)

    def add(self, shard: Shard, outcome: Pending[tuple[list[Lengths], int]]) -> None:
        found, records = outcome.result()
        # Only a range of a file's bytes does not know how many records precede it.
        before = self._records_before if shard.files and shard.files[0].start else 0
        for tally, later in zip(self.tallies, found, strict=True):
            tally.add(later, before)
        self._records_before = before + records

    def finish(self) -> None:
        if not self.tallies[0].read:
            raise self.corpus.empty_error()
        for tally in self.tallies:
            tally.sum_up_left_out()
