"""Work out every tokenizer's values, mean and rank on the selected corpora."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tokenizers_registry.sources import catalog

from ..corpora import CorpusInfo, corpus_entries
from ..measuring.results import Results, TokenizerInfo
from . import measures
from .intervals import Totals
from .measures import Cell, Measure
from .mix import Mix
from .naming import shown_name

MAX_OOV_RATIO = 0.01
MIN_LOSSLESS_CODE = 0.9
NOT_MEASURED = "it is not measured yet"


class Fairness(NamedTuple):
    """How evenly a tokenizer treats the languages of one parallel corpus."""

    worst_premium: float
    worst_language: str
    gini: float


@dataclass
class Standing:
    """One tokenizer's values and rank on the selected corpora."""

    tokenizer: TokenizerInfo
    cells: list[Cell | None]
    values: list[float | None]
    counted: list[Cell]
    """The cells that count for its rank, which leaves out the corpora of weight 0."""
    mean: float | None = None
    mixed_tokens: float | None = None
    """How many tokens it needs for the mixed text, if there are weights."""
    mix: float | None = None
    """Its tokens for the mixed text, divided by the baseline's tokens for it."""
    cost: float | None = None
    """The number that it is ranked by under a measure of cost. It is proportional to the tokens needed."""
    rank: int | None = None
    reason: str = ""
    """Why it has no rank."""
    fairness: Fairness | None = None

    @cached_property
    def measured(self) -> list[Cell]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def oov_ratio(self) -> float:
        return measures.oov_ratio.mean(list(map(measures.oov_ratio.function, self.counted or self.measured)))

    @cached_property
    def lossless(self) -> float | None:
        """The share of the documents that the tokenizer gives back unchanged, or None if it cannot decode."""
        if any(cell.result.lossless_documents is None for cell in self.measured):
            return None
        return measures.lossless.mean(list(map(measures.lossless.function, self.counted or self.measured)))

    @property
    def normalizes(self) -> bool:
        """Whether the tokenizer changes some documents, but only by normalizing them."""
        return self.lossless not in (None, 1) and not self.damaged

    @property
    def damaged(self) -> float:
        """The share of the documents that the tokenizer changes by more than normalizing them, as far as is known."""
        return 0 if self.tokenizer.only_normalizes or self.lossless is None else 1 - self.lossless

    @property
    def kind(self) -> str:
        """The kind of its models, such as `chat`. It is empty for a tokenizer that is not in the catalog."""
        return (self._entry and self._entry.kind) or ""

    @property
    def models(self) -> list[str]:
        return list(self._entry.models) if self._entry else []

    @property
    def _entry(self) -> catalog.Entry | None:
        """Its catalog entry. A kept tokenizer has none, even if the catalog has since gained the same name."""
        return None if self.tokenizer.is_kept else catalog.entries().get(self.tokenizer.name)


@dataclass
class Board:
    """All tokenizers, ranked by one measure on the selected corpora."""

    corpora: list[CorpusInfo]
    measure: Measure
    standings: list[Standing]
    """The tokenizers that have a result on at least one corpus, best first and the unranked last."""
    empty: dict[str, str]
    """For each corpus that has no values at all, the reason, by the corpus's name."""
    weights: list[float] | None
    """Each corpus's share in the ranking, if the user gave weights. They add up to 1."""
    mix: Mix | None
    baseline: str
    known: list[str]
    """The names of all tokenizers that have results, here or on other corpora."""
    averaged: dict[int, float]
    """The weight of each corpus that counts towards the mean, by the corpus's index."""
    baseline_typed: str = ""
    others: list["Board"] = field(default_factory=list)
    """The same tokenizers and corpora under each further measure that the user asked for."""
    resampled: dict[str, dict[int, Totals]] = field(default_factory=dict)
    """The bootstrap's totals, by a tokenizer's name and a corpus's index. Most boards have none."""
    has_intervals: bool = False
    """Whether the user asked for intervals. Without that, `resampled` serves only to find close calls."""

    @property
    def is_ranked_by_mix(self) -> bool:
        return self.mix is not None and self.measure.is_cost

    @property
    def counted(self) -> dict[int, float]:
        """The weight of each corpus that counts towards the rank, by the corpus's index."""
        return self.mix.shares if self.mix and self.measure.is_cost else self.averaged

    def title_of(self, index: int) -> str:
        """Name a corpus by its title, or in full if another of the corpora has the same title."""
        corpus = self.corpora[index]
        return corpus.name if sum(other.title == corpus.title for other in self.corpora) > 1 else corpus.title

    @property
    def baseline_label(self) -> str:
        """The name that the user typed for the baseline, or else the name of its best-known model."""
        return shown_name(self.baseline_typed or self.baseline, self.baseline)

    def standing_of(self, name: str) -> Standing | None:
        return next((standing for standing in self.standings if standing.tokenizer.name == name), None)

    @property
    def label(self) -> str:
        return f"Tokens relative to {self.baseline_label}" if self.measure is measures.relative else self.measure.label


