"""Check every record, keep each one's verdict in a few bytes, and sum the verdicts up as findings."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, compress, takewhile
from typing import NamedTuple

import numpy as np

from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument, Notice, counted, first_few
from tokenizers_registry.sources import Source
from tokenizers_registry.text import Integers, Mask, bounds, integers

from ...corpora import Corpus, CorpusFile, readers
from ...document_lengths import Lengths, Place, tally_records
from ...parallel import Progress
from ..finding import MOST_PLACES, Finding
from . import columns
from .judging import VERDICT, Judged, hash_of
from .kinds import BITS, BLANK, KINDS, NO_ANSWER, NO_END

_CAUSES_SHOWN = 3
_FIELDS = VERDICT.names or ()


class FoundRecord(NamedTuple):
    corpus: str
    place: Place
    tokens: int | None
    """The record's length, or None if it was refused."""
    kinds: list[str]


@dataclass
class CheckedRecords:
    """The verdicts on all records. `kinds` and `tokens` have a row for each record, file after file."""

    files: list[tuple[Corpus, CorpusFile]]
    edges: Integers
    """The row at which each file starts, followed by the total number of rows."""
    kinds: Integers
    tokens: Integers
    totals: Judged
    """The causes, notices and sums over all corpora. Its `files` is empty, since those arrays are joined above."""
    summaries: dict[str, str]
    """A few sentences on what was read of each corpus, by the corpus's name."""
    limit: int | None
    allowed: Collection[str]

    @property
    def corpora(self) -> list[Corpus]:
        return list({corpus.name: corpus for corpus, _ in self.files}.values())

    @property
    def records(self) -> int:
        return int(np.count_nonzero(self.kinds != BLANK))

    @property
    def is_kept(self) -> Mask:
        """A mask of the rows that have no error."""
        return _has_no_error(self.kinds, self.allowed)

    @property
    def kept(self) -> int:
        return int(np.count_nonzero(self.is_kept & (self.kinds != BLANK)))

    @property
    def lengths(self) -> Lengths:
        """The lengths of the records that could be laid out. A preference pair counts once, by its longer side."""
        tokens, records = np.unique(self.tokens[self._has_length], return_counts=True)
        counts = Counter(dict(zip(tokens.tolist(), records.tolist(), strict=True)))
        return Lengths(self.totals.trained_tokens or None, counts=counts, refused=self.records - counts.total())

    @property
    def _has_length(self) -> Mask:
        return np.asarray(self.kinds & (BLANK | BITS["refused"]) == 0)

    def rows_with(self, kind: str) -> Integers:
        return np.flatnonzero(self.kinds & BITS[kind])

    def rows_by_length(self) -> Integers:
        """Return the rows of the records that have a length, the longest first."""
        rows = np.flatnonzero(self._has_length)
        return rows[np.argsort(-self.tokens[rows], kind="stable")]

    def record_at(self, row: int) -> FoundRecord:
        index = int(np.searchsorted(self.edges, row, "right")) - 1
        corpus, file = self.files[index]
        kinds = [name for name, bit in BITS.items() if self.kinds[row] & bit]
        place = Place(file.name, row - int(self.edges[index]) + 1)
        return FoundRecord(corpus.name, place, None if "refused" in kinds else int(self.tokens[row]), kinds)

    @cached_property
    def findings(self) -> list[Finding]:
        findings = []
        for name, kind in KINDS.items():
            rows = self.rows_with(name)
            if count := len(rows):
                verbs, rest = kind.fault.split(" ", 1)
                fault = f"{counted({'record': count})} {verbs.split('/')[count > 1]} {rest}"
                message = Notice(fault + self._causes(name), kind.advice, self._fix(name))
                places = [self.record_at(row).place.where for row in rows[:MOST_PLACES].tolist()]
                findings.append(Finding(name, kind.severity, message, count, places))
        return findings

    def _causes(self, name: str) -> str:
        """Word the commonest causes of a kind of fault, as the end of the sentence that states it."""
        causes = Counter({cause: n for (kind, cause), n in self.totals.causes.items() if kind == name and cause})
        if name == "too_long":
            lost = ", and ".join(f"{causes[part]:,} would lose {part}" for part in (NO_END, NO_ANSWER) if causes[part])
            longest = f" of {self.limit:,} tokens; the longest has {self.tokens.max():,}."
            return f"{longest} If truncated, {lost}." if lost else longest
        if name == "refused":
            return ". " + " ".join(f"{cause.rstrip('.')} ({n:,})." for cause, n in causes.most_common(_CAUSES_SHOWN))
        shown = quoted if name == "special_token_in_text" else str
        listed = [f"{shown(cause)} ({n:,})" for cause, n in causes.most_common()]
        return f": {first_few(listed, _CAUSES_SHOWN)}." if listed else "."

    def _fix(self, name: str) -> Argument | None:
        if name == "needs_conversion" and name not in self.allowed:
            return Argument("If your trainer converts them, as axolotl and ms-swift do for some, {}.", "allow", name)
        if any(kind == name and "(byte 0x" in cause for kind, cause in self.totals.causes):
            return Argument("If the whole file has another encoding, name it with {}.", "encoding")
        return None


