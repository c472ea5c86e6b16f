"""Tally a batch of documents with a fast counter, giving the same numbers as the engine alone."""

from collections import Counter

import numpy as np

from tokenizers_registry.engines import Engine, FastCounter

from . import losses
from .counting import Documents
from .results import Tally


def fast_tally(documents: Documents, engine: Engine, counter: FastCounter) -> Tally:
    """Count the documents that the fast counter accepts with it, and the rest with the engine.

    An accepted document has no unknown token and decodes to its normalized form, so it need not be decoded.
    """
    frequencies, left, normalized = counter.count(documents.joined)
    lossless = len(documents.texts) - len(left) - len(normalized)
    tally = Tally(Counter(documents.counts), frequencies)
    tally.counts.update(tokens=int(frequencies.sum()), lossless_documents=lossless)
    if normalized:
        units = Documents(normalized).units_for(engine)
        pairs = [(unit, counter.normalize(unit)) for unit in units.distinct]
        changed = [index for index, (before, after) in enumerate(pairs) if before != after]
        weights = np.bincount(units.order)[changed]
        tally.changes = losses.change_counts(engine, [pairs[index] for index in changed], weights)
    if left:
        rest = Documents(left)
        tally.add(rest.tally(engine))
        tally.counts.subtract(rest.counts)  # The batch's sizes include these documents already.
    return tally
