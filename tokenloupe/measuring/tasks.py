"""The functions that run in a measuring worker, on this machine or on a cluster."""

import uuid
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.cache import TokenizerCache
from tokenizers_registry.engines import FastCounter, FastWords
from tokenizers_registry.formats import learnt_from
from tokenizers_registry.loading import loaded
from tokenizers_registry.sources import HUB_ID, Source, catalog, registry

from ..parallel.shards import Shard
from .counting import Documents
from .results import Tally, TokenizerInfo

SHARE = 1 / 8
"""The share of the memory that a worker's tokenizers may fill. If they need more, they run one by one."""
_counters: WeakKeyDictionary[Tokenizer, FastCounter | FastWords | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Run:
    """A run's settings for its workers. A worker that sees a new run unloads the tokenizers of the last one."""

    in_turn: bool = False
    """Whether the tokenizers run one by one, so that a worker keeps only the latest loaded."""
    fast: bool = False
    """Whether to count with gigatoken or tokie, for the tokenizers that they count exactly."""
    is_inline: bool = False
    """Whether the caller's own process counts, with the tokenizers that it has loaded."""
    id: uuid.UUID = field(default_factory=uuid.uuid4)


@lru_cache(1)
def _cache_of(run: Run) -> TokenizerCache:
    return loaded if run.is_inline else TokenizerCache(share=0 if run.in_turn else SHARE)


def load(run: Run, source: Source) -> Tokenizer:
    return _cache_of(run).get(source if source.path.exists() else _own_copy(source))


def _own_copy(source: Source) -> Source:
    """Find this worker's copy of a catalog tokenizer, since a cluster's workers may not see the client's files."""
    if source.name not in catalog.entries():
        raise UserError(f"A worker cannot find the files of {source.name}. Put them on a path that every worker sees.")
    return replace(source, path=catalog.entries()[source.name].source().path)


def describe(run: Run, source: Source) -> tuple[TokenizerInfo, list[str]]:
    """Return the tokenizer's description, and the notices from loading it that its source does not have already."""
    tokenizer = load(run, source)
    kept = registry.entries().get(source.name.lower())
    entry = kept if kept and source.stored else catalog.entries().get(source.name) or kept
    organization, link = (entry.organization, entry.homepage) if entry else ("yours", "")
    if (match := HUB_ID.fullmatch(source.name)) and "snapshots" in source.path.parts:
        organization, link = match["repo"].split("/")[0], f"https://huggingface.co/{match['repo']}"
    info = TokenizerInfo(
        source.name,
        tokenizer.fingerprint,
        source.options.get("organization", organization),
        tokenizer.algorithm,
        tokenizer.known_vocab_size,
        link,
        is_kept=isinstance(entry, registry.KeptEntry),
        settings=source.settings,
        only_normalizes=tokenizer.engine.only_normalizes,
        is_unofficial=source.is_unofficial,
        learnt_from=sorted(learnt_from(source)),
    )
    return info, [notice for notice in tokenizer.notices if notice not in source.notices]


def describe_and_count(run: Run, source: Source, shard: Shard) -> tuple[TokenizerInfo, Tally]:
    info, _ = describe(run, source)
    return info, count(run, {info.key: source}, shard)[info.key]


def count(run: Run, sources: dict[str, Source], shard: Shard) -> dict[str, Tally]:
    """Return the shard's tally for each tokenizer, by key. The shard is read and split once for all of them."""
    tallies = {key: Tally() for key in sources}
    skipped: Counter[str] = Counter()
    for texts in shard.batches(skipped):
        documents = Documents(texts)
        for key, source in sources.items():
            tokenizer = load(run, source)
            if tokenizer.fingerprint != key:
                raise UserError(f"A worker's copy of {source.name} differs. Give every worker the same files.")
            engine, faster = tokenizer.engine, _faster(run, tokenizer)
            with tokenizer.failures_explained():
                if isinstance(faster, FastCounter):
                    tallies[key].add(documents.fast_tally(engine, faster))
                else:
                    tallies[key].add(documents.tally(engine, faster))
    for tally in tallies.values():
        tally.skipped = skipped
    return tallies


def _faster(run: Run, tokenizer: Tokenizer) -> FastCounter | FastWords | None:
    """Return the tokenizer's gigatoken or tokie counter, or None if it has none or the run is too small for it."""
    engine = tokenizer.engine
    if run.fast and tokenizer not in _counters:
        if run.in_turn:  # Only a large run goes in turn.
            _counters[tokenizer] = FastCounter.of(engine) or FastWords.of(engine)
        else:
            _counters[tokenizer] = FastCounter.of(engine) if engine.counts_slowly else None
    return _counters[tokenizer] if run.fast else None
