"""Resolve a CORPUS, which is a name or a path, to its source. Every interface finds and opens corpora here."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tokenizers_registry.errors import UnknownNameError, UserError, nearest, quoted
from tokenizers_registry.sources import DATASET_PREFIX, fetch_dataset

from ..read_options import ReadOptions
from . import folder
from .catalog import corpus_entries
from .corpus import Corpus, open_built_in, open_path, stamp_of, state_of
from .readers.fields import NO_CHAT

_NO_OPTIONS = ReadOptions()


class CorpusSource(NamedTuple):
    """A corpus that has not been read yet. A built-in one has no path, and is downloaded when it is opened."""

    name: str
    path: Path | None = None
    options: ReadOptions = _NO_OPTIONS
    notice: str = ""

    @property
    def stamp(self) -> str:
        """Return a hash of the files' sizes and times. While it stays the same, the corpus need not be read again."""
        paths = folder.paths_in(self.path, Counter()) if self.path else []
        return state_of({path: stamp_of(path) for path in paths}, self.options)

    def open(self) -> Corpus:
        if self.path:
            corpus = open_path(self.path, self.name, self.options)
            return replace(corpus, notices=[self.notice, *corpus.notices]) if self.notice else corpus
        if self.options.chat is True:
            raise UserError(f"{self.name} holds texts, not conversations.", NO_CHAT, "Or give a file of your own.")
        return open_built_in(corpus_entries()[self.name.lower()])


def find_corpus(
    name: str, options: ReadOptions = _NO_OPTIONS, upload_named: Callable[[str], CorpusSource | None] | None = None
) -> CorpusSource:
    """Find the built-in corpus, Hub data set or path of that name.

    The server passes `upload_named`, which looks up an upload. Data sets and paths are then not accepted.
    """
    entries = corpus_entries()
    if entry := entries.get(name.lower()):
        return CorpusSource(entry.name, None, options)
    if upload_named and (upload := upload_named(name)):
        return upload
    if not upload_named and name.startswith(DATASET_PREFIX):
        dataset = fetch_dataset(name)
        return CorpusSource(name, dataset.folder, options, dataset.notice)
    if not upload_named and name and os.path.exists(path := os.path.expanduser(name)):
        return CorpusSource(name, Path(path).absolute(), options)
    unknown = f"There is no corpus {quoted(name, 200)}."
    if titled := [entry.name for entry in entries.values() if entry.title.lower() == name.lower()]:
        raise UnknownNameError(f"{unknown} Did you mean {' or '.join(titled)}?")
    hint, own = nearest(name, (entry.name for entry in entries.values())), "an upload" if upload_named else "a path"
    raise UnknownNameError(f"{unknown}{hint} Give a built-in corpus such as cc100/en, or {own}.")


def open_corpus(name: str, options: ReadOptions = _NO_OPTIONS) -> Corpus:
    return find_corpus(name, options).open()
