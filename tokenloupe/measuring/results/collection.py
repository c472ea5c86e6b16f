"""The shipped results and one user's own, seen as one collection."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers_registry.sources import registry
from tokenizers_registry.system import home

from ... import shipped
from ...corpora import CorpusEntry, CorpusInfo, corpus_entries
from . import stats
from .migrations import migrate
from .store import Store
from .tally import Result, TokenizerInfo, with_unique_names


class Results:
    def __init__(
        self, folder: Path | None = None, stats_folder: Path = shipped.STATS, names_only: bool = False
    ) -> None:
        """Open the results. A caller that only lists names sets `names_only`, since migrating may load tokenizers."""
        self.store = Store((folder or home()) / "results.sqlite")
        self._stats_folder = stats_folder
        if not names_only:
            migrate(self.store, (entry.source() for entry in registry.entries().values()))

    def tokenizers(self) -> list[TokenizerInfo]:
        """List the shipped tokenizers, and those that the user has measured and not removed."""
        own = self.store.tokenizers()
        still_kept = registry.entries() if any(info.is_kept for info in own) else {}
        labelled = {info.label: info for info in own if not info.is_kept or info.name.lower() in still_kept}
        # A kept tokenizer keeps its name even if the catalog has gained it since.
        labelled |= stats.read(self._stats_folder).tokenizers | {
            name: info for name, info in labelled.items() if info.is_kept
        }
        # If options do not change a tokenizer's key, it is listed once.
        return with_unique_names(list({(info.name, info.key): info for info in labelled.values()}.values()))

    def own_corpora(self) -> list[CorpusInfo]:
        return [info for info in self.store.corpora() if info.name.lower() not in corpus_entries()]

    def listed(self, entries: Sequence[CorpusEntry]) -> list[CorpusInfo]:
        """Describe built-in corpora. One that is not pinned to a hash gets the key of the copy last measured."""
        infos = [entry.info for entry in entries]
        measured = {} if all(info.key for info in infos) else {info.name: info.key for info in self.store.corpora()}
        return [info if info.key else replace(info, key=measured.get(info.name)) for info in infos]

    def get(self, tokenizer: TokenizerInfo, corpus: CorpusInfo) -> Result | None:
        return self.table([tokenizer], [corpus])[0][0]

    def table(self, tokenizers: Sequence[TokenizerInfo], corpora: Sequence[CorpusInfo]) -> list[list[Result | None]]:
        """Return a row for each tokenizer, holding its result on each corpus, or None where it has none."""
        own = self.store.results(corpus.key for corpus in corpora if corpus.key)
        is_any_shipped = not {corpus.key for corpus in corpora}.isdisjoint(stats.pinned_keys())
        published = stats.read(self._stats_folder).results if is_any_shipped else {}

        def cell(tokenizer: TokenizerInfo, corpus: CorpusInfo) -> Result | None:
            key = (tokenizer.key, corpus.key or "")
            fields = own.get(key) or published.get(key)
            return Result(tokenizer.name, corpus.name, **fields) if fields else None

        return [[cell(tokenizer, corpus) for corpus in corpora] for tokenizer in tokenizers]
