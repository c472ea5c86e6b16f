"""Read a request to OpenAI's Responses API, as `openai.types.responses.ResponseCreateParams` describes it."""

from ...errors import quoted
from ..base import Uncounted
from ..media import is_media
from ..plain_data import Body, a_list, an_object, not_text, text_in, without
from ..request import Message, calls_of
from .base import SUMMARY, Content, Conversion, Converted, as_content, response_format, says, tool_call, tool_result

LIST = "input"
_OWN_ITEMS = ("message", "reasoning", "function_call", "function_call_output", "custom_tool_call")
_FREE_KEYS = (
    *("access_programs", "background", "background_options", "context_management", "image", "include"),
    *("max_tool_calls", "storage_routing", "truncation"),
)
_NAMESPACE = Uncounted("The tools of a namespace are counted without its name and description.", "a namespace")


def recognises(body: Body) -> bool:
    return body.get("messages") is None and isinstance(body.get(LIST), str | list)


def is_own_item(item: Body) -> bool:
    return item.get("type") in _OWN_ITEMS


def convert(body: Body, notices: list[str]) -> Converted:
    chat = Conversion("OpenAI Responses", LIST)
    if instructions := body.get("instructions"):
        chat.add(None, {"role": "system", "content": instructions})
    items = [{"role": "user", "content": body[LIST]}] if isinstance(body[LIST], str) else body[LIST]
    for index, item in enumerate(items):
        _add_item(chat, index, an_object(item, f"Item {index + 1} of the input"))
    _add_tools(chat, body.get("tools", []))
    others = without(body, ("instructions", LIST, "tools", "reasoning", "text", *_FREE_KEYS))
    others.setdefault("reasoning_effort", an_object(body.get("reasoning", {}), '"reasoning"').get("effort"))
    text = an_object(body.get("text", {}), '"text"')
    format = an_object(text.get("format", {}), "The text's format")
    if "schema" in format:
        format = response_format(**{key: format.get(key) for key in ("name", "description", "schema", "strict")})
    return chat.finish({"response_format": format or None, "verbosity": text.get("verbosity")} | others, notices)


def _add_tools(chat: Conversion, tools: object) -> None:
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
                chat.add_custom_tool(tool)
            case "namespace":
                _add_tools(chat, tool.get("tools", []))
                chat.note(_NAMESPACE)
            case kind:
                chat.leave_out(f"the built-in tool {quoted(kind)}")


def _add_item(chat: Conversion, index: int, item: Body) -> None:
    owner = f"Item {index + 1} of the input"
    match item.get("type", "message" if item.keys() != {"id"} else "item_reference"):
        case "message":
            content = as_content(_content(item.get("content"), owner))
            message = without(item, ("type", "id", "status", "phase")) | {"content": content}
            _add_message(chat, index, message)
        case "reasoning":
            thoughts = _texts(item.get("content", []), owner)
            if not thoughts and (thoughts := _texts(item.get("summary", []), owner)):
                chat.note(SUMMARY)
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
            content = as_content(_content(output, owner)) if isinstance(output, list) else output
            chat.add(index, tool_result(item.get("call_id"), content))
        case "additional_tools" | "tool_search_output":
            _add_tools(chat, item.get("tools", []))
        case kind:
            chat.leave_out(f"{quoted(kind)} items")


def _add_message(chat: Conversion, index: int, message: Message) -> None:
    """Add a message, or merge it into the last: a reply's reasoning, text and calls come as separate items."""
    last = chat.messages[-1] if chat.messages else {}
    is_reply = last.get("role") == message.get("role") == "assistant"
    if is_reply and (calls_of(last) or calls_of(message) or not last["content"]):
        content = list(filter(None, _content(last["content"] or [], "") + _content(message["content"] or [], "")))
        thoughts = [str(item.get("reasoning_content", "")) for item in (last, message)]
        last |= message | says("assistant", content, thoughts, calls_of(last) + calls_of(message))
    else:
        chat.add(index, message)


def _texts(content: object, owner: str) -> list[str]:
    return [item for item in _content(content, owner) if isinstance(item, str)]


def _content(content: object, owner: str) -> Content:
    if isinstance(content, str):
        return [content]
    items: Content = []
    for given in a_list(content, f"The content of {owner.lower()}"):
        part = an_object(given, f"A part of {owner.lower()}")
        kind = str(part.get("type", "text"))
        if is_media(part):
            items.append(part)
        elif kind.endswith(("text", "refusal")):
            items.append(text_in(part, "refusal" if kind == "refusal" else "text", owner))
        else:
            raise not_text(owner, kind)
    return items
