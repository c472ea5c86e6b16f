"""Count the words that a tokenizer's model would be given. Memory grows only with the distinct words."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from tokenizers_registry.errors import as_user_error
from tokenizers_registry.exporting import bpe_file
from tokenizers_registry.text import distinct_words

from ..corpora import Corpus
from ..parallel import Pending, Shard, ShardJob, batched
from .holdout import between

SEPARATOR = "\ufdd0"
"""Separates words that were split beforehand. It is a Unicode noncharacter, so texts almost never contain it."""
_SHARD_CHARACTERS = 2**20


class Splitting(NamedTuple):
    stages: str
    """A normalizer and a pre-tokenizer, as JSON."""
    added_tokens: Sequence[str]
    is_local: bool
    """True if no word spans a space, so that each distinct stretch between spaces needs to be split only once."""


@cache
def word_splitter(stages: str) -> Callable[[str], list[str]]:
    """Return a function that splits a text into words, spelled as the model spells its entries."""
    from tokenizers import Tokenizer

    pipeline = Tokenizer.from_str(json.dumps(bpe_file([], []) | json.loads(stages)))
    normalize = pipeline.normalizer.normalize_str if pipeline.normalizer is not None else str
    split = pipeline.pre_tokenizer.pre_tokenize_str
    return lambda text: [word for word, _ in split(normalize(text))]


def count_words(splitting: Splitting, documents: Sequence[str]) -> Counter[str]:
    texts = list(between(splitting.added_tokens, documents))
    repeats = [1] * len(texts)
    if splitting.is_local and texts:
        texts, order, _ = distinct_words(texts)
        repeats = np.bincount(order).tolist()
    split, counts = word_splitter(splitting.stages), Counter[str]()
    with as_user_error("The split pattern gave up on this corpus ({reason}). Simplify it."):
        for text, times in zip(texts, repeats, strict=True):
            for word in split(text):
                counts[word] = counts.get(word, 0) + times
    return counts


class WordCounts(ShardJob[Counter[str]]):
    """Counts words in the workers. Documents are read here, because holding one out depends on those before it."""

    def __init__(self, corpora: Sequence[Corpus], documents: Iterator[str], splitting: Splitting) -> None:
        super().__init__(replace(corpora[0], files=[file for corpus in corpora for file in corpus.files]))
        self._documents, self._splitting = documents, splitting
        self.counts = Counter[str]()

    def tasks(self) -> Iterator[tuple[Shard, Callable[[], Counter[str]]]]:
        for batch in batched(self._documents, _SHARD_CHARACTERS, len):
            yield Shard(len("".join(batch).encode())), partial(count_words, self._splitting, batch)

    def add(self, shard: Shard, outcome: Pending[Counter[str]]) -> None:
        self.counts.update(outcome.result())
