"""Fill `stats/` for the catalog's tokenizers on every pinned corpus within reach.

    make stats                          those that are on this machine
    make stats TOKENIZERS="bloom mt5"   those, downloaded if need be
    make stats TOKENIZERS=unmeasured    those with no results, likewise

What `stats/` holds already is kept, and an interrupted run resumes. Delete a tokenizer's file to measure it afresh.
"""

import shutil
import sys
from collections.abc import Callable
from typing import TypeVar

from tokenizers_registry import UserError
from tokenizers_registry.errors import nearest
from tokenizers_registry.sources import catalog
from tokenizers_registry.system import home
from tokenloupe import shipped
from tokenloupe.cli.output import progress_bar
from tokenloupe.corpora import Corpus, CorpusEntry, corpus_entries, open_corpus
from tokenloupe.measuring import measure
from tokenloupe.measuring.results import Results, stats

T = TypeVar("T")
U = TypeVar("U")


def within_reach(things: list[T], fetch: Callable[[T], U]) -> list[U]:
    reached = []
    for thing in things:
        try:
            reached.append(fetch(thing))
        except UserError as error:
            print(f"Skipped: {error}", file=sys.stderr)
    return reached


def open_pinned(entry: CorpusEntry) -> Corpus:
    corpus = open_corpus(entry.name)
    if corpus.key != entry.info.key:
        raise UserError(f"this copy of {entry.name} is not the pinned one.")
    return corpus


def chosen(names: list[str]) -> list[catalog.Entry]:
    entries = catalog.entries()
    if names == ["unmeasured"]:
        return [entry for name, entry in entries.items() if name not in stats.read(shipped.STATS).tokenizers]
    if unknown := [name for name in names if name not in entries]:
        sys.exit(f"The catalog has no {unknown[0]}.{nearest(unknown[0], entries)}")
    if names:
        return [entries[name] for name in names]
    if absent := [name for name, entry in entries.items() if not entry.local_path()]:
        print(f'Skipped, as not downloaded. Run: make stats TOKENIZERS="{" ".join(absent)}"', file=sys.stderr)
    return [entry for name, entry in entries.items() if name not in absent]


def main() -> None:
    pinned = [entry for entry in corpus_entries().values() if entry.info.key]
    sources = within_reach(chosen(sys.argv[1:]), catalog.Entry.source)
    if not sources:
        sys.exit("There is no tokenizer to measure.")
    corpora = within_reach(pinned, open_pinned)
    scratch = home() / "rebuild"
    results = Results(scratch)
    with progress_bar() as progress:
        measure(sources, corpora, results=results, progress=progress)

    tokenizers = results.store.tokenizers()
    for tokenizer, row in zip(tokenizers, results.table(tokenizers, [entry.info for entry in pinned]), strict=True):
        keyed = {str(entry.info.key): result for entry, result in zip(pinned, row, strict=True) if result}
        stats.write(shipped.STATS, tokenizer, keyed)
        print(f"{tokenizer.name}: {len(keyed)} of {len(pinned)} corpora")
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
