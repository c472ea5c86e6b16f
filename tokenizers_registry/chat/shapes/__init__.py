"""Convert any provider's request body to the shape of Chat Completions. Each module reads one provider's shape."""

from typing import Any

from ..base import Uncounted
from ..plain_data import Body, objects_in, present
from . import anthropic, chat_completions, converse, frameworks, gemini, opentelemetry, responses
from .base import Converted, Shape

SHAPES: tuple[Shape, ...] = (gemini, responses, opentelemetry, frameworks, converse, anthropic, chat_completions)
"""A body is read by the first shape that recognises it."""
UNCOUNTED = "uncounted_parts"
"""Under this key, a converted body names what it lost, so that it is still counted as a lower bound later."""


def converted(body: Any, notices: list[str]) -> Converted:
    """Convert a body of any shape, or a bare list of messages, and record where each message came from.

    `body` is made of JSON's types, and is not changed. `notices` gains what was left out.
    A value that is not a request comes back with no usable `messages`, and `read_request` then refuses it.
    """
    if not isinstance(body, dict):
        owners = (shape for shape in (gemini, responses) if any(map(shape.is_own_item, objects_in(body))))
        body = {next(owners, chat_completions).LIST: body}
    return next(shape for shape in SHAPES if shape.recognises(body)).convert(present(body), notices)


def as_chat_completions(body: Any, notices: list[str]) -> Body:
    """Convert a body of any shape to `{messages, tools, …}`.

    >>> as_chat_completions({"instructions": "Be brief.", "input": "Hi"}, [])
    {'messages': [{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': 'Hi'}]}
    """
    result = converted(body, notices).body
    lost = [notice.what for notice in notices if isinstance(notice, Uncounted)]
    return result | ({UNCOUNTED: ", ".join(lost)} if lost else {})
