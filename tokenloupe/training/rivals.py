"""Rank a trained tokenizer against many others, on the text that it never saw."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from tokenizers_registry.sources import Source
from tokenizers_registry.system import scratch_folder

from ..compression import measures, ranking
from ..compression.measuring import LocalPool, Progress, shards_of, tasks
from ..compression.results import Result, Results, Tally, TokenizerInfo
from ..corpora import Corpus, CorpusInfo


class Counted(NamedTuple):
    tokenizer: TokenizerInfo
    result: Result


class Place(NamedTuple):
    name: str
    vocab_size: int
    bytes_per_token: float | None
    rank: int | None
    reason: str
    """Why it has no rank."""
    changed: float
    """The share of the documents that do not come back exactly."""


def count_each(
    sources: Sequence[Source], corpus: Corpus, workers: int, progress: Progress
) -> Iterator[tuple[Source, Counted | Exception]]:
    """Each one's counts, or why it has none.

    `measure` keeps all its tokenizers loaded, and stops at the first failure. Held-out text is short and the catalog
    is long, so here a worker holds one tokenizer at a time.
    """
    with closing(LocalPool(workers, background=True)) as pool:
        submitted = [(source, pool.submit(_count, source, corpus)) for source in sources]
        for done, (source, pending) in enumerate(submitted):
            outcome: Counted | Exception | None = None
            while outcome is None:
                progress(done / len(sources), source.name)
                try:
                    outcome = pending.result(timeout=0.2)
                except Exception as error:
                    outcome = None if isinstance(error, TimeoutError) else error
            yield source, outcome


def _count(source: Source, corpus: Corpus) -> Counted:
    run = tasks.Run()
    tokenizer = tasks.describe(run, source)
    gc.collect()
    tally = Tally()
    for shard in shards_of(corpus):
        tally.add(tasks.count(run, {tokenizer.key: source}, shard)[tokenizer.key])
    return Counted(tokenizer, tally.result(source.name, corpus.name))


def places(counts: Iterable[Counted], corpus: CorpusInfo) -> list[Place]:
    """Best first, by the leaderboard's own rules."""
    assert corpus.key
    with scratch_folder() as folder:
        results = Results(folder, stats_folder=folder)
        for tokenizer, result in counts:
            results.store.save_names([tokenizer], [])
            results.store.save_result(tokenizer.key, corpus.key, result)
        standings = ranking.rank([corpus], measures.named("bytes/token"), results).standings
    return [
        Place(each.tokenizer.name, each.tokenizer.vocab_size, each.values[0], each.rank, each.reason, 1 - each.lossless)
        for each in standings
    ]
