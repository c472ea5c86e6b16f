"""Lay a training record out exactly as it is written, which is how transformers hands it to a chat template.

`lay_out` converts a request to whichever form the template understands, as a server does. TRL converts nothing, so
the same messages can raise there or lose text. The two prompts are compared to find out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import UserError, quoted
from ..notices import in_words
from ..text.alignment import origins_by_difference
from ..text.offsets import Spans, integers
from .base import LaidOut, Prompt
from .plain_data import as_plain_data, objects_in
from .request import REASONING_KEYS, Message, Request, calls_of, function_of
from .template import Verbatim


class Unconverted(NamedTuple):
    """Describes how a template treats a record as written, where that differs from the converted record."""

    cause: str
    """A few words on what the template does not understand."""
    laid_out: LaidOut | None
    """The record's layout, or None if the template raises."""


def verbatim(request: Request, written: list[Message]) -> Request | None:
    """Return the request with its messages as they were written, or None if the template would see no difference."""
    if written == request.messages and not any("reasoning_content" in message for message in written):
        return None
    return request._replace(messages=list(map(Verbatim, as_plain_data(written, []))))


def compared(converted: LaidOut, written: list[Message], prompt: Prompt | UserError) -> Unconverted | None:
    """Compare the converted layout with the prompt for the messages as written. Return None if they agree."""
    if isinstance(prompt, Prompt) and prompt.text == converted.prompt.text:
        return None
    pairs = zip(written, converted.request.messages, strict=False)
    what = in_words([*dict.fromkeys(change for pair in pairs for change in _changes(*pair))] or ["the messages"])
    if isinstance(prompt, UserError):
        return Unconverted(f"the template fails on {what}", None)
    starts, ends = integers(converted.turns).reshape(-1, 2).T
    _, starts, ends = origins_by_difference(prompt.text, converted.prompt.text).carry(Spans(starts, starts, ends))
    turns = list(zip(starts.tolist(), ends.tolist(), strict=True))
    if prompt.generated is not None and not converted.request.untrained:
        turns = list(prompt.generated)
    laid_out = converted._replace(prompt=prompt, regions=[], turns=turns, notices=[])
    return Unconverted(f"the template drops or garbles {what}", laid_out)


def _changes(written: Message, converted: Message) -> Iterator[str]:
    """Name each thing in a written message that was converted."""
    if written["role"] != converted["role"]:
        yield f"the role {quoted(written['role'])}"
    if not _is_alike(written.get("content"), converted.get("content")):
        yield f"content that is {_form_of(written.get('content'))}"
    yield from (f"reasoning under {quoted(key)}" for key in REASONING_KEYS if written.get(key))
    if written.get("function_call"):
        yield "a call under 'function_call'"
    elif isinstance(written.get("tool_calls"), str):
        yield "tool calls that are text"
    for given, call in zip(objects_in(written.get("tool_calls")), calls_of(converted), strict=False):
        arguments = function_of(given).get("arguments")
        if not _is_alike(arguments, call["function"]["arguments"]):
            yield f"arguments that are {_form_of(arguments)}"
        if given.get("id") != call.get("id"):
            yield "the ids of calls"


def _is_alike(one: object, other: object) -> bool:
    return _form_of(one) == _form_of(other)


def _form_of(value: object) -> str:
    if isinstance(value, str):
        return "text"
    forms: dict[type, str] = {list: "a list", dict: "an object", type(None): "null"}
    return forms.get(type(value), "a number")
