"""The possible outcomes of comparing one setting of two tokenizers."""

from typing import NamedTuple


class Difference(NamedTuple):
    """A short description of each tokenizer's value, and the input that shows the difference if one is needed."""

    first: str
    second: str
    given: str = ""


class NotCompared(NamedTuple):
    reason: str


Outcome = Difference | NotCompared | None
"""None means that the two agree."""


def differing(first: str, second: str) -> Difference | None:
    return None if first == second else Difference(first, second)
