"""Find what a chat format leaves out of a request. A small omission gets a notice, and a large one is refused."""

import json
import re
from collections import defaultdict

from ..errors import UserError, quoted
from ..notices import UseTokenizer, first_few, in_words
from .base import LeftOut, Prompt, Region, Render
from .marking import Field, Marked, Trace
from .plain_data import parsed
from .request import ObjectText, Request, calls_of, function_of
from .switches import THINKING, not_counted

_LEFT_OUT = "The chat format leaves out {}, so that is not counted."


def other_models(request: Request) -> UseTokenizer:
    """Suggest models that take a request. Llama 4 needs no download, and OpenAI's estimate takes any request."""
    arguments = (call["function"]["arguments"] for message in request.messages for call in calls_of(message))
    roles = [message["role"] for message in request.messages]
    suits_llama = (
        set(roles) <= {"system", "user", "assistant", "tool"}
        and "user" in roles[:2]
        and all(isinstance(parsed(given) if isinstance(given, str) else given, dict) for given in arguments)
    )
    return UseTokenizer("Or choose a model that takes it, such as {}.", ["llama-4"] * suits_llama + ["gpt-5"])


def _lost_fields(marked: Marked, trace: Trace) -> list[Field]:
    found = {hit.field for hit in trace.hits}
    return [field for number, field in enumerate(marked.fields) if number not in found and not field.is_blank]


def _shortened_messages(marked: Marked, trace: Trace) -> list[int]:
    """Return the numbers of the messages that were cut: only one of a text's two markers reached the prompt."""
    opened, closed = ({hit.field for hit in trace.hits if hit.opens is opens} for opens in (True, False))
    fields = [marked.fields[number] for number in opened ^ closed]
    return sorted(
        {marked.request.origin.number(field.message) for field in fields if field.kind in ("content", "reasoning")}
    )


def faults(request: Request, text: str, marked: Marked, trace: Trace) -> int:
    """Count the signs that the format misunderstood this form of the request.

    The signs are lost texts or calls, content parts that were printed as data, arguments that were quoted or braced
    twice, and an object result that was not written as its JSON.
    """
    lost = sum(field.kind in ("content", "tool call") for field in _lost_fields(marked, trace))
    printed_parts = sum(
        bool(re.search(r"""["']text["']: ?["'](\s|\\[nrt])*$""", trace.text[max(hit.position - 200, 0) : hit.position]))
        for hit in trace.hits
        if hit.opens and isinstance(request.messages[marked.fields[hit.field].message].get("content"), list)
    )
    arguments = [call["function"]["arguments"] for message in request.messages for call in calls_of(message)]
    sample = next((text for text in reversed(arguments) if isinstance(text, str) and '"' in text), "")
    wrapped = [json.dumps(sample, ensure_ascii=False), f"{{{sample}}}"] if sample else []
    wrapped_twice = any(text in trace.text for text in wrapped)
    objects = [content for message in request.messages if isinstance(content := message.get("content"), ObjectText)]
    return lost + printed_parts + wrapped_twice + any(result not in text for result in objects[-1:])


def check_messages(request: Request, marked: Marked, trace: Trace) -> list[str]:
    """Return notices of what the format left out. Raise if it drops every message of a role, or every tool call."""

    def what(field: Field) -> str:
        message = request.messages[field.message]
        if field.kind != "content":
            return "tool calls" if field.kind == "tool call" else field.kind
        return "text beside the tool calls" if "tool_calls" in message else f"role {quoted(message['role'])}"

    kept = {what(marked.fields[hit.field]) for hit in trace.hits}
    lost: dict[str, dict[int, None]] = defaultdict(dict)
    for field in _lost_fields(marked, trace):
        lost[what(field)][request.origin.number(field.message)] = None
    notices: list[str] = []
    for name, numbers in lost.items():
        where = messages_in_words(list(numbers))
        is_role = name.startswith("role")
        if name not in kept and (is_role or name == "tool calls"):
            them = "it" if is_role else "them"
            raise UserError(
                f"The chat format has no place for the {name} of {where}. Remove {them}.", other_models(request)
            )
        left_out = where if is_role else f"the {name} of {where}"
        notices.append(LeftOut(_LEFT_OUT.format(left_out), "a message" if is_role else f"the {name}"))
    if shortened := _shortened_messages(marked, trace):
        notices.append(LeftOut(_LEFT_OUT.format(f"part of {messages_in_words(shortened)}"), "part of a message"))
    return notices


def check_tools(request: Request, text: str, regions: list[Region]) -> None:
    """Raise if the name of any tool is missing from the tools' part of the prompt."""
    laid_out = "".join(text[region.start : region.end] for region in regions if region.kind == "tools")
    names = [function_of(tool)["name"] for tool in request.tools]
    position = 0
    for name in names:
        # Formats keep the tools in order, so searching on from the last one avoids quadratic time.
        spellings = name, json.dumps(name)[1:-1]
        places = (laid_out.find(spelling, start) for start in (position, 0) for spelling in spellings)
        if (position := next((place for place in places if place >= 0), -1)) < 0:
            which = f"one of the tools, {quoted(name)}" if laid_out and names[1:] else "tools"
            raise UserError(
                f'The chat format has no published layout for {which}. Remove "tools".', other_models(request)
            )


def check_switches(render: Render, request: Request, prompt: Prompt) -> list[str]:
    """Return a notice for each switch that the format ignores: neither removing nor changing it alters the prompt."""

    def differs(other: Request) -> bool:
        try:
            return render(other._replace(text_only=True)).text != prompt.text
        except UserError:
            return True

    notices, switches = [], request.switches
    are_one = switches.get(THINKING[0]) == switches.get(THINKING[1], "absent")
    for key, value in switches.items():
        if key == "continue_final_message" or (are_one and key == THINKING[0]):
            continue
        names = THINKING if are_one and key in THINKING else (key,)
        others = {name: setting for name, setting in switches.items() if name not in names}
        changed = not value if isinstance(value, bool) else value * 2 if isinstance(value, list) else "other"
        trials = others, others | dict.fromkeys(names, changed)
        if not any(differs(request._replace(switches=trial)) for trial in trials):
            unused = f"The chat format makes no use of {quoted(key)} here, so it changes nothing."
            notices.append(not_counted(key, prompt.is_estimate) if key in request.unknown else unused)
    if request.empty_tools and differs(request._replace(empty_tools=False)):
        notices.append('The chat format writes its instructions for tools, though "tools" is empty.')
    return notices


def messages_in_words(numbers: list[int]) -> str:
    """Name the messages with these numbers, abbreviating a long list.

    >>> [messages_in_words(numbers) for numbers in ([2], [2, 4, 6], [1, 2, 3, 4, 5, 6, 7])]
    ['message 2', 'messages 2, 4 and 6', 'messages 1, 2, 3, 4 and 3 more']
    """
    names = list(map(str, numbers))
    return f"message{'s' if names[1:] else ''} {in_words(names) if len(names) <= 5 else first_few(names, 4)}"
