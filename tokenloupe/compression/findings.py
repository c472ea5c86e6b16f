"""What a board says, in words and as a Pareto front."""

from .ranking import Board, Standing

_COSTS = {"b_tokens/g_bytes", "t_tokens/t_bytes", "char/token", "bytes/token", "tokens/word"}
_PER_UNIT_OF_TEXT = _COSTS - {"tokens/word"}


def headline(board: Board) -> str:
    """One sentence with the finding for the selection."""
    ranked = [standing for standing in board.standings if standing.rank]
    titles = [corpus.title for corpus in board.corpora if corpus.name not in board.empty]
    if not titles:
        return f"There is no {board.measure.name} for this selection: {next(iter(board.empty.values()))}."
    where = _listed(titles) if len(titles) <= 4 else f"these {len(titles)} corpora"
    if not ranked:
        return f"No tokenizer can be ranked on {where}: each loses text or lacks a result."
    best = [standing for standing in ranked if standing.rank == 1]
    names = _listed([each.tokenizer.name for each in best]) if len(best) <= 3 else f"{len(best)} tokenizers"
    others = ranked[len(best) :]
    if board.measure.name not in _COSTS:
        behind = f", against {others[0].score:.4g} for {others[0].tokenizer.name}" if others else ""
        return (
            f"On {where}, {names} lead{'s' * (len(best) == 1)} with {board.measure.name} {best[0].score:.4g}{behind}."
        )

    def saving(other: Standing) -> str:
        low, high = sorted([best[0].score or 0, other.score or 0])
        return f"{1 - low / high:.1%}" if low / high > 0.9 else f"{1 - low / high:.0%}"

    sentence = f"On {where}, {names} {'is' if len(best) == 1 else 'are'} cheapest"
    if others:
        sentence += f": {saving(others[0])} fewer tokens than {others[0].tokenizer.name}"
    if len(others) > 1:
        sentence += f", and {saving(others[-1])} fewer than {others[-1].tokenizer.name}"
    return sentence + "."


def cautions(board: Board) -> list[str]:
    found = []
    if board.measure.name in _PER_UNIT_OF_TEXT and len({corpus.title for corpus in board.corpora}) > 1:
        found.append(
            "Compare down a column, not across: bytes and characters per token do not compare between languages. "
            "For that, use premium on FLORES."
        )
    for reason in dict.fromkeys(board.empty.values()):
        names = [name for name, why in board.empty.items() if why == reason]
        shown = _listed(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
        found.append(f"No {board.measure.name} for {shown}: {reason}.")
    return found


def pareto_front(board: Board) -> list[str]:
    """The ranked tokenizers that no smaller vocabulary beats, smallest first."""
    front: list[Standing] = []
    ranked = [standing for standing in board.standings if standing.rank]
    for standing in sorted(ranked, key=lambda each: (each.tokenizer.vocab_size, each.rank)):
        if not front or (standing.rank or 0) < (front[-1].rank or 0):
            front.append(standing)
    return [standing.tokenizer.name for standing in front]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
