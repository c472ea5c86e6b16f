"""Rank the tokens that a model seems never to have been trained on, by Land and Bartolo's indicators (2024).

Training pushes the output rows of all tokens that never occur in the same direction, so they end up parallel to the
rows of tokens that no text can hold. If the input matrix is separate, such a token's input row gets no gradient at all,
and weight decay shrinks it.
"""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple, TypedDict

import numpy as np

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import first_few
from tokenizers_registry.system import megabytes

from ...parallel import Progress
from ..finding import Finding
from .subject import NotCheckedError, Subject
from .weights import Embeddings, Matrix, Rows

_SUSPECT = 0.4
"""A token is suspect below this share of the median score. For GPT-2, that is about the paper's verified threshold."""
_UNTOUCHED, _NEAR_THE_FLOOR = 0.01, 3
"""A special token counts as untrained below this share of the median, or this multiple of the unused tokens' score.

The share is small because fine-tuning moves a row only a little: SmolLM2's <|im_end|> works at 0.02.
"""
_UNTOUCHED_BOS = 0.1
"""The start token must also be below this share of the median, because it often has a short row although trained."""
_NO_TEXT = {bytes([byte]) for byte in range(0xF5, 0x100)}
_RESERVED = re.compile(rb"\[unused\d+\]|<unused\d+>|<\|reserved_\w+\|>")
_MOST_REFERENCES, _TWINS = 64, 0.001


class Suspect(TypedDict):
    id: int
    piece: str
    score: float
    """A lower score is more suspect."""


class Ranking(NamedTuple):
    suspects: list[Suspect]
    indicator: str
    """What the scores measure, in words."""
    median: float
    floor: float | None
    """The median score of the tokens that are known to be unused, or None if they score like all others."""


def rank(subject: Subject, embeddings: Embeddings, progress: Progress, announce: Callable[[str], None]) -> Ranking:
    """Score every token, by the length of its input row if that sets some apart, and else by its direction."""
    pieces = list(map(subject.engine.piece, range(min(subject.engine.size, embeddings.input.rows))))
    is_ranked = np.array([piece is not None and piece not in _NO_TEXT for piece in pieces])

    def ranked(matrix: Matrix, indicator: str, score: Callable[[Rows], Rows], unused: list[int]) -> Ranking:
        if embeddings.repository:
            announce(
                f"Reading {megabytes(matrix.size)} of embeddings from {embeddings.repository}. None of it is kept."
            )
        parts = []
        for rows in matrix.pieces():
            parts.append(score(rows))
            progress(sum(map(len, parts)) / matrix.rows, "Reading the embeddings")
        scores = np.concatenate(parts)
        if not np.isfinite(scores).all():
            raise UserError(f"The embeddings in {matrix.file} hold values that are not numbers. Save the model again.")
        median = float(np.median(scores[: len(pieces)][is_ranked]))
        floor = float(np.median(scores[unused])) if unused else median
        ids = np.flatnonzero(is_ranked & (scores[: len(pieces)] < _SUSPECT * median))
        order = ids[np.argsort(scores[ids], kind="stable")].tolist()
        suspects = [
            Suspect(id=id, piece=subject.tokenizer.piece(id), score=round(float(scores[id]), 6)) for id in order
        ]
        return Ranking(suspects, indicator, median, floor if floor < _SUSPECT * median else None)

    if embeddings.output:
        unused = _sure_to_be_unused(pieces, embeddings.input.rows)
        by_length = ranked(embeddings.input, "length of the input row", _lengths, unused)
        if by_length.suspects:
            return by_length
    # The embeddings are tied, or were trained with no weight decay.
    matrix = embeddings.output or embeddings.input
    if not (references := _sure_to_be_unused(pieces, matrix.rows) or _twins(subject, matrix)):
        raise NotCheckedError("no token is known to be unused, to compare the others' embeddings with")
    distance = _distance_from(matrix.picked(references).mean(axis=0))
    ranking = ranked(matrix, "cosine distance from the rows of unused tokens", distance, references)
    if not ranking.suspects and ranking.floor is None:
        raise NotCheckedError("the embeddings of tokens that no text holds are like all others")
    return ranking


