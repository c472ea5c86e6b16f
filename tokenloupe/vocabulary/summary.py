"""Summarise a vocabulary: its scripts, its entries' lengths, its numbers, and the entries that a corpus never uses."""

from collections import Counter
from contextlib import closing

import numpy as np

from tokenizers_registry import Tokenizer
from tokenizers_registry.text import Integers, Mask

from ..corpora import Corpus
from ..measuring import count_one
from ..parallel import LocalPool, Progress
from . import scripts
from .entries import Vocabulary

LONGEST_COUNTED = 20


def script_counts(vocabulary: Vocabulary) -> dict[str, int]:
    """Count the entries of each script, the most frequent script first."""
    counts = np.bincount(vocabulary.scripts)
    return {scripts.NAMES[number]: int(counts[number]) for number in np.argsort(-counts) if counts[number]}


def length_counts(vocabulary: Vocabulary) -> list[int]:
    """Count the ordinary entries of each length from 1 up. The last count includes all longer entries."""
    lengths = np.minimum(vocabulary.lengths[vocabulary.is_ordinary], LONGEST_COUNTED)
    return list(np.bincount(lengths, minlength=LONGEST_COUNTED + 1)[1:].tolist())


def longest(vocabulary: Vocabulary, count: int) -> Integers:
    rows = np.flatnonzero(vocabulary.is_ordinary)
    return vocabulary.ids[rows[np.argsort(-vocabulary.lengths[rows], kind="stable")[:count]]]


def longest_words(vocabulary: Vocabulary, count: int) -> Integers:
    """Return the longest entries that have several different letters, and so are not runs of spaces or dashes."""
    rows = np.flatnonzero(vocabulary.scripts > scripts.NONE)
    rows = rows[np.argsort(-vocabulary.lengths[rows], kind="stable")[: 2 * count]]
    varied = [row for row in rows.tolist() if len(set(vocabulary.texts.texts[row])) > 4]
    return vocabulary.ids[(varied or rows.tolist())[:count]]


def number_counts(vocabulary: Vocabulary) -> dict[int, int]:
    """Count the different numbers that have an entry of their own, by their number of digits."""
    with_digit = vocabulary.texts.containing(*"0123456789") & vocabulary.is_ordinary
    texts = {(vocabulary.engine.meaning(id) or b"").lstrip(b" ") for id in vocabulary.ids[with_digit].tolist()}
    return dict(sorted(Counter(len(text) for text in texts if text.isdigit()).items()))


def unused(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = lambda share, name: None) -> Mask:
    """Return a mask of the ordinary entries that no document of the corpus encodes to."""
    vocabulary = Vocabulary.of(tokenizer)
    with closing(LocalPool(1, background=True)) as pool:
        tally = count_one(tokenizer.source, corpus, pool, lambda share, _: progress(share, corpus.name))
    return vocabulary.is_ordinary & ~np.isin(vocabulary.ids, np.flatnonzero(tally.frequencies))
