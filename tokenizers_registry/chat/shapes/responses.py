"""Read a request to OpenAI's Responses API, as `openai.types.responses.ResponseCreateParams` describes it."""

from ...errors import quoted
from ..plain_data import Body, a_list, an_object, not_text, text_in, without
from ..request import Message, calls_of, texts_of
from .base import Conversion, Converted, as_content, response_format, says, tool_call, tool_result

LIST = "input"
_OWN_ITEMS = ("message", "reasoning", "function_call", "function_call_output", "custom_tool_call")
_FREE_KEYS = (
    *("access_programs", "background", "background_options", "context_management", "image", "include"),
    *("max_tool_calls", "storage_routing", "truncation"),
)
_ONE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
_CUSTOM = 'A custom tool is counted as a function with one text, "input", and without its grammar.'
_SUMMARY = "Reasoning that comes only as a summary is counted as that summary. The model's own was longer."


def recognises(body: Body) -> bool:
    return body.get("messages") is None and isinstance(body.get(LIST), str | list)


def is_own_item(item: Body) -> bool:
    return item.get("type") in _OWN_ITEMS


def convert(body: Body, notices: list[str]) -> Converted:
    chat, said = Conversion("OpenAI Responses", LIST), list[str]()
    if instructions := body.get("instructions"):
        chat.add(None, {"role": "system", "content": instructions})
    items = [{"role": "user", "content": body[LIST]}] if isinstance(body[LIST], str) else body[LIST]
    for index, item in enumerate(items):
        _add_item(chat, index, an_object(item, f"Item {index + 1} of the input"), said)
    _add_tools(chat, body.get("tools", []), said)
    others = without(body, ("instructions", LIST, "tools", "reasoning", "text", *_FREE_KEYS))
    others.setdefault("reasoning_effort", an_object(body.get("reasoning", {}), '"reasoning"').get("effort"))
    text = an_object(body.get("text", {}), '"text"')
    format = an_object(text.get("format", {}), "The text's format")
    if "schema" in format:
        format = response_format(**{key: format.get(key) for key in ("name", "description", "schema", "strict")})
    notices += dict.fromkeys(said)
    return chat.finish({"response_format": format or None, "verbosity": text.get("verbosity")} | others, notices)


def _add_tools(chat: Conversion, tools: object, notices: list[str]) -> None:
    for number, given in enumerate(a_list(tools, '"tools"'), 1):
        tool = an_object(given, f"Tool {number}")
        name, description = tool.get("name"), tool.get("description")
        match tool.get("type", "function"):
            case "function" if "function" in tool:
                chat.tools.append(tool)
            case "function":
                chat.add_function(name, description, tool.get("parameters"), strict=tool.get("strict"))
                if tool.get("output_schema"):
                    chat.leave_out("the tools' output_schema")
            case "custom":
                chat.add_function(name, description, _ONE_TEXT)
                notices.append(_CUSTOM)
            case "namespace":
                _add_tools(chat, tool.get("tools", []), notices)
                notices.append("The tools of a namespace are counted without its name and description.")
            case kind:
                chat.leave_out(f"the built-in tool {quoted(kind)}")


def _add_item(chat: Conversion, index: int, item: Body, notices: list[str]) -> None:
    owner = f"Item {index + 1} of the input"
    match item.get("type", "message" if item.keys() != {"id"} else "item_reference"):
        case "message":
            texts = _texts(item.get("content"), owner)
            message = without(item, ("type", "id", "status", "phase")) | {"content": as_content(texts)}
            _add_message(chat, index, message)
        case "reasoning":
            thoughts = _texts(item.get("content", []), owner)
            if not thoughts and (thoughts := _texts(item.get("summary", []), owner)):
                notices.append(_SUMMARY)
            if any(thoughts):
                _add_message(chat, index, says("assistant", [], thoughts, []))
            else:
                chat.leave_out("encrypted reasoning")
        case "function_call" | "custom_tool_call":
            arguments = {"input": item["input"]} if "input" in item else item.get("arguments")
            call = tool_call(item.get("call_id"), item.get("name"), arguments)
            _add_message(chat, index, says("assistant", [], [], [call]))
        case "function_call_output" | "custom_tool_call_output":
            output = item.get("output", "")
            content = as_content(_texts(output, owner)) if isinstance(output, list) else output
            chat.add(index, tool_result(item.get("call_id"), content))
        case "additional_tools" | "tool_search_output":
            _add_tools(chat, item.get("tools", []), notices)
        case kind:
            chat.leave_out(f"{quoted(kind)} items")


def _add_message(chat: Conversion, index: int, message: Message) -> None:
    """Add a message, or merge it into the last: a reply's reasoning, text and calls come as separate items."""
    last = chat.messages[-1] if chat.messages else {}
    is_reply = last.get("role") == message.get("role") == "assistant"
    if is_reply and (calls_of(last) or calls_of(message) or not last["content"]):
        texts = list(filter(None, texts_of(last) + texts_of(message)))
        thoughts = [str(item.get("reasoning_content", "")) for item in (last, message)]
        last |= message | says("assistant", texts, thoughts, calls_of(last) + calls_of(message))
    else:
        chat.add(index, message)


def _texts(content: object, owner: str) -> list[str]:
    if isinstance(content, str):
        return [content]
    texts = []
    for given in a_list(content, f"The content of {owner.lower()}"):
        part = an_object(given, f"A part of {owner.lower()}")
        kind = str(part.get("type", "text"))
        if not kind.endswith(("text", "refusal")):
            raise not_text(owner, kind)
        texts.append(text_in(part, "refusal" if kind == "refusal" else "text", owner))
    return texts
