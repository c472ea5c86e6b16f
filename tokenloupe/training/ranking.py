"""Rank a trained tokenizer against many others, on the text that it never saw."""

from collections.abc import Iterable, MutableMapping, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from tokenizers_registry import UserError
from tokenizers_registry.sources import Source, catalog
from tokenizers_registry.system import scratch_folder

from .. import ranking
from ..corpora import Corpus, CorpusInfo
from ..measuring import count_each
from ..measuring.results import Result, Results, TokenizerInfo
from ..parallel import LocalPool, Progress
from ..ranking import measures

WORKERS = 2
"""Each may hold a tokenizer of several hundred megabytes."""
Counts = MutableMapping[tuple[str, str], tuple[TokenizerInfo, Result]]
"""Results on one corpus, by a source's name and key."""


class RankedRow(NamedTuple):
    name: str
    vocab_size: int
    bytes_per_token: float | None
    rank: int | None
    reason: str
    """Why it has no rank."""
    changed: float
    """The share of the documents that it changes by more than normalizing them."""


class CatalogRank(NamedTuple):
    rows: list[RankedRow]
    left_out: int
    """How many of the catalog's tokenizers are not downloaded, or failed."""

    def to_dict(self) -> dict[str, Any]:
        return {"ranking": [row._asdict() for row in self.rows], "not_ranked": self.left_out}


class Ranking(NamedTuple):
    rows: list[RankedRow]
    failures: dict[str, Exception]
    """The tokenizers that could not be counted, by name."""


def rank_among(
    sources: Sequence[Source],
    corpus: Corpus,
    progress: Progress,
    known: Counts,
    workers: int | None = None,
    background: bool = False,
) -> Ranking:
    """Count the corpus under each source that is not `known` yet, and add those to it."""
    failures: dict[str, Exception] = {}
    needed = [source for source in sources if (source.name, source.key) not in known]
    with closing(LocalPool(workers or WORKERS, background)) as pool:
        for each in count_each(needed, corpus, pool, progress):
            if each.error:
                failures[each.source.name] = each.error
            else:
                known[each.source.name, each.source.key] = each.tokenizer, each.tally.result("", "")
    counts = [known[each.name, each.key] for each in sources if each.name not in failures]
    return Ranking(ranked(counts, corpus.info), failures)


def rank_in_catalog(trained: Source, corpus: Corpus, progress: Progress) -> CatalogRank:
    """Rank it among the catalog's tokenizers that need no download."""
    entries = catalog.entries().values()
    sources = [trained]
    for entry in entries:
        with suppress(UserError, OSError):  # It is counted as left out.
            sources += [entry.source()] if entry.local_path() else []
    rows, _ = rank_among(sources, corpus, progress, {})
    return CatalogRank(rows, len(entries) + 1 - len(rows))


def ranked(counts: Iterable[tuple[TokenizerInfo, Result]], corpus: CorpusInfo) -> list[RankedRow]:
    """A row for each tokenizer, best first, by the leaderboard's own rules."""
    assert corpus.key
    with scratch_folder() as folder:
        results = Results(folder, stats_folder=folder)
        for tokenizer, result in counts:
            results.store.save_names([tokenizer], [])
            results.store.save_result(tokenizer.key, corpus.key, result)
        standings = ranking.rank([corpus], measures.named("bytes/token"), results).standings
    return [
        RankedRow(each.tokenizer.name, each.tokenizer.vocab_size, each.values[0], each.rank, each.reason, each.damaged)
        for each in standings
    ]
