"""Word an answer for a program, and keep it short for an agent."""

import json
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import Argument, Notice

MOST_BYTES = 2400
"""A token has at least one byte, so this is under 2,500 tokens whichever model reads it."""
_FEWEST_ITEMS, _MOST_ITEMS = 3, 1000
_CUT_LISTS = {"files", "folders", "parts", "tool_costs", "ids", "pieces", "rows", "corpora", "values"}
"""The fields whose lists may be shortened. Notices are always given in full."""


def for_programs(error: Exception) -> Exception:
    """Word an error's advice about arguments as a program would send them, such as `chat=true`."""
    if not isinstance(error, UserError):
        return error

    def worded(fix: Argument) -> str:
        return str(fix) if fix.value is None else fix.filled(f"pass {fix.name}={json.dumps(fix.value)}")

    reworded_error = UserError(*(worded(part) if isinstance(part, Argument) else part for part in Notice(error).parts))
    reworded_error.__cause__ = error
    return reworded_error


def reworded(result: Any, word: Callable[[Exception], str]) -> Any:
    """Apply `word` to the `notices` and the `error` of a result, or of each of its rows."""
    if isinstance(result, list):
        return [reworded(row, word) for row in result]
    notices = {"notices": [word(UserError(notice)) for notice in result["notices"]]} if "notices" in result else {}
    return result | notices | ({"error": word(UserError(result["error"]))} if "error" in result else {})


def as_answer(result: Any, limit: int | None) -> str:
    """Write a result as JSON, with at most `limit` items in each list, or else as many as fit in `MOST_BYTES`.

    >>> as_answer({"ids": [7, 8, 9]}, 2)
    '{"ids":[7,8],"left_out":"1 of 3 ids. For more, raise limit from 2."}'
    """

    def written(items: int) -> str:
        text = json.dumps(_cut(result, items), ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace").decode()  # A file's name may not be valid Unicode.

    if limit is None:
        sizes = range(_FEWEST_ITEMS, _MOST_ITEMS)
        limit = sizes[max(bisect_right(sizes, MOST_BYTES, key=lambda items: len(written(items).encode())) - 1, 0)]
    return written(limit)


def _cut(value: Any, limit: int) -> Any:
    if isinstance(value, list):
        return [_cut(item, limit) for item in value]
    if not isinstance(value, Mapping):
        return value
    long = {
        key: len(items)
        for key, items in value.items()
        if key in _CUT_LISTS and isinstance(items, list) and len(items) > limit
    }
    kept = {key: _cut(item[:limit] if key in long else item, limit) for key, item in value.items()}
    left_out = ", ".join(f"{length - limit:,} of {length:,} {key}" for key, length in long.items())
    return kept | ({"left_out": f"{left_out}. For more, raise limit from {limit}."} if long else {})
