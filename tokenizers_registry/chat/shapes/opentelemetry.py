"""Read the messages that OpenTelemetry's `gen_ai` conventions record, alone or among a span's attributes."""

from typing import Any

from ...errors import quoted
from ..media import media_part
from ..plain_data import Body, a_list, an_object, not_text, objects_in, parsed, text_in, without
from ..request import as_json
from .base import Content, Conversion, Converted, says, tool_call, tool_result

NAME, ATTRIBUTE = "OpenTelemetry", "gen_ai.input.messages"
_OWN_PARTS = ("tool_call", "tool_call_response", "server_tool_call", "server_tool_call_response", "blob", "uri")


def recognises(body: Body) -> bool:
    parts = (part for message in objects_in(body.get("messages")) for part in objects_in(message.get("parts")))
    return body.get(ATTRIBUTE) is not None or any(
        part.get("type") in _OWN_PARTS or ("type" in part and part.keys() & {"content", "modality"}) for part in parts
    )


def convert(body: Body, notices: list[str]) -> Converted:
    key = ATTRIBUTE if ATTRIBUTE in body else "messages"
    chat = Conversion(NAME, key)
    if system := _list_at(body, "gen_ai.system_instructions"):
        _add_message(chat, None, {"role": "system", "parts": system}, "The system instructions")
    for index, message in enumerate(_list_at(body, key)):
        _add_message(chat, index, an_object(message, f"Message {index + 1}"), f"Message {index + 1}")
    for number, given in enumerate(_list_at(body, "gen_ai.tool.definitions"), 1):
        tool = an_object(given, f"Tool {number}")
        if tool.get("type", "function") != "function":
            chat.leave_out(f"the built-in tool {quoted(tool.get('name', tool['type']))}")
        elif "function" in tool:
            chat.tools.append(tool)
        else:
            chat.add_function(tool.get("name"), tool.get("description"), tool.get("parameters"))
    # A span's other attributes describe the call, and were not sent to the model.
    others = {name: value for name, value in body.items() if key != ATTRIBUTE and "." not in name and name != key}
    settings = {"model": body.get("gen_ai.request.model"), "max_tokens": body.get("gen_ai.request.max_tokens")}
    return chat.finish(settings | others, notices)


def _list_at(body: Body, key: str) -> list[Any]:
    """Return an attribute's list. Most exporters write it as JSON text."""
    value = body.get(key, [])
    return a_list(parsed(value) if isinstance(value, str) else value, quoted(key))


def _add_message(chat: Conversion, index: int | None, message: Body, owner: str) -> None:
    before = len(chat.messages)
    content: Content = []
    thoughts, calls = [], []
    for given in a_list(message.get("parts"), f'The "parts" of {owner.lower()}'):
        part = an_object(given, f"A part of {owner.lower()}")
        match part.get("type"):
            case "text":
                content.append(text_in(part, "content", owner))
            case "reasoning" | "thinking":
                thoughts.append(text_in(part, "content", owner))
            case "tool_call":
                calls.append(tool_call(part.get("id"), part.get("name"), part.get("arguments")))
            case "tool_call_response":
                result = part.get("response", part.get("result", ""))  # Early versions call it "result".
                chat.add(index, tool_result(part.get("id"), result if isinstance(result, str) else as_json(result)))
            case "blob" | "uri" | "file":
                source = part.get("content") or part.get("uri")
                content.append(media_part(part.get("modality") or part.get("mime_type"), source))
            case "server_tool_call" | "server_tool_call_response" as kind:
                chat.leave_out(f"{quoted(kind)} parts")
            case kind:
                raise not_text(owner, kind)
    if content or thoughts or calls or len(chat.messages) == before:
        others = without(message, ("parts", "finish_reason"))
        chat.add(index, others | says(message.get("role"), content, thoughts, calls))
