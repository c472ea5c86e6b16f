"""Model-written chats that together exercise the usual branches of a chat template."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tokenizers_registry import Tokenizer
from tokenizers_registry.chat import Message, Template


class Chat(NamedTuple):
    title: str
    request: dict[str, Any]
    """The request, in the form that `tokenize_chat` takes."""


def _said(role: str, content: str, **more: Any) -> Message:
    return {"role": role, "content": content, **more}


def _call(number: int, city: str) -> Message:
    function = {"name": "weather", "arguments": {"city": city, "days": number}}
    return {"id": f"call0000{number}", "type": "function", "function": function}


def _result(number: int) -> Message:
    return _said("tool", f'{{"degrees": {number}}}', tool_call_id=f"call0000{number}", name="weather")


def _tool(name: str) -> dict[str, Any]:
    city, days = {"type": "string", "description": "As in Zürich"}, {"type": "integer", "description": "How many"}
    parameters = {"type": "object", "properties": {"city": city, "days": days}, "required": ["city"]}
    return {"type": "function", "function": {"name": name, "description": f"Get the {name}", "parameters": parameters}}


QUESTION, REPLY, NEXT_QUESTION = "Hello", "Good day", "What now"
_ASK, _ANSWER, _AGAIN = _said("user", QUESTION), _said("assistant", REPLY), _said("user", NEXT_QUESTION)
_SYSTEM = _said("system", "Be brief.")
_THOUGHT = _said("assistant", REPLY, reasoning_content="A greeting.")
_TAGGED = _said("assistant", f"<think>\nA greeting.\n</think>\n\n{REPLY}")
_CALL = _said("assistant", "", tool_calls=[_call(1, "Oslo")])
_CALLS = _said("assistant", "I will look.", tool_calls=[_call(1, "Oslo"), _call(2, "Zürich")])
_TOOLS = [_tool("weather")]
_SWITCHES: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("enable_thinking", "thinking", "clear_thinking", "preserve_thinking"), (True, False)),
    "truncate_history_thinking": (True, False),
    "reasoning_effort": ("low", "medium", "high"),
    "thinking_mode": ("chat", "thinking"),
}


def _chat(title: str, *messages: Message, **more: Any) -> Chat:
    """Build a chat. If it ends with the assistant, it gets no generation prompt, as in training."""
    finished = {"add_generation_prompt": False} if messages[-1]["role"] == "assistant" else {}
    return Chat(title, {"messages": list(messages), **finished, **more})


ONE_MESSAGE = _chat("one message", _ASK)
FINISHED = _chat("a finished exchange", _ASK, _ANSWER)
TWO_TURNS = _chat("two turns", _ASK, _ANSWER, _AGAIN)
USUAL = [
    ONE_MESSAGE,
    FINISHED,
    _chat("a system message", _SYSTEM, _ASK),
    TWO_TURNS,
    _chat("reasoning", _ASK, _THOUGHT),
    _chat("a tool's result", _ASK, _CALL, _result(1), tools=_TOOLS),
]
_OTHERS = [
    _chat("white space around messages", _said("system", " Hm\n"), _said("user", " a\n"), _said("assistant", "\nb ")),
    _chat("capitals, quotes and line ends", _said("user", 'É "<b>" & 你好\r\n\n\n  {x}')),
    _chat("an empty reply", _ASK, _said("assistant", ""), _AGAIN),
    _chat("two messages in a row", _ASK, _AGAIN),
    _chat("a developer's message", _said("developer", "Be brief."), _ASK),
    _chat("a later system message", _ASK, _ANSWER, _SYSTEM, _AGAIN),
    _chat("many turns", _SYSTEM, *[_ASK, _ANSWER, _AGAIN, _ANSWER] * 3),
    _chat("earlier reasoning", _ASK, _THOUGHT, _AGAIN),
    _chat("reasoning in tags", _ASK, _TAGGED, _AGAIN, _TAGGED),
    _chat("a tool", _ASK, tools=_TOOLS),
    _chat("two tools and a system message", _SYSTEM, _ASK, tools=[*_TOOLS, _tool("tides")]),
    _chat("a tool call", _ASK, _CALL, tools=_TOOLS),
    _chat("a call with no list of tools", _ASK, _CALL, _result(1)),
    _chat("a call after reasoning", _ASK, _CALL | {"reasoning_content": "Look it up."}, _result(1), tools=_TOOLS),
    _chat("two tool calls", _ASK, _CALLS, _result(1), _result(2), _ANSWER, _AGAIN, tools=_TOOLS),
]


def all_chats(*tokenizers: Tokenizer) -> Iterator[Chat]:
    """Yield the sample chats, plus two for each value of each switch that these tokenizers' templates mention."""
    yield from (*USUAL, *_OTHERS)
    templates = [tokenizer.chat for tokenizer in tokenizers if isinstance(tokenizer.chat, Template)]
    text = "".join(source for template in templates for source in template.sources.values())
    for name, values in _SWITCHES.items():
        for value in values if name in text else ():
            title, switch = f"{name}={str(value).lower()}", {name: value}
            yield _chat(f"one message with {title}", _ASK, chat_template_kwargs=switch)
            yield _chat(f"reasoning with {title}", _ASK, _THOUGHT, _AGAIN, _THOUGHT, chat_template_kwargs=switch)
