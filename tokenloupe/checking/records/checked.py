"""Every record's verdict, in six bytes each, and the findings that they add up to."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument, Notice, counted, first_few
from tokenizers_registry.text import Integers, Mask, bounds, integers

from ...corpora import Corpus, CorpusFile
from ...document_lengths import Place
from ..finding import MOST_PLACES, Finding
from .judging import Judged, Verdicts
from .kinds import BITS, BLANK, KINDS, NO_ANSWER, NO_END

_CAUSES_SHOWN = 3


class FoundRecord(NamedTuple):
    corpus: str
    place: Place
    tokens: int | None
    """None if it was refused."""
    kinds: list[str]


@dataclass
class CheckedRecords:
    """The rows of `kinds` and `tokens` are the records of all `files`, one after another."""

    files: list[tuple[Corpus, CorpusFile]]
    edges: Integers
    """The row at which each file starts, and the number of rows."""
    kinds: Integers
    tokens: Integers
    totals: Judged
    """Without its columns."""
    summaries: dict[str, str]
    """What was read of each corpus, by its name."""
    limit: int | None
    allowed: Collection[str]

    @classmethod
    def of(
        cls, judged: Sequence[tuple[Corpus, Judged]], limit: int | None, allowed: Collection[str]
    ) -> "CheckedRecords":
        """It takes the columns out of `judged`."""
        files = [(corpus, file) for corpus, _ in judged for file in corpus.files]
        columns = [each.files.pop(file.name, Verdicts()) for corpus, each in judged for file in corpus.files]
        edges = bounds(integers([len(each.kinds) for each in columns]))
        kinds, tokens, digests = (
            np.concatenate([getattr(each, name) for each in columns]) for name in ("kinds", "tokens", "digests")
        )
        del columns
        order = np.argsort(digests, kind="stable")
        digests = digests[order]
        kinds[order[1:][(digests[1:] == digests[:-1]) & (digests[1:] > 0)]] |= BITS["duplicate"]
        totals, summaries = Judged(), dict[str, str]()
        for corpus, each in judged:
            totals.add(each)
            rows = np.repeat([owner is corpus for owner, _ in files], np.diff(edges)) & (kinds != BLANK)
            if not rows.any():
                raise corpus.empty_error()
            each.skipped.pop("broken record", None)  # They are not skipped, but refused.
            summaries[corpus.name] = corpus.summary(int(rows.sum()), each.skipped, "record")
        return cls(files, edges, kinds, tokens, totals, summaries, limit, allowed)

    @property
    def records(self) -> int:
        return int(np.count_nonzero(self.kinds != BLANK))

    @property
    def is_kept(self) -> Mask:
        """For each row, whether it has no error."""
        errors = sum(
            BITS[name] for name, kind in KINDS.items() if kind.severity == "error" and name not in self.allowed
        )
        return np.asarray(self.kinds & errors == 0)

    @property
    def kept(self) -> int:
        return int(np.count_nonzero(self.is_kept & (self.kinds != BLANK)))

    @property
    def lengths(self) -> Counter[int]:
        """How many of the records that could be laid out have each length."""
        lengths, counts = np.unique(self.tokens[self.kinds & (BLANK | BITS["refused"]) == 0], return_counts=True)
        return Counter(dict(zip(lengths.tolist(), counts.tolist(), strict=True)))

    def found(self, kind: str, start: int = 0, stop: int | None = None) -> list[FoundRecord]:
        """The records with this kind of fault, in order, from the `start`th up to the `stop`th."""
        return list(map(self.record_at, self.rows_with(kind)[start:stop].tolist()))

    def rows_with(self, kind: str) -> Integers:
        return np.flatnonzero(self.kinds & BITS[kind])

    def rows_by_length(self) -> Integers:
        """Those of the records that have a length, the longest first."""
        rows = np.flatnonzero(self.kinds & (BLANK | BITS["refused"]) == 0)
        return rows[np.argsort(-self.tokens[rows], kind="stable")]

    def record_at(self, row: int) -> FoundRecord:
        index = int(np.searchsorted(self.edges, row, "right")) - 1
        corpus, file = self.files[index]
        kinds = [name for name, bit in BITS.items() if self.kinds[row] & bit]
        place = Place(file.name, row - int(self.edges[index]) + 1, 0)
        return FoundRecord(corpus.name, place, None if "refused" in kinds else int(self.tokens[row]), kinds)

    def findings(self) -> Iterator[Finding]:
        for name, kind in KINDS.items():
            if count := int(np.count_nonzero(self.kinds & BITS[name])):
                verbs, rest = kind.fault.split(" ", 1)
                fault = f"{counted({'record': count})} {verbs.split('/')[count > 1]} {rest}"
                message = Notice(fault + self._causes(name), kind.advice, *self._fixes(name))
                yield Finding(
                    name, kind.severity, message, count, [each.place.where for each in self.found(name, 0, MOST_PLACES)]
                )

    def _causes(self, name: str) -> str:
        """The end of the sentence that states the fault."""
        causes = Counter({cause: n for (kind, cause), n in self.totals.causes.items() if kind == name and cause})
        if name == "too_long":
            lost = ", and ".join(f"{causes[each]:,} would lose {each}" for each in (NO_END, NO_ANSWER) if causes[each])
            longest = f" of {self.limit:,} tokens; the longest has {self.tokens.max():,}."
            return f"{longest} If truncated, {lost}." if lost else longest
        if name == "refused":
            return ". " + " ".join(f"{cause.rstrip('.')} ({n:,})." for cause, n in causes.most_common(_CAUSES_SHOWN))
        shown = quoted if name == "special_token_in_text" else str
        listed = [f"{shown(cause)} ({n:,})" for cause, n in causes.most_common()]
        return f": {first_few(listed, _CAUSES_SHOWN)}." if listed else "."

    def _fixes(self, name: str) -> list[Argument]:
        is_undecodable = any(kind == name and "(byte 0x" in cause for kind, cause in self.totals.causes)
        return (
            [Argument("If the whole file has another encoding, name it with {}.", "encoding")] if is_undecodable else []
        )
