"""The interface of a shape's module, and the functions with which it builds a Chat Completions body."""

from typing import NamedTuple, Protocol

from ...notices import first_few
from ..base import LeftOut
from ..plain_data import Body, present
from ..request import Message, Origin


class Converted(NamedTuple):
    body: Body
    """The body in the shape of Chat Completions."""
    origin: Origin


class Shape(Protocol):
    def recognises(self, body: Body) -> bool: ...
    def convert(self, body: Body, notices: list[str]) -> Converted: ...


class Conversion:
    """Collects a body's converted messages and tools, and the names of whatever in it cannot be counted."""

    def __init__(self, shape: str, key: str) -> None:
        self._shape, self._key = shape, key
        self.messages: list[Message] = []
        self.tools: list[Body] = []
        self._origins: list[int | None] = []
        self._left_out: dict[str, None] = {}

    def add(self, origin: int | None, message: Message) -> None:
        self.messages.append(message)
        self._origins.append(origin)

    def add_function(self, name: object, description: object, parameters: object, **more: object) -> None:
        function = {"name": name, "description": description, "parameters": parameters, **more}
        self.tools.append({"type": "function", "function": present(function)})

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def finish(self, others: Body, notices: list[str]) -> Converted:
        """Return the converted body. `others` are its remaining keys, under their names in Chat Completions."""
        if self._left_out:
            named = first_few(list(self._left_out), 6)
            notices.append(LeftOut(f"Not counted, since only the provider can lay them out: {named}.", named))
        body = {"messages": self.messages, **({"tools": self.tools} if self.tools else {}), **present(others)}
        return Converted(body, Origin(self._shape, self._key, self._origins))


def as_content(texts: list[str]) -> str | list[Body]:
    """Return a message's content: a string for one text, and a list of parts for several."""
    return [{"type": "text", "text": text} for text in texts] if texts[1:] else "".join(texts)


def says(role: object, texts: list[str], thoughts: list[str], calls: list[Body]) -> Message:
    message: Message = {"role": role, "content": as_content(texts) if texts or not calls else None}
    reasoning = "\n\n".join(filter(None, thoughts))
    return message | present({"reasoning_content": reasoning or None, "tool_calls": calls or None})


def tool_call(id: object, name: object, arguments: object) -> Body:
    return present({"id": id, "type": "function", "function": present({"name": name, "arguments": arguments})})


def tool_result(id: object, content: object, name: object = None) -> Message:
    return present({"role": "tool", "tool_call_id": id, "name": name, "content": content})


def response_format(schema: object, **about: object) -> Body:
    """Build a `response_format` for a JSON schema. `about` may give a `name`, a `description` and `strict`."""
    return {"type": "json_schema", "json_schema": {"name": "response"} | present(about | {"schema": schema})}
