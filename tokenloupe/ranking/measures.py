"""The measures to rank by. Each is a function of stored counts, and its docstring is what users read about it."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from tokenizers_registry.errors import UnknownNameError, nearest, quoted

from ..corpora import CorpusInfo
from ..measuring.results import Result

DEFAULT = "b_tokens/g_bytes"
DEFAULT_BASELINE = "o200k_base"
_MOST_BYTES_A_WORD = 40


class Cell(NamedTuple):
    """One tokenizer's result on one corpus, with all else that a measure may need."""

    result: Result
    corpus: CorpusInfo
    vocab_size: int | None
    english: Result | None = None
    """The same tokenizer's result on the corpus's English side."""
    baseline: Result | None = None
    """The baseline tokenizer's result on the same corpus."""


class NoValueError(Exception):
    """Raised by a measure that does not apply to a cell. The message says why."""


class Measure(NamedTuple):
    name: str
    label: str
    """The name in plain words."""
    description: str
    function: Callable[[Cell], float]
    lower_is_better: bool
    is_share: bool
    """Whether its values are shares. Those may be 0, so they are averaged by the plain mean, not the geometric one."""
    is_cost: bool
    """Whether its value on a corpus is proportional, or inversely proportional, to the number of tokens."""

    def value(self, cell: Cell) -> tuple[float | None, str]:
        """Return the cell's value and an empty string, or None and the reason why it has no value."""
        try:
            return self.function(cell), ""
        except NoValueError as reason:
            return None, str(reason)
        except ZeroDivisionError:
            return None, "the corpus gives no tokens"

    def mean(self, values: Sequence[float], weights: Sequence[float] | None = None) -> float:
        """Average this measure's values over several corpora.

        >>> round(bytes_per_token.mean([2, 16], weights=[2, 1]), 9), lossless.mean([1, 0], weights=[3, 1])
        (4.0, 0.75)
        """
        if self.is_share:
            return fmean(values, weights)
        return math.exp(fmean(list(map(math.log, values)), weights)) if all(values) else 0.0


MEASURES: dict[str, Measure] = {}


def _measure(
    name: str, label: str, better: str, is_share: bool = False, is_cost: bool = False
) -> Callable[[Callable[[Cell], float]], Measure]:
    def register(function: Callable[[Cell], float]) -> Measure:
        MEASURES[name] = Measure(name, label, function.__doc__ or "", function, better == "lower", is_share, is_cost)
        return MEASURES[name]

    return register


def named(name: str) -> Measure:
    if name.lower() not in MEASURES:
        known = ", ".join(MEASURES)
        raise UnknownNameError(f"There is no measure {quoted(name)}.{nearest(name, MEASURES)} The measures: {known}.")
    return MEASURES[name.lower()]


@_measure("b_tokens/g_bytes", "Billion tokens per GB", "lower", is_cost=True)
def billions_per_gigabyte(cell: Cell) -> float:
    """Billions of tokens in a gigabyte (1024³ bytes) of text."""
    return (cell.result.tokens / 10**9) / (cell.result.bytes / 1024**3)


@_measure("t_tokens/t_bytes", "Trillion tokens per TB", "lower", is_cost=True)
def trillions_per_terabyte(cell: Cell) -> float:
    """Trillions of tokens in a terabyte (1024⁴ bytes) of text."""
    return (cell.result.tokens / 10**12) / (cell.result.bytes / 1024**4)


@_measure("char/token", "Characters per token", "higher", is_cost=True)
def characters_per_token(cell: Cell) -> float:
    """Characters (code points) in an average token."""
    return cell.result.chars / cell.result.tokens


@_measure("bytes/token", "Bytes per token", "higher", is_cost=True)
def bytes_per_token(cell: Cell) -> float:
    """UTF-8 bytes in an average token."""
    return cell.result.bytes / cell.result.tokens


@_measure("oov_ratio", "Out of vocabulary", "lower", is_share=True)
def oov_ratio(cell: Cell) -> float:
    """The share of characters that lie in an unknown token or yield no token."""
    return cell.result.oov_chars / cell.result.chars


@_measure("lossless", "Lossless documents", "higher", is_share=True)
def lossless(cell: Cell) -> float:
    """The share of documents that decode to exactly what was encoded."""
    if cell.result.lossless_documents is None:
        raise NoValueError("its tokenizer is not published, so nothing can be decoded")
    return cell.result.lossless_documents / cell.result.documents


@_measure("tokens/word", "Tokens per word", "lower", is_cost=True)
def tokens_per_word(cell: Cell) -> float:
    """Tokens for each word between white space."""
    has_spaces = cell.corpus.has_spaces
    if not (cell.result.bytes <= _MOST_BYTES_A_WORD * cell.result.words if has_spaces is None else has_spaces):
        raise NoValueError("it is written without spaces between words")
    return cell.result.tokens / cell.result.words


@_measure("relative", "Tokens relative to a baseline", "lower", is_cost=True)
def relative(cell: Cell) -> float:
    """Tokens for a text, divided by the baseline tokenizer's tokens for it."""
    if cell.baseline is None:
        raise NoValueError("the baseline is not measured on it")
    return cell.result.tokens / cell.baseline.tokens


@_measure("premium", "Premium over English", "lower")
def premium(cell: Cell) -> float:
    """Tokens for a text, divided by the same tokenizer's tokens for its English version."""
    if not cell.corpus.english:
        raise NoValueError("it is not a parallel corpus, as those of flores/ are")
    if cell.english is None:
        raise NoValueError(f"its English side, {cell.corpus.english}, is not measured")
    return cell.result.tokens / cell.english.tokens


@_measure("renyi", "Evenness of use", "higher")
def renyi(cell: Cell) -> float:
    """How evenly the vocabulary is used, from 0 to 1: Rényi entropy (alpha 2.5) over the log of its size."""
    if cell.result.entropy is None or cell.vocab_size is None:
        raise NoValueError("its tokenizer is not published, so its ids and vocabulary are not known")
    if not cell.vocab_size:
        raise NoValueError("the size of the vocabulary is not known")
    return cell.result.entropy / math.log2(cell.vocab_size)


def gini(values: Sequence[float]) -> float:
    """Return the Gini coefficient: 0 when all values are equal, and near 1 when one of them has everything.

    >>> gini([5, 5]), gini([0, 10])
    (0.0, 0.5)
    """
    count, total = len(values), sum(values)
    weighted = sum((2 * place - count - 1) * value for place, value in enumerate(sorted(values), 1))
    return weighted / (count * total) if total else 0.0
