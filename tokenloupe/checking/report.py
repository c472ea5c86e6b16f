"""The result of `check`: the findings on the tokenizer and on the records, and the verdict on both."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.errors import nearest, quoted
from tokenizers_registry.notices import Argument, Notice, counted, first_few, in_words

from ..document_lengths import counted_apart
from ..read_options import ReadOptions
from . import model, records
from .finding import Finding
from .records import CheckedRecords

KINDS = (*records.KINDS, *model.KINDS)
_COLUMNS_SHOWN = 8


def check_options(limit: int | None, allow: Collection[str]) -> None:
    """Raise a `UserError` for a limit that no record could fit, or for an unknown kind of finding."""
    if unknown := next((kind for kind in allow if kind not in KINDS), None):
        raise UserError(
            f"There is no kind of finding {quoted(unknown)}.{nearest(unknown, KINDS)} The kinds: {', '.join(KINDS)}."
        )
    if limit is not None and limit < 1:
        raise UserError(f"No record fits in {limit} tokens.", Argument("Give 1 or more with {}.", "limit"))


def for_checking(options: ReadOptions) -> ReadOptions:
    """Return the reading options for `check`, which recognises conversations and does not stop at a broken record."""
    return replace(options, chat="auto", skip_bad=True)


def _not_read(columns: list[str]) -> str:
    """Name the text columns that the verdict does not cover.

    >>> _not_read(["notes"])
    "The column 'notes' was not checked."
    """
    names = [quoted(name, 40) for name in columns]
    if not names[1:]:
        return f"The column {names[0]} was not checked." if names else ""
    listed = first_few(names, _COLUMNS_SHOWN) if names[_COLUMNS_SHOWN:] else in_words(names)
    return f"The columns {listed} were not checked."


@dataclass(frozen=True)
class CheckReport:
    tokenizer: str
    own: model.ModelReport
    """What was found in the tokenizer itself."""
    records: CheckedRecords | None
    allowed: Collection[str]
    """The kinds of finding that count as warnings."""

    @property
    def findings(self) -> list[Finding]:
        """All findings, with the errors first."""
        findings = [
            finding._replace(severity="warning") if finding.kind in self.allowed else finding
            for finding in [*self.own.findings, *(self.records.findings if self.records else ())]
        ]
        return sorted(findings, key=lambda finding: finding.severity != "error")

    @property
    def notices(self) -> list[str]:
        """What was assumed in laying the records out."""
        if self.records is None:
            return []
        in_pieces = (notice for corpus in self.records.corpora for notice in counted_apart(corpus))
        return [*self.records.totals.notices, *in_pieces]

    @property
    def unchecked_records(self) -> list[str]:
        """Sentences on what was not looked at in the records."""
        if self.records is None:
            return []
        sentences: list[str] = []
        if self.records.limit is None:
            fix = Argument("Give the most tokens with {}.", "limit")
            sentences.append(Notice("There is no limit on a record's length, so too_long was not checked.", fix))
        if plain := dict.fromkeys(corpus.name for corpus, file in self.records.files if not file.is_for_chat):
            sentences.append(f"Answers were not checked in {in_words([*plain])}, which is read as plain texts.")
        return sentences

    @property
    def unchecked(self) -> list[str]:
        """Sentences on everything that the verdict did not look at."""
        if self.records and self.own.unchecked:  # Someone who checks records seldom has the model's own files.
            summary = "Some checks of the tokenizer itself did not apply. Check it alone to see which."
            return [*self.unchecked_records, summary]
        return [*self.unchecked_records, *self.own.unchecked]

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def verdict(self) -> str:
        """A few sentences, such as `3 of 10 records have an error under qwen3, which leaves 7.`"""
        kinds = [found.kind for found in self.findings if found.severity == "error" and found.kind in model.KINDS]
        errors = "errors" if kinds[1:] else "an error"
        fault = f"The tokenizer {self.tokenizer} has {errors} in {model.in_users_words(kinds)}." if kinds else ""
        if self.records is None:
            return fault or f"No error was found in the tokenizer {self.tokenizer}."
        total, kept = self.records.records, self.records.kept
        bad = f"{total - kept:,} of {counted({'record': total})} {'has' if total - kept == 1 else 'have'} an error"
        found = f"{bad} under {self.tokenizer}, which leaves {kept:,}."
        if kept == total:
            found = f"No error was found in the {counted({'record': total})} under {self.tokenizer}."
        return " ".join(filter(None, [fault, found, _not_read([*self.records.totals.unread])]))

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `check --json` prints."""
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "records": self.records.records if self.records else 0,
            "kept": self.records.kept if self.records else 0,
            "findings": [finding.to_dict() for finding in self.findings],
            "untrained": self.own.untrained,
            "unchecked": list(map(str, self.unchecked)),
        }
