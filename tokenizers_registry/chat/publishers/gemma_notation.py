"""Gemma 4's notation for tools and their arguments: like JSON with sorted keys, and a token for the quotation mark."""

import json
from typing import Any

_SCHEMA_KEYS = frozenset({"description", "type", "properties", "required", "nullable"})


def notation(value: Any, quote_keys: bool = False) -> str:
    """Write a JSON value in Gemma 4's notation.

    >>> notation({"b": [1, True], "a": "x"})
    '{a:<|"|>x<|"|>,b:[1,true]}'
    """
    if isinstance(value, str):
        return f'<|"|>{value}<|"|>'
    if isinstance(value, list):
        return f"[{','.join(notation(item, quote_keys) for item in value)}]"
    if isinstance(value, dict):
        keys = {key: notation(key) if quote_keys else key for key in value}
        return _braced({keys[key]: notation(item, quote_keys) for key, item in _sorted(value)})
    return json.dumps(value)


def declaration(function: dict[str, Any]) -> str:
    text = f"declaration:{function['name']}{{description:{notation(str(function.get('description', '')))}"
    if parameters := function.get("parameters"):
        fields = {"properties": _properties(parameters["properties"])} if parameters.get("properties") else {}
        fields |= {"required": notation(parameters["required"])} if parameters.get("required") else {}
        text += ",parameters:" + _ended_by_type(fields, _type(parameters))
    if "response" in function:
        response = _as_schema(function["response"])
        fields = {"description": notation(response["description"])} if response.get("description") else {}
        text += ",response:" + _ended_by_type(fields, "OBJECT" if _type(response) == "OBJECT" else "")
    return text + "}"


def _ended_by_type(fields: dict[str, str], kind: str) -> str:
    """Write the fields in braces, with the type last. Like Google's template, omit the closing brace if it has none."""
    text = "{" + "".join(f"{key}:{value}," for key, value in fields.items())
    return f"{text}type:{notation(kind)}}}" if kind else text


def _properties(properties: Any) -> str:
    return _braced({name: _property(_as_schema(schema)) for name, schema in _sorted(_as_schema(properties))})


def _property(schema: dict[str, Any]) -> str:
    kind, fields = _type(schema), {}
    if schema.get("description"):
        fields["description"] = notation(str(schema["description"]))
    if kind == "STRING" and schema.get("enum"):
        fields["enum"] = notation(schema["enum"], quote_keys=True)
    if kind == "ARRAY" and (items := _as_schema(schema.get("items"))):
        fields["items"] = _braced({key: _of_items(key, value) for key, value in _sorted(items) if value is not None})
    if schema.get("nullable"):
        fields["nullable"] = "true"
    if kind == "OBJECT":
        inner = schema.get("properties")
        others = {key: value for key, value in schema.items() if key not in _SCHEMA_KEYS}
        fields["properties"] = _properties(inner if isinstance(inner, dict) else others)
        if schema.get("required"):
            fields["required"] = notation(schema["required"])
    return _braced(fields | {"type": notation(kind)})


def _of_items(key: str, value: Any) -> str:
    if key == "properties":
        return _properties(value)
    if key == "type":
        return notation([str(kind).upper() for kind in value] if isinstance(value, list) else str(value).upper())
    return notation(value, quote_keys=True)


def _type(schema: dict[str, Any]) -> str:
    return str(schema.get("type", "")).upper()


def _as_schema(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sorted(fields: dict[str, Any]) -> list[tuple[str, Any]]:
    return sorted(fields.items(), key=lambda field: field[0].lower())


def _braced(fields: dict[str, str]) -> str:
    return "{" + ",".join(f"{key}:{value}" for key, value in fields.items()) + "}"
