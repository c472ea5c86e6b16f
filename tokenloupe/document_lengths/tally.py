"""The result of `lengths`: how many documents have each length, in memory that hardly grows with the corpus."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Self

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import LeftOut
from tokenizers_registry.notices import counted, in_words
from tokenizers_registry.sources import Source

from ..corpora import BrokenRecord, Corpus
from ..parallel import Progress
from .documents import Place
from .run import RecordTally, SizedRecord, tally_records

MOST_KEPT = 1000
"""The places of this many of the longest documents are kept, and of as many refused ones."""
_USUALLY_LISTED = 10


@dataclass
class Lengths(RecordTally):
    """The lengths of one corpus's documents under one tokenizer."""

    tokenizer: str = ""
    corpus: str = ""
    counts: Counter[int] = field(default_factory=Counter)
    """How many documents have each length. A billion tokens allow at most 45,000 different lengths."""
    longest: list[tuple[int, Place]] = field(default_factory=list)
    """The longest documents, the longest first. Those of equal length are in the corpus's order."""
    refused: int = 0
    refusals: list[tuple[str, Place]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """In how many conversations the chat format leaves out each kind of content, such as reasoning."""
    labels: dict[str, bool] = field(default_factory=dict)
    """The labels that must go with these lengths. `labels.py` explains them."""

    def count(self, tokenizer: Tokenizer, batch: Sequence[SizedRecord]) -> None:
        super().count(tokenizer, batch)
        self.labels = tokenizer.labels
        has_unknown, estimates = False, list[str]()
        for record, sizes in batch:
            place = Place(record.file, record.number)
            for size in sizes:
                if not isinstance(size, UserError):
                    self.counts[size.tokens] += 1
                    self.longest.append((size.tokens, place))
                    has_unknown |= size.has_unknown
                    if size.notices:
                        estimates += (notice for notice in size.notices if not isinstance(notice, LeftOut))
                        self.left_out.update({notice.what for notice in size.notices if isinstance(notice, LeftOut)})
                elif not isinstance(size, BrokenRecord):  # The reader has counted a broken record as skipped.
                    self.refused += 1
                    self.refusals.append((str(size), place))
        if not tokenizer.engine.has_ids:
            self.trained_tokens = None
            self.note(estimates)
        if has_unknown:
            self.note(["Some text turns into unknown tokens, so it looks shorter than it is."])
        self._trim()

    def add(self, later: Self, records_before: int = 0) -> None:
        def moved(place: Place) -> Place:
            return place._replace(record=place.record + records_before)

        super().add(later)
        self.counts.update(later.counts)
        self.longest += [(tokens, moved(place)) for tokens, place in later.longest]
        self.refused += later.refused
        self.refusals += [(reason, moved(place)) for reason, place in later.refusals]
        self.left_out.update(later.left_out)
        self.labels |= later.labels
        self._trim()

    def _trim(self) -> None:
        self.longest = sorted(self.longest, key=lambda document: -document[0])[:MOST_KEPT]
        del self.refusals[MOST_KEPT:]

    @property
    def documents(self) -> int:
        return self.counts.total()

    @property
    def read(self) -> int:
        return self.documents + self.refused

    @property
    def all_notices(self) -> list[str]:
        """The notices, followed by one sentence for all that the chat format leaves out."""
        parts = [f"{what} in {counted({'conversation': count})}" for what, count in self.left_out.most_common()]
        left_out = [f"The chat format leaves out {in_words(parts)}, so that is not counted."] if parts else []
        return [*self.notices, *left_out]

    def percentile(self, percent: int) -> int | None:
        """Return the shortest length that this share of the documents does not exceed: the nearest-rank percentile.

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
        """Return the row that `lengths --json` prints."""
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
            "assistant_tokens": self.trained_tokens,
            "refused": self.refused,
            "refusals": [{"where": place.where, "reason": reason} for reason, place in self.refusals],
            **self.labels,
        }


def measure_lengths(
    sources: Sequence[Source],
    corpora: Sequence[Corpus],
    *,
    workers: int | None = None,
    background: bool = False,
    progress: Progress = lambda share, name: None,
) -> list[Lengths]:
    """Return the lengths of every corpus under the first tokenizer, then under the second, and so on."""
    if not sources or not corpora:
        raise UserError("Lengths need at least one tokenizer and one corpus.")
    sources = list({source.label: source for source in sources}.values())
    uses = Counter(source.name for source in sources)
    tallies = tally_records(Lengths, sources, corpora, workers, background, progress)
    for corpus, by_tokenizer in zip(corpora, tallies, strict=True):
        for source, lengths in zip(sources, by_tokenizer, strict=True):
            if not lengths.read:
                raise corpus.empty_error()
            lengths.tokenizer, lengths.corpus = source.label if uses[source.name] > 1 else source.name, corpus.name
    return [lengths for by_corpus in zip(*tallies, strict=True) for lengths in by_corpus]
