"""From what a user typed to a board: the corpora, their weights, the measure and the baseline."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import InTerminal

from ..corpora import CorpusInfo, presets
from ..measuring.results import Results
from ..read_options import ReadOptions
from . import measures
from .board import Board, rank
from .naming import needed_row
from .view import Filter, View

Weights = str | Sequence[float] | None
"""Numbers, or text such as `70,30`."""


@dataclass(frozen=True)
class Selection:
    """Distinct corpora, and the results to rank them by."""

    results: Results
    corpora: list[CorpusInfo]
    weights: list[float] | None

    def board(self, measure: str = measures.DEFAULT, baseline: str | None = None) -> Board:
        name = needed_row(baseline, self.rows(), "baseline") if baseline else measures.DEFAULT_BASELINE
        board = rank(self.corpora, measures.named(measure), self.results, self.weights, name)
        board.baseline_typed = (baseline or "").strip()
        return board

    def rows(self) -> list[str]:
        return [tokenizer.name for tokenizer in self.results.tokenizers()]

    def view(self, measure: str, baseline: str | None, shown: Filter) -> View:
        """For the command line and the APIs, which refuse a baseline that would do nothing."""
        view = View(self.board(measure, baseline), shown)
        if baseline and not view.uses_baseline:
            raise UserError(
                "A baseline applies only to the measure relative, to weights and to a shortlist of tokenizers, "
                f"not to {view.board.measure.name} alone. Choose relative."
            )
        return view

    def measured_view(self, measure: str, baseline: str | None, shown: Filter) -> View:
        """As `view`, for the command line and Python, which have no button to offer where nothing is measured."""
        view = self.view(measure, baseline, shown)
        if not view.board.standings:
            name = self.corpora[0].name
            fix = InTerminal(f"Run: tokenloupe measure -t llama-3 -c {name}")
            raise UserError(f"There are no results for {name} as it is now.", fix)
        return view


def select(
    names: Sequence[str],
    results: Results,
    weights: Weights = None,
    read_options: ReadOptions | None = None,
    on_missing: Callable[[str, UserError], CorpusInfo | None] | None = None,
) -> Selection:
    """The corpora with these names, or the default ones for no names.

    Args:
        weights: One for each name.
        read_options: With them, a name may be a path, which stands for what it holds now. Without, no file is opened.
        on_missing: Is told of each corpus that cannot be found, and gives a stand-in or None to leave it out.
            Without it, such a corpus is an error.
    """
    names = names or presets()["Default"]
    numbers = _checked(weights, len(names))
    weighted: dict[CorpusInfo, float] = {}
    for name, weight in zip(names, numbers or [1] * len(names), strict=True):
        try:
            corpus: CorpusInfo | None = results.corpus_named(name, read_options)
        except UserError as error:
            if on_missing is None:
                raise
            corpus = on_missing(name, error)
        if corpus:
            weighted[corpus] = weighted.get(corpus, 0) + weight
    return Selection(results, list(weighted), list(weighted.values()) if numbers else None)


def _checked(weights: Weights, count: int) -> list[float] | None:
    """
    >>> _checked("70%, 30%", 2), _checked("", 2)
    ([70.0, 30.0], None)
    """
    if weights is None:
        return None
    words: Sequence[str | float] = re.findall(r"[^\s,;:%]+", weights) if isinstance(weights, str) else weights
    numbers = list(map(_weight, words))
    if numbers and len(numbers) != count:
        raise UserError(f"The weights number {len(numbers)} and the corpora {count}. Give one weight for each corpus.")
    if numbers and not 0 < sum(numbers) < math.inf:
        raise UserError(f"The weights add up to {sum(numbers):g}. Give numbers such as 70,30.")
    return numbers or None


def _weight(word: str | float) -> float:
    try:
        if float(word) >= 0:
            return float(word)
    except (TypeError, ValueError):
        pass
    raise UserError(f"{quoted(word)} is not a weight. Give numbers of 0 or more, such as 70,30.")
