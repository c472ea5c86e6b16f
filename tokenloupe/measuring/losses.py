"""Find what a tokenizer loses: characters that are out of vocabulary, and changes on the round trip."""

from collections import Counter

import numpy as np

from tokenizers_registry.engines import Batch, Engine
from tokenizers_registry.text import IS_SPACE, Integers, Mask, bounds, changes, code_points, covered, integers

LONGER_TEXT = "…"
"""Replaces any fragment that is long enough to quote a passage of the corpus."""
_LONGEST_FRAGMENT, _LONGEST_WHITE_SPACE = 6, 16
_RUN = 20
_UNKNOWN = "\ue000"


def out_of_vocabulary(engine: Engine, texts: list[str], weights: Integers, batch: Batch) -> tuple[int, Counter[str]]:
    """Count the characters that are lost, because they lie in an unknown token or yield no token.

    Also return a count for each lost character that is lost when it is encoded alone, too.
    """
    points = code_points("".join(texts))
    origins = bounds(integers(list(map(len, texts))))
    present = np.flatnonzero(np.bincount(points)).tolist()
    yields_nothing, fails_alone = np.zeros((2, present[-1] + 1), bool)
    for point, ids in zip(present, engine.encode_many(list(map(chr, present))).lists(), strict=True):
        # A word marker that the tokenizer adds by itself is not a token for the character.
        yields_nothing[point] = not chr(point).isspace() and not _is_kept(engine, ids)
        fails_alone[point] = yields_nothing[point] or engine.unknown_id in ids

    is_lost = yields_nothing[points]
    if len(unknown := np.flatnonzero(batch.ids == engine.unknown_id)):
        which = np.flatnonzero(np.bincount(np.searchsorted(batch.edges, unknown, "right") - 1))
        is_lost |= _in_unknown_tokens(engine, texts, which, np.diff(batch.edges)[which], points, origins)
    lost = np.bincount(points[is_lost], np.repeat(weights, np.diff(origins))[is_lost]).astype(np.int64)
    alone = {chr(point): int(lost[point]) for point in np.flatnonzero(lost).tolist() if fails_alone[point]}
    return int(lost.sum()), Counter(alone)


def _in_unknown_tokens(
    engine: Engine, texts: list[str], which: Integers, tokens: Integers, points: Integers, origins: Integers
) -> Mask:
    """Mark the characters in unknown tokens. `which` indexes the texts that have one, and `tokens` has their counts."""
    starts, ends = origins[which], origins[which + 1]
    # A word whose only token is unknown is lost whole, so the engine need not be asked where that token lies.
    word_starts = starts + (points[starts] == ord(" "))
    spaces = bounds(IS_SPACE[points])
    is_whole = (tokens == 1) & (spaces[ends] == spaces[word_starts]) & (engine.count(" ") == 0)
    is_unknown = covered(word_starts[is_whole], ends[is_whole], len(points))
    if not is_whole.all():
        owners, own_starts, own_ends = engine.unknown_spans([texts[index] for index in which[~is_whole].tolist()])
        offsets = starts[~is_whole][owners]
        is_unknown |= covered(offsets + own_starts, offsets + own_ends, len(points))
    return is_unknown


def never_counted(engine: Engine, texts: list[str]) -> Counter[str]:
    """Count the characters that an engine without ids drops. A character is dropped if a run of it adds no token."""
    present = Counter("".join(texts))
    visible = (character for character in present if not character.isspace())
    lost = (character for character in visible if engine.count(f"a{character * _RUN}") == engine.count("a"))
    return Counter({character: present[character] for character in lost})


def _is_kept(engine: Engine, ids: list[int]) -> bool:
    return any(piece.strip(b" ") for piece in engine.pieces(ids))


def change_counts(engine: Engine, pairs: list[tuple[str, str]], weights: Integers) -> Counter[tuple[str, str]]:
    """Given pairs of a text and its decoding, count how often each fragment was changed into another."""
    unknown = engine.unknown_text
    found: Counter[tuple[str, str]] = Counter()
    for (before, after), weight in zip(pairs, weights.tolist(), strict=True):
        # Replace "[UNK]" with one character, so that the diff does not match its letters with the text's.
        after = after.replace(unknown, _UNKNOWN) if unknown and unknown not in before else after
        # The first two cases are most of a WordPiece's changes, and need no diff.
        if after == " " + before:
            found["", " "] += weight
        elif after == " " + _UNKNOWN and before.rfind(" ") == 0 and before[1:] and _UNKNOWN not in before:
            found[_fragment(before[1:]), _UNKNOWN] += weight
        else:
            for start, end, new_start, new_end in changes(before, after):
                found[before[start:end], after[new_start:new_end]] += weight
    fragments: Counter[tuple[str, str]] = Counter()
    for (before, after), count in found.items():
        fragments[_fragment(before), _fragment(after).replace(_UNKNOWN, unknown or _UNKNOWN)] += count
    return fragments


def _fragment(text: str) -> str:
    return text if len(text) <= (_LONGEST_WHITE_SPACE if text.isspace() else _LONGEST_FRAGMENT) else LONGER_TEXT
