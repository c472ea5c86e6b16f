"""Sum up the rows that are shown: in sentences, and as a Pareto front."""

import shlex

from tokenizers_registry.notices import InTerminal, Notice, first_few, in_words

from . import measures
from .board import Board
from .view import Group, View

_PER_UNIT_OF_TEXT = {"b_tokens/g_bytes", "t_tokens/t_bytes", "char/token", "bytes/token"}
_MOST_NAMED, _MOST_CORPORA_NAMED, _MOST_UNMEASURED = 3, 4, 8


def headline(view: View) -> str:
    """Write the sentence that says which of the tokenizers shown is best, and by how much."""
    board = view.board
    if len(board.empty) == len(board.corpora) and not board.is_ranked_by_mix:
        return f"“{board.label}” has no value here: {next(iter(board.empty.values()), 'no corpus is selected')}."
    if not view.groups:
        return "No tokenizer with results matches."
    where = selection_in_words(board)
    if not where:
        return "Every corpus that has a value has a weight of 0."
    if not (candidates := view.candidates):
        return f"No tokenizer shown is ranked on {where}: each loses text or lacks a result."
    if comparison := _comparison(view):
        return f"{comparison}, on {where}.{_shortlist_notes(view)}"
    best = [group for group in candidates if group.first.rank == candidates[0].first.rank]
    others = candidates[len(best) :]
    scope = ", of those shown" if len(view.standings) < len(board.standings) else ""
    if view.groups[0] is not best[0]:
        scope += ", encoders aside"
    finding = _finding(view, best, others) if others else _standing_alone(view, best)
    return f"On {where}{scope}, {finding}.{_shortlist_notes(view) if view.shortlist else _loss(best)}"


def _comparison(view: View) -> str:
    """Compare the shortlist with the baseline, or with its own first name if the baseline has no result here."""
    board = view.board
    costs = {name: group.first.cost for name, group in view.compared.items() if group.first.rank and group.first.cost}
    if not costs:
        return ""
    baseline = board.standing_of(board.baseline)
    if baseline and baseline.cost:
        against, usual = view.baseline_label, baseline.cost
    else:
        against = next((name for name in view.shortlist if name in costs), next(iter(costs)))
        usual = costs[against]
    others = [(name, cost / usual - 1) for name, cost in costs.items() if name != against]
    if not others:
        return ""
    (first, change), *rest = others
    clauses = [
        f"{first} needs {_change(change)} tokens",
        *(f"{name} {_change(share)}" for name, share in rest),
    ]
    return f"Against {against}, {in_words(clauses)}"


def _change(change: float) -> str:
    return f"{_percent(abs(change))} {'more' if change > 0 else 'fewer'}" if change else "just as many"


def _shortlist_notes(view: View) -> str:
    """Write a sentence for each shortlisted tokenizer that has no figure, or whose losses may flatter it."""
    notes = []
    for name, group in view.compared.items():
        if group.first.reason:
            notes.append(f" {name} is unranked: it {group.first.reason}.")
        elif group.first.damaged:
            notes.append(_changes(name, group))
    for typed, names in view.shortlist.items():
        if names and not any(map(view.board.standing_of, names)):
            notes.append(f" {typed} is not measured here.")
    return "".join(notes)


def _finding(view: View, best: list[Group], others: list[Group]) -> str:
    board, (who, are_many), runner_up = view.board, _winners(view, best), others[0]
    if not board.measure.is_cost:
        first, second = _with_enough_digits(board, best[0].first.mean or 0, runner_up.first.mean or 0)
        verb = "lead" if are_many else "leads"
        return f"{who} {verb} on “{board.label}”: {first}, against {second} for {_known_as(view, runner_up)}"
    sentence = f"{who} {'are' if are_many else 'is'} cheapest: {_saving(best[0], runner_up)} fewer tokens than "
    sentence += _known_as(view, runner_up)
    for group in others[1:]:
        if board.baseline in group.names:
            sentence += f", and {_saving(best[0], group)} fewer than {_known_as(view, group, board.baseline)}"
    return sentence


def _standing_alone(view: View, best: list[Group]) -> str:
    who, are_many = _winners(view, best)
    count = sum(bool(standing.rank) for standing in view.board.standings)
    return f"{who} {'share rank' if are_many else 'ranks'} {best[0].first.rank} of {count}"


