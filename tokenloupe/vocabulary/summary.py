"""A vocabulary at a glance: its scripts, its lengths and its digits."""

from collections import Counter

import numpy as np

from tokenizers_registry.text import Integers

from . import scripts
from .entries import Vocabulary

LONGEST_COUNTED = 20


def script_counts(vocabulary: Vocabulary) -> dict[str, int]:
    """The most frequent first."""
    counts = np.bincount(vocabulary.scripts)
    return {scripts.NAMES[number]: int(counts[number]) for number in np.argsort(-counts) if counts[number]}


def length_counts(vocabulary: Vocabulary) -> list[int]:
    """How many ordinary entries have each length from 1 on. The last count takes in all longer ones."""
    lengths = np.minimum(vocabulary.lengths[vocabulary.is_ordinary], LONGEST_COUNTED)
    return list(np.bincount(lengths, minlength=LONGEST_COUNTED + 1)[1:].tolist())


def longest(vocabulary: Vocabulary, count: int) -> Integers:
    rows = np.flatnonzero(vocabulary.is_ordinary)
    return vocabulary.ids[rows[np.argsort(-vocabulary.lengths[rows], kind="stable")[:count]]]


def longest_words(vocabulary: Vocabulary, count: int) -> Integers:
    """The longest entries are mostly runs of spaces or dashes. These have several different letters."""
    rows = np.flatnonzero(vocabulary.scripts > scripts.NONE)
    rows = rows[np.argsort(-vocabulary.lengths[rows], kind="stable")[: 2 * count]]
    varied = [row for row in rows.tolist() if len(set(vocabulary.texts.texts[row])) > 4]
    return vocabulary.ids[(varied or rows.tolist())[:count]]


def number_counts(vocabulary: Vocabulary) -> dict[int, int]:
    """By number of digits, how many different numbers have an entry of their own."""
    with_digit = vocabulary.texts.containing(*"0123456789") & vocabulary.is_ordinary
    texts = {(vocabulary.engine.meaning(id) or b"").lstrip(b" ") for id in vocabulary.ids[with_digit].tolist()}
    return dict(sorted(Counter(len(text) for text in texts if text.isdigit()).items()))
