"""Read a request to OpenAI's Chat Completions, with its older keys and those that Ollama and OpenRouter add."""

from typing import Any

from ..media import image_part
from ..plain_data import Body, objects_in, present, without
from ..request import REASONING_KEYS, Message
from .base import SUMMARY, Conversion, Converted, response_format, tool_call

NAME, LIST = "Chat Completions", "messages"
_FREE_KEYS = (
    *("provider", "models", "route", "transforms", "usage", "session_id", "trace", "debug", "top_a"),
    *("cache_control", "include_reasoning", "image_config", "stop_server_tools_when"),
)
"""OpenRouter's keys for routing, sampling and billing."""


def recognises(body: Body) -> bool:
    return True


def convert(body: Body, notices: list[str]) -> Converted:
    chat, others = Conversion(NAME, LIST), without(body, (LIST, *_FREE_KEYS))
    for index, message in enumerate(body[LIST] if isinstance(body.get(LIST), list) else ()):
        chat.add(index, _message(chat, message) if isinstance(message, dict) else message)
    if isinstance(others.get("functions"), list) and not others.get("tools"):
        others["tools"] = [{"type": "function", "function": function} for function in others.pop("functions")]
    if objects_in(others.get("tools")):
        for tool in others.pop("tools"):
            _add_tool(chat, tool)
    return chat.finish(_switches(others), notices)


def _add_tool(chat: Conversion, tool: Any) -> None:
    match tool:
        case {"type": "custom", "custom": dict(custom)}:
            chat.add_custom_tool(custom)
        case {"type": str(kind)} if kind.startswith("openrouter:"):
            chat.leave_out(f"the built-in tool {kind!r}")
        case _:
            chat.tools.append(tool)


def _switches(keys: Body) -> Body:
    """Give the settings of Ollama, of OpenRouter and of OpenAI's older API their usual names."""
    usual: Body = {"tool_choice": keys.pop("function_call", None)}
    if isinstance(think := keys.get("think"), bool | str):
        usual["enable_thinking" if isinstance(think, bool) else "reasoning_effort"] = keys.pop("think")
    if isinstance(keys.get("reasoning"), dict):
        reasoning = keys.pop("reasoning")
        usual |= {"enable_thinking": reasoning.get("enabled"), "reasoning_effort": reasoning.get("effort")}
    if isinstance(format := keys.get("format"), dict) or format in ("", "json"):
        del keys["format"]
        usual["response_format"] = response_format(format) if isinstance(format, dict) else None
    if isinstance(options := keys.get("options"), dict):
        usual["max_tokens"] = options.get("num_predict")
    return usual | keys


def _message(chat: Conversion, given: Message) -> Message:
    message = dict(given)
    if call := message.pop("function_call", None):
        message["tool_calls"] = message.get("tool_calls") or [{"type": "function", "function": call}]
    if message.get("role") == "function" and "name" in message:
        message["role"] = "tool"
    if isinstance(message.get("tool_calls"), list):
        message["tool_calls"] = list(map(_call, message["tool_calls"]))
    if name := message.pop("tool_name", None):
        message["name"] = message.get("name") or name
    details = objects_in(message.pop("reasoning_details", None))
    if details and not any(message.get(key) for key in REASONING_KEYS):
        message |= _reasoning(chat, details)
    if any(detail.get("type") == "reasoning.encrypted" for detail in details):
        chat.leave_out("encrypted reasoning")
    attached = list(map(_image, message.pop("images"))) if isinstance(message.get("images"), list) else []
    if audio := message.pop("audio", None):
        attached.append({"type": "audio", "audio": audio})
    if attached:
        content = message.get("content") or []
        message["content"] = [*(content if isinstance(content, list) else [content]), *attached]
    return message


def _call(call: Any) -> Any:
    match call:
        case {"type": "custom", "custom": dict(custom)}:
            return tool_call(call.get("id"), custom.get("name"), {"input": custom.get("input", "")})
    return call


def _reasoning(chat: Conversion, details: list[Body]) -> Message:
    """Read OpenRouter's `reasoning_details`. A streamed reply has one for each piece of the text."""
    text, summary = ("".join(str(detail.get(key) or "") for detail in details) for key in ("text", "summary"))
    if summary and not text:
        chat.note(SUMMARY)
    return present({"reasoning_content": text or summary or None})


def _image(image: object) -> Body:
    """Read one of a message's `images`, which is Base64 for Ollama and an object for OpenRouter."""

    return image | {"type": "image_url"} if isinstance(image, dict) else image_part(image)
