"""A batch's tally with most of its documents counted on a twin. It equals the tally on the engine alone."""

from collections import Counter

import numpy as np

from tokenizers_registry.engines import CountingTwin, Engine

from ..results import Tally
from . import losses
from .counting import Documents


def tally_by_twin(documents: Documents, engine: Engine, twin: CountingTwin) -> Tally:
    """What the twin counts has no unknown token, and decodes to its normalized form."""
    frequencies, left, normalized = twin.count(documents.joined)
    lossless = len(documents.texts) - len(left) - len(normalized)
    tally = Tally(Counter(documents.counts), frequencies)
    tally.counts.update(tokens=int(frequencies.sum()), lossless_documents=lossless)
    if normalized:
        units = Documents(normalized).units_for(engine)
        pairs = [(unit, twin.normalize(unit)) for unit in units.distinct]
        changed = [index for index, (before, after) in enumerate(pairs) if before != after]
        weights = np.bincount(units.order)[changed]
        tally.changes = losses.change_counts(engine, [pairs[index] for index in changed], weights)
    if left:
        rest = Documents(left)
        tally.add(rest.tally(engine))
        tally.counts.subtract(rest.counts)  # Their sizes are in the whole batch's.
    return tally
