"""Byte-pair encoding: merge the neighbours with the lowest rank, leftmost first, until no pair has a rank."""

import operator
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from .steps import Replay, Step

Symbol = TypeVar("Symbol")


def merges(
    symbols: list[Symbol], rank: Callable[[Symbol, Symbol], float | None], join: Callable[[Symbol, Symbol], Symbol]
) -> Iterator[tuple[float, int, list[Symbol]]]:
    """Yield each merge in turn: its rank, its position, and the symbols that it results in.

    >>> ranks = {("b", "c"): 0, ("a", "b"): 1}
    >>> list(merges(list("abc"), lambda left, right: ranks.get((left, right)), operator.add))
    [(0, 1, ['a', 'bc'])]
    """
    while True:
        ranked = [(rank(left, right), place) for place, (left, right) in enumerate(pairwise(symbols))]
        candidates = [(value, place) for value, place in ranked if value is not None]
        if not candidates:
            return
        best, place = min(candidates)
        symbols = [*symbols[:place], join(symbols[place], symbols[place + 1]), *symbols[place + 2 :]]
        yield best, place, symbols


def replay(
    symbols: list[Symbol],
    rank: Callable[[Symbol, Symbol], float | None],
    show: Callable[[Symbol], str],
    unit: str,
    join: Callable[[Symbol, Symbol], Symbol] = operator.add,
) -> tuple[list[Symbol], list[Step]]:
    """Merge a word's symbols, and return the final symbols with a described step for each merge."""
    steps = [Step(list(map(show, symbols)), f"Start from the word's {unit}.")]
    for value, place, merged in merges(symbols, rank, join):
        before = steps[-1].pieces
        note = f"Merge {before[place]!r} + {before[place + 1]!r} (rank {value + 0:,.10g})."
        steps.append(Step([*before[:place], show(merged[place]), *before[place + 2 :]], note, place))
        symbols = merged
    if len(symbols) > 1:
        steps[-1] = steps[-1]._replace(note=f"{steps[-1].note} No other neighbours can merge.")
    return symbols, steps


def found_whole(word: str, id: int) -> Replay:
    note = f"The whole word is in the vocabulary (id {id}), so nothing is merged."
    return Replay([id], [Step([word], note)], is_found_whole=True)


def every_merge(spellings: Iterable[str], parts: Container[str]) -> list[tuple[str, str]]:
    """List the merges for an engine that joins any two neighbours that spell an entry. `spellings` come best first.

    Within the text of a token that is about to form, no merge has crossed the edges. So only one of its splits can
    ever arise, and listing the others does no harm.

    >>> every_merge(["ab", "bc", "abc"], {"a", "b", "c", "ab", "bc"})
    [('a', 'b'), ('b', 'c'), ('a', 'bc'), ('ab', 'c')]
    """
    return [
        (spelling[:at], spelling[at:])
        for spelling in spellings
        for at in range(1, len(spelling))
        if spelling[:at] in parts and spelling[at:] in parts
    ]