def _winners(view: View, best: list[Group]) -> tuple[str, bool]:
    """Return the winners' names, and whether there are several of them."""
    typed = [name for name, group in view.compared.items() if group in best]
    names = typed or [name for group in best for name in group.names]
    if len(names) == 1:
        return _known_as(view, best[0]), False
    if len(names) <= _MOST_NAMED:
        return in_words(names), True
    return f"{_known_as(view, best[0])} and {len(names) - 1} more", True


def _known_as(view: View, group: Group, name: str = "") -> str:
    """Name a row, adding a model if the tokenizer's name does not suggest one: `o200k_base (GPT-5)`."""
    if view.shortlist:
        return view.label(group)
    name = name or group.names[0]
    models = group.standings[group.names.index(name)].models
    return f"{name} ({models[0]})" if models and models[0][:3].lower() != name[:3] else name


def _saving(ours: Group, other: Group) -> str:
    return _percent(1 - (ours.first.cost or 0) / (other.first.cost or 1))


def _percent(share: float) -> str:
    return "under 0.1%" if share < 0.001 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _with_enough_digits(board: Board, first: float, second: float) -> tuple[str, str]:
    """Format two values with as many decimals as it takes for them to differ."""
    style, fewest = ("%", 1) if board.measure.is_share else ("f", 3)
    pairs = [(f"{first:.{digits}{style}}", f"{second:.{digits}{style}}") for digits in range(fewest, 13)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])


def _loss(best: list[Group]) -> str:
    """Say so if a winner changes the text, because losing text is not compression."""
    worst = max(best, key=lambda group: group.first.damaged)
    who = worst.names[0] if len(best) > 1 else "Each" if len(worst.names) > 1 else "It"
    return _changes(who, worst) if worst.first.damaged else ""


def _changes(who: str, group: Group) -> str:
    share = group.first.damaged
    return f" {who} changes {'under 0.1%' if share < 0.001 else f'{share:.1%}'} of the documents."


def selection_in_words(board: Board) -> str:
    """Name the corpora that count, as in `Thai and English` or `70% Thai and 30% English`."""
    weights = board.weights or [corpus.name not in board.empty for corpus in board.corpora]
    counted = {corpus: weight for corpus, weight in zip(board.corpora, weights, strict=True) if weight}
    if len(counted) > _MOST_CORPORA_NAMED:
        return f"this mix of {len(counted)} corpora" if board.weights else f"these {len(counted)} corpora"
    titles = [corpus.title for corpus in counted]
    names = [corpus.name if titles.count(corpus.title) > 1 else corpus.title for corpus in counted]
    if board.weights and len(counted) > 1:
        names = [f"{100 * weight:.3g}% {name}" for name, weight in zip(names, counted.values(), strict=True)]
    return in_words(names)


def weights_meaning(board: Board) -> str:
    if board.mix is None:
        return ""
    reason = ", since these corpora are translations of one text" if board.mix.unit == "sentences" else ""
    return f"A weight is a share of the {board.mix.unit}{reason}."


def normalizing_note(view: View) -> str:
    """Explain the mark NFC, if any row has it."""
    if not any(standing.lossless not in (None, 1) and not standing.damaged for standing in view.standings):
        return ""
    return (
        "NFC marks a tokenizer that only normalizes: where Unicode has two ways to write a character, such as é, "
        "it gives back the standard one. No text is lost."
    )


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
    for reason in dict.fromkeys(board.empty.values()):
        names = [name for name, why in board.empty.items() if why == reason]
        shown = in_words(names) if len(names) <= _MOST_NAMED else first_few(names, 1)
        found.append(f"No value for {shown}: {reason}.")
    baseline = board.standing_of(board.baseline)
    if view.uses_baseline and baseline and baseline.reason and baseline.mean is not None:
        found.append(f"The baseline, {board.baseline}, {baseline.reason}, which makes it look cheap.")
    if board.mix and board.measure is not measures.relative and not (baseline and baseline.mixed_tokens):
        found.append(f"The mix has no value: the baseline, {board.baseline}, is not measured on all of it.")
    return found


def reading_advice(board: Board) -> str:
    if board.measure.name in _PER_UNIT_OF_TEXT and len({corpus.title for corpus in board.corpora}) > 1:
        return (
            "Compare down a column, not across: bytes and characters per token do not compare between languages. "
            f"For that, use “{measures.premium.label}” on FLORES."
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
