"""Find a request's messages, tools and tool calls in its prompt, and where the assistant's turns start and end."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from rapidfuzz.distance import Prefix

from ..errors import UserError
from .base import Region, Render, Stretch
from .forms import with_texts, without_reasoning
from .marking import Hit, Marked, Trace
from .plain_data import without
from .request import INSTRUCTING_ROLES, Message, Request, texts_of

_KINDS = {"system": "system", "developer": "system", "assistant": "assistant", "tool": "tool_result"}
_KINDS |= dict.fromkeys(["ipython", "function", "observation"], "tool_result")
_EMPTY_THOUGHT = re.compile(r"(<think>\s*</think>|<\|channel>thought\s*<channel\|>)\s*$")
_STAND_IN_TOOL = {
    "type": "function",
    "function": {"name": "tool", "description": "A tool.", "parameters": {"type": "object", "properties": {}}},
}


class Finder:
    """Finds the regions and the assistant's turns in the trace of a marked request.

    All positions are in the trace's text. Markers do not show where a turn begins and ends, so short excerpts of the
    conversation are rendered too. A turn begins after the text that a format writes to prompt a reply, and includes
    the text that the format writes to finish a conversation.
    """

    def __init__(self, render: Render, marked: Marked, trace: Trace) -> None:
        self._render, self._marked, self._trace = render, marked, trace
        self._request, self._messages = marked.request, marked.request.messages

    def find(self) -> tuple[list[Region], list[Stretch]]:
        regions, turns = [*self._texts, *self._beside_messages()], []
        hits_by_message: dict[int, list[int]] = defaultdict(list)
        for number, hit in enumerate(self._trace.hits):
            if (field := self._marked.fields[hit.field]).kind != "name":
                hits_by_message[field.message].append(number)
        for index, numbers in hits_by_message.items():
            if self._messages[index]["role"] == "assistant":
                call, own_turns = self._turn(index, numbers)
                regions += call
                turns += own_turns
        return regions, turns

    @cached_property
    def _texts(self) -> list[Region]:
        regions, text, hits = [], self._trace.text, self._trace.hits
        texts_by_message = list(map(texts_of, self._messages))
        for before, hit in zip([None, *hits], hits, strict=False):
            field = self._marked.fields[hit.field]
            if hit.opens or field.kind in ("name", "tool call"):
                continue
            start = before.position if before and before.field == hit.field else hit.position
            message, end = self._messages[field.message], hit.position
            if field.kind == "content" and len(texts := texts_by_message[field.message]) == 1:
                start, end = _with_white_space(text, start, end, texts[0])
            regions.append(Region(start, end, _KINDS.get(message["role"], "user"), field.message))
        return regions

    def _beside_messages(self) -> Iterator[Region]:
        """Yield the regions of the tools and of the response format, which counts as part of the system prompt."""
        request, trace = self._request, self._trace
        if "response_format" in request.switches:
            other = self._traced(request._replace(switches=without(request.switches, ["response_format"])))
            yield from (Region(*stretch, "system", None) for stretch in (_added(trace, other) if other.text else ()))
        if request.tools:
            other = self._traced(request._replace(tools=[]))
            if not other.text:  # Some templates for tools fail unless they are given a list.
                other = self._traced(request._replace(tools=[], empty_tools=True))
            yield from (Region(*stretch, "tools", None) for stretch in _added(trace, other))

    def _turn(self, index: int, numbers: list[int]) -> tuple[list[Region], list[Stretch]]:
        """Return the region of a reply's tool calls, if it has any, and the one or two stretches that it wrote."""
        hits = [self._trace.hits[number] for number in numbers]
        start = self._turn_start(index, numbers[0])
        texts = [hit.position for hit in hits if self._marked.fields[hit.field].kind != "tool call"]
        # A result may repeat the name of its call, so only the first marker of each call counts.
        calls = {hit.field: hit.position for hit in hits[::-1] if self._marked.fields[hit.field].kind == "tool call"}
        if not calls:
            return [], [(start, self._past(texts[-1], self._closing))]
        message = without_reasoning(self._messages[index])
        excerpt = self._excerpt([message | {"content": ""} if message.get("content") else message], finished=True)
        last, tail = calls[max(calls)], excerpt.after(max(calls))
        end = self._past(last, tail)
        call_start = max([start, *(position for position in texts if position < min(calls.values()))])
        call = Region(call_start, self._past(last, tail.removesuffix(self._closing)), "tool_call", index)
        later = [position for position in texts if position > last]
        return [call], [(start, end), *([(later[0], self._past(later[-1], self._closing))] if later else [])]

    def _turn_start(self, index: int, first_hit: int) -> int:
        own = self._trace.hits[first_hit].position
        if not first_hit or not index or self._messages[index - 1]["role"] in INSTRUCTING_ROLES:
            return own
        caller = index - 1
        while caller and self._messages[caller]["role"] == "tool":
            caller -= 1
        with_results = self._messages[caller:index]
        opening = self._excerpt(with_results, finished=False).after() if len(with_results) > 1 else self._opening
        before = self._trace.hits[first_hit - 1].position
        start = self._past(before, opening)
        if not self._trace.text.endswith(opening.lstrip(), 0, start):
            # The opening ends in an empty thought that this turn lacks, so a `<think>` here is the reply's own.
            start = self._past(before, _EMPTY_THOUGHT.sub("", opening))
        return min(own, start)

    def _past(self, position: int, expected: str) -> int:
        """Skip the white space at `position`, then as much of `expected` as follows, and return the new position."""
        text, expected = self._trace.text, expected.lstrip()
        while text[position : position + 1].isspace():
            position += 1
        return position + Prefix.similarity(text[position : position + len(expected)], expected)

    @cached_property
    def _opening(self) -> str:
        """The text that the format writes between a user's message and the reply. A system message may affect it."""
        system = [message for message in self._messages[:1] if message["role"] in INSTRUCTING_ROLES]
        return self._excerpt([], finished=False, before=system).after()

    @cached_property
    def _closing(self) -> str:
        """The text that the format writes after the assistant's message."""
        return self._excerpt([self._stand_in("assistant")], finished=True).after()

    def _stand_in(self, role: str) -> Message:
        """Make up a message that ends in a marker. Its content is a list of parts if the request's messages are."""
        like = next((message for message in self._messages if message.get("content")), {"content": ""})
        return with_texts({"role": role, "content": like["content"]}, [self._marked.stand_in])

    def _excerpt(self, messages: list[Message], finished: bool, before: Sequence[Message] = ()) -> Trace:
        """Render and trace a short conversation: `before`, a made-up message from the user, and `messages`."""
        tools = [_STAND_IN_TOOL] if self._request.tools else []
        excerpt = self._request.asking([*before, self._stand_in("user"), *messages], finished)
        return self._traced(excerpt._replace(tools=tools))

    def _traced(self, request: Request) -> Trace:
        try:
            return self._marked.trace(self._render(request).text)
        except UserError:
            return Trace("", [])


