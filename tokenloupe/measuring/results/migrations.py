"""Repairs for what earlier releases stored. Each changes a name's row alone, so no result is lost.

The first release misread some kinds of tokenizer and table. Its rows lack `settings` or `reading`, so once a row is
saved again, nothing here touches it.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.notices import Argument, Notice
from tokenizers_registry.sources import Source

from ...corpora import Corpus, CorpusInfo, CorpusSource, readers
from ...read_options import ReadOptions
from .store import Store

_RECORDS_SEEN = 100


def migrate(store: Store, tokenizers: Iterable[Source], corpora: Iterable[CorpusSource] = ()) -> None:
    """Let the names of these kept or uploaded files stand for the way that they are read today."""
    if old := {info.name: info for info in store.tokenizers(without="settings")}:
        for source in (each for each in tokenizers if each.name in old):
            with suppress(UserError):
                store.save_names([replace(old[source.name], key=Tokenizer(source).fingerprint)], [])
    # The second release stored a terminal's advice in `reading`.
    outdated = {info.name for info in store.corpora() if not info.reading or (" --" in info.reading and not info.stamp)}
    for corpus in (each for each in corpora if each.name in outdated):
        try:
            store.save_names([], [corpus.open().info])
        except UserError:
            store.forget("corpora", corpus.name)


def was_read_by_column(last: CorpusInfo, corpus: Corpus) -> bool:
    """Whether a file of training examples was last measured by some of its columns, as both releases had it."""
    return any(file.has_examples for file in corpus.files) and corpus.reading not in last.reading


def was_misread(source: CorpusSource, refusal: UserError) -> bool:
    """Whether the first release took a column by itself from a file that is now refused for having several.

    It saw only plain values at the top of the first records. If two of them held text, the user had to name one.
    A stored path may be relative to any folder, so this can be asked only when the user names it again.
    """
    if not (isinstance(refusal, readers.ColumnError) and source.path and source.path.is_file()):
        return False
    seen = 0
    for column in (each for fix in Notice(refusal).fixes if isinstance(fix, Argument) for each in fix.choices):
        file = readers.inspect(source.path, source.name, ReadOptions(column=column))[0]
        if len(file.columns[0]) == 1 and not (file.conversations or file.variant):
            seen += any(islice(readers.by_record(file, Counter()), _RECORDS_SEEN))
        if seen == 2:
            return False
    return True
