"""A check's report, for the Data tab."""

from collections.abc import Sequence
from typing import Any

from tokenizers_registry import UserError

from ... import checking
from ...corpora import Completion, Document, check_copyable, copy_name
from ...document_lengths import Lengths
from ..wording import for_the_page

_EXCERPT = 90


def report(found: checking.CheckReport) -> dict[str, Any]:
    """As `Report` in `static/data/report.js`."""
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
        "findings": [
            {
                "kind": each.kind,
                "severity": each.severity,
                "count": each.occurrences,
                "message": for_the_page(each.message),
                "has_records": each.kind in checking.records.KINDS,
            }
            for each in found.findings
        ],
        "unchecked": list(map(for_the_page, found.unchecked_tokenizer)),
        "notices": list(map(for_the_page, [*found.unchecked_records, *found.notices])),
        "lengths": [lengths(found)],
        "clean_name": clean_name,
        "not_writable": not_writable,
    }


def lengths(found: checking.CheckReport) -> dict[str, Any]:
    """As `Result` in `static/data/length-chart.js`."""
    checked = found.records
    assert checked
    tally = Lengths(found.tokenizer, counts=checked.lengths, assistant_tokens=checked.totals.trained_tokens or None)
    tally.refused = checked.records - tally.documents
    return tally.to_dict() | {"counts": sorted(tally.counts.items())}


def record(checked: checking.CheckedRecords, row: int, documents: Sequence[Document]) -> dict[str, Any]:
    """As `Listed` in `static/data/record-list.js`."""
    found = checked.record_at(row)
    return {
        "row": row,
        "label": found.place.where if checked.files[1:] else f"Record {found.place.record}",
        "tokens": found.tokens,
        "kinds": found.kinds,
        "documents": [
            {"problem": for_the_page(each)} if isinstance(each, UserError) else {"excerpt": _excerpt(each)}
            for each in documents[:4]
        ],
    }


def _excerpt(document: str | dict[str, Any] | Completion) -> str:
    """The start of a text, or of the first question and of the last answer.

    >>> _excerpt({"messages": [{"role": "user", "content": "Hi,\\nyou"}, {"role": "assistant", "content": ""}]})
    'Hi, you → (no text)'
    """
    if isinstance(document, dict):
        turns = [each for each in document["messages"] if each["role"] not in {"system", "developer"}]
        answers = [each for each in turns[1:] if each["role"] == "assistant"]
        texts = [_text_of(each) for each in turns[:1] + answers[-1:]]
    else:
        texts = [document] if isinstance(document, str) else list(document)
    starts = (" ".join(text[:_EXCERPT].split()) + ("…" if text[_EXCERPT:] else "") for text in texts)
    return " → ".join(start or "(no text)" for start in starts)


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or ("(a tool call)" if message.get("tool_calls") else "")
    if isinstance(content, list):
        return " ".join(str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content)
    return str(content)