def _added(trace: Trace, other: Trace) -> Iterator[Stretch]:
    """Yield the stretches between messages that `trace` has and `other` lacks."""
    others = {hit: text for hit, _, text in _gaps(other)}
    for hit, start, text in _gaps(trace):
        first, end = _difference(text, others.get(hit, ""))
        if first < end:
            yield start + first, start + end


def _gaps(trace: Trace) -> Iterator[tuple[Hit | None, int, str]]:
    """Yield the text before each marker and after the last, as (a key for the marker, the text's start, the text)."""
    start, seen = 0, set()
    for hit in trace.hits:
        key = hit._replace(position=0)
        while key in seen:
            key = key._replace(position=key.position + 1)
        seen.add(key)
        yield key, start, trace.text[start : hit.position]
        start = hit.position
    yield None, start, trace.text[start:]


def _difference(text: str, other: str) -> Stretch:
    """Return the stretch of `text` that `other` lacks.

    >>> text = "<s><tools></tools><user>"
    >>> text[slice(*_difference(text, "<s><user>"))]
    '<tools></tools>'
    """
    same_end = Prefix.similarity(text[::-1], other[::-1])
    end = len(text) - same_end
    start = Prefix.similarity(text[:end], other[: len(other) - same_end])
    # If the text around it repeats, the stretch can slide. Slide it until it does not begin inside a tag or a line.
    while 0 < start < end < len(text) and text[start] == text[end] and text[start - 1] not in ">].\n":
        start, end = start + 1, end + 1
    return start, end


def _with_white_space(prompt: str, start: int, end: int, text: str) -> Stretch:
    """Widen a marked text's stretch to include its leading and trailing white space, if the format kept that."""
    leading, trailing = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    return (
        start - len(leading) * prompt.endswith(leading, 0, start),
        end + len(trailing) * prompt.startswith(trailing, end),
    )
