"""Recognise the usual reasons why two prompts stop sharing a prefix. Each cause is a key of `EXPLANATIONS`."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import regex
from rapidfuzz.distance import Prefix

from tokenizers_registry.chat import INSTRUCTING_ROLES, Message, Request, calls_of, function_of, parsed, texts_of

EXPLANATIONS = {
    "inside_token": "The first text ends inside a token of the second. End the fixed part after a whole word or line.",
    "shorter": "The second is only the start of the first, so all of it is shared. Give the earlier prompt first.",
    "tool_order": "The tools' order changed. Send them in a fixed order, such as by name.",
    "key_order": "The same tool has its keys in another order. Write its JSON in a fixed order.",
    "arguments": "A tool call's arguments are the same, but their keys or spaces changed. Send them back exactly as "
    "the model wrote them.",
    "media": "An image or another attachment changed. Keep it the same, or move it to the end of the prompt.",
    "tools": "The tools changed. Keep the same list through a conversation.",
    "date": "A date or a time changed. Leave it out, or move it to the end of the prompt.",
    "switch": "A switch changed, such as the reasoning effort. Keep it the same through a conversation.",
    "rewritten": "The template rewrote an earlier turn: it writes a turn in one way while it is the last, and in "
    "another later. Only a template that keeps earlier turns as they were avoids that.",
    "dropped": "Earlier turns were dropped, so all that follows has moved. Drop many at once, and seldom.",
}
_MONTH = r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = regex.compile(
    rf"""(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,?\ )?
    (?: \d{{4}}[-/.年]\d\d?[-/.月]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{{4}} | \d\d?/\d\d?/\d\d
      | {_DAY}\ {_MONTH} (?:,?\ \d{{4}})? | {_MONTH}\ (?:\d{{4}}|{_DAY} (?:,?\ \d{{4}})?)
    ) | \d\d?:\d\d(?::\d\d(?:\.\d+)?)? | \b1[5-9]\d{{8}}(?:\d{{3}}|\.\d+)?\b""",
    regex.VERBOSE,
)
_REACH = 40
"""Look for a date within this many characters of the first difference. No date is longer."""


def cause_in_texts(first: str, second: str) -> str | None:
    """Return the cause that the two texts alone reveal, if any.

    >>> cause_in_texts("Today is 26 Jul 2024.", "Today is 27 Jul 2024."), cause_in_texts("2024-07-26 a", "2024-07-26 b")
    ('date', None)
    """
    if second.startswith(first):
        return "inside_token"
    if first.startswith(second):
        return "shorter"
    place = Prefix.similarity(first, second)
    one, other = ([*_date_ends(text, place)] for text in (first, second))
    return "date" if one and other and max(one + other) > place else None


def _date_ends(text: str, place: int) -> Iterator[int]:
    matches = _DATE.finditer(text, max(place - _REACH, 0), place + _REACH, overlapped=True)
    return (match.end() for match in matches if match.start() <= place <= match.end())


def cause_in_tools(first: Request, second: Request) -> str | None:
    """Return how the two requests' tools differ, or None if they are the same."""
    one, other = ([json.dumps(tool, sort_keys=True) for tool in request.tools] for request in (first, second))
    if one == other:
        return None if json.dumps(first.tools) == json.dumps(second.tools) else "key_order"
    return "tool_order" if sorted(one) == sorted(other) else "tools"


def first_other_tools(first: Request, second: Request) -> list[str | None]:
    """Return the name of each request's tool at the first position where their lists differ."""
    pairs = (pair for pair in zip_longest(first.tools, second.tools) if json.dumps(pair[0]) != json.dumps(pair[1]))
    return [function_of(tool)["name"] if tool else None for tool in next(pairs, (None, None))]


def cause_in_messages(first: Request, second: Request) -> str | None:
    """Return the cause that the two requests' messages and switches reveal, if any."""
    one, other = ([*map(_essence, request.messages)] for request in (first, second))
    if other[: len(one)] == one:
        return "rewritten" if first.asking([]).switches == second.asking([]).switches else "switch"
    same = next((index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), len(other))
    rest = other[same:]
    has_moved = any(one[start:] == rest[: len(one) - start] for start in range(same + 1, len(one)))
    return "dropped" if has_moved and one[same][0] not in INSTRUCTING_ROLES else None


def cause_in_calls(first: Request, second: Request, listed: int | None) -> str | None:
    """Return `arguments` if the calls in the body's message `listed` have the same values, but written differently."""
    for index, pair in enumerate(zip(first.messages, second.messages, strict=False)):
        if first.origin.listed_at(index) == listed and _essence(pair[0]) == _essence(pair[1]):
            one, other = (json.dumps([call["function"]["arguments"] for call in calls_of(side)]) for side in pair)
            if one != other:
                return "arguments"
    return None


def _essence(message: Message) -> tuple[Any, ...]:
    """Reduce a message to what stays the same in every form that it can be written in, so that two can be compared."""
    functions = [call["function"] for call in calls_of(message)]
    calls = [(call["name"], parsed(text) if isinstance(text := call["arguments"], str) else text) for call in functions]
    return message["role"], "".join(texts_of(message)), message.get("reasoning_content"), message.get("name"), calls
