"""What a reader must know about the rows that are shown: the notes, the cautions and the Pareto front."""

import shlex

from tokenizers_registry.notices import InTerminal, Notice, first_few, in_words

from ..labels import LABELS
from ..measuring.results import PRIVATE
from . import measures
from .board import Board
from .view import Group, View

_PER_UNIT_OF_TEXT = {"b_tokens/g_bytes", "t_tokens/t_bytes", "char/token", "bytes/token", "tokens/word"}
_MOST_NAMED, _MOST_CORPORA_NAMED, _MOST_UNMEASURED = 3, 4, 8


def selection_in_words(board: Board) -> str:
    """Name the corpora that count, as in `Thai and English` or `70% Thai and 30% English`."""
    weights = board.weights or [corpus.name not in board.empty for corpus in board.corpora]
    counted = {index: weight for index, weight in enumerate(weights) if weight}
    if len(counted) > _MOST_CORPORA_NAMED:
        return f"this mix of {len(counted)} corpora" if board.weights else f"these {len(counted)} corpora"
    names = list(map(board.title_of, counted))
    if board.weights and len(counted) > 1:
        names = [f"{100 * weight:.3g}% {name}" for name, weight in zip(names, counted.values(), strict=True)]
    return in_words(names)


def translations(board: Board) -> list[int]:
    """Return the indexes of the largest set of corpora that are translations of each other, if it has two or more."""
    by_original: dict[str, list[int]] = {}
    for index, corpus in enumerate(board.corpora):
        if corpus.english and any(standing.cells[index] for standing in board.standings):
            by_original.setdefault(corpus.english, []).append(index)
    largest = max(by_original.values(), key=len, default=[])
    return largest if len(largest) > 1 else []


def languages_compared(view: View) -> str:
    """Say how many tokens the same text takes in each language, if some corpora are translations of each other."""
    board = view.board
    standing = view.reference or board.standing_of(board.baseline)
    cells = {index: cell for index in translations(board) if standing and (cell := standing.cells[index])}
    if len(cells) < 2:
        return ""
    order = sorted(cells, key=lambda index: cells[index].result.tokens)
    usual = next((index for index in order if board.corpora[index].name == board.corpora[index].english), order[0])
    order.remove(usual)

    def times(index: int) -> str:
        ratio = cells[index].result.tokens / cells[usual].result.tokens
        return f"{ratio:.{1 if ratio >= 2 else 2}f} times"

    first, *rest = order if len(order) <= _MOST_NAMED else [order[-1], order[0]]
    clauses = [f"{board.title_of(first)} takes {times(first)} the tokens of {board.title_of(usual)}"]
    clauses += [f"{board.title_of(index)} {times(index)}" for index in rest]
    between = " The other languages lie between these." if len(order) > _MOST_NAMED else ""
    return f"For the same text with {view.reference_label}, {in_words(clauses)}.{between}"


def weights_meaning(board: Board) -> str:
    if board.mix is None:
        return ""
    reason = ", since these corpora are translations of one text" if board.mix.unit == "sentences" else ""
    return f"A weight is a share of the {board.mix.unit}{reason}."


def normalizing_note(view: View) -> str:
    """Explain the mark NFC, if any row has it."""
    if not any(standing.normalizes for standing in view.standings):
        return ""
    return (
        "NFC marks a tokenizer that only normalizes: where Unicode has two ways to write a character, such as é, "
        "it gives back the standard one. No text is lost."
    )


def labels_meaning(view: View) -> dict[str, str]:
    """Explain each of the labels `unofficial` and `assumed` that a row has."""
    marks = {mark for group in view.groups for mark in view.marks(group)}
    return {label: meaning for label, meaning in LABELS.items() if label in marks}


def seen_in_training(view: View) -> list[str]:
    """Warn of each tokenizer shown that is ranked on a corpus which it learnt from."""
    warnings = []
    for standing in view.standings:
        learnt_from = standing.tokenizer.learnt_from
        corpora = [cell.corpus for cell in standing.measured]
        if seen := [corpus.title for corpus in corpora if (corpus.key or "").removeprefix(PRIVATE) in learnt_from]:
            warnings.append(
                f"{standing.tokenizer.name} learnt from {in_words(seen)}, so it needs fewer tokens there than it will "
                "on new text. For a fair comparison, rank it on text that it has not seen."
            )
    return warnings


def unmeasured_note(view: View) -> Notice:
    """Name the catalog's tokenizers that match the filter but have no result on these corpora."""
    if not (names := [entry.name for entry in view.unmeasured]):
        return Notice()
    example = f"tokenloupe measure -t {names[0]} -c {shlex.quote(view.board.corpora[0].name)}"
    return Notice(f"Not measured here: {first_few(names, _MOST_UNMEASURED)}.", InTerminal(f"To add one: {example}"))


def cautions(view: View) -> list[str]:
    """List the warnings that a number in the table is missing, or means less than it seems to."""
    board = view.board
    found = []
    for measured in [board, *board.others]:
        under = f" under {measured.measure.name}" if board.others else ""
        for reason in dict.fromkeys(measured.empty.values()):
            names = [name for name, why in measured.empty.items() if why == reason]
            shown = in_words(names) if len(names) <= _MOST_NAMED else first_few(names, 1)
            found.append(f"No value for {shown}{under}: {reason}.")
    baseline = board.standing_of(board.baseline)
    if view.uses_baseline and baseline and baseline.reason and baseline.mean is not None:
        found.append(f"The baseline, {board.baseline}, {baseline.reason}, so its count is too low.")
    if board.mix and board.measure is not measures.relative and not (baseline and baseline.mixed_tokens):
        found.append(f"The mix has no value: the baseline, {board.baseline}, is not measured on all of it.")
    return found


def reading_advice(board: Board) -> str:
    names = {measured.measure.name for measured in [board, *board.others]}
    if names & _PER_UNIT_OF_TEXT and len({corpus.title for corpus in board.corpora}) > 1:
        return (
            "Compare down a column, not across: languages need different numbers of bytes, characters and words "
            "to say the same thing."
        )
    return ""


def pareto_front(view: View) -> list[str]:
    """List the ranked rows that no smaller vocabulary in the view beats, smallest first."""
    front: list[Group] = []
    ranked = [group for group in view.groups if group.first.rank]
    sized = (group for group in ranked if group.vocab_sizes)
    for group in sorted(sized, key=lambda group: (group.vocab_sizes[0], group.first.rank)):
        if not front or (group.first.rank or 0) < (front[-1].first.rank or 0):
            front.append(group)
    return [group.names[0] for group in front]
