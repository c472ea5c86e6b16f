"""Feed the training documents to a trainer, and report the progress."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..corpora import Corpus
from ..parallel import Progress, batched, total_size
from .holdout import training_documents
from .workplace import Scratch

READ_SHARE = 0.3
"""Roughly the share of a run's time that is spent reading."""
_BATCH_CHARACTERS = 2**18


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
