"""DeepSeek-V4's layout. Its files have no template, so this follows the one that llama.cpp keeps for it."""

from typing import Any

from ...engines import Engine
from ..base import Prompt
from ..request import Message, Request, as_json, calls_of, function_of, object_arguments, texts_of

_TAG = "｜DSML｜"
_MOST_EFFORT = (
    "Reasoning Effort: Absolute maximum with no shortcuts permitted.\n"
    "You MUST be very thorough in your thinking and comprehensively decompose the problem to resolve the root cause, "
    "rigorously stress-testing your logic against all potential paths, edge cases, and adversarial scenarios.\n"
    "Explicitly write out your entire deliberation process, documenting every intermediate step, considered "
    "alternative, and rejected hypothesis to ensure absolutely no assumption is left unchecked.\n\n"
)
_BEFORE_TOOLS = f"""\
## Tools

You have access to a set of tools to help answer the user's question. You can invoke tools by writing a \
"<{_TAG}tool_calls>" block like the following:

<{_TAG}tool_calls>
<{_TAG}invoke name="$TOOL_NAME">
<{_TAG}parameter name="$PARAMETER_NAME" string="true|false">$PARAMETER_VALUE</{_TAG}parameter>
...
</{_TAG}invoke>
<{_TAG}invoke name="$TOOL_NAME2">
...
</{_TAG}invoke>
</{_TAG}tool_calls>

String parameters should be specified as is and set `string="true"`. For all other types (numbers, booleans, arrays, \
objects), pass the value in JSON format and set `string="false"`.

If thinking_mode is enabled (triggered by <think>), you MUST output your complete reasoning inside <think>...</think> \
BEFORE any tool calls or final response.

Otherwise, output directly after </think> with tool calls or final response.

### Available Tool Schemas

"""
_AFTER_TOOLS = "\nYou MUST strictly follow the above defined tool name and parameter schemas to invoke tool calls.\n"
_BEFORE_FORMAT = "## Response Format:\n\nYou MUST strictly adhere to the following schema to reply:\n"


def deepseek4(engine: Engine, request: Request) -> Prompt:
    request.check_roles("DeepSeek-V4", ("system", "developer", "user", "assistant", "tool"))
    switches = request.switches
    thinks = bool(switches.get("thinking", switches.get("enable_thinking")))
    effort = _MOST_EFFORT if thinks and switches.get("reasoning_effort") == "max" else ""
    text = "<｜begin▁of▁sentence｜>" + effort + _system(request)
    messages = [message for message in request.messages if message["role"] != "system"]
    roles = [message["role"] for message in messages]
    last_user = max((index for index, role in enumerate(roles) if role != "assistant"), default=-1)
    keeps_all = request.tools or "tool" in roles or not switches.get("drop_thinking", True)
    for index, message in enumerate(messages):
        said = "".join(texts_of(message))
        if roles[index] == "assistant":
            has_thought = thinks and (keeps_all or index > last_user)
            thought = f"<think>{message.get('reasoning_content', '')}" if has_thought else ""
            text += f"<｜Assistant｜>{thought}</think>{said}{_calls(message)}<｜end▁of▁sentence｜>"
        else:
            text += "\n\n" if index and roles[index - 1] != "assistant" else "<｜User｜>"
            text += f"<tool_result>{said}</tool_result>" if roles[index] == "tool" else said
    return Prompt(text if request.finished else f"{text}<｜Assistant｜>{'<think>' if thinks else '</think>'}")


def _system(request: Request) -> str:
    """Write the system prompt: every system message, wherever it stands, then the tools and the response format."""
    system = [message for message in request.messages if message["role"] == "system"]
    sections = ["\n\n".join("".join(texts_of(message)) for message in system)]
    if request.tools:
        sections.append(
            _BEFORE_TOOLS + "".join(f"{as_json(function_of(tool))}\n" for tool in request.tools) + _AFTER_TOOLS
        )
    if "response_format" in request.switches:
        sections.append(_BEFORE_FORMAT + as_json(request.switches["response_format"]))
    return "\n\n".join(filter(None, sections))


def _calls(message: Message) -> str:
    calls = "".join(map(_call, calls_of(message)))
    return f"\n\n<{_TAG}tool_calls>\n{calls}</{_TAG}tool_calls>" if calls else ""


def _call(call: dict[str, Any]) -> str:
    def parameter(name: str, value: object) -> str:
        is_text = isinstance(value, str)
        opening = f'<{_TAG}parameter name="{name}" string="{as_json(is_text)}">'
        return f"{opening}{value if is_text else as_json(value)}</{_TAG}parameter>"

    parameters = "\n".join(parameter(name, value) for name, value in object_arguments(call, "DeepSeek-V4").items())
    return f'<{_TAG}invoke name="{call["function"]["name"]}">\n{parameters}\n</{_TAG}invoke>\n'
