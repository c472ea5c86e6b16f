"""The types of an explanation, and the check that it arrives at the engine's own tokens."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ..text.pieces import readable

LONGEST_REPLAYED_WORD = 400


class Word(NamedTuple):
    """A stretch of text that the model is given at one time, with the ids that the engine gave it."""

    text: str
    ids: list[int]
    added: bool = False
    spelling: str = ""
    """The word in the model's own alphabet, where that differs."""
    must_merge: bool = False
    """Whether to replay a BPE's merges even if the engine finds the whole word in its vocabulary."""


class Explainable(Protocol):
    """The part of an engine's interface that an explanation needs."""

    unknown_id: int | None

    @property
    def has_byte_fallback(self) -> bool: ...
    def pieces(self, ids: Sequence[int]) -> list[bytes]: ...
    def replay(self, word: Word) -> "Replay | None": ...


class Step(NamedTuple):
    pieces: list[str]
    note: str
    changed: int | None = None
    """The index of the piece that this step made."""

    @classmethod
    def of(cls, engine: Explainable, ids: list[int], note: str) -> "Step":
        return cls([readable(piece) for piece in engine.pieces(ids)], note)

    @classmethod
    def of_missing(cls, engine: Explainable, ids: list[int], missing: list[str]) -> "Step":
        if engine.unknown_id in ids:
            fate = "it becomes the unknown token"
        else:
            fate = "it is spelled in byte tokens" if engine.has_byte_fallback else "it is dropped"
        return cls.of(engine, ids, f"The vocabulary lacks {', '.join(map(repr, dict.fromkeys(missing)))}, so {fate}.")


class Replay(NamedTuple):
    ids: list[int]
    steps: list[Step]
    is_found_whole: bool = False


def joined_ids(id_lists: Iterable[list[int]], unknown_id: int | None) -> list[int]:
    """Join the ids of a word's pieces. A run of pieces that have no ids becomes one unknown token."""
    ids: list[int] = []
    for own in id_lists:
        if own and own != [unknown_id]:
            ids += own
        elif unknown_id is not None and ids[-1:] != [unknown_id]:
            ids.append(unknown_id)
    return ids


def look_up(word: Word, id: int | None, engine: Explainable) -> Replay:
    """Explain a word under a vocabulary of whole words, where it is either found or missing."""
    if id is not None:
        return Replay([id], [Step.of(engine, [id], f"The word is in the vocabulary (id {id}).")])
    ids = [] if engine.unknown_id is None else [engine.unknown_id]
    return Replay(ids, [Step.of_missing(engine, ids, [word.text])])


def explain_word(engine: Explainable, word: Word) -> dict[str, Any]:
    """Return a word with the steps that led to its tokens. Steps are shown only if they give the engine's own ids.

    For a word that a BPE found whole, `merges` are the steps that merging would have taken.
    """
    replayed, merges = False, []
    if word.added:
        steps, replayed = [Step.of(engine, word.ids, "An added token: it is matched before the text is split.")], True
    elif len(word.text) > LONGEST_REPLAYED_WORD:
        steps = [Step.of(engine, word.ids, f"No replay: the word is longer than {LONGEST_REPLAYED_WORD} characters.")]
    elif (replay := engine.replay(word)) is None:
        steps = [Step.of(engine, word.ids, "No replay: this tokenizer does not show its tables.")]
    elif replay.ids != word.ids:
        steps = [Step.of(engine, word.ids, "No replay: the tables alone do not lead to the engine's tokens here.")]
    else:
        steps, replayed = replay.steps, True
        if replay.is_found_whole:
            merges = _merges_of_whole(engine, word)
    return {
        "text": word.text,
        "ids": word.ids,
        "replayed": replayed,
        "steps": [step._asdict() for step in steps],
        "merges": [step._asdict() for step in merges],
    }


def _merges_of_whole(engine: Explainable, word: Word) -> list[Step]:
    merged = engine.replay(word._replace(must_merge=True))
    if merged is None or merged.is_found_whole:
        return []
    if merged.ids == word.ids:
        return merged.steps
    return [*merged.steps, Step.of(engine, word.ids, "No merges lead to this token: only the look-up finds it.")]
