"""Rewrite a request in equivalent forms. Chat formats do not declare which form they take, so each is tried in turn."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from .base import LeftOut
from .plain_data import parsed
from .request import Message, ObjectText, Request, answered_calls, calls_of, texts_of

_NO_REASONING = LeftOut("The chat format refuses the reasoning, so that is not counted.", "the reasoning")
_SHORT_ID = re.compile("[a-zA-Z0-9]{9}")


class Rewrite(NamedTuple):
    """A change to a request's messages, and the notice that tells the user of it."""

    apply: Callable[[list[Message]], list[Message]]
    notice: str = ""

    @classmethod
    def per_message(cls, change: Callable[[Message], Message], notice: str = "") -> "Rewrite":
        return cls(lambda messages: list(map(change, messages)), notice)


def forms_of(request: Request) -> Iterator[tuple[Request, list[str]]]:
    """Yield the request as given, then every combination of rewrites, each with its notices.

    The most usual form comes last, because its error is the one shown if the format refuses them all.
    """
    choices = [[Rewrite(list), *rewrites] for rewrites in _rewrites(request.messages)]
    for rewrites in product(*choices):
        messages = request.messages
        for rewrite in rewrites:
            messages = rewrite.apply(messages)
        yield request._replace(messages=messages), [rewrite.notice for rewrite in rewrites if rewrite.notice]


def _rewrites(messages: list[Message]) -> Iterator[list[Rewrite]]:
    """Yield a list of alternative rewrites for each feature of these messages that formats disagree on."""
    calls = [call for message in messages for call in calls_of(message)]
    if any("reasoning_content" in message for message in messages):
        yield [Rewrite.per_message(without_reasoning, _NO_REASONING)]
    ids = [call.get("id") for call in calls]
    ids += [message.get("tool_call_id") for message in messages if message["role"] == "tool"]
    if calls and None in ids:
        yield [Rewrite(_with_ids, "The chat format needs ids for tool calls, so ids of nine characters were made up.")]
    elif not all(_SHORT_ID.fullmatch(id) for id in ids if id is not None):
        yield [
            Rewrite.per_message(_with_short_ids, "Tool calls' ids were replaced: they must be nine letters or digits.")
        ]
    if any(message["role"] == "developer" for message in messages):
        yield [Rewrite.per_message(_as_system, "The chat format has no developer role, so system was used.")]
    several = any(len(texts_of(message)) > 1 for message in messages)
    yield [
        Rewrite.per_message(_in_parts),
        Rewrite.per_message(_joined, "Text parts were joined, with nothing between them." if several else ""),
    ]
    if any("tool_calls" in message and not message.get("content") for message in messages):
        yield [Rewrite.per_message(_with_empty_content(None)), Rewrite.per_message(_with_empty_content(""))]
    if any(isinstance(message.get("content"), ObjectText) for message in messages):
        yield [Rewrite.per_message(_with_plain_text, "A tool's result that is an object was written as JSON text.")]
    if calls:
        kinds = {type(call["function"]["arguments"]) for call in calls}
        as_text = Rewrite.per_message(
            _with_arguments(arguments_as_text), "Tool calls' arguments were written as JSON text."
        )
        as_object = Rewrite.per_message(
            _with_arguments(_as_object), "Tool calls' arguments were read from their JSON text."
        )
        yield [as_text, as_object] if dict in kinds else [as_object]


def arguments_as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _as_object(arguments: Any) -> Any:
    value = parsed(arguments or "{}") if isinstance(arguments, str) else arguments
    return value if isinstance(value, dict) else arguments


def _with_arguments(convert: Callable[[Any], Any]) -> Callable[[Message], Message]:
    def converted(call: dict[str, Any]) -> dict[str, Any]:
        return call | {"function": call["function"] | {"arguments": convert(call["function"]["arguments"])}}

    return lambda message: with_calls(message, converted)


def with_calls(message: Message, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Message:
    return message | {"tool_calls": list(map(change, calls_of(message)))} if "tool_calls" in message else message


def _with_ids(messages: list[Message]) -> list[Message]:
    """Give every call an id, and every result the id of its call. The ids have nine characters, as Mistral requires."""

    def call_at(index: int, number: int) -> dict[str, Any]:
        return {"id": f"call {number} of {index}"} | calls_of(messages[index])[number]

    changed = [
        message | {"tool_calls": [call_at(index, number) for number in range(len(calls))]}
        if (calls := calls_of(message))
        else message
        for index, message in enumerate(messages)
    ]
    for index, place in answered_calls(messages).items():
        changed[index] = changed[index] | {"tool_call_id": call_at(*place)["id"]}
    return list(map(_with_short_ids, changed))


def _with_plain_text(message: Message) -> Message:
    return message | {"content": str(text)} if isinstance(text := message.get("content"), ObjectText) else message


def _with_short_ids(message: Message) -> Message:
    def shortened(owner: dict[str, Any], key: str) -> dict[str, Any]:
        if key not in owner or _SHORT_ID.fullmatch(owner[key]):
            return owner
        return owner | {key: hashlib.sha256(owner[key].encode()).hexdigest()[:9]}

    return with_calls(shortened(message, "tool_call_id"), lambda call: shortened(call, "id"))


def without_reasoning(message: Message) -> Message:
    return {key: value for key, value in message.items() if key != "reasoning_content"}


def _as_system(message: Message) -> Message:
    return message | {"role": "system"} if message["role"] == "developer" else message


def _in_parts(message: Message) -> Message:
    """Write the content as a list of parts. The templates of some models that see images accept no other form."""
    return with_texts(message | {"content": []}, texts_of(message)) if message.get("content") else message


def with_texts(message: Message, texts: list[str]) -> Message:
    """Return the message with its texts replaced, keeping its content a string or a list of parts as it was."""
    if isinstance(message.get("content"), list):
        return message | {"content": [{"type": "text", "text": text} for text in texts]}
    return message | {"content": texts[0]} if texts else message


def _joined(message: Message) -> Message:
    return message | {"content": "".join(texts_of(message))} if isinstance(message.get("content"), list) else message


def _with_empty_content(empty: str | None) -> Callable[[Message], Message]:
    return lambda message: message | {"content": message.get("content") or empty} if calls_of(message) else message
