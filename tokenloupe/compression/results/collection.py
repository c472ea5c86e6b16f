"""The shipped results and one user's own, seen as one collection."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import Source, registry
from tokenizers_registry.system import home

from ... import shipped
from ...corpora import Corpus, CorpusEntry, CorpusInfo, ReadOptions, corpus_entries, open_corpus, was_misread
from . import stats
from .store import Store
from .tally import Result, TokenizerInfo, told_apart


class Results:
    def __init__(self, folder: Path | None = None, stats_folder: Path = shipped.STATS) -> None:
        self.store = Store((folder or home()) / "results.sqlite")
        self._stats_folder = stats_folder

    def tokenizers(self, may_load: bool = True) -> list[TokenizerInfo]:
        """Unless it `may_load`, a kept tokenizer's key is not checked, and so is not fit to look results up by."""
        own = self.store.tokenizers()
        still_kept = registry.entries() if any(info.is_kept for info in own) else {}
        if may_load and still_kept:
            self.check_fingerprints(entry.source() for entry in still_kept.values())
            own = self.store.tokenizers()
        labelled = {info.label: info for info in own if not info.is_kept or info.name.lower() in still_kept}
        # A kept tokenizer keeps its name even if the catalog has gained it since.
        labelled |= stats.read(self._stats_folder).tokenizers | {
            name: info for name, info in labelled.items() if info.is_kept
        }
        # Options that change nothing make no second row.
        return told_apart(list({(info.name, info.key): info for info in labelled.values()}.values()))

    def own_corpora(self) -> list[CorpusInfo]:
        return [info for info in self.store.corpora() if info.name.lower() not in corpus_entries()]

    def corpus_at(self, name: str, read_options: ReadOptions) -> CorpusInfo:
        """What a path holds today. If it is gone, or needs options that were not repeated, what was last measured."""
        try:
            return open_corpus(name, read_options).info
        except UserError as error:
            last = {info.name: info for info in self.own_corpora()}.get(name)
            if last is None or read_options.given() or (not last.reading and was_misread(name, error)):
                raise
        warnings.warn(f"{name} is taken as it was last measured. {last.reading}".strip(), stacklevel=1)
        return last

    def check_reading(self, name: str, open_again: Callable[[], Corpus]) -> None:
        """Where the store does not say how a corpus was read, let its name stand for the way it is read today."""
        if any(info.name == name and not info.reading for info in self.own_corpora()):
            try:
                self.store.save_names([], [open_again().info])
            except UserError:
                self.store.forget("corpora", name)

    def check_fingerprints(self, sources: Iterable[Source]) -> None:
        """Likewise, let a stored tokenizer's name stand for the way it is read today. Each is loaded for that once."""
        unchecked = {info.name: info for info in self.store.unchecked_tokenizers()}
        for source in sources:
            if info := unchecked.get(source.name):
                with suppress(UserError):
                    self.store.save_names([replace(info, key=Tokenizer(source).fingerprint)], [])

    def listed(self, wanted: Sequence[CorpusEntry]) -> list[CorpusInfo]:
        """A corpus that is not pinned stands for the copy that was measured last."""
        measured = (
            {} if all(each.info.key for each in wanted) else {info.name: info.key for info in self.store.corpora()}
        )
        return [each.info if each.info.key else replace(each.info, key=measured.get(each.name)) for each in wanted]

    def get(self, tokenizer: TokenizerInfo, corpus: CorpusInfo) -> Result | None:
        return self.table([tokenizer], [corpus])[0][0]

    def table(self, tokenizers: Sequence[TokenizerInfo], corpora: Sequence[CorpusInfo]) -> list[list[Result | None]]:
        """A row for each tokenizer, with its result on each corpus."""
        own = self.store.results(corpus.key for corpus in corpora if corpus.key)
        is_any_shipped = not {corpus.key for corpus in corpora}.isdisjoint(_pinned_keys())
        published = stats.read(self._stats_folder).results if is_any_shipped else {}

        def cell(tokenizer: TokenizerInfo, corpus: CorpusInfo) -> Result | None:
            key = (tokenizer.key, corpus.key or "")
            fields = own.get(key) or published.get(key)
            return Result(tokenizer.name, corpus.name, **fields) if fields else None

        return [[cell(tokenizer, corpus) for corpus in corpora] for tokenizer in tokenizers]


@cache
def _pinned_keys() -> set[str | None]:
    return {entry.info.key for entry in corpus_entries().values()}
