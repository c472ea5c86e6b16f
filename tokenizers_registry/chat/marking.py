"""Follow a request's texts into the prompt, by rendering a copy with markers around each of them.

Searching the prompt for a message would also find it in the template ("user"), and would miss one that was escaped.
Markers are letters and digits, because formats check names and escape everything else.
"""

import re
from typing import Any, NamedTuple

from .forms import with_calls, with_texts
from .request import INSTRUCTING_ROLES, Message, Request, calls_of, texts_of

_LONGEST_NAME = 64
_THOUGHT = re.compile(r"(\s*<think>|\s*<\|channel>thought|)(.*?)(</think>|<channel\|>)(.*)", re.DOTALL)


class Field(NamedTuple):
    """A text of the request that has been given markers. `kind` is `content`, `reasoning`, `name` or `tool call`."""

    message: int
    kind: str
    is_blank: bool = False


class Hit(NamedTuple):
    """A marker that was found in the prompt. A text has an opening and a closing marker, and a name only the latter."""

    position: int
    field: int
    opens: bool


class Trace(NamedTuple):
    """The prompt of a marked request with its markers removed, and the positions that they had."""

    text: str
    hits: list[Hit]

    def after(self, field: int | None = None) -> str:
        """Return the text after a field's first marker, or after the prompt's last marker if the field has none."""
        hits = [hit for hit in self.hits if hit.field == field] or self.hits[-1:]
        return self.text[hits[0].position :] if hits else ""


class Marked:
    """A copy of a request with markers around its texts.

    >>> marked = Marked(Request([{"role": "user", "content": " Hi"}], [], {}, False))
    >>> marked.request.messages
    [{'role': 'user', 'content': ' XQZ0AHiXQZ0Z'}]
    >>> marked.trace("user: XQZ0AHiXQZ0Z.")
    Trace(text='user: Hi.', hits=[Hit(position=6, field=0, opens=True), Hit(position=8, field=0, opens=False)])
    """

    def __init__(self, request: Request) -> None:
        everything = request.json
        self._tag = "XQZ"
        while self._tag in everything:
            self._tag += min("BCDEFGHIJK", key=lambda letter: everything.count(self._tag + letter))
        self.fields: list[Field] = []
        called = {call["function"]["name"] for message in request.messages for call in calls_of(message)}
        messages = [self._message(index, message, called) for index, message in enumerate(request.messages)]
        self.request = request._replace(messages=messages, text_only=True)
        self.stand_in = f"Hello{self._marker(Field(0, 'content', is_blank=True))}Z"
        """The text for made-up messages. It ends in a marker, which shows what a format writes after a message."""

    def trace(self, prompt: str) -> Trace:
        pieces = re.split(rf"{self._tag}(\d+)([AZ])", prompt)
        hits, position = [], 0
        for before, field, side in zip(pieces[0::3], pieces[1::3], pieces[2::3], strict=False):
            position += len(before)
            if int(field) < len(self.fields):
                hits.append(Hit(position, int(field), side == "A"))
        return Trace("".join(pieces[0::3]), hits)

    def _message(self, index: int, message: Message, called: set[str]) -> Message:
        def call_marked(call: dict[str, Any]) -> dict[str, Any]:
            name = self._name(call["function"]["name"], Field(index, "tool call"))
            return call | {"function": call["function"] | {"name": name}}

        role = message["role"]
        marked = dict(with_calls(message, call_marked))
        # A result's name gets no marker, because it only repeats the name of its call.
        if message.get("name") and not (role == "tool" and message["name"] in called):
            marked["name"] = self._name(message["name"], Field(index, "name"))
        if "reasoning_content" in message:
            marked["reasoning_content"] = self._text(message["reasoning_content"], index, "reasoning")
        # Templates leave out an empty system message, and empty content beside tool calls.
        may_vanish = role in INSTRUCTING_ROLES or "tool_calls" in message
        texts = [
            text if may_vanish and not text.strip() else self._content(text, index, role) for text in texts_of(message)
        ]
        return with_texts(marked, texts)

    def _content(self, text: str, index: int, role: str) -> str:
        """Mark a message's content. Reasoning inside it gets markers of its own, because templates may cut it out."""
        if role == "assistant" and (match := _THOUGHT.match(text)):
            opening, thought, closing, answer = match.groups()
            thought = self._text(thought, index, "reasoning") if thought.strip() else thought
            return opening + thought + closing + (self._text(answer, index, "content") if answer.strip() else answer)
        return self._text(text, index, "content")

    def _text(self, text: str, index: int, kind: str) -> str:
        """Put markers around a text. White space stays outside them, so that a template can still trim it."""
        core = text.strip()
        start = len(text) - len(text.lstrip())
        marker = self._marker(Field(index, kind, is_blank=not core))
        return f"{text[:start]}{marker}A{core}{marker}Z{text[start + len(core) :]}"

    def _name(self, name: str, field: Field) -> str:
        return f"{name}{self._marker(field)}Z"[-_LONGEST_NAME:]

    def _marker(self, field: Field) -> str:
        self.fields.append(field)
        return f"{self._tag}{len(self.fields) - 1}"
