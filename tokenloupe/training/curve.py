"""Work out from one trained BPE how many tokens every smaller vocabulary would have needed."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

_POINTS, _HALVINGS = 40, 6


class Learnt(NamedTuple):
    """A learnt token, and the tokens that would take its place in a vocabulary without it."""

    id: int
    parts: Sequence[int]


def base_ids(learnt: Sequence[Learnt]) -> dict[int, list[int]]:
    """Return, for each learnt token, the ids that the base tokenizer gives for the same bytes.

    >>> base_ids([Learnt(2, (0, 1)), Learnt(3, (2, 0))])
    {2: [0, 1], 3: [0, 1, 0]}
    """
    found: dict[int, list[int]] = {}
    for id, parts in learnt:
        found[id] = [base_id for part in parts for base_id in found.get(part, [part])]
    return found


def savings(learnt: Sequence[Learnt], frequencies: Sequence[int]) -> list[int]:
    """Return how many tokens each learnt token saved in a text. `frequencies` counts the text's final ids.

    A smaller vocabulary is the same training run stopped early, so undo the merges from the last one back:
    each use of a merged token becomes one use of each of its parts.

    >>> savings([Learnt(2, (0, 1)), Learnt(3, (2, 2))], [0, 0, 1, 5])
    [11, 5]
    """
    uses = list(frequencies)
    for id, parts in reversed(learnt):
        for part in parts:
            uses[part] += uses[id]
    return [uses[id] * (len(parts) - 1) for id, parts in learnt]


def tokens_by_size(learnt: Sequence[Learnt], frequencies: Sequence[int], first: int) -> list[tuple[int, int]]:
    """Return pairs of a size and the text's token count at that size. `first` is the size before any learning."""
    totals = list(accumulate(reversed(savings(learnt, frequencies)), initial=sum(frequencies)))[::-1]
    last = first + len(learnt)
    spread = np.geomspace(max(first, 1), max(last, 1), _POINTS).round().astype(int).tolist()
    return [
        (size, totals[size - first]) for size in sorted({first, *spread, *_halvings(last)}) if first <= size <= last
    ]


def few_points(curve: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Pick the points that a table shows: the whole size, half of it, a quarter and so on."""
    return [(size, tokens) for size, tokens in curve if size and size in _halvings(curve[-1][0])]


def _halvings(size: int) -> list[int]:
    return [size >> times for times in range(_HALVINGS)]
