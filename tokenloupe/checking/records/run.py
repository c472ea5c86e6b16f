"""Judge every record of some corpora, shard by shard, on the workers that measure."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from functools import partial

from tokenizers_registry.sources import Source

from ...corpora import Corpus, unchanged
from ...document_lengths import record_shards, shard_bytes_for
from ...measuring import Run, again_if_wrong, pool_for
from ...parallel import Pending, Progress, Shard, ShardJob, run_jobs, total_size
from .checked import CheckedRecords
from .judging import Judged, judge


class _CheckJob(ShardJob[Judged]):
    def __init__(self, corpus: Corpus, judge_shard: Callable[..., Judged]) -> None:
        super().__init__(corpus)
        self.judged, self._judge_shard = Judged(), judge_shard

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], Judged]]]:
        text_files = frozenset(file.name for file in self.corpus.files if file.format in {"lines", "file", "notebook"})
        for shard in record_shards(self.corpus):
            yield shard, partial(self._judge_shard, shard, text_files)

    def add(self, shard: Shard, outcome: Pending[Judged]) -> None:
        self.judged.add(outcome.result())


def check_records(
    source: Source,
    corpora: Sequence[Corpus],
    limit: int | None,
    allowed: Collection[str],
    workers: int | None,
    background: bool,
    progress: Progress,
) -> CheckedRecords:
    def attempt(run: Run) -> CheckedRecords:
        jobs = [_CheckJob(corpus, partial(judge, run, source, limit)) for corpus in corpora]
        run_jobs(jobs, pool, progress)
        return CheckedRecords.of([(job.corpus, job.judged) for job in jobs], limit, allowed)

    size, shard_bytes = total_size(corpora), shard_bytes_for(corpora)
    with closing(pool_for(size, workers, background, shard_bytes)) as pool, unchanged(corpora):
        return again_if_wrong(attempt, Run(fast=size > (shard_bytes or size)))
