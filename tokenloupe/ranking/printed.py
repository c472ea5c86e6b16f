"""Lay a view out as a table of text, for the terminal and for LaTeX."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tokenizers_registry.notices import first_few

from .. import export
from . import findings, measures
from .board import Board, Standing
from .differences import difference, interval_on, signed
from .intervals import RESAMPLES
from .view import Group, View

WIDTH = 100
_GAP, _MODELS_SHOWN = 2, 3


class Column(NamedTuple):
    title: str
    cells: list[str]
    is_number: bool = False
    need: int = 0
    """0 for a column that is always shown. The others are added from 1 upwards, for as long as they fit."""

    @property
    def width(self) -> int:
        return _GAP + max(map(len, [self.title, *self.cells]))


def columns(view: View, groups: Sequence[Group] | None = None, wide: bool = False) -> list[Column]:
    """Return the columns that fit into `WIDTH`, or with `wide` all of them. `groups` gives the rows another order."""
    groups = view.groups if groups is None else groups
    filled = [column for column in _columns(view, groups) if any(column.cells)]
    if wide:
        return [*filled, *(column for column in _details(view, groups) if any(column.cells))]
    room, kept = WIDTH + _GAP, []
    for column in sorted(filled, key=lambda column: column.need):
        if not column.need or column.width <= room:
            room -= column.width
            kept.append(column)
    return [column for column in filled if column in kept]


def _numbers(
    title: str, groups: Sequence[Group], value: Callable[[Standing], float | None], style: str, need: int = 0
) -> Column:
    values = (value(group.first) for group in groups)
    return Column(title, ["" if number is None else format(number, style) for number in values], True, need)


def _columns(view: View, groups: Sequence[Group]) -> Iterator[Column]:
    def model(group: Group) -> str:
        marks = ", ".join([*view.marks(group), *["NFC"] * group.first.normalizes])
        return view.label(group) + (f" ({marks})" if marks else "")

    def against(group: Group) -> str:
        if not (compared := difference(view, group.first)):
            return "unranked" if group.first.reason else ""
        if any(standing is view.reference for standing in group.standings):
            return "baseline"
        interval = f" [{', '.join(map(signed, compared.interval))}]" if compared.interval and has_intervals else ""
        return signed(compared.change) + interval

    def spread(group: Group) -> str:
        compared = difference(view, group.first)
        return " to ".join(signed(end.change) for end in (compared and compared.extremes) or ())

    def lossless(standing: Standing) -> float | None:
        """Round down, so that a tokenizer that changes one document never reads as 100%."""
        return standing.lossless and math.floor(round(standing.lossless * 1000, 6)) / 1000

    has_intervals = view.board.has_intervals
    yield Column("#", [str(view.place(group) or "-") for group in groups], is_number=True)
    yield Column("model", list(map(model, groups)))
    yield Column(
        "tokenizer", ["" if view.label(group) == group.names[0] else group.names[0] for group in groups], need=1
    )
    if view.reference:
        yield Column(f"vs {view.reference_label}", list(map(against, groups)), is_number=True)
        yield Column("range", list(map(spread, groups)), is_number=True, need=2)
    for measured in view.by_measure:
        yield from _values(measured.board, groups, f" {measured.board.measure.name}" if view.board.others else "")
    yield _numbers("worst premium", groups, lambda first: first.fairness and first.fairness.worst_premium, ".2f", 4)
    yield _numbers("vocabulary", groups, lambda first: first.tokenizer.vocab_size, ",", need=3)
    yield _numbers("lossless", groups, lossless, ".1%", need=5)


def _values(board: Board, groups: Sequence[Group], suffix: str) -> Iterator[Column]:
    """Yield the table's columns for one measure: one for each corpus, and one for the mean over them."""
    standings = [board.standing_of(group.names[0]) or group.first for group in groups]
    style = ".2%" if board.measure.is_share else ".3f"

    def cell(standing: Standing, index: int) -> str:
        if (value := standing.values[index]) is None:
            return ""
        is_compared = board.measure is measures.relative and standing.tokenizer.name != board.baseline
        interval = interval_on(board, standing, index) if is_compared and board.has_intervals else None
        return format(value, style) + (f" [{interval.low:.3f}, {interval.high:.3f}]" if interval else "")

    languages = [corpus.title.split(" (")[0] for corpus in board.corpora]
    for index, language in enumerate(languages):
        title = language if languages.count(language) == 1 else board.title_of(index)
        yield Column(title + suffix, [cell(standing, index) for standing in standings], is_number=True)
    if len(board.corpora) > 1:
        means = ["" if standing.mean is None else format(standing.mean, style) for standing in standings]
        yield Column("mean" + suffix, means, is_number=True, need=2 if board.measure.is_cost else 0)


