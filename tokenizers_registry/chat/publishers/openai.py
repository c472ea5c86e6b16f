"""Estimate the count for OpenAI's hosted models, by the rule in its cookbook, "How to count tokens with tiktoken".

The rule encodes some texts of a request, and adds constants for a layout that is not published.
"""

from typing import Any

from ...engines import Engine
from ..base import Prompt
from ..forms import arguments_as_text
from ..request import Message, Request, calls_of, function_of, texts_of
from .estimates import Writer

_MESSAGE, _NAME, _REPLY = 3, 1, 3
_TOOL, _TOOL_IN_CL100K, _PARAMETERS, _PARAMETER, _ENUM, _ENUM_ITEM, _AFTER_TOOLS = 7, 10, 3, 3, -3, 3, 12
_ESTIMATE = "An estimate by OpenAI's published rule, which adds {count:,} tokens whose ids are not published."
_CALLS = "The rule does not cover tool calls. Their names and arguments are counted, so the real count is higher."
_NESTED = "The rule counts only a tool's own parameters, not those inside them, so the real count is higher."


def estimate(engine: Engine, request: Request) -> Prompt:
    writer = Writer(engine, request.text_only)
    functions = list(map(function_of, request.tools))
    for function in functions:
        _write_tool(writer, function, _TOOL if engine.size > 150_000 else _TOOL_IN_CL100K)
    if functions:
        writer.write("", adding=_AFTER_TOOLS)
    for message in request.messages:
        _write_message(writer, message)
    if not request.finished:
        writer.write("", then="assistant\n", adding=_REPLY)
    parameters = [schema for function in functions for schema in _parameters(function).values()]
    notices = {_NESTED: any(map(_has_inner_schemas, parameters)), _CALLS: any(map(calls_of, request.messages))}
    gaps = [notice for notice, applies in notices.items() if applies]
    return writer.prompt([_ESTIMATE.format(count=sum(count for _, count in writer.unpublished)), *gaps], bool(gaps))


def _write_message(writer: Writer, message: Message) -> None:
    header = [message[key] for key in ("role", "name", "tool_call_id") if key in message]
    writer.write_line(header, _MESSAGE + _NAME * ("name" in message))
    for text in filter(None, texts_of(message)):
        writer.write(text)
    for call in calls_of(message):
        writer.write(call["function"]["name"], " ")
        writer.write(arguments_as_text(call["function"]["arguments"]))
    writer.write("")


def _write_tool(writer: Writer, function: dict[str, Any], cost: int) -> None:
    parameters = _parameters(function)
    writer.write(f"{function['name']}:{_description(function)}", adding=cost + _PARAMETERS * bool(parameters))
    for name, schema in parameters.items():
        choices = schema["enum"] if isinstance(schema.get("enum"), list) else None
        adding = _PARAMETER + (0 if choices is None else _ENUM + _ENUM_ITEM * len(choices))
        lines = [f"{name}:{schema.get('type', '')}:{_description(schema)}", *map(arguments_as_text, choices or ())]
        writer.write_line(lines, adding)


def _parameters(function: dict[str, Any]) -> dict[str, dict[str, Any]]:
    properties = (function.get("parameters") or {}).get("properties")
    items = properties.items() if isinstance(properties, dict) else ()
    return {name: schema if isinstance(schema, dict) else {} for name, schema in items}


def _description(schema: dict[str, Any]) -> str:
    return str(schema.get("description") or "").removesuffix(".")


def _has_inner_schemas(schema: dict[str, Any]) -> bool:
    items = schema.get("items")
    is_deep = bool(schema.keys() & {"properties", "anyOf", "oneOf", "allOf", "$ref"})
    return is_deep or (isinstance(items, dict) and _has_inner_schemas(items))
