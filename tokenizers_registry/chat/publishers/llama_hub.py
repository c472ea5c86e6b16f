"""Llama's layouts as its chat templates on the Hub give them, which is what transformers, TRL and vLLM use.

Those repositories are gated, so the layouts are rebuilt here. Llama 4's is the one that transformers ships.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from ...engines import Engine
from ...errors import UserError
from ..base import Prompt
from ..request import Message, ObjectText, Request, as_json, calls_of, object_arguments, texts_of

_ROLES = ("system", "user", "assistant", "tool", "ipython")
_HOW_TO_CALL = (
    'Respond in the format {"name": function name, "parameters": dictionary of argument name and its value}.'
    "Do not use variables.\n\n"
)
_TOOLS_IN_SYSTEM = (
    "You have access to the following functions. To call a function, please respond with JSON for a function call."
)
_TOOLS_IN_USER = (
    "Given the following functions, please respond with a JSON for a function call with its proper arguments that "
    "best answers the given prompt.\n\n"
)


def llama31(engine: Engine, request: Request) -> Prompt:
    """Render the prompt of Llama 3.1 or 3.3, whose system header has a fixed date."""
    built_in = request.switches.get("builtin_tools")
    return _llama3(request, "26 Jul 2024", list(map(str, built_in)) if isinstance(built_in, list) else [])


def llama32(engine: Engine, request: Request) -> Prompt:
    """Render the prompt of Llama 3.2, which has today's date and no built-in tools."""
    return _llama3(request, datetime.now().strftime("%d %b %Y"), [])


def _llama3(request: Request, date: str, built_in: list[str]) -> Prompt:
    def header(role: str) -> str:
        return f"<|start_header_id|>{role}<|end_header_id|>\n\n"

    def body(message: Message) -> str:
        if not (calls := calls_of(message)):
            return _text(message).strip() + "<|eot_id|>"
        if calls[1:]:
            raise UserError("This Llama takes one tool call in a message. Give each call a message of its own.")
        if (name := calls[0]["function"]["name"]) not in built_in:
            return _call(calls[0]) + ("<|eom_id|>" if built_in else "<|eot_id|>")
        arguments = ", ".join(f'{key}="{value}"' for key, value in object_arguments(calls[0], "Llama").items())
        return f"<|python_tag|>{name}.call({arguments})<|eom_id|>"

    system = "Environment: ipython\n" if built_in or _has_tools(request) else ""
    if built_in:
        system += f"Tools: {', '.join(name for name in built_in if name != 'code_interpreter')}\n\n"
    system += f"Cutting Knowledge Date: December 2023\nToday Date: {request.switches.get('date_string', date)}\n\n"
    return _prompt(request, system, header, body, "<|eot_id|>")


def llama4(engine: Engine, request: Request) -> Prompt:
    """Render Llama 4's prompt, which has a system message only if the request has one."""

    def header(role: str) -> str:
        return f"<|header_start|>{role}<|header_end|>\n\n"

    def body(message: Message) -> str:
        calls = "".join(map(_call, calls_of(message)))
        return (f"<|python_start|>{_text(message)}<|python_end|>{calls}" if calls else _text(message)) + "<|eot|>"

    system = "Environment: ipython\n" if _has_tools(request) else ""
    return _prompt(request, system if request.messages[0]["role"] == "system" else None, header, body, "<|eot|>")


def _prompt(
    request: Request, system: str | None, header: Callable[[str], str], body: Callable[[Message], str], end: str
) -> Prompt:
    """Write the layout that all these templates share. `system` opens the system message, and None omits that."""
    request.check_roles("Llama", _ROLES)
    messages, text = list(request.messages), "<|begin_of_text|>"
    instructions = _text(messages.pop(0)).strip() if messages[0]["role"] == "system" else ""
    tools = _HOW_TO_CALL + "".join(f"{as_json(tool, indent=4)}\n\n" for tool in request.tools)
    in_user = bool(request.switches.get("tools_in_user_message", True))
    if system is not None:
        listed = _TOOLS_IN_SYSTEM + tools if _has_tools(request) and not in_user else ""
        text += header("system") + system + listed + instructions + end
    if _has_tools(request) and in_user:
        if not messages:
            raise UserError("Llama writes its tools into the user's first message, and there is none. Add one.")
        text += header("user") + _TOOLS_IN_USER + tools + _text(messages.pop(0)).strip() + end
    for message in messages:
        if message["role"] in ("tool", "ipython"):
            # The templates write a result as JSON even if it is text, so text gets quotation marks.
            is_object = isinstance(message["content"], ObjectText)
            text += header("ipython") + (message["content"] if is_object else as_json(_text(message))) + end
        else:
            text += header(message["role"]) + body(message)
    return Prompt(text if request.finished else text + header("assistant"))


def _has_tools(request: Request) -> bool:
    return bool(request.tools or request.empty_tools)


def _text(message: Message) -> str:
    return "".join(texts_of(message))


def _call(call: dict[str, Any]) -> str:
    return f'{{"name": "{call["function"]["name"]}", "parameters": {as_json(object_arguments(call, "Llama"))}}}'
