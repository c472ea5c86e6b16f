"""Compare one tokenizer's counts with another's: overall, from corpus to corpus, and with an interval."""

from typing import NamedTuple

import numpy as np

from .board import Board, Standing
from .intervals import Interval, Totals, middle_95
from .view import View

_MOST_SPREAD = 1.05
"""Corpora agree if their highest ratio is at most this many times their lowest, and both lie on one side of 1."""


class Extreme(NamedTuple):
    change: float
    corpus: str


class Difference(NamedTuple):
    """How many more tokens one tokenizer needs than another. A change of -0.25 means a quarter fewer."""

    change: float
    """The change for the mixed text if there are weights, and otherwise the geometric mean over the corpora."""
    extremes: tuple[Extreme, Extreme] | None
    """The lowest and the highest change, if the corpora disagree so that the mean is true of none of them."""
    interval: Interval | None
    """The 95% interval of `change`, if the documents were resampled."""

    @property
    def is_too_close(self) -> bool:
        return bool(self.change and self.interval and self.interval.low <= 0 <= self.interval.high)


def difference(view: View, standing: Standing, other: Standing | None = None) -> Difference | None:
    """Compare a ranked tokenizer with another, which by default is the view's reference."""
    board, other = view.board, other or view.reference
    if not (standing.rank and standing.cost and other and other.cost):
        return None
    pairs = {index: (standing.cells[index], other.cells[index]) for index in board.counted}
    ratios = {
        index: ours.result.tokens / theirs.result.tokens
        for index, (ours, theirs) in pairs.items()
        if ours and theirs and theirs.result.tokens
    }
    extremes = None
    if ratios and not board.mix:
        low, high = min(ratios, key=ratios.__getitem__), max(ratios, key=ratios.__getitem__)
        if ratios[high] > _MOST_SPREAD * ratios[low] or ratios[low] < 1 < ratios[high]:
            extremes = Extreme(ratios[low] - 1, board.title_of(low)), Extreme(ratios[high] - 1, board.title_of(high))
    with np.errstate(all="ignore"):
        ours, theirs = _overall(board, standing), _overall(board, other)
        interval = None if ours is None or theirs is None else middle_95(ours / theirs - 1)
    return Difference(round(standing.cost / other.cost - 1, 12), extremes, interval)


def _overall(board: Board, standing: Standing) -> Totals | None:
    """Combine a tokenizer's resampled totals over the corpora, in the way that its rank combines its counts."""
    totals = board.resampled.get(standing.tokenizer.name, {})
    if not totals.keys() >= board.counted.keys():
        return None
    table = np.array([totals[index] for index in board.counted])
    if board.mix:
        units = [board.mix.units_in(cell.result) for index in board.counted if (cell := standing.cells[index])]
        return np.asarray(np.divide(list(board.counted.values()), units) @ table)
    return np.asarray(np.exp(np.log(table).mean(axis=0)))


def interval_on(board: Board, standing: Standing, index: int) -> Interval | None:
    """Return the 95% interval of a tokenizer's count on one corpus, divided by the baseline's count."""
    ours, theirs = (board.resampled.get(name, {}).get(index) for name in (standing.tokenizer.name, board.baseline))
    with np.errstate(all="ignore"):
        return None if ours is None or theirs is None else middle_95(ours / theirs)


def percent(share: float) -> str:
    return "under 0.1%" if share < 0.001 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def signed(change: float) -> str:
    """Write a change for a table.

    >>> signed(2.71), signed(-0.0123), signed(0)
    ('+271%', '-1.2%', '0%')
    """
    return f"{change:+.{0 if abs(change) >= 0.1 else 1 if abs(change) >= 0.001 else 2}%}" if change else "0%"
