"""Unigram: of all the ways to cut a word, take the one whose pieces' scores (log probabilities) add up highest."""

import heapq
from collections.abc import Callable, Mapping

from ..engines import Engine
from .steps import Replay, Step, Word

Cut = tuple[float, list[str]]
_UNKNOWN_PENALTY = 10
_LONGEST_PIECE = 64
# The engines add scores in another order or precision, so they may break a near tie the other way.
_TIE = 1e-3


def best_cuts(word: str, scores: Mapping[str, float], unknown_score: float, count: int) -> list[Cut]:
    """The `count` best cuts, by Viterbi's algorithm. A character that is no entry may be an unknown piece.

    >>> best_cuts("ab", {"a": -1, "b": -1, "ab": -3}, -10, 2)
    [(-2.0, ['a', 'b']), (-3.0, ['ab'])]
    """
    best: list[list[Cut]] = [[(0.0, [])]]
    for end in range(1, len(word) + 1):
        endings = [(start, word[start:end]) for start in range(max(0, end - _LONGEST_PIECE), end)]
        cuts = [
            (total + scores.get(piece, unknown_score), [*pieces, piece])
            for start, piece in endings
            if piece in scores or len(piece) == 1
            for total, pieces in best[start]
        ]
        best.append(heapq.nlargest(count, cuts, key=lambda cut: cut[0]))
    return best[-1]


def replay(word: Word, scores: Mapping[str, float], ids_of: Callable[[list[str]], list[int]], engine: Engine) -> Replay:
    unknown_score = min(scores.values()) - _UNKNOWN_PENALTY if set(word.text) - scores.keys() else 0
    cuts = best_cuts(word.text, scores, unknown_score, 4)
    tied = [cut for cut in cuts if cut[0] >= cuts[0][0] - _TIE]
    chosen = next((cut for cut in tied if ids_of(cut[1]) == word.ids), cuts[0])
    ids = ids_of(chosen[1])
    if ids != word.ids:  # A long run of one letter has more ties than were listed.
        own = Step.of(engine, word.ids, "").pieces
        total = sum(scores.get(piece, float("-inf")) for piece in own)
        if "".join(own) == word.text and total >= cuts[0][0] - _TIE:
            chosen, ids = (total, own), word.ids

    def step(title: str, cut: Cut) -> Step:
        terms = ", ".join(f"{piece!r} {scores.get(piece, unknown_score):.2f}" for piece in cut[1])
        return Step(cut[1], f"{title} scores {cut[0]:.2f}: {terms}.")

    runner_up = next((cut for cut in cuts if cut[1] != chosen[1]), None)
    steps = [step("The runner-up", runner_up)] if runner_up else []
    steps.append(step("The best cut" if runner_up else "The only cut", chosen))
    if missing := [piece for piece in chosen[1] if piece not in scores]:
        steps.append(Step.of_missing(engine, ids, missing))
    return Replay(ids, steps)
