"""Read a request to Google's `generateContent` or `countTokens`, as `google.genai.types` describes it.

Keys may be in camelCase or snake_case.
"""

import json
import re
from typing import Any

from ...errors import UserError, quoted
from ..media import media_part
from ..plain_data import Body, an_object, not_text, objects_in, text_in, without
from .base import Content, Conversion, Converted, as_content, response_format, says, tool_call, tool_result

LIST = "contents"
_WRAPPERS = ("generateContentRequest", "generate_content_request")
"""`countTokens` may hold a whole request under this key, and then ignores any `contents` beside it."""
_ROLES = {"model": "assistant", "function": "user", "tool": "user"}
_CONFIGS = ("generationConfig", "config")
"""The REST API keeps its settings under the first key. The SDK uses the second, also for tools and instructions."""
_READ = ("systemInstruction", "tools", "thinkingConfig", "responseSchema", "responseJsonSchema", "toolConfig")
_FREE_KEYS = ("safetySettings", "labels", "modelArmorConfig", "serviceTier")
_OPAQUE_PARTS = ("toolCall", "toolResponse", "executableCode", "codeExecutionResult")


def recognises(body: Body) -> bool:
    return body.get("messages") is None and any(body.get(key) is not None for key in (LIST, *_WRAPPERS))


def is_own_item(item: Body) -> bool:
    """Return whether a list's item is one of Gemini's messages. Its parts have no `type`, unlike those of others."""
    is_typed = any("type" in part for part in objects_in(item.get("parts")))
    return item.get("parts") is not None and item.get("content") is None and not is_typed


def convert(body: Body, notices: list[str]) -> Converted:
    wrapper = [key for key in _WRAPPERS if key in body][:1]
    for key in wrapper:
        body = {"model": body.get("model")} | an_object(body[key], quoted(key))
    chat, settings = Conversion("Gemini", *wrapper, LIST), _fields(body, "The request")
    for key in _CONFIGS:
        settings = _fields(settings.get(key, {}), quoted(key)) | settings
    if system := settings.get("systemInstruction"):
        parts = [part for content in _contents(system) for part in _parts(content, "The system instruction")]
        texts = [text_in(part, "text", "The system instruction") for part in parts]
        chat.add(None, {"role": "system", "content": as_content(texts)})
    for index, content in enumerate(_contents(body.get(LIST, []))):
        _add_content(chat, index, content, settings.get("mediaResolution"))
    for number, tool in enumerate(_listed(settings.get("tools", [])), 1):
        _add_tool(chat, _fields(tool, f"Tool {number}"))
    known = (LIST, *_CONFIGS, *_READ, *_FREE_KEYS, "cachedContent")
    others = {key: value for key, value in body.items() if _camel_case(key) not in known}
    return chat.finish(_switches(settings) | others, notices)


def _camel_case(key: str) -> str:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), key)


