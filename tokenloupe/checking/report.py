"""One whole check: the tokenizer, then the records, and the verdict on both."""

import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import nearest, quoted
from tokenizers_registry.notices import Argument, Notice, counted, in_words

from ..corpora import Corpus
from ..document_lengths import counted_apart
from ..parallel import Progress
from ..read_options import ReadOptions
from . import model, records
from .finding import Finding
from .records import CheckedRecords

KINDS = (*records.KINDS, *model.KINDS)


@dataclass(frozen=True)
class CheckRequest:
    limit: int | None = None
    allow: Collection[str] = ()
    """Kinds that count as warnings."""
    embeddings: bool = False
    keep: Path | None = None
    rejects: Path | None = None

    def __post_init__(self) -> None:
        if unknown := next((kind for kind in self.allow if kind not in KINDS), None):
            raise UserError(
                f"There is no kind {quoted(unknown)}.{nearest(unknown, KINDS)} The kinds: {', '.join(KINDS)}."
            )
        if self.limit is not None and self.limit < 1:
            raise UserError(f"No record fits in {self.limit} tokens.", Argument("Give 1 or more with {}.", "limit"))


@dataclass(frozen=True)
class CheckReport:
    tokenizer: str
    findings: list[Finding]
    """The errors come first."""
    unchecked_records: list[str]
    unchecked_tokenizer: list[str]
    notices: list[str]
    """What was assumed in laying the records out."""
    untrained: list[model.Suspect]
    records: CheckedRecords | None

    @property
    def unchecked(self) -> list[str]:
        """Sentences on what the verdict did not look at."""
        if self.records and self.unchecked_tokenizer:  # Whoever checks records has seldom more than the model's name.
            summary = "Some checks of the tokenizer itself did not apply. Check it alone to see which."
            return [*self.unchecked_records, summary]
        return [*self.unchecked_records, *self.unchecked_tokenizer]

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def verdict(self) -> str:
        """One or two sentences, such as `3 of 10 records have an error, and 7 are good for qwen3.`"""
        own = [each.kind for each in self.findings if each.severity == "error" and each.kind in model.KINDS]
        fault = (
            f"The tokenizer {self.tokenizer} has {'errors' if own[1:] else 'an error'}: {in_words(own)}." if own else ""
        )
        if self.records is None:
            return fault or f"No error was found in the tokenizer {self.tokenizer}."
        total, kept = self.records.records, self.records.kept
        if kept == total:
            return f"{fault} No error was found in the {counted({'record': total})} under {self.tokenizer}.".lstrip()
        bad = f"{total - kept:,} of {counted({'record': total})} {'has' if total - kept == 1 else 'have'} an error"
        return f"{fault} {bad} under {self.tokenizer}, which leaves {kept:,}.".lstrip()

    def to_dict(self) -> dict[str, Any]:
        """The form that the command line and the Python API give."""
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "records": self.records.records if self.records else 0,
            "kept": self.records.kept if self.records else 0,
            "findings": [finding.to_dict() for finding in self.findings],
            "untrained": self.untrained,
            "unchecked": list(map(str, self.unchecked)),
        }


def for_checking(options: ReadOptions) -> ReadOptions:
    """The options with which to open a corpus for `check`: conversations are recognised, and no record stops it."""
    return replace(options, chat="auto", skip_bad=True)


def check(
    tokenizer: Tokenizer,
    corpora: Sequence[Corpus],
    request: CheckRequest,
    *,
    workers: int | None = None,
    background: bool = False,
    progress: Progress = lambda share, name: None,
    announce: Callable[[str], None] = warnings.warn,
) -> CheckReport:
    """The corpora must be opened `for_checking`. `announce` is told the size of a download before it starts."""
    records.check_outputs(corpora, request.keep, request.rejects, tokenizer.files)
    if request.limit is not None and not corpora:
        raise UserError("A limit is for records, and there are none. Give a corpus.")
    if request.embeddings:
        model.Embeddings(tokenizer)  # If there are none to read, that is better said before the records are.
    checked, unchecked, notices = None, list[str](), list[str]()
    if corpora:
        checked = records.check_records(
            tokenizer.source, corpora, request.limit, request.allow, workers, background, progress
        )
        has_chats = any(file.is_for_chat for _, file in checked.files)
        notices = [*filter(None, [tokenizer.source.chat_notice if has_chats else ""]), *checked.totals.notices]
        notices += [notice for corpus in corpora for notice in counted_apart(corpus)]
        if request.limit is None:
            unchecked.append(Notice("too_long was not checked.", Argument("Give the most tokens with {}.", "limit")))
        if plain := [corpus.name for corpus in corpora if not all(file.is_for_chat for file in corpus.files)]:
            unchecked.append(f"Answers were not checked in {in_words(plain)}, which is read as plain texts.")
    used_ids = checked.totals.special_ids if checked else frozenset[int]()
    own = model.check_model(
        tokenizer, embeddings=request.embeddings, used_ids=used_ids, progress=progress, announce=announce
    )
    findings = [
        each._replace(severity="warning") if each.kind in request.allow else each
        for each in [*own.findings, *(checked.findings() if checked else ())]
    ]
    if checked:
        records.write_split(checked, request.keep, request.rejects)
    findings.sort(key=lambda finding: finding.severity != "error")
    return CheckReport(tokenizer.asked_for, findings, unchecked, own.unchecked, notices, own.untrained, checked)
