"""What a training run found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..measuring.results import Result

EXTENDED = "extended"
"""What the result is called in a ranking."""
Segments = list[tuple[str, int]]
"""A text in its segments, each with its number of tokens."""


class Example(NamedTuple):
    """A held-out sentence under the base, if there is one, and under the result."""

    before: Segments | None
    after: Segments


class Effect(NamedTuple):
    """What an extension does to a corpus that it was not trained on."""

    title: str
    corpus: str
    before: int
    after: int
    changed: float
    """The share of the documents whose ids differ."""


@dataclass
class Extension:
    base: str
    added: int
    """The learnt tokens, which special ones are not."""
    before: int | None = None
    """The base's tokens on the held-out documents."""
    others: list[Effect] = field(default_factory=list)
    better_pattern: str = ""
    """The name of a pattern that would gain more, if the base's is the limit."""


@dataclass
class Trained:
    vocab_size: int
    held_out: Result | None = None
    """Its counts on the documents that it never saw."""
    curve: list[tuple[int, int]] = field(default_factory=list)
    """For BPE: smaller sizes, each with the tokens that those documents would take. An extension's start at 0."""
    most_used: list[tuple[str, int]] = field(default_factory=list)
    """For BPE: learnt tokens, each with its uses in those documents."""
    example: Example | None = None
    extension: Extension | None = None
    notices: list[str] = field(default_factory=list)
    read: list[tuple[int, Counter[str]]] = field(default_factory=list)
    """For each corpus: how many documents it has, and what was skipped."""

    def to_dict(self, path: str) -> dict[str, Any]:
        """The form that the command line and the Python API give."""
        tokens, extension = self.held_out.tokens if self.held_out else None, self.extension
        shared = {
            "path": path,
            "vocab_size": self.vocab_size,
            "curve": [{"size": size, "tokens": count} for size, count in self.curve],
            "most_used": [{"piece": piece, "uses": uses} for piece, uses in self.most_used],
        }
        if not extension:
            return shared | {"tokens": tokens}
        others = [effect._asdict() for effect in extension.others]
        return shared | {"added": extension.added, "before": extension.before, "after": tokens, "others": others}


def percent(share: float) -> str:
    """A share that is not quite none never reads as 0.0%."""
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"
