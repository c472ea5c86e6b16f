"""Unigram: of all the ways to segment a word, take the one whose pieces' scores (log probabilities) add up highest."""

import heapq
from collections.abc import Callable, Mapping

from .steps import Explainable, Replay, Step, Word, joined_ids

Segmentation = tuple[float, list[str]]
_UNKNOWN_PENALTY = 10
_LONGEST_PIECE = 64
# The engines add scores in another order or precision, so they may break a near tie the other way.
_TIE = 1e-3


def best_segmentations(word: str, scores: Mapping[str, float], unknown_score: float, count: int) -> list[Segmentation]:
    """Find the `count` best segmentations by Viterbi's algorithm. A missing character may be an unknown piece.

    >>> best_segmentations("ab", {"a": -1, "b": -1, "ab": -3}, -10, 2)
    [(-2.0, ['a', 'b']), (-3.0, ['ab'])]
    """
    best: list[list[Segmentation]] = [[(0.0, [])]]
    for end in range(1, len(word) + 1):
        endings = [(start, word[start:end]) for start in range(max(0, end - _LONGEST_PIECE), end)]
        found = [
            (total + scores.get(piece, unknown_score), [*pieces, piece])
            for start, piece in endings
            if piece in scores or len(piece) == 1
            for total, pieces in best[start]
        ]
        best.append(heapq.nlargest(count, found, key=lambda segmentation: segmentation[0]))
    return best[-1]


def replay(
    word: Word, scores: Mapping[str, float], piece_ids: Callable[[str], list[int]], engine: Explainable
) -> Replay:
    def ids_of(pieces: list[str]) -> list[int]:
        return joined_ids(map(piece_ids, pieces), engine.unknown_id)

    unknown_score = min(scores.values()) - _UNKNOWN_PENALTY if set(word.text) - scores.keys() else 0
    found = best_segmentations(word.text, scores, unknown_score, 4)
    tied = [candidate for candidate in found if candidate[0] >= found[0][0] - _TIE]
    chosen = next((candidate for candidate in tied if ids_of(candidate[1]) == word.ids), found[0])
    ids = ids_of(chosen[1])
    if ids != word.ids:  # A long run of one letter has more ties than were listed.
        own = Step.of(engine, word.ids, "").pieces
        total = sum(scores.get(piece, float("-inf")) for piece in own)
        if "".join(own) == word.text and total >= found[0][0] - _TIE:
            chosen, ids = (total, own), word.ids

    def step(title: str, segmentation: Segmentation) -> Step:
        total, pieces = segmentation
        terms = ", ".join(f"{piece!r} {scores.get(piece, unknown_score):.2f}" for piece in pieces)
        return Step(pieces, f"{title} scores {total:.2f}: {terms}.")

    runner_up = next((candidate for candidate in found if candidate[1] != chosen[1]), None)
    steps = [step("The runner-up", runner_up)] if runner_up else []
    steps.append(step("The best segmentation" if runner_up else "The only segmentation", chosen))
    if missing := [piece for piece in chosen[1] if piece not in scores]:
        steps.append(Step.of_missing(engine, ids, missing))
    return Replay(ids, steps)
