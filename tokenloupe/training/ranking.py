"""Rank a trained tokenizer against the catalog, on the held-out documents."""

from collections.abc import Callable, Iterable, MutableMapping
from contextlib import closing
from typing import Any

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
"""Few workers are used, because each may hold a tokenizer of several hundred megabytes."""
Counts = MutableMapping[tuple[str, str], tuple[TokenizerInfo, Result]]
"""Results on one corpus, by a source's name and key."""


def rank_in_catalog(
    trained: Source,
    report: dict[str, Any],
    corpus: Corpus,
    find: Callable[[str], Source],
    progress: Progress,
    *,
    download: bool = False,
    known: Counts | None = None,
    workers: int | None = None,
    background: bool = False,
) -> dict[str, Any]:
    """Return the fields that a ranking adds to the report. An extension's base takes part, wherever it is from.

    Without `download`, only the catalog's downloaded tokenizers take part. `find` turns a name into a source.
    Counts in `known` are reused, and new ones are added to it.
    """
    known = {} if known is None else known
    # A reconstruction has no vocabulary to compare a size with, and is slow to count.
    entries = [entry for entry in catalog.entries().values() if not entry.unofficial]
    # An entry of unknown size is gated, so downloading it would fail.
    names = [entry.name for entry in entries if entry.local_path() or (download and entry.vocab_size)]
    names += [report["extension"]["base"]] if report.get("extension") else []
    sources = [trained]
    failures: dict[str, Exception] = {}
    for name in dict.fromkeys(names):
        progress(0, f"fetching {name}")
        try:
            sources.append(find(name))
        except (UserError, OSError) as error:
            failures[name] = error

    def counting(share: float, name: str) -> None:
        progress(share, "ranking it" if name == trained.name else f"ranking it against {name}")

    needed = [source for source in sources if (source.name, source.key) not in known]
    with closing(LocalPool(workers or WORKERS, background)) as pool:
        for counted in count_each(needed, corpus, pool, counting):
            if counted.error:
                failures[counted.source.name] = counted.error
            else:
                known[counted.source.name, counted.source.key] = counted.tokenizer, counted.tally.result("", "")
    rows = ranked([known[source.name, source.key] for source in sources if source.name not in failures], corpus.info)
    return {
        "places": [row | {"is_trained": row["name"] == trained.name} for row in rows],
        "not_downloaded": [entry.name for entry in entries if entry.name not in names],
        "failures": failures,
    }


def ranked(counts: Iterable[tuple[TokenizerInfo, Result]], corpus: CorpusInfo) -> list[dict[str, Any]]:
    """Return a row for each tokenizer, best first, ranked by the rules of the leaderboard.

    `reason` says why a tokenizer has no rank. `changed` is the share of the documents that it changes by more than
    normalizing them.
    """
    assert corpus.key
    with scratch_folder() as folder:
        results = Results(folder, stats_folder=folder)
        for tokenizer, result in counts:
            results.store.save_names([tokenizer], [])
            results.store.save_result(tokenizer.key, corpus.key, result)
        standings = ranking.rank([corpus], measures.named("bytes/token"), results).standings
    return [
        {
            "name": standing.tokenizer.name,
            "vocab_size": standing.tokenizer.vocab_size,
            "bytes_per_token": standing.values[0],
            "rank": standing.rank,
            "reason": standing.reason,
            "changed": standing.damaged,
        }
        for standing in standings
    ]
