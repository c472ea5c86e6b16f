"""Convert a request from text, dicts or a client library's objects to plain JSON types, and read its fields."""

import base64
import json
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from ..errors import UserError, quoted
from ..notices import InTerminal, Notice
from ..text.surrogates import well_formed
from .request import MAX_ADDED_CHARACTERS, longest_layout

Body = dict[str, Any]
EXAMPLE = '{"role": "user", "content": "Hello"}'
_DEEPEST = 100


def as_plain_data(value: object, notices: list[str]) -> Any:
    """Return a copy of the value that has only JSON's types. Lone surrogates are replaced, and `notices` says so."""
    try:
        data = json.loads(value) if isinstance(value, str) else value
        data = json.loads(well_formed(json.dumps(data, ensure_ascii=False, default=_dumped), notices))
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError("A chat must be JSON, and this is not:", _why_not_json(error)) from error
    _check_depth(data)
    return data


def _why_not_json(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return f"{error}. Write it like [{EXAMPLE}]."
    if not error.doc.strip():
        return f"it is empty. Write it like [{EXAMPLE}]."
    if error.msg == "Extra data" and error.doc[error.pos] in "[{":
        fix = InTerminal("For many conversations, use `tokenloupe lengths --chat`.")
        return Notice(f"another follows on line {error.lineno}.", fix)
    rest = error.doc[error.pos :].partition("\n")[0]
    place = f"line {error.lineno}, column {error.colno}{f', at {quoted(rest, 30)}' if rest else ''}"
    return f"{error.msg} ({place}). Write it like [{EXAMPLE}]."


def _dumped(value: Any) -> Any:
    """Convert what `json` cannot write: the pydantic models of providers' clients, and the bytes in Google's."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if not hasattr(value, "model_dump"):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.model_dump(by_alias=True)


def parsed(text: str) -> Any:
    """Parse JSON that a request holds as a string. If the string is not JSON, return it unchanged."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    _check_depth(value)
    return value


def can_indent(value: object) -> bool:
    """Return whether the value can be written as indented JSON without growing out of all proportion.

    >>> can_indent([0] * 10_000), can_indent(json.loads("[" * 90 + "0," * 10_000 + "0" + "]" * 90))
    (True, False)
    """
    spaces = sum(4 * depth * len(level) for depth, level in enumerate(_levels(value), 1))
    return spaces < MAX_ADDED_CHARACTERS or spaces < longest_layout(2 * len(json.dumps(value, default=str)))


def _check_depth(value: object) -> None:
    if any(islice(_levels(value), _DEEPEST - 1, None)):
        raise UserError(f"The request is nested more than {_DEEPEST} levels deep. Flatten it.")


def _levels(value: object) -> Iterator[list[object]]:
    """Yield the value's children, then all of their children, and so on."""
    level = [value]
    while level := [
        child
        for parent in level
        if isinstance(parent, dict | list)
        for child in (parent.values() if isinstance(parent, dict) else parent)
    ]:
        yield level


def present(keys: Body) -> Body:
    """Drop the keys whose value is None. Client libraries and tables write `null` for a key that is absent."""
    return {key: value for key, value in keys.items() if value is not None}


def without(keys: Body, names: Collection[str]) -> Body:
    return {key: value for key, value in keys.items() if key not in names}


def objects_in(value: object) -> list[Body]:
    """Return the dicts in a list, or none if the value is not a list. It never raises, so it suits `recognises`."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def an_object(value: object, owner: str) -> Body:
    if not isinstance(value, dict):
        raise UserError(f"{owner} must be an object, not {quoted(value)}.")
    return present(value)


def a_list(value: object, owner: str) -> list[Any]:
    if not isinstance(value, list):
        raise UserError(f"{owner} must be a list, not {quoted(value)}.")
    return value


def text_in(part: Body, key: str, owner: str) -> str:
    if not isinstance(text := part.get(key), str):
        raise UserError(f'{owner} has a part with no "{key}": {quoted(part)}. Only text can be laid out.')
    return text


def not_text(owner: str, kind: object) -> UserError:
    return UserError(f"{owner} has a part of the type {quoted(kind)}, which is not known. Remove that part.")
