"""Shrink a text on which two tokenizers differ to a shortest text on which they still do."""

from collections.abc import Callable, Iterator
from itertools import islice

_SHORT = 16
"""Up to this length, try every substring."""
_AT_ONCE = 32
_SPARE_CHARACTERS, _CHARACTERS_EACH = 300_000, 30
"""These limit the work when only a very long text differs, which would otherwise take quadratic time."""


def shrink(text: str, differing: Callable[[list[str]], list[str]]) -> str:
    """Remove ever smaller stretches until no character can go. `differing` returns the texts that still differ.

    >>> shrink("a long text with 1, and later 2, in it", lambda texts: [t for t in texts if "1" in t and "2" in t])
    '12'
    """
    allowance = _SPARE_CHARACTERS + _CHARACTERS_EACH * len(text)
    rounds = _candidates(text)
    while allowance > 0 and (candidates := next(rounds, None)) is not None:
        allowance -= sum(map(len, candidates))
        if found := differing(candidates):
            text = min(found, key=len)
            rounds = _candidates(text)
    return text


def _candidates(text: str) -> Iterator[list[str]]:
    """Yield batches of shorter versions of the text, the shortest ones first."""
    size = len(text)
    if size <= _SHORT:
        parts = (text[start : start + length] for length in range(1, size) for start in range(size - length + 1))
        yield list(dict.fromkeys(parts))
    gap = size
    while gap > 1:
        gap = (gap + 1) // 2
        shorter = (text[:start] + text[start + gap :] for start in range(0, size, gap))
        while batch := list(dict.fromkeys(islice(shorter, _AT_ONCE))):
            yield batch
