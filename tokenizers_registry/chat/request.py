"""The form in which chat formats receive a request, and functions that read its messages and tools."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import UserError, quoted

Message = dict[str, Any]
"""A message has a `role`. It may have `content` (text or a list of text parts), `name`, `reasoning_content`,
`tool_calls` and `tool_call_id`."""

INSTRUCTING_ROLES = ("system", "developer")
REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")
MAX_ADDED_CHARACTERS = 1_000_000


class ObjectText(str):
    """The JSON of a tool's result that was given as an object. A format that takes objects may read it back."""


Size = tuple[int, int]
"""An image's width and height in pixels."""


class Media(NamedTuple):
    """An attachment of a message. `kind` is `image`, `audio`, `video` or `file`."""

    message: int
    kind: str
    digest: str
    """A hash by which `prefix` tells whether two attachments are the same."""
    size: Size | None = None
    detail: str = "auto"
    """OpenAI's `detail` or Google's resolution, such as `low`."""
    is_link: bool = False
    """Whether the request only refers to the image, by a URL or an id."""


class Origin(NamedTuple):
    """Relates a request's messages to the body that the user gave, which may have another provider's shape."""

    shape: str = "Chat Completions"
    path: tuple[str, ...] = ("messages",)
    """The keys that lead to the body's list of messages."""
    indexes: Sequence[int | None] | None = None
    """The index in that list of each of the request's messages, or None if the indexes are the same."""

    def listed_at(self, message: int) -> int | None:
        """Return a message's index in the body's own list, or None for a system prompt given outside that list."""
        return message if self.indexes is None else self.indexes[message]

    def number(self, message: int) -> int:
        """Return a message's number as the user counts, from 1. A system prompt outside the list gets the number 1."""
        return (self.listed_at(message) or 0) + 1


class Request(NamedTuple):
    """A validated request in the shape of Chat Completions."""

    messages: list[Message]
    tools: list[dict[str, Any]]
    switches: dict[str, Any]
    """Settings that a chat format may read, such as `enable_thinking`."""
    finished: bool
    """Whether the conversation is laid out as for training, with no prompt for a reply."""
    unknown: frozenset[str] = frozenset()
    """The switches that may hold text for the model, so that the count may be too low if the format ignores them."""
    untrained: frozenset[int] = frozenset()
    """The indexes of the messages with a `weight` of 0."""
    empty_tools: bool = False
    """Whether the body has `"tools": []`. Some templates treat that differently from having no such key."""
    origin: Origin = Origin()
    text_only: bool = False
    """Whether the caller needs only the prompt's text, so that a format may skip encoding it."""
    media: Sequence[Media] = ()
    """The attachments, which have been taken out of the messages."""
    model: str = ""
    """The model that the body names, if any."""
    reply: int = 0
    """The most tokens that the body allows for the reply, or 0 if it sets no limit."""
    is_incomplete: bool = False
    """Whether the body has parts that only its provider can lay out, such as built-in tools."""

    @property
    def continues(self) -> bool:
        """Whether the model is to go on with the last message."""
        return bool(self.switches.get("continue_final_message"))

    def asking(self, messages: list[Message], finished: bool = False) -> "Request":
        """Return a request with other messages and the same tools and switches."""
        switches = {key: value for key, value in self.switches.items() if key != "continue_final_message"}
        return self._replace(messages=messages, switches=switches, finished=finished, untrained=frozenset())

    @property
    def json(self) -> str:
        """The messages, tools and switches as JSON, which is everything that a format may lay out."""
        return as_json([self.messages, self.tools, self.switches])

    def response_schema(self) -> dict[str, Any]:
        """Return the `{name, description, schema}` of the request's `response_format`, or `{}` if it has no schema."""
        format = self.switches.get("response_format")
        about = format.get("json_schema", format) if isinstance(format, dict) else None
        return about if isinstance(about, dict) and isinstance(about.get("schema"), dict) else {}

    def check_roles(self, publisher: str, roles: tuple[str, ...]) -> None:
        for message in self.messages:
            if message["role"] not in roles:
                raise UserError(f"{publisher} has no role {quoted(message['role'])}. Use one of: {', '.join(roles)}.")

    def called_names(self) -> dict[int, str]:
        """Map the index of each tool result to the name of the function that it answers, for formats that repeat it."""
        names = {
            index: calls_of(self.messages[caller])[number]["function"]["name"]
            for index, (caller, number) in answered_calls(self.messages).items()
        }
        for index, message in enumerate(self.messages):
            if message["role"] == "tool" and not names.setdefault(index, message.get("name")):
                raise UserError(
                    f'Message {index + 1} is a tool\'s result, but answers no call. Put "tool_calls" before it.'
                )
        return names


def longest_layout(size: int) -> int:
    """Return how many characters a request of `size` characters may grow to when it is laid out.

    Without a limit, indentation and repetition could turn a small request into gigabytes.
    """
    return 4 * size + MAX_ADDED_CHARACTERS


def function_of(tool: dict[str, Any]) -> dict[str, Any]:
    """Return a tool's `{name, …}`, whether or not it is wrapped in `{type, function}`. Data sets often omit that."""
    function: dict[str, Any] = tool.get("function") or tool
    return function


def calls_of(message: Message) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = message.get("tool_calls", [])
    return calls


def object_arguments(call: dict[str, Any], publisher: str) -> dict[str, Any]:
    if not isinstance(arguments := call["function"]["arguments"], dict):
        raise UserError(f"{publisher} takes a tool call's arguments as a JSON object, and these are not one. Fix them.")
    return arguments


def texts_of(message: Message) -> list[str]:
    """Return the texts of a message's content. Content that is a plain string gives a list of one."""
    content = message.get("content")
    return [content] if isinstance(content, str) else [part["text"] for part in content or ()]


def answered_calls(messages: list[Message]) -> dict[int, tuple[int, int]]:
    """Match each tool result with its call, as `{result's index: (calling message's index, position of the call)}`.

    A result is matched by its id, or else by its name, or else in order. A result that answers no call is left out.
    """
    answered: dict[int, tuple[int, int]] = {}
    by_id: dict[str, tuple[int, int]] = {}
    waiting: dict[tuple[int, int], str] = {}
    for index, message in enumerate(messages):
        if calls := calls_of(message):
            waiting = {(index, number): call["function"]["name"] for number, call in enumerate(calls)}
            ids = {call["id"]: (index, number) for number, call in enumerate(calls) if call.get("id")}
            by_id |= ids
            if len(ids) < len(calls):  # Some clients give every call the same id.
                by_id.clear()
        elif message["role"] == "tool":
            named = (place for place, name in waiting.items() if name == message.get("name", name))
            if place := by_id.get(message.get("tool_call_id", "")) or next(named, None):
                answered[index] = place
                waiting.pop(place, None)
    return answered


def as_json(value: object, indent: int | None = None) -> str:
    """Write a value as JSON the way that chat formats do, with no escapes for characters beyond ASCII."""
    return json.dumps(value, ensure_ascii=False, indent=indent)
