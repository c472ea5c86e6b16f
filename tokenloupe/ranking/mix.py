"""What a text costs that mixes several corpora."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..corpora import CorpusInfo
from ..measuring.results import Result
from .measures import Cell


class Mix(NamedTuple):
    """A text of so many sentences or characters, of which each corpus gives its share.

    A mean of ratios would not do: where Thai costs four times what English does, 70% of the sentences are 90% of the
    tokens.
    """

    shares: dict[int, float]
    """By the corpus's index. They add up to 1."""
    unit: str
    """What they are shares of: `sentences` where all corpora say the same, and else `characters`."""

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

    def total(self, cells: Sequence[Cell | None], count: Callable[[Result], int]) -> float | None:
        """The text's tokens, bytes or whatever `count` gives. None unless every corpus of it is measured."""
        total = 0.0
        for index, share in self.shares.items():
            if (cell := cells[index]) is None:
                return None
            units = cell.result.documents if self.unit == "sentences" else cell.result.chars
            total += self.size * share * count(cell.result) / units
        return total
