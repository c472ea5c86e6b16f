"""The interface of a shape's module, and the functions with which it builds a Chat Completions body."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ...notices import first_few
from ..base import Uncounted
from ..plain_data import Body, present
from ..request import Message, Origin

Content = list[str | Body]
"""A message's texts, and its attachments as parts of Chat Completions."""
SUMMARY = Uncounted(
    "Reasoning that comes only as a summary is counted as that summary. The model's own was longer.", "some reasoning"
)
_CUSTOM = 'A custom tool is counted as a function with one text, "input".'
_ONE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


class Converted(NamedTuple):
    body: Body
    """The body in the shape of Chat Completions."""
    origin: Origin


class Shape(Protocol):
    def recognises(self, body: Body) -> bool: ...
    def convert(self, body: Body, notices: list[str]) -> Converted: ...


class Conversion:
    """Collects a body's converted messages and tools, and the names of whatever in it cannot be counted."""

    def __init__(self, shape: str, *path: str) -> None:
        self._shape, self._path = shape, path
        self.messages: list[Message] = []
        self.tools: list[Body] = []
        self._origins: list[int | None] = []
        self._left_out: dict[str, None] = {}
        self._notices: dict[str, None] = {}

    def add(self, origin: int | None, message: Message) -> None:
        self.messages.append(message)
        self._origins.append(origin)

    def add_function(self, name: object, description: object, parameters: object, **more: object) -> None:
        function = {"name": name, "description": description, "parameters": parameters, **more}
        self.tools.append({"type": "function", "function": present(function)})

    def add_custom_tool(self, tool: Body) -> None:
        """Add one of OpenAI's custom tools, which take free text in place of JSON arguments."""
        self.add_function(tool.get("name"), tool.get("description"), _ONE_TEXT)
        self.note(_CUSTOM)
        if isinstance(format := tool.get("format"), dict) and format.get("type") == "grammar":
            self.leave_out("a custom tool's grammar")

    def note(self, notice: str) -> None:
        self._notices[notice] = None

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def finish(self, others: Body, notices: list[str]) -> Converted:
        """Return the converted body. `others` are its remaining keys, under their names in Chat Completions."""
        notices += self._notices
        if self._left_out:
            notices.append(only_for_the_provider(first_few(list(self._left_out), 6)))
        body = {"messages": self.messages, **({"tools": self.tools} if self.tools else {}), **present(others)}
        return Converted(body, Origin(self._shape, self._path, self._origins))


def only_for_the_provider(what: str) -> Uncounted:
    return Uncounted(f"Not counted, since only the provider can lay them out: {what}.", what)


def as_content(items: Sequence[str | Body]) -> str | list[Body]:
    """Return a message's content: a string for one text, and otherwise a list of parts."""
    if not items[1:] and all(isinstance(item, str) for item in items):
        return "".join(map(str, items))
    return [{"type": "text", "text": item} if isinstance(item, str) else item for item in items]


def says(role: object, content: Sequence[str | Body], thoughts: list[str], calls: list[Body]) -> Message:
    message: Message = {"role": role, "content": as_content(content) if content or not calls else None}
    reasoning = "\n\n".join(filter(None, thoughts))
    return message | present({"reasoning_content": reasoning or None, "tool_calls": calls or None})


def tool_call(id: object, name: object, arguments: object) -> Body:
    return present({"id": id, "type": "function", "function": present({"name": name, "arguments": arguments})})


def tool_result(id: object, content: object, name: object = None) -> Message:
    return present({"role": "tool", "tool_call_id": id, "name": name, "content": content})


def response_format(schema: object, **about: object) -> Body:
    """Build a `response_format` for a JSON schema. `about` may give a `name`, a `description` and `strict`."""
    return {"type": "json_schema", "json_schema": {"name": "response"} | present(about | {"schema": schema})}
