"""Split a corpus into nine tenths to train on, and a held-out tenth to evaluate the result on."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tokenizers_registry.system import scratch_folder

from ..corpora import Corpus, CorpusSource
from ..parallel import Progress, batched, total_size
from .output import writing
from .workplace import Scratch

ONE_IN = 10
READ_SHARE = 0.3
"""Roughly the share of a run's time that is spent reading."""
_BATCH_CHARACTERS = 2**18
_REMEMBERED = 100_000
_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 500, 2000


def split_held_out(
    corpora: Sequence[Corpus], read: list[tuple[int, Counter[str]]] | None = None
) -> Iterator[tuple[str, bool]]:
    """Yield each document, and whether it is held out. Copies of a held-out document are held out too.

    Every tenth new document is held out, which suits a small corpus. In a large one a hash takes over, to bound memory.
    For each corpus, its number of documents and what was skipped are appended to `read`.
    """
    decided: dict[int, bool] = {}
    for corpus in corpora:
        count, skipped = 0, Counter[str]()
        for document in corpus.documents(skipped):
            count += 1
            digest = zlib.crc32(document.encode())
            if len(decided) < _REMEMBERED:
                decided.setdefault(digest, len(decided) % ONE_IN == ONE_IN - 1)
            yield document, decided.get(digest, digest % ONE_IN == 0)
        if read is not None:
            read.append((count, skipped))


def training_documents(
    corpora: Sequence[Corpus], held_out: Path, read: list[tuple[int, Counter[str]]]
) -> Iterator[str]:
    """Yield the documents to train on, and write the others to the file `held_out`."""
    with writing(held_out, is_temporary=True), held_out.open("w", encoding="utf-8") as file:
        for document, is_held_out in split_held_out(corpora, read):
            if is_held_out:
                print(json.dumps({"text": document}, ensure_ascii=False), file=file)
            else:
                yield document
    if not any(count for count, _ in read):
        raise corpora[0].empty_error()


class Documents:
    """The training documents. Each iteration reads the corpora again, and writes the held-out documents to a file."""

    def __init__(self, corpora: Sequence[Corpus], special: Sequence[str], scratch: Scratch) -> None:
        self._corpora, self._special, self._held_out = corpora, special, scratch.held_out
        self.progress: Progress = scratch.progress
        self.read: list[tuple[int, Counter[str]]] = []

    def __iter__(self) -> Iterator[str]:
        self.read = []
        total, done = 0.9 * total_size(self._corpora) or 1, 0
        documents = between(self._special, training_documents(self._corpora, self._held_out, self.read))
        for batch in batched(documents, _BATCH_CHARACTERS, len):
            done += len("".join(batch).encode())
            self.progress(READ_SHARE * min(done / total, 1), "reading")
            yield from batch
        self.progress(READ_SHARE, "training")


def between(tokens: Sequence[str], documents: Iterable[str]) -> Iterable[str]:
    """Yield the text between added tokens. The model never sees the tokens themselves.

    >>> list(between(["<s>"], ["a<s>b", "<s>"]))
    ['a', 'b']
    """
    if not tokens:
        return documents
    split = re.compile("|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))).split
    return (part for document in documents for part in split(document) if part)


def open_held_out(path: Path, corpora: Sequence[Corpus]) -> Corpus | None:
    """Open the held-out documents as a corpus. Return None if the corpora were too small to hold any out."""
    if not path.stat().st_size:
        return None
    corpus = CorpusSource("the held-out text", path).open()
    return replace(corpus, info=replace(corpus.info, is_code=any(original.info.is_code for original in corpora)))


@contextmanager
def held_out_of(corpora: Sequence[Corpus], progress: Progress) -> Iterator[Corpus | None]:
    """Read the corpora again, and yield the same held-out documents that a training run on them had."""
    with scratch_folder() as folder:
        for _ in training_documents(corpora, path := folder / "held-out.jsonl", []):
            progress(0, "reading")
        yield open_held_out(path, corpora)


def sample_of(corpus: Corpus | None) -> list[str]:
    """Return the starts of a corpus's first documents, for checks that need only a sample."""
    documents = islice(corpus.documents(), _SAMPLE_DOCUMENTS) if corpus else ()
    return [document[:_SAMPLE_CHARACTERS] for document in documents]
