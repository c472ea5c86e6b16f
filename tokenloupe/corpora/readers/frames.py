"""Read the layouts of pandas' `to_json` that are not a list of records. Each is one object, so it is read whole."""

import json
import re
from itertools import compress
from typing import Any

from . import text
from .corpus_file import CorpusFile

_STARTS = {
    "split": r'\{\s*"columns"\s*:\s*\[',
    "columns": r'\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"-?\d+"\s*:',
    "index": r'\{\s*"-?\d+"\s*:\s*\{',
}


def orient_of(file: CorpusFile) -> str:
    """Return pandas' name for the file's layout, or an empty string if it has none of these layouts."""
    start = next(text.chunks(file)).lstrip()
    orient = next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), "")
    try:
        return orient if orient and rows(file, orient) else ""
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return ""


def rows(file: CorpusFile, orient: str) -> list[dict[str, Any]]:
    frame = _loaded(file)
    if orient == "split":
        return [dict(zip(map(str, frame["columns"]), row, strict=True)) for row in frame["data"]]
    if orient == "index":
        return [dict(row.items()) for row in frame.values()]
    return [{name: column[label] for name, column in frame.items()} for label in next(iter(frame.values()))]


def filtered(file: CorpusFile, kept: list[bool]) -> str:
    """Return the file's JSON in its own layout, with only the rows that are `kept`."""

    def only_kept(values: Any) -> Any:
        return dict(compress(values.items(), kept)) if isinstance(values, dict) else list(compress(values, kept))

    frame = _loaded(file)
    if file.frame != "index":
        frame = {
            key: values if (file.frame, key) == ("split", "columns") else only_kept(values)
            for key, values in frame.items()
        }
    return json.dumps(only_kept(frame) if file.frame == "index" else frame, ensure_ascii=False)


def _loaded(file: CorpusFile) -> Any:
    ((_, whole),) = text.file_records(file)
    return json.loads(whole)
