"""What a worker does, on this machine or on a cluster."""

from dataclasses import dataclass, replace

from tokenizers_registry import Tokenizer, UserError, catalog, kept
from tokenizers_registry.source import Source

from .counting import Documents
from .shards import Shard
from .tally import Tally


@dataclass(frozen=True)
class TokenizerInfo:
    """What the leaderboard needs to know about a tokenizer."""

    name: str
    key: str
    """A hash of its content and options."""
    organization: str
    algorithm: str
    vocab_size: int
    link: str = ""
    is_kept: bool = False


# One run's tokenizers all stay loaded: every shard needs each of them, so a bounded cache would never hit.
_loaded: dict[str, dict[str, Tokenizer]] = {}


def _load(run: str, source: Source) -> Tokenizer:
    if run not in _loaded:
        _loaded.clear()
    tokenizers = _loaded.setdefault(run, {})
    if source.name not in tokenizers:
        tokenizers[source.name] = Tokenizer(source if source.path.exists() else _own_copy(source))
    return tokenizers[source.name]


def _own_copy(source: Source) -> Source:
    """On a cluster, the client's download folder may not be the worker's."""
    if source.name not in catalog.entries():
        raise UserError(f"A worker cannot find the files of {source.name}. Put them on a path that every worker sees.")
    return replace(source, path=catalog.entries()[source.name].source().path)


def describe(run: str, source: Source) -> TokenizerInfo:
    from tokenizers_registry.hub import HUB_ID

    tokenizer = _load(run, source)
    entry = catalog.entries().get(source.name) or kept.entries().get(source.name.lower())
    organization, link = (entry.organization, entry.homepage) if entry else ("yours", "")
    if (match := HUB_ID.fullmatch(source.name)) and "snapshots" in source.path.parts:
        organization, link = match["repo"].split("/")[0], f"https://huggingface.co/{match['repo']}"
    return TokenizerInfo(
        source.name,
        tokenizer.fingerprint,
        source.options.get("organization", organization),
        tokenizer.algorithm,
        tokenizer.vocab_size,
        link,
        is_kept=isinstance(entry, kept.KeptEntry),
    )


def count(run: str, sources: dict[str, Source], shard: Shard) -> dict[str, Tally]:
    """The shard's tally under each tokenizer, by key. It is read and split once for all of them."""
    tallies = {key: Tally() for key in sources}
    for texts in shard.batches():
        documents = Documents(texts)
        for key, source in sources.items():
            tokenizer = _load(run, source)
            if tokenizer.fingerprint != key:
                raise UserError(f"A worker has another {source.name} than this run began with. Use the same files.")
            with tokenizer.failures_explained():
                tallies[key].add(documents.tally(tokenizer.engine))
    return tallies
