"""Gemma's layouts, for Google's SentencePiece files, which come with no template.

They follow the templates of Google's instruction-tuned models: Gemma 4's is that of 9 July 2026.
"""

import re

from ...engines import Engine
from ...errors import UserError
from ...text.pieces import WORD_MARKER
from ..base import Prompt
from ..request import INSTRUCTING_ROLES, Message, Request, calls_of, function_of, object_arguments, texts_of
from .gemma_notation import declaration, notation

_THOUGHT = re.compile(r"<\|channel>.*?(<channel\|>|\Z)|<channel\|>", re.DOTALL)


def gemma3(engine: Engine, request: Request, has_system: bool = True) -> Prompt:
    """Render Gemma 2's or 3's prompt. A system message opens the user's first turn, and tools have no layout."""
    request.check_roles("This Gemma", ("system",) * has_system + ("user", "assistant"))
    first = request.messages[0]
    opening = texts_of(first)[0] + "\n\n" if first["role"] == "system" else ""
    text = ""
    for number, message in enumerate(request.messages[bool(opening) :]):
        if message["role"] != ("user", "assistant")[number % 2]:
            raise UserError("This Gemma needs the user and the assistant to alternate, user first. Change the order.")
        text += f"<start_of_turn>{_speaker(message)}\n{'' if number else opening}{_trimmed(message)}<end_of_turn>\n"
    return _prompt(engine, request, text if request.finished else f"{text}<start_of_turn>model\n")


def gemma4(engine: Engine, request: Request, empty_thought: bool = True) -> Prompt:
    """Render Gemma 4's prompt. With `empty_thought`, it ends in an empty thought when thinking is off."""
    request.check_roles("Gemma 4", (*INSTRUCTING_ROLES, "user", "assistant", "tool"))
    thinks = bool(request.switches.get("enable_thinking"))
    steps = _with_results(request)
    first = request.messages[0]
    text = ""
    if thinks or request.tools or first["role"] in INSTRUCTING_ROLES:
        instructions = _instructions(steps.pop(0)[0]) if first["role"] in INSTRUCTING_ROLES else ""
        tools = "".join(f"<|tool>{declaration(function_of(tool))}<tool|>" for tool in request.tools)
        text += "<|turn>system\n" + ("<|think|>\n" if thinks else "") + f"{instructions}{tools}<turn|>\n"
    roles = [message["role"] for message, _ in steps]
    last_user = max((index for index, role in enumerate(roles) if role == "user"), default=-1)
    for index, (message, results) in enumerate(steps):
        is_model, calls = roles[index] == "assistant", calls_of(message)
        if not (is_model and index and roles[index - 1] == "assistant"):
            text += f"<|turn>{_speaker(message)}\n"
        keeps_thought = index > last_user or (calls and request.switches.get("preserve_thinking"))
        if "reasoning_content" in message and keeps_thought:
            text += f"<|channel>thought\n{message['reasoning_content']}\n<channel|>"
        said = "".join((_THOUGHT.sub("", part) if is_model else part).strip() for part in texts_of(message))
        text += "".join(map(_call, calls)) + results + said
        following = roles[index + 1 : index + 2]
        if calls and not results:
            text += "<|tool_response>"
        elif not (is_model and following == ["assistant"]) and (said or following or not results):
            text += "<turn|>\n"
    if request.finished:
        return _prompt(engine, request, text)
    if steps and calls_of(steps[-1][0]):  # The model's turn goes on.
        return _prompt(engine, request, text + ("<|channel>thought\n" if thinks and steps[-1][1] else ""))
    thought = "<|channel>thought\n<channel|>" if empty_thought and not thinks else ""
    return _prompt(engine, request, f"{text}<|turn>model\n{thought}")


def _prompt(engine: Engine, request: Request, text: str) -> Prompt:
    if request.text_only:
        return Prompt(b"".join(engine.pieces(engine.prefix_ids)).decode() + text.replace(WORD_MARKER, " "))
    return Prompt.of_ids(engine, [*engine.prefix_ids, *engine.encode(text, False).tolist()])


def _speaker(message: Message) -> str:
    return "model" if message["role"] == "assistant" else str(message["role"])


def _trimmed(message: Message) -> str:
    return "".join(text.strip() for text in texts_of(message))


def _instructions(message: Message) -> str:
    separator = " " if isinstance(message["content"], list) else ""
    return "".join(text.strip() + separator for text in texts_of(message))


def _with_results(request: Request) -> list[tuple[Message, str]]:
    """Pair each message with the rendered results of its calls, because Gemma writes them inside the model's turn."""
    steps: list[tuple[Message, list[str]]] = []
    names = request.called_names()
    for index, message in enumerate(request.messages):
        if index not in names:
            steps.append((message, []))
        elif steps and calls_of(steps[-1][0]):
            result = notation({"value": "".join(texts_of(message))})
            steps[-1][1].append(f"<|tool_response>response:{names[index]}{result}<tool_response|>")
    return [(message, "".join(results)) for message, results in steps]


def _call(call: Message) -> str:
    return f"<|tool_call>call:{call['function']['name']}{notation(object_arguments(call, 'Gemma 4'))}<tool_call|>"
