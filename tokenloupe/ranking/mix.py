"""Work out the tokens of a text that mixes several corpora."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..corpora import CorpusInfo
from ..measuring.results import Result
from .measures import Cell


class Mix(NamedTuple):
    """An imagined text of a fixed number of sentences or characters, to which each corpus gives its share.

    A weighted mean of ratios would be wrong: if Thai takes four times the tokens of English, then Thai's 70% of the
    sentences are 90% of the tokens.
    """

    shares: dict[int, float]
    """Each corpus's share, by the corpus's index. The shares add up to 1."""
    unit: str
    """What is shared out: `sentences` if all corpora are translations of one text, and otherwise `characters`."""

    @classmethod
    def of(cls, corpora: Sequence[CorpusInfo], weights: Mapping[int, float]) -> "Mix":
        originals = {corpora[index].english for index in weights}
        total = sum(weights.values())
        shares = {index: weight / total for index, weight in weights.items()}
        return cls(shares, "sentences" if len(originals) == 1 and all(originals) else "characters")

    @property
    def size(self) -> int:
        """How many units the text has."""
        return 1000 if self.unit == "sentences" else 1_000_000

    def units_in(self, result: Result) -> int:
        return result.documents if self.unit == "sentences" else result.chars

    def total(self, cells: Sequence[Cell | None], count: Callable[[Result], int]) -> float | None:
        """Return the text's total of whatever `count` gives, or None if any of its corpora is not measured."""
        total = 0.0
        for index, share in self.shares.items():
            if (cell := cells[index]) is None:
                return None
            total += self.size * share * count(cell.result) / self.units_in(cell.result)
        return total
