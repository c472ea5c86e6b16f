"""The paired bootstrap: how much a ratio of two token counts depends on which documents the corpus happens to have."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Totals: TypeAlias = NDArray[np.float64]
"""A tokenizer's total count on each resample of a corpus."""
RESAMPLES = 2000
_SEED = 0


class Interval(NamedTuple):
    low: float
    high: float


def resampled(counts: Sequence[int]) -> Totals:
    """Draw as many documents as there are, with replacement, and add up their counts. Do so `RESAMPLES` times.

    The draws depend only on the number of documents. So two tokenizers' totals are paired, as are two translations'.
    """
    generator, array = np.random.default_rng(_SEED), np.array(counts, np.float64)
    return np.array([array[generator.integers(len(array), size=len(array))].sum() for _ in range(RESAMPLES)])


def middle_95(ratios: Totals) -> Interval | None:
    """Return the range that holds the middle 95% of the ratios, or None if any of them divides by 0 tokens.

    >>> middle_95(np.arange(201.0))
    Interval(low=5.0, high=195.0)
    """
    return Interval(*np.percentile(ratios, [2.5, 97.5]).tolist()) if np.isfinite(ratios).all() else None
