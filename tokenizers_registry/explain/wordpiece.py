"""WordPiece: repeatedly take the longest entry that the rest of the word starts with."""

from collections.abc import Mapping

from .steps import Explainable, Replay, Step


def replay(word: str, vocabulary: Mapping[str, int], prefix: str, max_length: int, engine: Explainable) -> Replay:
    def unknown(why: str) -> Replay:
        ids = [] if engine.unknown_id is None else [engine.unknown_id]
        return Replay(ids, [*steps, Step.of(engine, ids, f"{why}, so the whole word becomes the unknown token.")])

    steps: list[Step] = []
    if len(word) > max_length:
        return unknown(f"The word is longer than {max_length} characters")
    ids: list[int] = []
    rest = word
    while rest:
        lead = prefix if ids else ""
        length = next((length for length in range(len(rest), 0, -1) if lead + rest[:length] in vocabulary), 0)
        if not length:
            return unknown(f"No entry matches the start of {lead + rest!r}")
        ids.append(vocabulary[lead + rest[:length]])
        note = f"The longest entry that {lead + rest!r} starts with is {lead + rest[:length]!r}."
        if length == len(word):
            note = f"The whole word is in the vocabulary (id {ids[0]})."
        rest = rest[length:]
        matched = Step.of(engine, ids, note).pieces
        steps.append(Step([*matched, rest] if rest else matched, note, len(ids) - 1))
    return Replay(ids, steps)
