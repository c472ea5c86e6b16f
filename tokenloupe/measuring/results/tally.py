"""What measuring produces: a `Tally` for each shard, and a `Result` made from the sum of those tallies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tokenizers_registry.text import Integers

METHOD_VERSION = 1
"""Part of every result's key. Raise it when a change would give other counts for the same text."""
RENYI_ALPHA = 2.5
COUNTS = ("documents", "bytes", "chars", "tokens", "unknown_tokens", "lossless_documents", "oov_chars", "words")
_OOV_KEPT, _CHANGES_KEPT, _CHANGES_TRACKED = 200, 20, 20_000


@dataclass(frozen=True)
class TokenizerInfo:
    """What the leaderboard needs to know about a tokenizer."""

    name: str
    key: str
    """A hash of its content and options."""
    organization: str
    algorithm: str
    vocab_size: int | None
    """None for a tokenizer that only counts."""
    link: str = ""
    is_kept: bool = False
    settings: str = ""
    """The options that the user set for it, such as `pattern=gpt2`."""
    only_normalizes: bool = False
    """Whether its design guarantees that it changes a text only by converting it to Unicode's NFC form."""
    is_unofficial: bool = False
    """Whether it is a third party's reconstruction of a tokenizer that is not published."""
    learnt_from: Sequence[str] = field(default=(), compare=False)
    """The keys of the corpora on which tokenloupe trained or extended this tokenizer."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.settings})" if self.settings else self.name


def with_unique_names(tokenizers: Sequence[TokenizerInfo]) -> list[TokenizerInfo]:
    """Return the tokenizers. Where several share a name, each one's options are added to that name."""
    uses = Counter(info.name for info in tokenizers)
    return [replace(info, name=info.label, settings="") if uses[info.name] > 1 else info for info in tokenizers]


@dataclass(frozen=True)
class Result:
    """The counts of one tokenizer on one corpus. Ratios are worked out from them when they are shown."""

    tokenizer: str
    corpus: str
    documents: int
    bytes: int
    chars: int
    tokens: int
    unknown_tokens: int
    lossless_documents: int | None
    """How many documents decode back to themselves. It is None for a tokenizer without ids, such as Claude's."""
    oov_chars: int
    words: int
    entropy: float | None
    """The Rényi entropy of the token frequencies, in bits. None for a tokenizer that only counts."""
    oov: dict[str, int] = field(default_factory=dict)
    """How often each character was lost, for those that are also lost when encoded alone. Most frequent first."""
    changes: list[tuple[str, str, int]] = field(default_factory=list)
    """The most frequent round-trip changes: a fragment, what it became, and how often."""
    skipped: dict[str, int] = field(default_factory=dict)
    """How many values of each kind were skipped in reading the corpus."""

    @property
    def lacks_lost_text(self) -> bool:
        """Whether text was lost or changed, but `oov` and `changes` are empty because they were not stored."""
        is_changed = self.lossless_documents not in (None, self.documents)
        return bool(self.oov_chars or is_changed) and not (self.oov or self.changes)

    def with_lost_text(self, tally: "Tally") -> "Result":
        """Return this result with the `oov` and `changes` of a new count of the same corpus."""
        counted = tally.result(self.tokenizer, self.corpus)
        return replace(self, oov=counted.oov, changes=counted.changes)

    def to_dict(self) -> dict[str, Any]:
        """Return the row that `measure --json` and the Python API give."""
        names = ("tokenizer", "corpus", *COUNTS[:-1])
        return {name: getattr(self, name) for name in names} | {"oov_charset": list(self.oov)}

    def stored(self) -> dict[str, Any]:
        """Return the fields to store. The names are left out, since a result is stored under its content's keys."""
        return {
            name: value
            for name, value in vars(self).items()
            if name not in {"tokenizer", "corpus"} and value not in ({}, [])
        }


@dataclass
class Tally:
    """Counts that add up across shards. `frequencies` says how often each token id occurs."""

    counts: Counter[str] = field(default_factory=Counter)
    frequencies: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    oov: Counter[str] = field(default_factory=Counter)
    changes: Counter[tuple[str, str]] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        if len(other.frequencies):
            self.frequencies = self.frequencies + other.frequencies if len(self.frequencies) else other.frequencies
        self.oov.update(other.oov)
        self.skipped.update(other.skipped)
        self.changes.update(other.changes)
        if len(self.changes) > 2 * _CHANGES_TRACKED:  # Drop the rare changes, so that memory stays flat.
            self.changes = Counter(dict(_most_frequent(self.changes, _CHANGES_TRACKED)))

    def result(self, tokenizer: str, corpus: str) -> Result:
        shares = self.frequencies[self.frequencies > 0] / max(self.counts["tokens"], 1)
        entropy = float(np.log2((shares**RENYI_ALPHA).sum()) / (1 - RENYI_ALPHA)) if len(shares) else 0.0
        result = Result(
            tokenizer,
            corpus,
            **{name: self.counts[name] for name in COUNTS},
            entropy=round(abs(entropy), 6),
            oov=dict(_most_frequent(self.oov, _OOV_KEPT)),
            changes=[(old, new, count) for (old, new), count in _most_frequent(self.changes, _CHANGES_KEPT)],
            skipped=dict(sorted(self.skipped.items())),
        )
        return replace(result, lossless_documents=None, entropy=None) if self.counts["only_counted"] else result

    def to_json(self) -> dict[str, Any]:
        changes = [[*change, count] for change, count in self.changes.items()]
        return vars(self) | {"frequencies": self.frequencies.tolist(), "changes": changes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tally":
        changes = Counter({(before, after): count for before, after, count in data["changes"]})
        frequencies = np.array(data["frequencies"], np.int64)
        return cls(Counter(data["counts"]), frequencies, Counter(data["oov"]), changes, Counter(data.get("skipped")))


def _most_frequent(counter: Counter[Any], count: int) -> list[tuple[Any, int]]:
    return sorted(counter.items(), key=lambda item: (-item[1], item[0]))[:count]
