"""Convert a check's report to the shapes that the Data tab draws."""

from collections.abc import Sequence
from typing import Any

from tokenizers_registry import UserError

from ... import checking
from ...checking.finding import Finding
from ...corpora import Completion, Document, check_copyable, copy_name
from ..wording import for_the_page

_EXCERPT = 90


def report(found: checking.CheckReport) -> dict[str, Any]:
    """Build the `Report` of `static/data/report.js`."""
    checked = found.records
    assert checked
    files = [file for _, file in checked.files]
    clean_name, not_writable = copy_name(files[0]), ""
    try:
        check_copyable(files, clean_name)
    except UserError as error:
        not_writable = for_the_page(error)
    return {
        "ok": found.ok,
        "verdict": found.verdict,
        "records": checked.records,
        "kept": checked.kept,
        "read": [[name, for_the_page(summary)] for name, summary in checked.summaries.items()],
        "findings": list(map(worded_finding, found.findings)),
        "unchecked": list(map(for_the_page, found.own.unchecked)),
        "notices": list(map(for_the_page, [*found.unchecked_records, *found.notices])),
        "lengths": [lengths(found)],
        "clean_name": clean_name,
        "not_writable": not_writable,
    }


def worded_finding(finding: Finding) -> dict[str, Any]:
    has_records = finding.kind in checking.records.KINDS
    return finding.to_dict() | {"message": for_the_page(finding.message), "has_records": has_records}


def lengths(found: checking.CheckReport) -> dict[str, Any]:
    """Build the `Result` of `static/data/length-chart.js`."""
    assert found.records
    tally = found.records.lengths
    return tally.to_dict() | {"tokenizer": found.tokenizer, "counts": sorted(tally.counts.items())}


def record(checked: checking.CheckedRecords, row: int, documents: Sequence[Document]) -> dict[str, Any]:
    """Build the `Listed` of `static/data/record-list.js`."""
    found = checked.record_at(row)
    return {
        "row": row,
        "label": found.place.where if checked.files[1:] else f"Record {found.place.record}",
        "tokens": found.tokens,
        "kinds": found.kinds,
        "documents": [
            {"problem": for_the_page(document)} if isinstance(document, UserError) else {"excerpt": _excerpt(document)}
            for document in documents[:4]
        ],
    }


def _excerpt(document: str | dict[str, Any] | Completion) -> str:
    """Return the start of a text, or of the first question and of the last answer.

    >>> _excerpt({"messages": [{"role": "user", "content": "Hi,\\nyou"}, {"role": "assistant", "content": ""}]})
    'Hi, you → (no text)'
    """
    if isinstance(document, dict):
        turns = [message for message in document["messages"] if message["role"] not in {"system", "developer"}]
        answers = [message for message in turns[1:] if message["role"] == "assistant"]
        texts = [_text_of(message) for message in turns[:1] + answers[-1:]]
    else:
        texts = [document] if isinstance(document, str) else list(document)
    starts = (" ".join(text[:_EXCERPT].split()) + ("…" if text[_EXCERPT:] else "") for text in texts)
    return " → ".join(start or "(no text)" for start in starts)


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or ("(a tool call)" if message.get("tool_calls") else "")
    if isinstance(content, list):
        return " ".join(str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content)
    return str(content)