def rank(
    corpora: Sequence[CorpusInfo],
    measure: Measure,
    results: Results,
    weights: Sequence[float] | None = None,
    baseline: str = measures.DEFAULT_BASELINE,
) -> Board:
    """Rank every tokenizer that has results. `corpora` must be distinct, and `weights` has a number for each."""
    tokenizers = results.tokenizers()
    weighted = {index: weight for index, weight in enumerate(weights or [1] * len(corpora)) if weight}
    standings = []
    reasons: dict[str, str] = {}
    for tokenizer, cells in _cells(tokenizers, corpora, results, baseline):
        outcomes = [measure.value(cell) if cell else (None, "") for cell in cells]
        reasons |= {corpus.name: why for corpus, (_, why) in zip(corpora, outcomes, strict=True) if why}
        counted_cells = [cell for index in weighted if (cell := cells[index])]
        standings.append(Standing(tokenizer, cells, [value for value, _ in outcomes], counted_cells))

    # A corpus on which no tokenizer has a value is left out of the mean. It stays in the mix, which needs only tokens.
    empty = {
        corpus.name: reasons.get(corpus.name, NOT_MEASURED)
        for index, corpus in enumerate(corpora)
        if all(standing.values[index] is None for standing in standings)
    }
    averaged = {index: weight for index, weight in weighted.items() if corpora[index].name not in empty}
    mixed = {
        index: weight for index, weight in weighted.items() if any(standing.cells[index] for standing in standings)
    }
    mix = Mix.of(corpora, mixed) if weights and mixed else None
    counted = mixed if mix and measure.is_cost else averaged
    total = sum(counted.values()) or 1
    shares = [counted.get(index, 0) / total for index in range(len(corpora))] if weights else None
    known = [info.name for info in tokenizers]
    board = Board(list(corpora), measure, standings, empty, shares, mix, baseline, known, averaged)

    for standing in standings:
        _summarize(standing, board)
        is_whole = (standing.cost if measure.is_cost else standing.mean) is not None
        standing.reason = _loss(standing) or ("" if is_whole else _gap(standing, corpora, counted))
    if (compared := board.standing_of(baseline)) and compared.mixed_tokens:
        for standing in standings:
            standing.mix = standing.mixed_tokens and standing.mixed_tokens / compared.mixed_tokens
    _number(standings, measure)
    return board


def _summarize(standing: Standing, board: Board) -> None:
    weights = board.averaged
    values = [value for index in weights if (value := standing.values[index]) is not None]
    if values and len(values) == len(weights):
        standing.mean = board.measure.mean(values, list(weights.values()))
    if board.mix:
        standing.mixed_tokens = board.mix.total(standing.cells, lambda result: result.tokens)
    if board.is_ranked_by_mix:
        standing.cost = standing.mixed_tokens
    elif board.measure.is_cost and standing.mean:
        standing.cost = standing.mean if board.measure.lower_is_better else 1 / standing.mean
    standing.fairness = _fairness(standing, board.corpora)


