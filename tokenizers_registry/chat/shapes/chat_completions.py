"""Read a request to OpenAI's Chat Completions. Only its older `functions` and `function_call` need converting."""

from ..plain_data import Body, objects_in, without
from ..request import Message, Origin
from .base import Converted

LIST = "messages"


def recognises(body: Body) -> bool:
    return True


def convert(body: Body, notices: list[str]) -> Converted:
    messages = body.get(LIST)
    if isinstance(functions := body.get("functions"), list) and not body.get("tools"):
        tools = [{"type": "function", "function": function} for function in functions]
        body = without(body, ["functions"]) | {"tools": tools}
    if "function_call" in body:
        body = {"tool_choice": body["function_call"]} | without(body, ["function_call"])
    if any(message.get("function_call") for message in objects_in(messages)):
        body = body | {LIST: [_with_tool_calls(item) if isinstance(item, dict) else item for item in body[LIST]]}
    return Converted(body, Origin())


def _with_tool_calls(message: Message) -> Message:
    if call := message.get("function_call"):
        calls = message.get("tool_calls") or [{"type": "function", "function": call}]
        return without(message, ["function_call"]) | {"tool_calls": calls}
    return message | {"role": "tool"} if message.get("role") == "function" else message
