"""Read a request to Amazon Bedrock's Converse, as botocore's model of `bedrock-runtime` describes it.

Its blocks are Anthropic's under other names, so they are renamed and then read as those.
"""

from typing import Any

from ...errors import UserError, quoted
from ..plain_data import Body, a_list, an_object, objects_in, parsed, without
from ..request import as_json
from . import anthropic
from .base import Converted, response_format

NAME, LIST = "Bedrock Converse", "messages"
_OWN_KEYS = ("modelId", "toolConfig", "inferenceConfig", "additionalModelRequestFields", "outputConfig")
_FREE_KEYS = (
    *("guardrailConfig", "additionalModelResponseFieldPaths", "requestMetadata", "performanceConfig"),
    *("serviceTier", "projectIdentifier"),
)
_OWN_BLOCKS = (
    *("toolUse", "toolResult", "reasoningContent", "image", "document", "video", "audio", "cachePoint"),
    *("guardContent", "citationsContent", "searchResult"),
)


def recognises(body: Body) -> bool:
    messages = objects_in(body.get(LIST))
    lists = [body.get("system"), *(message.get("content") for message in messages)]
    blocks = [block for content in lists for block in objects_in(content)]
    if not messages or any("type" in block for block in blocks):
        return False
    return (
        any(body.get(key) is not None for key in _OWN_KEYS)
        or bool(objects_in(body.get("system")))
        or any(isinstance(block.get(key), dict) for block in blocks for key in _OWN_BLOCKS)
    )


def convert(body: Body, notices: list[str]) -> Converted:
    tools, inference, more, output = (an_object(body.get(key, {}), quoted(key)) for key in _OWN_KEYS[1:])
    choice = an_object(tools.get("toolChoice", {"auto": {}}), '"toolChoice"')
    renamed = {
        "model": body.get("modelId", body.get("model")),
        "max_tokens": inference.get("maxTokens"),
        "system": _blocks(body.get("system", []), '"system"'),
        "messages": [_message(message, f"message {number}") for number, message in enumerate(body[LIST], 1)],
        "tools": [_tool(tool) for tool in _without_cache_points(tools.get("tools", []), "The tools")] or None,
        "tool_choice": None if "auto" in choice else "required",
        "reasoning_effort": output.get("effort"),
    }
    match output:
        case {"textFormat": {"structure": {"jsonSchema": {"schema": str(schema)} as about}}}:
            renamed["response_format"] = response_format(parsed(schema), **without(dict(about), ["schema"]))
    others = more | without(body, (*_OWN_KEYS, *_FREE_KEYS))
    given = {key: value for key, value in renamed.items() if value is not None}
    return anthropic.convert(others | given, notices, NAME)


def _without_cache_points(value: object, owner: str) -> list[Body]:
    items = [an_object(item, f"An item of {owner.lower()}") for item in a_list(value, owner)]
    return [item for item in items if "cachePoint" not in item]


def _tool(tool: Body) -> Body:
    match tool:
        case {"toolSpec": {"inputSchema": {"json": schema}} as about}:
            return dict(about) | {"input_schema": parsed(schema) if isinstance(schema, str) else schema}
        case {"systemTool": {"name": name}}:
            return {"type": "system", "name": name}
    raise UserError(f'A tool needs a "toolSpec" with an "inputSchema", unlike {quoted(tool)}.')


def _message(message: Any, owner: str) -> Any:
    if isinstance(message, dict) and isinstance(message.get("content"), list):
        return message | {"content": _blocks(message["content"], owner)}
    return message


def _blocks(content: object, owner: str) -> list[Body]:
    blocks = _without_cache_points(content, f"The content of {owner}")
    return [renamed for block in blocks for renamed in _block(block, owner)]


def _block(block: Body, owner: str) -> list[Body]:
    match block:
        case {"text": text} | {"guardContent": {"text": {"text": text}}}:
            return [{"type": "text", "text": text}]
        case {"json": data}:
            return [{"type": "text", "text": as_json(data)}]
        case {"toolUse": dict(call)}:
            return [call | {"type": "tool_use", "id": call.get("toolUseId")}]
        case {"toolResult": dict(result)}:
            content = _blocks(result.get("content", []), owner)
            return [{"type": "tool_result", "tool_use_id": result.get("toolUseId"), "content": content}]
        case {"reasoningContent": {"reasoningText": {"text": text}}}:
            return [{"type": "thinking", "thinking": text}]
        case {"reasoningContent": _}:
            return [{"type": "redacted_thinking"}]
        case {"image": {"source": dict(source)}} | {"guardContent": {"image": {"source": dict(source)}}}:
            return [{"type": "image", "source": source | {"data": source.get("bytes")}}]
        case {"document": {"source": {"text": text}} as document}:
            labels = {"title": document.get("name"), "context": document.get("context")}
            return [{"type": "document", "source": {"type": "text", "data": text}, **labels}]
        case {"citationsContent": {"content": content}}:
            return _blocks(content, owner)
        case {"searchResult": dict(result)}:
            return [result | {"type": "search_result", "content": _blocks(result.get("content", []), owner)}]
    kind = next(iter(block), "")
    return [{"type": kind, kind: block.get(kind)}]
