"""Render gpt-oss's prompts with the `openai-harmony` library."""

import json
import os
import tempfile
import threading
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import openai_harmony as harmony

from ...engines import Engine
from ...errors import UserError, as_user_error, quoted
from ...sources.tokenizer_file import TokenizerFile
from ..base import Prompt
from ..forms import arguments_as_text
from ..request import INSTRUCTING_ROLES, Message, Request, calls_of, function_of, texts_of

_VOCABULARY_FOLDER = "TIKTOKEN_ENCODINGS_BASE"
"""Without this variable, the library downloads a vocabulary of its own."""
_SYSTEM_SWITCHES = ("model_identity", "knowledge_cutoff", "conversation_start_date")
_environment_lock = threading.Lock()


class Harmony:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _encoding(self) -> Any:
        with tempfile.TemporaryDirectory() as folder, _environment_lock:
            Path(folder, "o200k_base.tiktoken").write_bytes(TokenizerFile(self._path).text.encode())
            before = os.environ.get(_VOCABULARY_FOLDER)
            os.environ[_VOCABULARY_FOLDER] = folder
            try:
                with as_user_error("openai-harmony cannot read this vocabulary: {reason}. Use gpt-oss's own file."):
                    return harmony.load_harmony_encoding(harmony.HarmonyEncodingName.HARMONY_GPT_OSS)
            finally:
                del os.environ[_VOCABULARY_FOLDER]
                if before is not None:
                    os.environ[_VOCABULARY_FOLDER] = before

    def __call__(self, engine: Engine, request: Request) -> Prompt:
        request.check_roles("gpt-oss", (*INSTRUCTING_ROLES, "user", "assistant", "tool"))
        conversation = harmony.Conversation.from_messages([_system(request), *_conversation(request)])
        encoding = self._encoding
        with as_user_error("openai-harmony refuses this request: {reason}. Change the request to suit."):
            # The library drops only the reasoning before the first final answer, so `_conversation` drops it instead.
            config = harmony.RenderConversationConfig(auto_drop_analysis=False)
            if request.finished:
                ids = encoding.render_conversation_for_training(conversation, config)
            else:
                ids = encoding.render_conversation_for_completion(conversation, harmony.Role.ASSISTANT, config)
        if about := request.response_schema():
            ids = _with_response_format(engine, ids, about)
        return Prompt.of_ids(engine, ids, request.text_only)


def _with_response_format(engine: Engine, ids: list[int], about: dict[str, Any]) -> list[int]:
    """Append the response format to the developer's message, as harmony's guide says. The library cannot do it."""
    opening, closing = engine.encode("<|message|><|end|>", False).tolist()
    start = ids.index(opening, ids.index(closing)) + 1
    end = ids.index(closing, start)
    comment = f"// {about['description']}\n" if about.get("description") else ""
    schema = json.dumps(about["schema"], ensure_ascii=False, separators=(",", ":"))
    section = f"# Response Formats\n\n## {about.get('name', 'response')}\n\n{comment}{schema}"
    text = "\n\n".join(filter(None, [engine.decode(ids[start:end]), section]))
    return [*ids[:start], *engine.encode(text, True).tolist(), *ids[end:]]


def _system(request: Request) -> Any:
    effort = request.switches.get("reasoning_effort", "medium")
    if effort not in ("low", "medium", "high"):
        raise UserError(f"gpt-oss has no reasoning_effort {quoted(effort)}. Use low, medium or high.")
    settings: dict[str, Any] = {key: str(request.switches[key]) for key in _SYSTEM_SWITCHES if key in request.switches}
    content = harmony.SystemContent(reasoning_effort=harmony.ReasoningEffort(effort.title()), **settings)
    return harmony.Message.from_role_and_content(harmony.Role.SYSTEM, content)


def _conversation(request: Request) -> Iterator[Any]:
    """Yield the request as harmony's messages. A system message becomes a developer message, which holds the tools."""
    messages, names = request.messages, request.called_names()
    last_dropped = _last_without_reasoning(request)
    if (request.tools or request.response_schema()) and messages[0]["role"] not in INSTRUCTING_ROLES:
        yield _developer("", request.tools)
    for index, message in enumerate(messages):
        role, texts = message["role"], texts_of(message)
        if role in INSTRUCTING_ROLES:
            yield _developer("".join(texts), [] if index else request.tools)
        elif role == "user":
            yield _message("user", texts, name=message.get("name"))
        elif role == "tool":
            yield _message("tool", texts, f"functions.{names[index]}", channel="commentary", recipient="assistant")
        else:
            yield from _assistant(message, with_reasoning=index > last_dropped)


def _last_without_reasoning(request: Request) -> int:
    """Return the index of the message up to which reasoning is dropped, or -1 if none is.

    That is the last final answer in a prompt for a reply, and the user's last message in a finished conversation.
    """

    def ends_it(message: Message) -> bool:
        return bool(message["role"] == ("user" if request.finished else "assistant") and not calls_of(message))

    return max((index for index, message in enumerate(request.messages) if ends_it(message)), default=-1)


def _developer(instructions: str, tools: list[dict[str, Any]]) -> Any:
    content = harmony.DeveloperContent(instructions=instructions or None)
    functions = [
        harmony.ToolDescription.new(function["name"], function.get("description") or "", function.get("parameters"))
        for function in map(function_of, tools)
    ]
    content = content.with_function_tools(functions) if functions else content
    return harmony.Message.from_role_and_content(harmony.Role.DEVELOPER, content)


def _assistant(message: Message, with_reasoning: bool) -> Iterator[Any]:
    texts, calls = texts_of(message), calls_of(message)
    if with_reasoning and "reasoning_content" in message:
        yield _message("assistant", [message["reasoning_content"]], channel="analysis")
    if any(texts) or not calls:
        yield _message("assistant", texts, channel="commentary" if calls else "final")
    for call in calls:
        yield _message(
            "assistant",
            [arguments_as_text(call["function"]["arguments"])],
            channel="commentary",
            recipient=f"functions.{call['function']['name']}",
            content_type="<|constrain|>json",
        )


def _message(role: str, texts: list[str], name: str | None = None, **header: str) -> Any:
    author = harmony.Author(role=harmony.Role(role), name=name)
    return harmony.Message(author=author, content=[harmony.TextContent(text=text) for text in texts], **header)