def check_records(
    source: Source,
    corpora: Sequence[Corpus],
    limit: int | None,
    allowed: Collection[str],
    workers: int | None,
    background: bool,
    progress: Progress,
) -> CheckedRecords:
    """Judge every record of the corpora, and mark those that repeat an earlier one in any of the files."""
    tallies = tally_records(partial(Judged, limit=limit), [source], corpora, workers, background, progress)
    judged = [(corpus, tally) for corpus, (tally,) in zip(corpora, tallies, strict=True)]
    files = [(corpus, file) for corpus in corpora for file in corpus.files]
    packed = (tally.files.pop(file.name, b"") for corpus, tally in judged for file in corpus.files)
    by_file = [np.frombuffer(verdicts, VERDICT) for verdicts in packed]
    edges = bounds(integers(list(map(len, by_file))))
    kinds, tokens, digests, others, shapes = (np.concatenate([part[key] for part in by_file]) for key in _FIELDS)
    del by_file
    if len(kinds):
        _mark_repeats(kinds, digests, others)
    totals, summaries = Judged(), dict[str, str]()
    for corpus, tally in judged:
        totals.add(tally)
        rows = np.repeat([owner is corpus for owner, _ in files], np.diff(edges)) & (kinds != BLANK)
        if not rows.any():
            raise corpus.empty_error()
        tally.skipped.pop("broken record", None)  # `check` reports a broken record as refused, not as skipped.
        summaries[corpus.name] = corpus.summary(int(rows.sum()), tally.skipped, "record")
    for (_, file), start, stop in zip(files, edges.tolist(), edges[1:].tolist(), strict=False):
        if file.format in {"json", "jsonl"}:
            _mark_unloadable(file, kinds[start:stop], shapes[start:stop], totals, allowed)
    return CheckedRecords(files, edges, kinds, tokens, totals, summaries, limit, allowed)


def _has_no_error(kinds: Integers, allowed: Collection[str]) -> Mask:
    errors = sum(BITS[name] for name, kind in KINDS.items() if kind.severity == "error" and name not in allowed)
    return np.asarray(kinds & errors == 0)


def _mark_repeats(kinds: Integers, digests: Integers, others: Integers) -> None:
    """Mark each record that was read as an earlier one was. It is a duplicate only if its other columns agree too."""
    digests[kinds & BITS["unloadable"] != 0] = 0  # Such a record is dropped, so a sound copy of it must stay.
    order = np.lexsort((others, digests))
    digests, others = digests[order], others[order]
    is_same_text = (digests[1:] == digests[:-1]) & (digests[1:] > 0)
    is_copy = is_same_text & (others[1:] == others[:-1])
    kinds[order[1:][is_copy]] |= BITS["duplicate"]
    starts = np.flatnonzero(np.append(True, ~is_same_text))
    earliest = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    kinds[order[(order != earliest) & (kinds[order] & BITS["duplicate"] == 0)]] |= BITS["same_text"]


def _mark_unloadable(
    file: CorpusFile, kinds: Integers, shapes: Integers, totals: Judged, allowed: Collection[str]
) -> None:
    """Mark the records of a JSON file whose types do not go with those of the other records that are kept."""

    def counts(rows: Integers) -> dict[columns.Shape, int]:
        hashes, uses = (column.tolist() for column in np.unique(shapes[rows], return_counts=True))
        return {totals.shapes[key]: count for key, count in zip(hashes, uses, strict=True) if key in totals.shapes}

    def mark(rows: Integers, odd: Iterable[tuple[columns.Shape, str]]) -> None:
        for shape, cause in odd:
            alike = rows[shapes[rows] == hash_of(shape)]
            kinds[alike] |= BITS["unloadable"]
            totals.causes["unloadable", cause] += len(alike)

    rows = np.flatnonzero(_has_no_error(kinds, allowed))
    mark(rows, columns.odd_types(counts(rows), file))
    is_kept = _has_no_error(kinds, allowed)
    if file.format == "jsonl" and len(np.unique(shapes[is_kept])) > 1:
        first, later = np.split(np.flatnonzero(is_kept), [_records_in_first_chunk(file, is_kept)])
        mark(later, columns.late_types(counts(first), counts(later)))


def _records_in_first_chunk(file: CorpusFile, is_kept: Mask) -> int:
    """Count the lines of the clean file from which `datasets` will take its columns."""
    lines = compress(filter(str.strip, readers.text.lines(file)), is_kept)
    ends = accumulate(len(line.encode(errors="replace")) + 1 for line in lines)
    return 1 + sum(1 for _ in takewhile(lambda end: end < columns.FIRST_CHUNK_BYTES, ends))
