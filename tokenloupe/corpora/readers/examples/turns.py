"""Convert the ways in which trainers write a conversation to OpenAI's messages."""

import json
import re
from collections import Counter
from typing import Any

from tokenizers_registry.errors import UserError, quoted

from ..conversations import (
    BESIDE_CONTENT,
    CONTENT_KEYS,
    ROLE_KEYS,
    Message,
    content_of,
    is_message,
    messages_of_exchange,
    role_of,
)

WRITTEN, PIECES = "as written", "pieces"
"""Keys under which a converted message carries its origin, until `Conversation` takes them out.

`WRITTEN` holds the turn as a template would get it from TRL, or None if the turn is in another trainer's layout, which
that trainer converts. `PIECES` holds the texts of a turn whose parts say whether they are trained on.
"""
_SENT = {"name", "tool_call_id", "tool_name", "images", "reasoning_details", *BESIDE_CONTENT}
_TRAINING_FLAGS = ("weight", "train", "loss", "loss_scale", "loss_weight")
"""The keys with which OpenAI, axolotl, ms-swift and LLaMA-Factory exclude a turn from training."""
_READ = {*ROLE_KEYS, *CONTENT_KEYS, *_TRAINING_FLAGS}
_PLAIN_ROLES = ("system", "user", "assistant")
_TRAINERS_OWN_ROLES = {"tool_call", "tool_response", "function_call", "function_response", "observation"}
_TAGGED_CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)
_THOUGHT = re.compile(r"\s*<think>.*?</think>\s*", re.DOTALL)


def parsed(value: Any, what: str) -> Any:
    """Parse a value if it is a string, since tables and many data sets store nested values as JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise UserError(f"Its {what} must be JSON, not {quoted(value, 30)}.") from error


def as_messages(turns: list[Any], skipped: Counter[str]) -> list[Message]:
    """Convert turns to OpenAI's messages. `skipped` counts the keys that are left out.

    Plain strings alternate between the user and the assistant.

    >>> as_messages([{"from": "gpt", "value": 7, "train": False}], Counter())
    [{'role': 'assistant', 'content': '7', 'as written': None, 'weight': 0}]
    """
    messages: list[Message] = []
    for index, turn in enumerate(turns):
        if isinstance(turn, str):
            messages.append(text_turn(("user", "assistant")[index % 2], turn))
        elif _is_plain(turn):
            messages.append(turn)
        elif exchange := messages_of_exchange(turn):
            messages += as_messages(exchange, skipped)
        elif (message := _message(turn, skipped))["role"] != "function_call":
            messages.append(message)
        else:
            # ShareGPT and ms-swift give each call a turn, which belongs to what the assistant was saying.
            said: Message = messages.pop() if messages and messages[-1]["role"] == "assistant" else {"content": None}
            thought, call = _thought_and_call(message.pop("content"))
            message |= {"role": "assistant", "tool_calls": [*said.get("tool_calls", ()), *_calls(call)]}
            messages.append(said | message | ({"content": f"{said['content'] or ''}{thought}"} if thought else {}))
    return messages


def text_turn(role: str, text: str) -> Message:
    """Make a message of a plain text, which a trainer converts to whatever form its model needs."""
    return {"role": role, "content": text, WRITTEN: None}


def _thought_and_call(content: Any) -> tuple[str, Any]:
    """Separate a call's JSON from the text around it, in the two ways that LLaMA-Factory accepts.

    >>> _thought_and_call("<think>Hm.</think> {}"), _thought_and_call("Wait.<tool_call>{}</tool_call>")
    (('<think>Hm.</think> ', '{}'), ('Wait.', '{}'))
    """
    if isinstance(content, str) and not content.lstrip().startswith(("{", "[")):
        if call := _TAGGED_CALL.search(content):
            return content.replace(call[0], ""), call[1]
        if thought := _THOUGHT.match(content):
            return thought[0], content[thought.end() :]
    return "", content


def _is_plain(turn: Any) -> bool:
    return (
        type(turn) is dict and len(turn) == 2 and turn.get("role") in _PLAIN_ROLES and type(turn.get("content")) is str
    )


def _message(turn: Any, skipped: Counter[str]) -> Message:
    if not is_message(turn):
        raise UserError(f"A message needs a role and its content, unlike {quoted(turn, 40)}.")
    role, content = role_of(turn), content_of(turn)
    message = {"role": role, "content": json.dumps(content) if isinstance(content, int | float) else content}
    message[WRITTEN] = turn if _is_for_transformers(turn) else None
    for key, value in turn.items():
        if key in _SENT and value is not None:
            message[key] = value
        elif value and key not in _READ:
            skipped[f"{quoted(key, 30)} field"] += 1  # Data sets often add ids and scores to a message.
    if role in {"assistant", "function_call"} and any(turn.get(flag) == 0 for flag in _TRAINING_FLAGS):
        message["weight"] = 0
    if isinstance(content, list) and all(isinstance(part, dict) and {"type", "value"} <= set(part) for part in content):
        message |= _from_value_parts(content)
    if _has_axolotls_parts(message):
        message |= _from_axolotls_parts(message)
    if "function_call" in message:
        message.setdefault("tool_calls", _calls(message.pop("function_call")))
    if isinstance(message.get("tool_calls"), str):
        message["tool_calls"] = parsed(message["tool_calls"] or "[]", "tool calls")
    return message


def _is_for_transformers(turn: Message) -> bool:
    """Tell whether a turn is in the layout that TRL hands to a chat template, and has only text as its content."""
    parts = content if isinstance(content := turn.get("content"), list) else []
    has_other_parts = any(isinstance(part, dict) and part.get("type", "text") != "text" for part in parts)
    has_values = any(isinstance(part, dict) and {"type", "value"} <= set(part) for part in parts)
    is_own = str(turn.get("role")) in _TRAINERS_OWN_ROLES or not {
        "from",
        "speaker",
        "value",
        "text",
        "parts",
    }.isdisjoint(turn)
    return "role" in turn and not (is_own or has_other_parts or has_values)


def _has_axolotls_parts(message: Message) -> bool:
    """Tell whether a message has its reasoning as parts, or text parts that say whether they are trained on."""
    parts = message["content"] if isinstance(message["content"], list) and message["role"] != "tool" else []
    is_text = all(isinstance(part, dict) and part.get("type", "text") == "text" for part in parts)
    return is_text and (isinstance(message.get("reasoning_content"), list) or any(map(_has_flag, parts)))


def _has_flag(part: Message) -> bool:
    return part.get("train") is not None or part.get("weight") is not None


def _from_axolotls_parts(message: Message) -> Message:
    """Join the parts of the reasoning and of the content, and note which are trained on.

    Once either of the two has flags, axolotl trains on nothing of the other unless that has flags too.
    """
    joined: Message = {WRITTEN: None}
    pieces: list[tuple[str, bool]] = []
    for key in ("reasoning_content", "content"):
        if not isinstance(parts := message.get(key), list):
            pieces.append((str(parts or ""), False))
            continue
        if not all(isinstance(part, dict) for part in parts):
            raise UserError(f"Each part of {quoted(key)} must be an object with a text, unlike {quoted(parts, 30)}.")
        texts = [str(part.get("text") or part.get("content") or part.get("value") or "") for part in parts]
        joined[key], has_flags = "".join(texts), any(map(_has_flag, parts))
        flags = (part.get("weight") != 0 if part.get("train") is None else bool(part["train"]) for part in parts)
        pieces += [(text, has_flags and flag) for text, flag in zip(texts, flags, strict=True)]
        if has_flags and message["role"] == "assistant":
            joined[PIECES] = pieces
    return joined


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
