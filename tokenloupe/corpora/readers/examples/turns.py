"""Convert the ways in which trainers write a conversation to OpenAI's messages."""

import json
from collections import Counter
from typing import Any

from tokenizers_registry.errors import UserError, quoted

from ..conversations import BESIDE_CONTENT, CONTENT_KEYS, ROLE_KEYS, Message, content_of, is_message, role_of

_SENT = {"name", "tool_call_id", *BESIDE_CONTENT}
_TRAINING_FLAGS = ("weight", "train", "loss", "loss_weight")
"""The keys with which OpenAI, axolotl, ms-swift and LLaMA-Factory exclude a turn from training."""
_READ = {*ROLE_KEYS, *CONTENT_KEYS, *_TRAINING_FLAGS}
_PLAIN_ROLES = ("system", "user", "assistant")


def parsed(value: Any, what: str) -> Any:
    """Parse a value if it is a string, since tables and many data sets store nested values as JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise UserError(f"Its {what} must be JSON, not {quoted(value, 30)}.") from error


def as_messages(turns: list[Any], skipped: Counter[str]) -> list[Message]:
    """Convert turns to OpenAI's messages. `skipped` counts the keys that are left out.

    Plain strings alternate between the user and the assistant.

    >>> as_messages([{"from": "human", "value": "Hi"}, {"from": "gpt", "value": 7, "train": False}], Counter())
    [{'role': 'user', 'content': 'Hi'}, {'role': 'assistant', 'content': '7', 'weight': 0}]
    """
    messages: list[Message] = []
    for index, turn in enumerate(turns):
        if isinstance(turn, str):
            messages.append({"role": ("user", "assistant")[index % 2], "content": turn})
        elif _is_plain(turn):
            messages.append(turn)
        elif (message := _message(turn, skipped))["role"] != "function_call":
            messages.append(message)
        else:
            # ShareGPT and ms-swift give each call a turn, which belongs to what the assistant was saying.
            said: Message = messages.pop() if messages and messages[-1]["role"] == "assistant" else {"content": None}
            calls = [*said.get("tool_calls", ()), *_calls(message.pop("content"))]
            messages.append(said | message | {"role": "assistant", "tool_calls": calls})
    return messages


def _is_plain(turn: Any) -> bool:
    return (
        type(turn) is dict and len(turn) == 2 and turn.get("role") in _PLAIN_ROLES and type(turn.get("content")) is str
    )


def _message(turn: Any, skipped: Counter[str]) -> Message:
    if not is_message(turn):
        raise UserError(f"A message needs a role and its content, unlike {quoted(turn, 40)}.")
    role, content = role_of(turn), content_of(turn)
    message = {"role": role, "content": json.dumps(content) if isinstance(content, int | float) else content}
    for key, value in turn.items():
        if key in _SENT and value is not None:
            message[key] = value
        elif value and key not in _READ:
            skipped[f"{quoted(key, 30)} field"] += 1  # Data sets often add ids and scores to a message.
    if role in {"assistant", "function_call"} and any(turn.get(flag) == 0 for flag in _TRAINING_FLAGS):
        message["weight"] = 0
    if isinstance(content, list) and all(isinstance(part, dict) and {"type", "value"} <= set(part) for part in content):
        message |= _from_value_parts(content)
    if "function_call" in message:
        message.setdefault("tool_calls", _calls(message.pop("function_call")))
    if isinstance(message.get("tool_calls"), str):
        message["tool_calls"] = parsed(message["tool_calls"] or "[]", "tool calls")
    return message


def _from_value_parts(parts: list[dict[str, Any]]) -> Message:
    """Convert LLaMA-Factory's `{type, value}` parts to a message. Like that trainer, join texts with no separator."""

    def values(kind: str) -> list[Any]:
        return [part["value"] for part in parts if part["type"] == kind]

    if any(part["type"] not in {"text", "reasoning", "tool_call"} for part in parts):
        return {}
    text, reasoning = ("".join(map(str, values(kind))) for kind in ("text", "reasoning"))
    others = {
        "reasoning_content": reasoning,
        "tool_calls": [parsed_call for call in values("tool_call") for parsed_call in _calls(call)],
    }
    return {"content": text} | {key: value for key, value in others.items() if value}


def _calls(value: Any) -> list[dict[str, Any]]:
    functions = parsed(value, "function call")
    return [
        {"type": "function", "function": function}
        for function in (functions if isinstance(functions, list) else [functions])
    ]