def _details(view: View, groups: Sequence[Group]) -> Iterator[Column]:
    yield _numbers("mix", groups, lambda first: first.mix, ".3f")
    yield Column("worst in", [group.first.fairness.worst_language if group.first.fairness else "" for group in groups])
    yield _numbers("gini", groups, lambda first: first.fairness and first.fairness.gini, ".3f")
    yield _numbers("oov", groups, lambda first: first.oov_ratio, ".2%")
    yield _numbers("overall rank", groups, lambda first: first.rank, "d")
    yield Column("organization", [group.first.tokenizer.organization for group in groups])
    yield Column("same counts", [", ".join(group.names[1:]) for group in groups])
    yield Column("models", [first_few(view.models_of(group), _MODELS_SHOWN) for group in groups])


def legend(view: View) -> list[str]:
    """Write the sentences that say what the table's numbers and labels mean."""
    board, sentences = view.board, []
    for measured in view.by_measure:
        measure = measured.board.measure
        direction = "Lower" if measure.lower_is_better else "Higher"
        sentences.append(f"{measured.measure_label} ({measure.name}): {measure.description} {direction} is better.")
    if view.reference and len(board.counted) > 1:
        how = "for the mixed text" if board.mix else "as a geometric mean over the corpora"
        sentences.append(f"“vs {view.reference_label}” is the change in tokens, {how}.")
    if board.has_intervals:
        sentences.append(f"Brackets hold 95% intervals from a paired bootstrap over documents ({RESAMPLES:,} draws).")
    sentences += [findings.weights_meaning(board), findings.reading_advice(board), findings.normalizing_note(view)]
    sentences += [f"“{label}”: {meaning}" for label, meaning in findings.labels_meaning(view).items()]
    if "unofficial" in findings.labels_meaning(view):
        sentences.append("The reconstruction is ctok, by Sander Land. tokenloupe's manual gives its accuracy.")
    return list(filter(None, sentences))


def unranked_notes(view: View) -> list[str]:
    """Give the reason for each row that has no rank. The sentence on top does so for a shortlist."""
    unranked = (group for group in view.groups if group.first.reason and group not in view.compared.values())
    return [f"{view.label(group)} is unranked: it {group.first.reason}." for group in unranked]


def as_latex(view: View, groups: Sequence[Group] | None = None, wide: bool = False) -> str:
    """Write the table for a paper. Its caption has the legend and the warnings. With no rows, return nothing."""
    if not (shown := columns(view, groups, wide)):
        return ""
    cells = [
        [re.sub("-(?=[0-9])", "\N{MINUS SIGN}", cell) for cell in column.cells] if column.is_number else column.cells
        for column in shown
    ]
    opening = f"Tokenizers on {findings.selection_in_words(view.board) or 'these corpora'}."
    caption = " ".join([opening, *legend(view), *findings.seen_in_training(view)])
    numeric = [index for index, column in enumerate(shown) if column.is_number]
    return export.as_latex([column.title for column in shown], zip(*cells, strict=True), numeric, caption)
