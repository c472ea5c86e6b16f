"""Write the sentence that sums up the rows that are shown. Its figures are those of the table, against one baseline."""

from itertools import pairwise

from tokenizers_registry.notices import counted, in_words

from ..corpora import corpus_entries
from .board import Board
from .differences import Difference, difference, percent
from .findings import selection_in_words
from .view import Group, View

_MOST_NAMED = 3
_FEW_DOCUMENTS, _FEW_BYTES = 2000, 2**20


def headline(view: View) -> str:
    """Say which of the tokenizers shown is best, or how a shortlist compares with the baseline."""
    board = view.board
    if len(board.empty) == len(board.corpora) and not board.is_ranked_by_mix:
        return f"“{board.label}” has no value here: {next(iter(board.empty.values()), 'no corpus is selected')}."
    if not view.groups:
        return "No tokenizer with results matches."
    where = selection_in_words(board)
    if not where:
        return "Every corpus that has a value has a weight of 0."
    if not view.candidates:
        return f"No tokenizer shown is ranked on {where}: each loses text or lacks a result."
    if comparison := _comparison(view, where):
        return comparison + _close_calls(view) + _shortlist_notes(view)
    best, others = _best_and_others(view)
    is_filtered = view.filter.search or view.filter.kind or view.filter.tokenizers or view.filter.lossless_only
    scope = ", of those shown" if is_filtered and len(view.standings) < len(board.standings) else ""
    if view.groups[0] is not best[0]:
        scope += ", encoders aside"
    if not others:
        finding = _standing_alone(view, best)
    else:
        finding = (_fewest if board.measure.is_cost else _leader)(view, best, others[0])
    notes = _shortlist_notes(view) if view.shortlist else _loss(view, best)
    return f"On {where}{scope}, {finding}.{_close_calls(view)}{notes}"


def _best_and_others(view: View) -> tuple[list[Group], list[Group]]:
    best = [group for group in view.candidates if group.first.rank == view.candidates[0].first.rank]
    return best, view.candidates[len(best) :]


def _comparison(view: View, where: str) -> str:
    """Compare each name in the shortlist with the baseline."""
    differences = {
        _marked(view, group, name): compared
        for name, group in view.compared.items()
        if name != view.reference_label and (compared := difference(view, group.first))
    }
    if not differences:
        return ""
    (first, change), *rest = differences.items()
    clauses = [f"{first} needs {_in_words(change, ' tokens')}"]
    for name, compared in rest:
        verb = " needs" if name[-1].isdigit() and not compared.extremes else ""  # "Gemini 3 14% fewer" is hard to read.
        clauses.append(f"{name}{verb} {_in_words(compared)}")
    if any(compared.extremes for compared in differences.values()):
        return f"Against {_reference(view)}, {'; '.join(clauses)}."
    return f"Against {_reference(view)}, {in_words(clauses)}, on {where}."


def _in_words(compared: Difference, noun: str = "") -> str:
    """Write a change as `28% fewer`, or as a range with its corpora if they disagree."""

    def amount(change: float) -> str:
        return f"{percent(abs(change))} {'more' if change > 0 else 'fewer'}" if change else "just as many"

    if not compared.extremes:
        return amount(compared.change) + noun
    low, high = compared.extremes
    return f"from {amount(low.change)}{noun} on {low.corpus} to {amount(high.change)} on {high.corpus}"


def _fewest(view: View, best: list[Group], runner_up: Group) -> str:
    """Name the rows with the fewest tokens. If the baseline is among them, compare the next row with it."""
    who, are_many = _winners(view, best)
    is_reference = any(view.reference is standing for group in best for standing in group.standings)
    compared = difference(view, (runner_up if is_reference else best[0]).first)
    sentence = f"{who} {'need' if are_many else 'needs'} the fewest tokens"
    if compared is None:
        return sentence
    sentence += " on average" if compared.extremes else ""
    if is_reference:
        return f"{sentence}. The next, {_marked(view, runner_up)}, needs {_in_words(compared)}"
    if compared.extremes:
        return f"{sentence}. Against {_reference(view)}, that is {_in_words(compared)}"
    return f"{sentence}: {_in_words(compared)} than {_reference(view)}"


def _leader(view: View, best: list[Group], runner_up: Group) -> str:
    who, are_many = _winners(view, best)
    first, second = _with_enough_digits(view.board, best[0].first.mean or 0, runner_up.first.mean or 0)
    verb = "lead" if are_many else "leads"
    return f"{who} {verb} on “{view.board.label}”: {first}, against {second} for {_marked(view, runner_up)}"


