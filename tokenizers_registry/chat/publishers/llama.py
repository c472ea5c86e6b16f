"""Meta's layouts. Its package lays out tool calls and results, but not the tools themselves: see `llama_hub`."""

from functools import cache
from typing import Any

from ...engines import Engine
from ...errors import as_user_error
from ..base import Prompt
from ..request import Message, Request, calls_of, object_arguments, texts_of

_ROLES = ("system", "user", "assistant", "tool")
_REFUSAL = "Meta's chat code refuses this request: {reason}. Change the tool calls."


def llama3(engine: Engine, request: Request) -> Prompt:
    from llama_models.datatypes import RawMessage, RawTextItem

    request.check_roles("Llama", _ROLES)
    dialog = [
        RawMessage(
            role=message["role"],
            content=[RawTextItem(text=text) for text in texts_of(message)],
            tool_calls=_calls(message),
        )
        for message in request.messages
    ]
    with as_user_error(_REFUSAL):
        ids = _llama3_format().encode_dialog_prompt(dialog).tokens
    reply = engine.encode("<|start_header_id|>assistant<|end_header_id|>\n\n", False)
    return Prompt.of_ids(engine, ids[: -len(reply)] if request.finished else ids, request.text_only)


def llama4(engine: Engine, request: Request) -> Prompt:
    """Render Llama 4's prompt. The layout is rebuilt here, because Meta's own code for it needs torch."""
    from llama_models.datatypes import ToolPromptFormat
    from llama_models.llama3.tool_utils import ToolUtils

    def encode(text: str, plain: bool = False) -> list[int]:
        return list(engine.encode(text, plain).tolist())

    def header(role: str) -> list[int]:
        return encode(f"<|header_start|>{'ipython' if role == 'tool' else role}<|header_end|>\n\n")

    request.check_roles("Llama", _ROLES)
    ids = encode("<|begin_of_text|>")
    for message in request.messages:
        calls = _calls(message)
        with as_user_error(_REFUSAL):
            written = [ToolUtils.encode_tool_call(call, ToolPromptFormat.json) for call in calls]
        ids += header(message["role"]) + [id for text in texts_of(message) + written for id in encode(text, True)]
        ids += encode("<|eom|>" if calls or message["role"] == "tool" else "<|eot|>")
    return Prompt.of_ids(engine, ids if request.finished else ids + header("assistant"), request.text_only)


@cache
def _llama3_format() -> Any:
    from llama_models.llama3.chat_format import ChatFormat
    from llama_models.llama3.tokenizer import Tokenizer

    return ChatFormat(Tokenizer.get_instance())


def _calls(message: Message) -> list[Any]:
    from llama_models.datatypes import ToolCall

    # `model_copy` skips Meta's validation, which refuses objects inside lists although its code can write them.
    return [
        ToolCall(call_id="", tool_name=call["function"]["name"], arguments={}).model_copy(
            update={"arguments": object_arguments(call, "Llama")}
        )
        for call in calls_of(message)
    ]
