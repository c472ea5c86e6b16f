"""Recognise conversations in data sets: OpenAI's messages, ShareGPT's turns, Gemini's contents, or plain strings."""

import json
import math
from collections import Counter
from typing import Any

from tokenizers_registry.errors import UserError, quoted

ROLE_KEYS, CONTENT_KEYS = ("role", "from", "speaker"), ("content", "value", "text", "parts")
_NAMES = {"messages", "conversations", "conversation", "turns", "dialog", "dialogue", "utterances", "chat"}
_ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool", "function_call")},
    **dict.fromkeys(("human", "prompter"), "user"),
    **dict.fromkeys(("gpt", "chatgpt", "bing", "bard", "model", "bot"), "assistant"),
    **dict.fromkeys(("observation", "observations", "function", "function_response", "tool_response"), "tool"),
    "tool_call": "function_call",
}
BESIDE_CONTENT = {
    "tool_calls": "tool call",
    "function_call": "tool call",
    **dict.fromkeys(("reasoning_content", "reasoning", "thinking"), "reasoning text"),
}
Message = dict[str, Any]


class NotTextError(UserError):
    def __init__(self, value: object) -> None:
        super().__init__(f"{quoted(json.dumps(value, ensure_ascii=False, default=str), 30)} is not text")


def is_missing(value: object) -> bool:
    """Tell whether a value is null, or the NaN that pandas writes for an empty cell."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _first_of(message: Message, keys: tuple[str, ...]) -> Any:
    return next((message[key] for key in keys if not is_missing(message.get(key))), None)


def role_of(message: Message) -> str:
    role = str(_first_of(message, ROLE_KEYS))
    return _ROLES.get(role.lower(), role)


def content_of(message: Message) -> Any:
    return _first_of(message, CONTENT_KEYS)


def is_message(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(_first_of(value, ROLE_KEYS), str):
        return False
    return any(key in value for key in (*CONTENT_KEYS, *BESIDE_CONTENT))


def messages_of_exchange(value: object) -> list[Message]:
    """Split an item of ms-swift's `conversation` into a question and its answer. Any other value gives no messages.

    >>> messages_of_exchange({"human": "Hi", "assistant": "Hello"})
    [{'from': 'user', 'value': 'Hi'}, {'from': 'assistant', 'value': 'Hello'}]
    """
    if not isinstance(value, dict) or is_message(value):
        return []
    said = {_ROLES.get(key): text for key, text in value.items()}
    roles = ("user", "assistant")
    return [{"from": role, "value": said[role]} for role in roles] if said.keys() >= set(roles) else []


def is_conversation(items: list[Any], name: str = "") -> bool:
    """Tell whether a list is a conversation, by the `name` of its field or by a known role in its first items.

    The shape alone is not enough: tags are a list of strings too, and other data has the keys `from` and `value`.

    >>> is_conversation(["Hi", "Hello"], "turns"), is_conversation(["red", "new"], "tags")
    (True, False)
    >>> is_conversation([{"from": "human", "value": "Hi"}]), is_conversation([{"from": "May", "value": "9 kg"}])
    (True, False)
    """
    if name.lower() in _NAMES:
        return any(isinstance(item, str) or is_message(item) or messages_of_exchange(item) for item in items[:1])
    return any(is_message(item) and role_of(item) in _ROLES for item in items[:2])


def conversation_in(text: str) -> bool:
    """Tell whether a string holds messages as JSON, as a table's cell may."""
    try:
        value = json.loads(text) if text.startswith(("[", "{")) else None
    except (ValueError, RecursionError):
        return False
    return is_conversation(value if isinstance(value, list) else [value])


def is_content(items: list[Any]) -> bool:
    """Tell whether the items are the content parts of one message."""
    return bool(items) and all(isinstance(item, dict) and "type" in item and not is_message(item) for item in items)


def text_of_parts(parts: list[Any], skipped: Counter[str]) -> str:
    texts = []
    for part in parts:
        keys = ("text", "value", "content") if isinstance(part, dict) and part.get("type") == "text" else ("text",)
        text = _first_of(part, keys) if isinstance(part, dict) else part
        if isinstance(text, str):
            texts.append(text)
        elif isinstance(part, dict):
            skipped["non-text message part"] += 1
        else:
            raise NotTextError(part)
    return "".join(texts)


def text_of(message: Message, skipped: Counter[str]) -> str:
    """Return a message's text. `skipped` counts its tool calls, reasoning and images."""
    for key, kind in BESIDE_CONTENT.items():
        if carried := message.get(key):
            skipped[kind] += len(carried) if isinstance(carried, list) else 1
    content = content_of(message)
    is_result = role_of(message) in {"tool", "function_call"}
    if isinstance(content, list) and (is_content(content) or not is_result):
        return text_of_parts(content, skipped)
    if isinstance(content, dict) and not is_result:
        raise NotTextError(content)
    return (content or "") if isinstance(content, str | None) else json.dumps(content, ensure_ascii=False, default=str)
