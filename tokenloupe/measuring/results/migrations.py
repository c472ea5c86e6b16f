"""Repair the names under which earlier releases stored results. The results themselves are never changed.

The first release misread some kinds of tokenizer and table. Its rows lack `settings` or `reading`, so a row that has
been saved again is left alone. `schema.py` upgrades the file itself.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import Source

from ...corpora import CorpusSource
from .store import Store


def migrate(store: Store, tokenizers: Iterable[Source], corpora: Iterable[CorpusSource] = ()) -> None:
    """Point the names of these kept or uploaded files to the keys that the files have when they are read today."""
    if old := {info.name: info for info in store.tokenizers(without="settings")}:
        for source in (source for source in tokenizers if source.name in old):
            with suppress(UserError):
                store.save_names([replace(old[source.name], key=Tokenizer(source).fingerprint)], [])
    # The second release stored advice for the terminal in `reading`, which the page must not show.
    outdated = {info.name for info in store.corpora() if not info.reading or (" --" in info.reading and not info.stamp)}
    for corpus in (corpus for corpus in corpora if corpus.name in outdated):
        try:
            store.save_names([], [corpus.open().info])
        except UserError:
            store.forget("corpora", corpus.name)
