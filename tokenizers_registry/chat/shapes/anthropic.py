"""Read a request to Anthropic's Messages API, as `anthropic.types.MessageCreateParams` describes it."""

from collections.abc import Iterator

from ...errors import quoted
from ..media import image_part, is_media, media_part
from ..plain_data import Body, a_list, an_object, not_text, objects_in, text_in, without
from .base import Content, Conversion, Converted, as_content, response_format, says, tool_call, tool_result

NAME, LIST = "Anthropic Messages", "messages"
_KEYS = {"role", "content"}
_OWN_BLOCKS = ("tool_use", "tool_result", "redacted_thinking", "server_tool_use", "search_result")
_OPAQUE_BLOCKS = ("_tool_use", "_tool_result", "redacted_thinking", "tool_reference", "compaction", "toolAddition")
"""A block whose type ends in one of these is written or expanded by Anthropic's servers, so it cannot be counted."""
_FREE_KEYS = (
    *("cache_control", "container", "context_management", "diagnostics", "inference_geo", "speed", "betas"),
    *("user_profile_id", "workspace_id", "anthropic_version", "anthropic_beta"),
)


def recognises(body: Body) -> bool:
    """Return whether the body has anything peculiar to Anthropic. If not, it reads the same as Chat Completions."""
    messages = objects_in(body.get(LIST))
    blocks = [block for message in messages for block in objects_in(message.get("content"))]
    # Gateways take Claude's models in OpenAI's shape too, so the model's name alone is not enough.
    is_openais = (
        any(message.get("role") not in ("user", "assistant") or message.keys() - _KEYS for message in messages)
        or any(block.get("type") in ("image_url", "input_audio", "file") for block in blocks)
        or any(tool.keys() & {"function", "custom"} for tool in objects_in(body.get("tools")))
    )
    return bool(messages) and (
        body.get("system") is not None
        or (str(body.get("model")).startswith("claude") and not is_openais)
        or any("input_schema" in tool for tool in objects_in(body.get("tools")))
        or any(block.get("type") in _OWN_BLOCKS or "signature" in block or "source" in block for block in blocks)
    )


def convert(body: Body, notices: list[str], name: str = NAME) -> Converted:
    chat = Conversion(name, LIST)
    if system := body.get("system"):
        chat.add(None, {"role": "system", "content": as_content(list(_content(system, '"system"', chat)))})
    for index, message in enumerate(body[LIST]):
        _add_message(chat, index, message)
    others = without(body, ("system", LIST, "output_config", "output_format", *_FREE_KEYS))
    if objects_in(body.get("tools")):
        for number, tool in enumerate(others.pop("tools"), 1):
            _add_tool(chat, an_object(tool, f"Tool {number}"))
    if isinstance(choice := body.get("tool_choice"), dict) and choice.get("type") == "auto":
        del others["tool_choice"]
    output = an_object(body.get("output_config", {}), '"output_config"')
    others.setdefault("reasoning_effort", output.get("effort"))
    if format := output.get("format") or body.get("output_format"):
        others["response_format"] = response_format(an_object(format, "The output's format").get("schema"))
    return chat.finish(others, notices)


def _add_tool(chat: Conversion, tool: Body) -> None:
    if "input_schema" in tool:
        chat.add_function(tool.get("name"), tool.get("description"), tool["input_schema"], strict=tool.get("strict"))
        if tool.get("input_examples"):
            chat.leave_out("the tools' input_examples")
    elif tool.get("type", "function") == "function":
        chat.tools.append(tool)
    else:
        chat.leave_out(f"the built-in tool {quoted(tool.get('name', tool['type']))}")


def _add_message(chat: Conversion, index: int, message: Body) -> None:
    """Add one of Anthropic's messages. Tool results inside it become messages of their own, before the user's text."""
    if not isinstance(message, dict) or not isinstance(message.get("content"), list):
        return chat.add(index, message)
    owner, before = f"Message {index + 1}", len(chat.messages)
    content: Content = []
    thoughts, calls = [], []
    for block in _blocks(message["content"], owner):
        match block.get("type"):
            case "thinking":
                thoughts.append(text_in(block, "thinking", owner))
            case "tool_use":
                calls.append(tool_call(block.get("id"), block.get("name"), block.get("input")))
            case "tool_result":
                result = as_content(list(_content(block.get("content", ""), owner, chat)))
                chat.add(index, tool_result(block.get("tool_use_id"), result))
            case _:
                content += _content([block], owner, chat)
    if content or thoughts or calls or len(chat.messages) == before:
        chat.add(index, message | says(message.get("role"), content, thoughts, calls))
    return None


def _blocks(content: object, owner: str) -> list[Body]:
    blocks = [content] if isinstance(content, str) else a_list(content, f"The content of {owner.lower()}")
    return [
        {"text": block} if isinstance(block, str) else an_object(block, f"A part of {owner.lower()}")
        for block in blocks
    ]


def _content(content: object, owner: str, chat: Conversion) -> Iterator[str | Body]:
    for block in _blocks(content, owner):
        kind, source = str(block.get("type", "text")), block.get("source")
        labels = [block[key] for key in ("source", "title", "context") if isinstance(block.get(key), str)]
        if kind == "text":
            yield text_in(block, "text", owner)
        elif kind == "search_result":
            yield from [*labels, *_content(block.get("content", []), owner, chat)]
        elif kind == "document" and isinstance(source, dict) and source.get("type") in ("text", "content"):
            yield from [*labels, *_content(source.get("data") or source.get("content") or "", owner, chat)]
        elif kind == "image" and isinstance(source, dict):
            yield image_part(source.get("data") or source.get("url"))
        elif is_media(block):
            yield block if kind.startswith("image") else media_part(kind, block)
        elif kind.endswith(_OPAQUE_BLOCKS):
            chat.leave_out(f"{quoted(kind)} blocks")
        else:
            raise not_text(owner, kind)