def _standing_alone(view: View, best: list[Group]) -> str:
    who, are_many = _winners(view, best)
    count = sum(bool(standing.rank) for standing in view.board.standings)
    return f"{who} {'share rank' if are_many else 'ranks'} {best[0].first.rank} of {count}"


def _winners(view: View, best: list[Group]) -> tuple[str, bool]:
    """Return the winners' names, and whether there are several of them."""
    names = [_marked(view, group) for group in best]
    return in_words(names) if len(names) <= _MOST_NAMED else f"{names[0]} and {len(names) - 1} more", len(names) > 1


def _marked(view: View, group: Group, name: str = "") -> str:
    """Name a row with its labels, as in `Claude Opus 5 (unofficial)`. A loss of text gets a sentence of its own."""
    marks = ", ".join(mark for mark in view.marks(group, name) if mark != "lossy")
    return (name or view.label(group)) + (f" ({marks})" if marks else "")


def _reference(view: View) -> str:
    assert view.reference
    return _marked(view, Group([view.reference]), view.reference_label)


def _with_enough_digits(board: Board, first: float, second: float) -> tuple[str, str]:
    """Format two values with as many decimals as it takes for them to differ."""
    style, fewest = ("%", 1) if board.measure.is_share else ("f", 3)
    pairs = [(f"{first:.{digits}{style}}", f"{second:.{digits}{style}}") for digits in range(fewest, 13)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])


def small_own_corpus(view: View) -> int:
    """Return the number of documents if the ranks come from a little of the user's own text, and otherwise 0."""
    board, reference = view.board, view.reference
    cells = [cell for index in board.counted if reference and (cell := reference.cells[index])]
    documents = sum(cell.result.documents for cell in cells)
    is_own = any(cell.corpus.name.lower() not in corpus_entries() for cell in cells)
    is_small = documents <= _FEW_DOCUMENTS and sum(cell.result.bytes for cell in cells) <= _FEW_BYTES
    return documents if is_own and is_small else 0


def pairs_compared(view: View) -> list[tuple[Group, Group]]:
    """List the pairs of rows that the sentence puts in an order, whether or not it gives a figure for them."""
    reference = view.group_of(view.reference.tokenizer.name) if view.reference else None
    named = [group for group in view.candidates if group in view.compared.values()] or view.candidates[:2]
    pairs = [*pairwise(named), *((group, reference) for group in named if reference)]
    by_places = {tuple(sorted(map(view.groups.index, pair))): pair for pair in pairs}
    return [(view.groups[first], view.groups[second]) for first, second in by_places if first != second]


def _close_calls(view: View) -> str:
    """Name the pairs whose order might be another on more documents of the same kind."""
    if not (view.board.resampled or small_own_corpus(view)):
        return ""
    differences = [(pair, difference(view, pair[0].first, pair[1].first)) for pair in pairs_compared(view)]
    close = [
        " and ".join(map(view.label, pair)) for pair, compared in differences if compared and compared.is_too_close
    ]
    if close:
        others = f" So are {'; '.join(close[1:])}." if close[1:] else ""
        return f" {close[0]} are too close to call on this much text.{others}"
    is_unchecked = any(compared and compared.change and not compared.interval for _, compared in differences)
    if is_unchecked and (documents := small_own_corpus(view)):
        return f" With only {counted({'document': documents})}, a small difference may be chance."
    return ""


def _shortlist_notes(view: View) -> str:
    """Write a sentence for each shortlisted tokenizer that has no figure, or whose losses may flatter it."""
    notes = []
    for name, group in view.compared.items():
        if group.first.reason:
            notes.append(f" {name} is unranked: it {group.first.reason}.")
        elif group.first.damaged:
            notes.append(_changes(name, group))
    for label, name in view.shortlisted.items():
        if not view.board.standing_of(name):
            notes.append(f" {label} is not measured here.")
    return "".join(notes)


def _loss(view: View, best: list[Group]) -> str:
    """Say so if a winner changes the text, because losing text is not compression."""
    worst = max(best, key=lambda group: group.first.damaged)
    return _changes(view.label(worst), worst) if worst.first.damaged else ""


def _changes(who: str, group: Group) -> str:
    share = group.first.damaged
    return f" {who} changes {'under 0.1%' if share < 0.001 else f'{share:.1%}'} of the documents."
