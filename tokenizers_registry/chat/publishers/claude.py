"""Count a request to Claude. Its layout is not published, so only a single user message is counted exactly.

Anything else is estimated from the texts of the request, the frame of one message, and the size of the system prompt
that the API adds for tools. Claude has no ids, so all of the prompt's tokens are `unpublished`.
"""

from collections.abc import Iterator

from ...engines import Engine
from ...text.offsets import NO_SPANS
from ..base import Prompt
from ..forms import arguments_as_text
from ..request import INSTRUCTING_ROLES, Message, Request, as_json, calls_of, function_of, texts_of

TOOL_PROMPTS = {
    "claude-opus-3": (530, 281),
    "claude-sonnet-3": (159, 235),
    "claude-haiku-3": (264, 340),
    "claude-haiku-3.5": (264, 355),
    "claude-3.5": (346, 313),
    "claude-4": (313, 315),
    "claude-4.5": (496, 588),
    "claude-4.6": (497, 589),
    "claude-4.7": (675, 804),
    "claude-4.8": (290, 410),
    "claude-opus-5": (286, 406),
    "claude-sonnet-5": (354, 474),
}
"""The tokens of the system prompt for tools, from Anthropic's pricing page: when the model may choose whether to call
one, and when it must. The keys are the catalog's names of chat formats."""

_ESTIMATE = "An estimate, because Anthropic does not publish how a request is laid out."
_TURNS = "The tokens that separate its turns and blocks are left out, so the real count is a few higher for each."
_SYSTEM = "Any tokens around the system prompt are left out."
_TOOLS = "The tools are counted as JSON, plus {count} tokens for the prompt about them, going by Anthropic's table."
_CALLS = "The markup around tool calls and their results is left out, so the real count is higher."
_THINKING = "Any tokens that turning thinking on adds are left out."


def estimate(engine: Engine, request: Request, name: str) -> Prompt:
    """Count a request. `name` is the model's key in `TOOL_PROMPTS`."""
    tool_prompt = TOOL_PROMPTS[name][_must_call(request)]
    lines = list(_lines(engine, request, tool_prompt))
    counted, position = [], 0
    for text, tokens in lines:
        if tokens:  # The second pair adds no token, but makes the message's part reach to the end of its text.
            start, last = len(text) - len(text.lstrip()), max(len(text.rstrip()) - 1, 0)
            counted += [(position + min(start, last), tokens), (position + last, 0)]
        position += len(text) + 1

    turns = [message for message in request.messages if message["role"] not in INSTRUCTING_ROLES]
    applies = {
        _TURNS: [message["role"] for message in turns] != ["user"] or len(_texts(turns[0])) > 1,
        _SYSTEM: len(turns) < len(request.messages),
        _TOOLS.format(count=tool_prompt): request.tools,
        _CALLS: any(calls_of(message) or message["role"] == "tool" for message in turns),
        _THINKING: request.switches.get("thinking"),
    }
    gaps = [notice for notice in applies if applies[notice]]
    notices = [" ".join([_ESTIMATE, *gaps])] if gaps else []
    text = "".join(f"{text}\n" for text, _ in lines)
    return Prompt(text, NO_SPANS, counted, notices=notices, is_estimate=bool(gaps), is_too_low=len(turns) > 1)


def _lines(engine: Engine, request: Request, tool_prompt: int) -> Iterator[tuple[str, int]]:
    """Yield each line of a stand-in for the prompt, with its tokens. Those in brackets stand for unpublished text."""
    if request.switches.get("thinking"):
        yield "(thinking is on)", 0
    if request.tools:
        yield f"(the prompt about {'required' if _must_call(request) else 'optional'} tools)", tool_prompt
    for tool in request.tools:
        text = _as_anthropic_json(function_of(tool))
        yield text, engine.count(text)
    questions = [index for index, message in enumerate(request.messages) if message["role"] == "user"]
    for index, message in enumerate(request.messages):
        yield f"({message['role']})", 0
        # Every model reads its thinking of the current turn, but only some read that of earlier turns.
        thinking = message.get("reasoning_content") if not questions or index > questions[-1] else None
        for text in filter(None, [thinking, *_texts(message)]):
            yield text, engine.count(text)
    yield "(the frame of a message)", engine.frame


def _must_call(request: Request) -> bool:
    choice = request.switches.get("tool_choice") or "auto"
    return (choice.get("type") if isinstance(choice, dict) else choice) not in ("auto", "none")


def _as_anthropic_json(function: dict[str, object]) -> str:
    return as_json({"input_schema" if key == "parameters" else key: value for key, value in function.items()})


def _texts(message: Message) -> list[str]:
    functions = [call["function"] for call in calls_of(message)]
    calls = [f"{function['name']} {arguments_as_text(function['arguments'])}" for function in functions]
    return [*filter(None, texts_of(message)), *calls]