def _fields(value: object, owner: str) -> Body:
    return {_camel_case(key): field for key, field in an_object(value, owner).items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _contents(value: object) -> list[Body]:
    """Return `contents` as a list of messages. Like the SDK, take bare texts and parts as a message from the user."""
    items = _listed(value)
    if not any("parts" in item or "role" in item for item in objects_in(items)):
        return [{"parts": items}] if items else []
    return [item if isinstance(item, dict) and item.keys() & {"parts", "role"} else {"parts": item} for item in items]


def _parts(content: Body, owner: str) -> list[Body]:
    if content.get("parts") is None:
        raise UserError(f'{owner} needs its "parts", like {{"role": "user", "parts": [{{"text": "Hello"}}]}}.')
    parts = _listed(content["parts"])
    return [{"text": part} if isinstance(part, str) else _fields(part, f"A part of {owner.lower()}") for part in parts]


def _add_content(chat: Conversion, index: int, content: Body, resolution: object) -> None:
    owner, before = f"Content {index + 1}", len(chat.messages)
    texts: Content = []
    thoughts: list[str] = []
    calls = []
    for part in _parts(content, owner):
        if "type" in part:
            raise UserError(f'{owner} has a part with a "type", so it is not Gemini\'s. Give the list as "messages".')
        if "functionCall" in part:
            call = _fields(part["functionCall"], f"The call of {owner.lower()}")
            calls.append(tool_call(call.get("id"), call.get("name"), call.get("args")))
        elif "functionResponse" in part:
            result = _fields(part["functionResponse"], f"The result of {owner.lower()}")
            attached = [_media(inner, resolution) for inner in _parts({"parts": []} | result, owner)]
            text = json.dumps(result.get("response", {}), ensure_ascii=False)
            chat.add(index, tool_result(result.get("id"), as_content([text, *attached]), result.get("name")))
        elif "text" in part:
            (thoughts if part.get("thought") else texts).append(text_in(part, "text", owner))
        elif part.keys() & {"inlineData", "fileData"}:
            texts.append(_media(part, resolution))
        elif kinds := sorted(without(part, ("thought", "thoughtSignature"))):
            if kinds[0] not in _OPAQUE_PARTS:
                raise not_text(owner, kinds[0])
            chat.leave_out(f"{quoted(kinds[0])} parts")
    if texts or thoughts or calls or len(chat.messages) == before:
        role = str(content.get("role") or ("model" if calls else "user")).lower()
        chat.add(index, without(content, ["parts"]) | says(_ROLES.get(role, role), texts, thoughts, calls))


def _media(part: Body, resolution: object) -> Body:
    """Convert an attachment. Its own resolution, if it has one, wins over that of the request."""
    data = _fields(part.get("inlineData") or part.get("fileData"), "An attachment")
    own = part.get("mediaResolution")
    level = (own.get("level") if isinstance(own, dict) else own) or resolution
    detail = str(level).lower().removeprefix("media_resolution_") if level else None
    return media_part(data.get("mimeType"), data.get("data") or data.get("fileUri"), detail)


def _add_tool(chat: Conversion, tool: Body) -> None:
    for given in _listed(tool.pop("functionDeclarations", [])):
        function = _fields(given, "A function declaration")
        parameters, response = (_schema_in(function, key, f"{key}JsonSchema") for key in ("parameters", "response"))
        chat.add_function(function.get("name"), function.get("description"), parameters, response=response)
    for kind in tool:
        chat.leave_out(f"the built-in tool {quoted(kind)}")


def _schema_in(fields: Body, own_key: str, json_key: str) -> Any:
    return _as_json_schema(fields[own_key]) if own_key in fields else fields.get(json_key)


def _as_json_schema(schema: Any) -> Any:
    """Convert one of Google's schemas to a JSON schema, with types in lower case. Properties keep their names.

    >>> _as_json_schema({"type": "OBJECT", "properties": {"a_b": {"any_of": [{"type": "NULL"}], "title": None}}})
    {'type': 'object', 'properties': {'a_b': {'anyOf': [{'type': 'null'}]}}}
    """
    if not isinstance(schema, dict):
        return list(map(_as_json_schema, schema)) if isinstance(schema, list) else schema
    fields = _fields(schema, "A schema")
    for key, value in fields.items():
        if key == "type" and isinstance(value, str):
            fields[key] = value.lower()
        elif key in ("properties", "defs", "$defs") and isinstance(value, dict):
            fields[key] = {name: _as_json_schema(inner) for name, inner in value.items() if inner is not None}
        elif key in ("items", "anyOf", "additionalProperties"):
            fields[key] = _as_json_schema(value)
    return fields


def _switches(settings: Body) -> Body:
    thinking = _fields(settings.get("thinkingConfig", {}), '"thinkingConfig"')
    calling = _fields(settings.get("toolConfig", {}), '"toolConfig"').get("functionCallingConfig", {})
    mode = str(_fields(calling, '"functionCallingConfig"').get("mode", "")).lower()
    schema = _schema_in(settings, "responseSchema", "responseJsonSchema")
    return {
        "enable_thinking": thinking["thinkingBudget"] != 0 if "thinkingBudget" in thinking else None,
        "reasoning_effort": str(thinking.get("thinkingLevel", "")).lower() or None,
        "tool_choice": {"any": "required", "none": "none"}.get(mode),
        "response_format": response_format(schema) if schema else None,
        "max_tokens": settings.get("maxOutputTokens"),
        "cachedContent": settings.get("cachedContent"),
    }
