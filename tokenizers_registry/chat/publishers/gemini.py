"""Estimate the count for Google's hosted models, as `LocalTokenizer` in Google's SDK does.

It encodes each text of a request by itself, and adds nothing for the layout, which is not published.
"""

from collections.abc import Iterator
from typing import Any

from ...engines import Engine
from ..base import Prompt
from ..plain_data import parsed
from ..request import Request, calls_of, function_of, texts_of
from .estimates import Writer

_ESTIMATE = (
    "An estimate, as Google's SDK makes it locally. It counts texts, names and keys, but no roles, types, numbers "
    "or layout, so the real count is higher."
)


def estimate(engine: Engine, request: Request) -> Prompt:
    writer = Writer(engine, request.text_only, plain=False)
    for function in map(function_of, request.tools):
        schemas = [*_of_schema(function.get("parameters")), *_of_schema(function.get("response"))]
        writer.write_line([function["name"], function.get("description"), *schemas])
    writer.write_line([*_of_schema(request.response_schema().get("schema"))])
    names = request.called_names()
    for index, message in enumerate(request.messages):
        writer.write("", then=f"{message['role']}\n")
        texts = [message.get("reasoning_content"), *texts_of(message)]
        if index in names:
            result = parsed("".join(texts_of(message)))
            writer.write(names[index])
            texts = [*_of_value(result)] if isinstance(result, dict) else texts
        writer.write_line(texts)
        for function in (call["function"] for call in calls_of(message)):
            arguments = function["arguments"]
            writer.write_line(
                [function["name"], *_of_value(parsed(arguments) if isinstance(arguments, str) else arguments)]
            )
        writer.write("")
    return writer.prompt([_ESTIMATE], is_too_low=True)


def _of_schema(schema: Any) -> Iterator[object]:
    """Yield the texts of a schema that the SDK counts. It skips some keys, such as `anyOf`."""
    if not isinstance(schema, dict):
        return
    yield from _of_value([schema.get(key) for key in ("format", "description", "enum", "required", "example")])
    yield from _of_schema(schema.get("items"))
    if isinstance(properties := schema.get("properties"), dict):
        for name, inner in properties.items():
            yield from [name, *_of_schema(inner)]


def _of_value(value: Any) -> Iterator[str]:
    """Yield every key and string in a JSON value.

    >>> list(_of_value({"ports": ["Brest", 4]}))
    ['ports', 'Brest']
    """
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in map(list, value.items()) if isinstance(value, dict) else value:
            yield from _of_value(item)
