"""Describe what encoding and then decoding changed in a text, in the shape that the page draws."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rapidfuzz.distance import Indel

from tokenizers_registry.text import changes

Stretches = tuple[int, int, int, int]
"""A start and an end in the text before, and in the text after."""

MOST_CHANGES = 200
_NEAR, _LONGEST_CLUSTER = 8, 300
_CONTEXT, _LONGEST_CHANGE = 40, 300


def diff(before: str, after: str, unknown: str = "") -> dict[str, Any]:
    """Split the change into parts of `[same, removed, added]` text. A long stretch has its middle replaced by "…".

    >>> diff("a，b", "a,b")
    {'parts': [['a', '，', ','], ['b', '', '']], 'isPartial': False}
    """
    # Mask the unknown token, or the letters of "[UNK]" would be matched with the original text.
    masked = after.replace(unknown, "\uffff" * len(unknown)) if unknown and unknown not in before else after
    realigned = (change for cluster in _clusters(before, masked) for change in _realigned(before, masked, cluster))
    found = list(islice(realigned, MOST_CHANGES + 1))
    parts, position = [], 0
    for start, end, new_start, new_end in found[:MOST_CHANGES]:
        removed, added = (_short(text, _LONGEST_CHANGE) for text in (before[start:end], after[new_start:new_end]))
        parts.append([_short(before[position:start], _CONTEXT), removed, added])
        position = end
    is_partial = len(found) > MOST_CHANGES
    parts.append([" …" if is_partial else _short(before[position:], _CONTEXT), "", ""])
    return {"parts": parts, "isPartial": is_partial}


def _clusters(before: str, after: str) -> Iterator[Stretches]:
    """Yield the changes, joining those that are near each other."""
    cluster: Stretches | None = None
    for start, end, new_start, new_end in changes(before, after):
        if cluster and start - cluster[1] <= _NEAR and end - cluster[0] <= _LONGEST_CLUSTER:
            cluster = cluster[0], end, cluster[2], new_end
            continue
        if cluster:
            yield cluster
        cluster = start, end, new_start, new_end
    if cluster:
        yield cluster


def _realigned(before: str, after: str, cluster: Stretches) -> Iterator[Stretches]:
    """Realign a cluster to keep visible characters first. The fewest edits might keep a space and drop a comma.

    >>> list(_realigned("a ,b", "a, b", (1, 3, 1, 3)))
    [(1, 2, 1, 1), (3, 3, 2, 3)]
    """
    start, end, new_start, new_end = cluster
    if max(end - start, new_end - new_start) > 10 * _LONGEST_CLUSTER:
        yield cluster
        return
    old = [at for at in range(start, end) if not before[at].isspace()]
    new = [at for at in range(new_start, new_end) if not after[at].isspace()]
    blocks = Indel.editops([before[at] for at in old], [after[at] for at in new]).as_matching_blocks()
    kept = [(old[block.a + step], new[block.b + step]) for block in blocks for step in range(block.size)]
    for at, new_at in [*kept, (end, new_end)]:
        for gap in changes(before[start:at], after[new_start:new_at]):
            yield start + gap.start, start + gap.end, new_start + gap.new_start, new_start + gap.new_end
        start, new_start = at + 1, new_at + 1


def _short(text: str, end_length: int) -> str:
    return text if len(text) <= 3 * end_length else f"{text[:end_length]} … {text[-end_length:]}"
