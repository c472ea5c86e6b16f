"""Summarise a vocabulary: its scripts, its entries' lengths and its numbers."""

from collections import Counter

import numpy as np

from tokenizers_registry.text import Integers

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
