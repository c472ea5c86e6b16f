"""Read and validate a request of any shape. Anything that no chat format could lay out is refused by name."""

import json
from itertools import islice
from typing import Any

from ..errors import UserError, nearest, quoted
from .base import LeftOut, Uncounted
from .media import is_media, read_media
from .omissions import messages_in_words
from .plain_data import (
    EXAMPLE,
    Body,
    as_plain_data,
    can_indent,
    not_text,
    objects_in,
    parsed,
    present,
    text_in,
    without,
)
from .request import (
    REASONING_KEYS,
    Message,
    ObjectText,
    Origin,
    Request,
    answered_calls,
    calls_of,
    function_of,
    longest_layout,
)
from .shapes import UNCOUNTED, anthropic, converse, converted
from .shapes.base import only_for_the_provider
from .switches import read_switches, reply_limit, settings_in

_MESSAGE_KEYS = frozenset({"role", "content", "name", "tool_calls", "tool_call_id", "weight", *REASONING_KEYS})
_FREE_MESSAGE_KEYS = frozenset(
    {"id", "cache_control", "annotations", "parsed", "prefix", "provider_specific_fields", "model"}
)
_PART_TYPES = ("text", "image", "image_url", "audio", "audio_url", "video", "video_url", "input_file")
_MOST_UNKNOWN_KEYS = 20
_PREFILLED = "The last message is the assistant's, so the model goes on with it, as in Anthropic's API."


def read_request(value: object, finished: bool, notices: list[str]) -> Request:
    """Read a request from a list of messages, from a provider's body, or from the JSON of either.

    >>> read_request({"messages": [{"role": "user", "content": "Hi"}], "temperature": 0}, False, []).json
    '[[{"role": "user", "content": "Hi"}], [], {}]'
    """
    source = converted(as_plain_data(value, notices), notices)
    keys = dict(source.body)
    keys |= settings_in(keys.pop("extra_body", {}), "extra_body")
    if lost := keys.pop(UNCOUNTED, None):
        notices.append(only_for_the_provider(str(lost)))
    given = keys.pop("messages", None)
    if not isinstance(given, list) or not given:
        raise UserError(
            f'A chat must be a list of one or more messages, or an object with "messages": [{EXAMPLE}], '
            'with "input" or with "contents".'
        )
    messages = [_message(message, f"Message {source.origin.number(index)}") for index, message in enumerate(given)]
    media = [read_media(part, index) for index, message in enumerate(given) for part in _media_parts(message)]
    notices += _unknown_keys(given, source.origin)
    _check_repeated_names(messages)
    untrained = frozenset(index for index, message in enumerate(given) if message.get("weight") == 0)
    has_list, tools = keys.get("tools", "") != "", _tools(keys.pop("tools", []))
    model, reply = _model_in(keys), reply_limit(keys)
    switches, unknown = read_switches(keys)
    finished = switches.pop("add_generation_prompt", True) is False or finished
    if _ends_in_prefix(given):
        switches["continue_final_message"] = True
    is_prefilled = messages[-1]["role"] == "assistant" and "tool_calls" not in messages[-1]
    if source.origin.shape in (anthropic.NAME, converse.NAME) and is_prefilled and not finished:
        switches["continue_final_message"] = True
        notices.append(_PREFILLED)
    request = Request(messages, tools, switches, finished, unknown, untrained, has_list and not tools, source.origin)
    is_incomplete = any(isinstance(notice, Uncounted) for notice in notices)
    return request._replace(media=media, model=model, reply=reply, is_incomplete=is_incomplete)


def model_of(value: object) -> str:
    """Return the model that a request names, or "" if it names none or is not a request.

    >>> model_of('{"model": "gpt-4", "input": "Hi"}'), model_of("Hi")
    ('gpt-4', '')
    """
    try:
        return _model_in(converted(as_plain_data(value, []), []).body)
    except UserError:
        return ""


def _model_in(body: Body) -> str:
    return model.strip() if isinstance(model := body.get("model"), str) else ""