def _sure_to_be_unused(pieces: list[bytes | None], rows: int) -> list[int]:
    """Return ids that no text can hold: bytes that UTF-8 never has, or else reserved entries, or else spare rows."""
    kinds: list[Sequence[int]] = [
        [id for id, piece in enumerate(pieces) if piece in _NO_TEXT],
        [id for id, piece in enumerate(pieces) if piece and _RESERVED.fullmatch(piece)],
        range(len(pieces), rows),
    ]
    return next((list(ids[-_MOST_REFERENCES:]) for ids in kinds if len(ids) > 1), [])


def _twins(subject: Subject, matrix: Matrix) -> list[int]:
    """Find three or more special tokens whose rows are parallel, which trained rows never are."""
    ids = np.array(sorted(id for id in subject.engine.special_ids if id < matrix.rows)[:_MOST_REFERENCES])
    rows = matrix.picked(ids.tolist()) if len(ids) else np.zeros((0, 1), np.float32)
    group: list[int] = max((ids[_distance_from(row)(rows) < _TWINS].tolist() for row in rows), key=len, default=[])
    return group if len(group) > 2 else []


def _lengths(rows: Rows) -> Rows:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows)))


def _distance_from(mean: Rows) -> Callable[[Rows], Rows]:
    """Make a function that gives each row's cosine distance from `mean`. A row of zeros is untrained, and gets 0.

    >>> _distance_from(np.float32([1, 0]))(np.float32([[2, 0], [0, 3], [-1, 0], [0, 0]])).tolist()
    [0.0, 1.0, 2.0, 0.0]
    """
    direction = mean / (np.linalg.norm(mean) or 1)

    def distance(rows: Rows) -> Rows:
        lengths = _lengths(rows)
        cosines = np.divide(rows @ direction, lengths, out=np.ones_like(lengths), where=lengths != 0)
        return np.asarray(np.maximum(1 - cosines, 0))

    return distance


def untrained(subject: Subject, ranking: Ranking, used_ids: Set[int], file: str) -> Iterator[Finding]:
    """Report the suspects. It is an error if the template or the corpus uses a special token that is untrained."""
    suspects = ranking.suspects
    if not suspects:
        return
    message = (
        f"{len(suspects):,} {'token is' if len(suspects) == 1 else 'tokens are'} suspected of being under-trained: "
        f"{_listed(sorted(suspects, key=is_one_byte))}. A score is the {ranking.indicator}, "
        f"and the median is {ranking.median:.3g}. The model was not run."
    )
    by_template = {id for prompt in subject.prompts for id in prompt.ids}
    bos = subject.declared.roles.get("bos", subject.engine.layout(1, True)[0].id)
    floor = suspects[0]["score"] if ranking.floor is None else ranking.floor
    untouched = max(_UNTOUCHED * ranking.median, _NEAR_THE_FLOOR * floor)
    used = [
        suspect
        for suspect in suspects
        if suspect["id"] in subject.engine.special_ids
        and (suspect["id"] in by_template or suspect["id"] in used_ids)
        and suspect["score"] <= (min(untouched, _UNTOUCHED_BOS * ranking.median) if suspect["id"] == bos else untouched)
    ]
    if used:
        user = "The chat template" if any(suspect["id"] in by_template for suspect in used) else "The corpus"
        message = (
            f"{user} uses special tokens that seem untrained: {_listed(used)}. The model cannot tell them apart or "
            "write them, so it may never stop, and tuning with frozen embeddings may diverge. Train the embeddings and "
            f"the head too, or start from the instruction-tuned model. In all, {message}"
        )
    else:
        message += " It may misread a text that has one. Keep them out of prompts, or train on texts that hold them."
    yield Finding("untrained", "error" if used else "warning", message, len(suspects), [file])


def is_one_byte(suspect: Suspect) -> bool:
    """Tell whether a suspect is a single byte. Those lead most rankings, and are of little interest."""
    return bool(re.fullmatch(r"(?s)[\0-\x7f]|<0x..>", suspect["piece"]))


def _listed(suspects: list[Suspect]) -> str:
    described = [f"{quoted(token['piece'])} (id {token['id']}, score {token['score']:.2g})" for token in suspects]
    return first_few(described, 3)
