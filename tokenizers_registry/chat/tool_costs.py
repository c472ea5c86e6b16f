"""Work out what each tool costs: how many fewer tokens the prompt has without it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..engines import Engine
from ..errors import UserError
from .base import Chat, ChatFormat, Prompt
from .forms import with_texts
from .request import Request, function_of

_FEW = 4
_AT_ONCE = 16
"""Render in batches this small, because a batch blocks the template's worker and someone may be typing."""


class ToolCost(NamedTuple):
    """A tool and the tokens that removing it saves. `tokens` is None if the format refuses the request without it."""

    name: str
    tokens: int | None


def costs_of_tools(chat: Chat, engine: Engine) -> list[ToolCost]:
    """Return the cost of each tool, the largest first."""
    request = chat.laid_out.request
    if not request.tools:
        return []
    counter = _Counter(chat.format, engine, request, _count(engine, chat.laid_out.prompt))
    costs = (len(request.tools) > _FEW and counter.among_neighbours()) or counter.in_whole(range(len(request.tools)))
    named = [ToolCost(function_of(tool)["name"], cost) for tool, cost in zip(request.tools, costs, strict=True)]
    return sorted(named, key=lambda cost: -(cost.tokens or 0))


class _Counter(NamedTuple):
    format: ChatFormat
    engine: Engine
    request: Request
    total: int

    def in_whole(self, indexes: Sequence[int]) -> list[int | None]:
        """Measure these tools' costs directly, by rendering the whole request again without each of them."""
        return [None if (rest := self._count_without(index)) is None else self.total - rest for index in indexes]

    def among_neighbours(self) -> list[int | None] | None:
        """Measure every tool's cost in linear time. Return None if this shortcut is not exact for the format.

        A format that writes one tool after another makes a tool's cost depend on its two neighbours at most. So it is
        measured between them, in a conversation of one word. The first and the last tool are also measured in the
        whole request, which exposes a format that numbers, counts or repeats its tools.
        """
        tools, short = self.request.tools, _shortened(self.request)
        requests = []
        for index, tool in enumerate(tools):
            before, after = tools[max(index - 1, 0) : index], tools[index + 1 : index + 2]
            requests += [short._replace(tools=[*before, tool, *after]), short._replace(tools=before + after)]
        counts = [count for count in self._counts(requests) if count is not None]
        if len(counts) < len(requests):
            return None
        costs: list[int | None] = [more - fewer for more, fewer in zip(counts[0::2], counts[1::2], strict=True)]
        return costs if self.in_whole([0, len(tools) - 1]) == [costs[0], costs[-1]] else None

    def _count_without(self, index: int) -> int | None:
        rest = self.request._replace(tools=[*self.request.tools[:index], *self.request.tools[index + 1 :]])
        (count,) = self._counts([rest])
        if count is None and not rest.tools:  # Some templates for tools fail unless they are given a list.
            (count,) = self._counts([rest._replace(empty_tools=True)])
        return count

    def _counts(self, requests: list[Request]) -> list[int | None]:
        return [
            None if isinstance(prompt, UserError) else _count(self.engine, prompt)
            for start in range(0, len(requests), _AT_ONCE)
            for prompt in self.format.render_each(self.engine, requests[start : start + _AT_ONCE])
        ]


def _shortened(request: Request) -> Request:
    like = next((message for message in request.messages if message.get("content")), {"content": ""})
    roles = ["system", "user"] if request.messages[0]["role"] == "system" else ["user"]
    messages = [with_texts({"role": role, "content": like["content"]}, ["Hello"]) for role in roles]
    return request.asking(messages)


def _count(engine: Engine, prompt: Prompt) -> int:
    """Count a prompt without its images, which do not depend on the tools."""
    ids = prompt.spans.ids if prompt.spans else engine.encode(prompt.text, False)
    return len(ids) + sum(count for _, count in prompt.unpublished)