def is_request(text: str) -> bool:
    """Return whether a text looks like the JSON of a request, in any shape. The request is not validated.

    >>> is_request('[{"role": "user"}]'), is_request('{"model": "any", "input": "Hi"}'), is_request('{"input": "4"}')
    (True, True, False)
    """
    try:
        value = json.loads(text) if text.lstrip()[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return False
    match value:
        case {"input": str(), "model": str(model)}:
            return "embed" not in model
        case {"input": str(), "instructions": str()}:
            return True
        case {"contents": str(), "model": str()} | {"contents": [{"parts": _}, *_]}:
            return True
        case {"messages": [{"role": str()}, *_]} | {"input": [{"role": str()}, *_]} | [{"role": str()}, *_]:
            return True
        case {"generateContentRequest": {"contents": _}} | {"gen_ai.input.messages": _}:
            return True
        case {"input": [{"type": "function_call" | "function_call_output" | "reasoning"}, *_]}:
            return True
    return False


def _check_repeated_names(messages: list[Message]) -> None:
    """Refuse a huge function name with many results, because several formats write the name again for each result."""
    calls = (calls_of(messages[caller])[number] for caller, number in answered_calls(messages).values())
    added = sum(len(call["function"]["name"]) for call in calls)
    if added and added > longest_layout(len(json.dumps(messages))):
        raise UserError(
            f"Each tool result repeats its function's name, which would add {added:,} characters. Shorten the names."
        )


def _ends_in_prefix(messages: list[Message]) -> bool:
    """Return whether the last message has `"prefix": true`, Mistral's and DeepSeek's mark for an unfinished reply."""
    for number, message in enumerate(messages, 1):
        if message.get("prefix") and (number < len(messages) or message["role"] != "assistant"):
            raise UserError(
                f'Message {number} has "prefix", which is allowed only in a last message from the assistant. Remove it.'
            )
    return bool(messages[-1].get("prefix"))


def _tools(value: object) -> list[dict[str, Any]]:
    tools = parsed(value or "[]") if isinstance(value, str) else value
    if not isinstance(tools, list):
        raise UserError('"tools" must be a list, like [{"type": "function", "function": {"name": "search"}}].')
    for number, tool in enumerate(tools, 1):
        function = _named_function(tool, f"Tool {number}")
        if others := sorted(function.keys() & {"input_schema", "inputSchema"}):
            raise UserError(f'Tool {number} has {quoted(others[0])}, which cannot be laid out. Call it "parameters".')
        for key, kind, word in (("description", str, "text"), ("parameters", dict, "a JSON schema")):
            if not isinstance(function.get(key), kind | None):
                raise UserError(f'The "{key}" of tool {number} must be {word}, not {quoted(function[key])}.')
    if not can_indent(tools):  # Several formats indent them.
        raise UserError("The tools are too large for how deeply they are nested. Flatten their schemas.")
    return tools


def _named_function(value: object, owner: str) -> dict[str, Any]:
    if isinstance(value, dict) and value.get("type") not in (None, "function"):
        raise UserError(f"{owner} is of the type {quoted(value['type'])}, which cannot be laid out. Remove it.")
    function = function_of(value) if isinstance(value, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str) or not function["name"]:
        raise UserError(f'{owner} needs a name, like {{"type": "function", "function": {{"name": "search"}}}}.')
    return function


def _message(value: object, owner: str) -> Message:
    if not isinstance(value, dict) or not isinstance(value.get("role"), str):
        raise UserError(f'{owner} needs a "role" and a "content", like {EXAMPLE}.')
    keys = {key: field for key, field in present(value).items() if field != [] and key in _MESSAGE_KEYS}
    if value.get("refusal") and not keys.get("content"):
        keys["content"] = value["refusal"]
    for key in ("name", "tool_call_id", *REASONING_KEYS):
        if not isinstance(keys.get(key, ""), str):
            raise UserError(f'{owner} has a "{key}" that is not text. Put it in quotes.')
    if keys.pop("weight", 1) not in (0, 1):
        raise UserError(f'{owner} has a "weight" of {quoted(value["weight"])}. Use 0 or 1.')
    thoughts = [keys.pop(key, "") for key in REASONING_KEYS]
    if keys["role"] in ("tool", "ipython") and _is_data(value.get("content")):
        keys["content"] = ObjectText(json.dumps(value["content"], ensure_ascii=False))
    elif not isinstance(keys.get("content", ""), str):
        keys["content"] = _text_parts(keys["content"], owner, thoughts) or ""
    if len(reasoning := set(filter(None, thoughts))) > 1:
        raise UserError(f'{owner} has its reasoning twice, and the two differ. Keep "reasoning_content" alone.')
    if reasoning:
        keys["reasoning_content"] = reasoning.pop()
    if "tool_calls" in keys:
        keys["tool_calls"] = _calls(keys["tool_calls"], owner)
    elif "content" in value or keys.keys() & {"content", "reasoning_content"}:
        keys.setdefault("content", "")
    else:
        raise UserError(f'{owner} needs a "content", like {EXAMPLE}.')
    if keys["role"] != "assistant" and (others := sorted(keys.keys() & {"tool_calls", "reasoning_content"})):
        raise UserError(f'{owner} has "{others[0]}", which only the assistant can have. Change its role.')
    return keys


def _unknown_keys(messages: list[Message], origin: Origin) -> list[str]:
    """Return a notice for each key of the messages that is not known, and so is not counted."""
    numbers: dict[str, list[int]] = {}
    for index, message in enumerate(messages):
        known = _MESSAGE_KEYS | _FREE_MESSAGE_KEYS | (set() if message.get("content") else {"refusal"})
        for key, value in message.items():
            if key not in known and value not in (None, "", [], {}):
                numbers.setdefault(key, []).append(origin.number(index))
    return [
        LeftOut(
            f"The key {quoted(key)} of {messages_in_words(where)} is not known, so it is not counted."
            + nearest(key, sorted(_MESSAGE_KEYS)),
            f"a message's {quoted(key)}",
        )
        for key, where in islice(numbers.items(), _MOST_UNKNOWN_KEYS)
    ]


def _media_parts(message: Message) -> list[Body]:
    content = message.get("content")
    is_result = message["role"] in ("tool", "ipython") and _is_data(content)
    return [] if is_result else list(filter(is_media, objects_in(content)))


def _is_data(content: object) -> bool:
    """Return whether a tool's result is JSON data, as opposed to text or a list of content parts."""
    if not isinstance(content, list):
        return not isinstance(content, str | None)
    kinds = [str(part.get("type") or ("text" if part.keys() == {"text"} else "")) for part in objects_in(content)]
    # Data may have a "type" too, as a folder's listing does. A part holds a value under the name of its type.
    has_file = any(part.get("type") == "file" and "file" in part for part in objects_in(content))
    return bool(content) and not has_file and not any(kind.endswith(_PART_TYPES) for kind in kinds)


def _text_parts(content: object, owner: str, thoughts: list[str]) -> list[dict[str, str]]:
    """Return the content as a list of text parts. Parts that hold reasoning are appended to `thoughts` instead."""
    if not isinstance(content, list):
        raise UserError(f'{owner} has a "content" that is neither text nor a list of parts. Write it as a string.')
    texts: list[str] = []
    for given in content:
        part = given if isinstance(given, dict) else {"text": given}
        kind = part.get("type") or "text"
        if is_media(part):
            continue
        if kind not in ("text", "input_text", "output_text", "thinking", "refusal"):
            raise not_text(owner, kind)
        (thoughts if kind == "thinking" else texts).append(text_in(part, kind.rpartition("_")[2], owner))
    return [{"type": "text", "text": text} for text in texts]


def _calls(value: object, owner: str) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        raise UserError(f'{owner} has "tool_calls" that are not a list. Put them in square brackets.')
    calls = []
    for number, given in enumerate(value, 1):
        name = f"Tool call {number} of {owner.lower()}"
        function = present(_named_function(given, name))
        call = present(given) if given.get("function") else {"id": function.pop("id")} if "id" in function else {}
        function = without(function, ("type", "parsed_arguments", "index"))
        if others := sorted(function.keys() - {"name", "arguments"}):
            raise UserError(f'{name} has {quoted(others[0])}, which cannot be laid out. Use "name" and "arguments".')
        if not isinstance(function.setdefault("arguments", {}), str | dict):
            raise UserError(f'{name} has "arguments" that are neither an object nor its JSON. Write an object.')
        if not isinstance(call.get("id", ""), str):
            raise UserError(f'{name} has an "id" that is not text. Put it in quotes.')
        calls.append(call | {"type": "function", "function": function})
    return calls