def _cells(
    tokenizers: Sequence[TokenizerInfo], corpora: Sequence[CorpusInfo], results: Results, baseline: str
) -> list[tuple[TokenizerInfo, list[Cell | None]]]:
    """List the tokenizers that have a result on any of the corpora, each with a cell or None for every corpus."""
    sides = results.listed([corpus_entries()[name.lower()] for name in {corpus.english for corpus in corpora} if name])
    table = dict(zip(tokenizers, results.table(tokenizers, [*corpora, *sides]), strict=True))
    of_baseline = next((row for info, row in table.items() if info.name == baseline), [None] * len(corpora))
    found = []
    for tokenizer, row in table.items():
        english = {result.corpus: result for result in row[len(corpora) :] if result}
        cells = [
            Cell(result, corpus, tokenizer.vocab_size, english.get(corpus.english), compared) if result else None
            for corpus, result, compared in zip(corpora, row, of_baseline, strict=False)
        ]
        if any(cells):
            found.append((tokenizer, cells))
    return found


def _loss(standing: Standing) -> str:
    """Return why a tokenizer loses too much text to be ranked, or an empty string if it does not."""
    if standing.tokenizer.is_unofficial:
        return ""  # Its counts show that some control characters are free, but not that any text is lost.
    worst = max(standing.counted, key=measures.oov_ratio.function, default=None)
    if worst and (ratio := measures.oov_ratio.function(worst)) > MAX_OOV_RATIO:
        return f"loses {ratio:.1%} of the characters of {worst.corpus.name}"
    for cell in standing.counted if standing.damaged else []:
        if cell.corpus.is_code and (share := measures.lossless.function(cell)) < MIN_LOSSLESS_CODE:
            return f"gives back only {share:.0%} of {cell.corpus.name} unchanged"
    return ""


def _gap(standing: Standing, corpora: Sequence[CorpusInfo], counted: dict[int, float]) -> str:
    missing = [corpora[index].name for index in counted if standing.cells[index] is None]
    if missing:
        return f"has no result on {missing[0]}"
    why = "" if standing.tokenizer.vocab_size else ", because its ids and vocabulary are not published"
    return f"has no value under this measure{why}"


def _fairness(standing: Standing, corpora: Sequence[CorpusInfo]) -> Fairness | None:
    """Return the fairness, or None if any language is not measured, since that could flatter the tokenizer."""
    sides = [corpus.english for corpus in corpora if corpus.english]
    cells = [cell for cell in standing.measured if cell.english and cell.english.tokens]
    if len(sides) < 2 or len(set(sides)) > 1 or len(cells) < len(sides):
        return None
    worst = max(cells, key=lambda cell: cell.result.tokens)
    gini = measures.gini([cell.result.tokens for cell in cells])
    return Fairness(measures.premium.function(worst), worst.corpus.title, gini)


def _number(standings: list[Standing], measure: Measure) -> None:
    """Sort the standings and give them their ranks. Equal values share a rank."""

    def badness(standing: Standing) -> float:
        if measure.is_cost:
            # Equal costs that were summed in another order may differ in their last digits.
            return float(f"{standing.cost or math.inf:.12g}")
        if standing.mean is None:
            return math.inf
        return round(standing.mean, 12) * (1 if measure.lower_is_better else -1)

    def among_equals(standing: Standing) -> tuple[bool, bool, int, str]:
        """Order tied tokenizers: the user's own first, and then those that most people will know."""
        return bool(standing.kind), standing.kind == "encoder", -len(standing.models), standing.tokenizer.name

    standings.sort(key=lambda standing: (bool(standing.reason), badness(standing), among_equals(standing)))
    places: dict[float, int] = {}
    for place, standing in enumerate(standings, 1):
        if not standing.reason:
            standing.rank = places.setdefault(badness(standing), place)
