"""The shipped results and one user's own, seen as one collection."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tokenizers_registry import UserError
from tokenizers_registry.sources import registry
from tokenizers_registry.system import home

from ... import shipped
from ...corpora import CorpusEntry, CorpusInfo, CorpusSource, corpus_entries, find_corpus
from ...read_options import ReadOptions
from . import stats
from .migrations import migrate, was_misread, was_read_by_column
from .store import Store
from .tally import Result, TokenizerInfo, with_unique_names


class Results:
    def __init__(
        self, folder: Path | None = None, stats_folder: Path = shipped.STATS, names_only: bool = False
    ) -> None:
        """`names_only` skips the migrations, which may load tokenizers, for a caller that looks up no result."""
        self.store = Store((folder or home()) / "results.sqlite")
        self._stats_folder = stats_folder
        if not names_only:
            migrate(self.store, (entry.source() for entry in registry.entries().values()))

    def tokenizers(self) -> list[TokenizerInfo]:
        """The shipped tokenizers, and those that the user has measured and not removed."""
        own = self.store.tokenizers()
        still_kept = registry.entries() if any(info.is_kept for info in own) else {}
        labelled = {info.label: info for info in own if not info.is_kept or info.name.lower() in still_kept}
        # A kept tokenizer keeps its name even if the catalog has gained it since.
        labelled |= stats.read(self._stats_folder).tokenizers | {
            name: info for name, info in labelled.items() if info.is_kept
        }
        # Options that change nothing make no second row.
        return with_unique_names(list({(info.name, info.key): info for info in labelled.values()}.values()))

    def own_corpora(self) -> list[CorpusInfo]:
        return [info for info in self.store.corpora() if info.name.lower() not in corpus_entries()]

    def corpus_named(self, name: str, options: ReadOptions | None) -> CorpusInfo:
        """The corpus as its results know it. A file is opened only if it has changed since it was measured.

        Without `options`, a name is never a path. One that is gone, or needs options that were not repeated, stands
        for what was last measured.
        """
        last = next((info for info in self.own_corpora() if info.name == name), None)
        if last and options is None:
            return last
        source = CorpusSource(name)
        try:
            source = find_corpus(name, options) if options else find_corpus(name, upload_named=lambda _: None)
            if source.path is None:
                return self.listed([corpus_entries()[name.lower()]])[0]
            if last and last.stamp == source.stamp:
                return last
            corpus = source.open()
            if not last or source.options.given() or not was_read_by_column(last, corpus):
                return corpus.info
        except UserError as error:
            if last is None or (options and options.given()) or (not last.reading and was_misread(source, error)):
                raise
        warnings.warn(f"{name} is taken as it was last measured. {last.reading}".strip(), stacklevel=1)
        return last

    def listed(self, wanted: Sequence[CorpusEntry]) -> list[CorpusInfo]:
        """Built-in corpora as their results know them. One that is not pinned stands for the last measured copy."""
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
