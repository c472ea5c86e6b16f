"""The findings of a training run."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ..measuring.results import Result
from .curve import Learnt

Segments = list[tuple[str, int]]
"""A text split into segments, each with its number of tokens."""


class Example(NamedTuple):
    """One held-out sentence, split by the base if there is one, and by the new tokenizer."""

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
    """The number of learnt tokens. New special tokens are not included."""
    base_fingerprint: str = ""
    """Set if the base is an upload or a kept tokenizer, whose name may later stand for something else."""
    before: int | None = None
    """The base's token count on the held-out documents."""
    others: list[Effect] = field(default_factory=list)
    better_pattern: str = ""
    """The name of a pattern that would gain more, if the base's pattern limits the gain."""


@dataclass
class Trained:
    vocab_size: int
    learnt: list[Learnt]
    """For a BPE: the new tokens, in the order in which they were learnt."""
    held_out: Result | None = None
    """The new tokenizer's counts on the held-out documents."""
    curve: list[tuple[int, int]] = field(default_factory=list)
    """For a BPE: smaller sizes, each with its token count on those documents. An extension counts added tokens."""
    most_used: list[tuple[str, int]] = field(default_factory=list)
    """For a BPE: the most used learnt tokens, each with its number of uses in those documents."""
    example: Example | None = None
    extension: Extension | None = None
    notices: list[str] = field(default_factory=list)
    read: list[tuple[int, Counter[str]]] = field(default_factory=list)
    """For each corpus: how many documents it has, and what was skipped."""

    def report(self) -> dict[str, Any]:
        """Return the findings as plain data. The page stores this form, so fields may be added but not changed."""
        counts, extension = self.held_out, self.extension
        return {
            "held_out": counts and _summary(counts),
            "curve": self.curve,
            "most_used": self.most_used,
            "example": self.example and self.example._asdict(),
            "extension": extension and asdict(extension) | {"others": [other._asdict() for other in extension.others]},
            "notices": self.notices,
        }


def _summary(counts: Result) -> dict[str, float]:
    assert counts.lossless_documents is not None  # A trained tokenizer and its base can always decode.
    return {
        "documents": counts.documents,
        "bytes": counts.bytes,
        "tokens": counts.tokens,
        "changed": 1 - counts.lossless_documents / counts.documents,
        "unknown": counts.oov_chars / counts.chars,
    }
