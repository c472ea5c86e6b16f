"""Lengths that add up across shards, in memory that hardly grows."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from tokenizers_registry.notices import counted, in_words

from .documents import Place

MOST_KEPT = 1000
"""How many of the longest documents, and of the refused ones, are named."""
_USUALLY_LISTED, _MOST_NOTICES = 10, 10


@dataclass
class Lengths:
    tokenizer: str = ""
    corpus: str = ""
    counts: Counter[int] = field(default_factory=Counter)
    """How many documents have each length. A billion tokens allow at most 45,000 different lengths."""
    longest: list[tuple[int, Place]] = field(default_factory=list)
    """Longest first, and else in the corpus's order."""
    assistant_tokens: int | None = None
    refused: int = 0
    refusals: list[tuple[str, Place]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """In how many conversations the chat format leaves out each kind of thing."""
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, later: "Lengths", records_before: int = 0) -> None:
        """`records_before` is how many records of its file precede those that `later` numbers from 1."""

        def moved(place: Place) -> Place:
            return place._replace(record=place.record + records_before) if records_before else place

        self.counts.update(later.counts)
        self.longest += [(tokens, moved(place)) for tokens, place in later.longest]
        self.longest = sorted(self.longest, key=lambda each: -each[0])[:MOST_KEPT]
        if later.assistant_tokens is not None:
            self.assistant_tokens = (self.assistant_tokens or 0) + later.assistant_tokens
        self.refused += later.refused
        self.refusals += [(why, moved(place)) for why, place in later.refusals[: MOST_KEPT - len(self.refusals)]]
        self.notices = list(dict.fromkeys(self.notices + later.notices))[:_MOST_NOTICES]
        self.left_out.update(later.left_out)
        self.skipped.update(later.skipped)

    @property
    def documents(self) -> int:
        return self.counts.total()

    @property
    def read(self) -> int:
        return self.documents + self.refused

    @property
    def refusal_summary(self) -> str:
        return f"{self.tokenizer} refused {self.refused:,} of the {self.read:,} conversations in {self.corpus}."

    def sum_up_left_out(self) -> None:
        """What is usual for a model takes one notice, however many conversations it concerns."""
        if parts := [f"{what} in {counted({'conversation': count})}" for what, count in self.left_out.most_common()]:
            self.notices.append(
                f"{self.tokenizer}: The chat format leaves out {in_words(parts)}, so that is not counted."
            )

    def percentile(self, percent: int) -> int | None:
        """By nearest rank: the shortest length that this share of the documents does not exceed.

        >>> lengths = Lengths(counts=Counter([15, 20, 35, 40, 50]))
        >>> [lengths.percentile(percent) for percent in (0, 40, 41, 100)]
        [15, 20, 35, 50]
        """
        lengths = sorted(self.counts)
        rank = -(-percent * self.documents // 100)
        return lengths[bisect_left([*accumulate(map(self.counts.__getitem__, lengths))], rank)] if lengths else None

    def over(self, limit: int) -> int:
        return sum(count for length, count in self.counts.items() if length > limit)

    def to_dict(self, limit: int | None = None) -> dict[str, Any]:
        """The form that the command line and the Python API give."""
        over = None if limit is None else self.over(limit)
        listed = self.longest[: max(over or 0, _USUALLY_LISTED)]
        return {
            "tokenizer": self.tokenizer,
            "corpus": self.corpus,
            "documents": self.documents,
            "tokens": sum(length * count for length, count in self.counts.items()),
            "min": self.percentile(0),
            **{f"p{percent}": self.percentile(percent) for percent in (50, 95, 99)},
            "max": self.percentile(100),
            "over": over,
            "longest": [{"where": place.where, "tokens": tokens} for tokens, place in listed],
            "assistant_tokens": self.assistant_tokens,
            "refused": self.refused,
            "refusals": [{"where": place.where, "reason": reason} for reason, place in self.refusals],
        }
