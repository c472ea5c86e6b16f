"""The interface of a chat format, and the types that it returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from ..engines import Engine
from ..errors import UserError
from ..text.offsets import Spans, integers
from ..text.spelling import spell
from .request import Media, Request

Stretch = tuple[int, int]
"""The start and end positions of a piece of a prompt's text."""


class LeftOut(str):
    """A notice that part of a request is missing from the prompt.

    `what` names that part without a message number, so that `check` can group the notices of many records.
    """

    what: str

    def __new__(cls, notice: str, what: str = "") -> Self:
        made = super().__new__(cls, notice)
        made.what = what
        return made


class Uncounted(LeftOut):
    """A notice that the model is given something which cannot be counted, so that the count is only a lower bound."""


class Attachment(NamedTuple):
    """An image or other medium at its place in the prompt's text. `tokens` is 0 if it cannot be counted."""

    position: int
    media: Media
    tokens: int


class Region(NamedTuple):
    """A stretch of the prompt that comes from the request. Text outside all regions comes from the template."""

    start: int
    end: int
    kind: str
    message: int | None


class Prompt(NamedTuple):
    """The text that a publisher's code or template renders for a request."""

    text: str
    spans: Spans | None = None
    """The tokens, if the publisher's code returns ids and not text. `text` then only spells them out."""
    unpublished: Sequence[tuple[int, int]] = ()
    """Tokens that the publisher counts but gives no ids for, as pairs of a position in the text and a count."""
    generated: Sequence[Stretch] | None = None
    """The stretches that the assistant wrote, if the template marks them with `{% generation %}`."""
    notices: Sequence[str] = ()
    is_estimate: bool = False
    """Whether this follows the publisher's rule for estimating a count, because the real layout is not published."""
    is_too_low: bool = False
    """Whether the count is known to leave out part of this request."""
    attachments: Sequence[Attachment] = ()
    """The request's images and other media. A chat format never sees them: `with_media` adds them afterwards."""

    @property
    def overhead(self) -> int:
        """The number of tokens that are counted, but have no ids."""
        return sum(count for _, count in self.unpublished) + sum(attached.tokens for attached in self.attachments)

    @classmethod
    def of_ids(cls, engine: Engine, ids: list[int], text_only: bool = False) -> "Prompt":
        """Build a prompt by spelling out the ids that a publisher's code returned."""
        distinct = list(set(ids))
        pieces = list(map(dict(zip(distinct, engine.pieces(distinct), strict=True)).__getitem__, ids))
        return cls(b"".join(pieces).decode(errors="replace")) if text_only else cls(*spell(integers(ids), pieces))


class LaidOut(NamedTuple):
    """A prompt, and where each part of the request is in it."""

    prompt: Prompt
    regions: list[Region]
    """The regions are sorted and do not overlap."""
    turns: list[Stretch]
    """The stretches that the assistant is trained on."""
    notices: list[str]
    request: Request
    """The request as it was rendered, after any rewriting that the format needed."""

    @property
    def has_uncounted(self) -> bool:
        """Whether the request holds something of unknown size, such as audio or a linked image."""
        return self.request.is_incomplete or any(isinstance(notice, Uncounted) for notice in self.notices)


Render = Callable[[Request], Prompt]
"""A function that renders a request, or raises `UserError`. It need not report what it leaves out: `lay_out` does."""


class ChatFormat(ABC):
    """A model's way of writing a chat as a prompt. Call it to lay a request out, within limits of time and memory."""

    @abstractmethod
    def __call__(self, engine: Engine, request: Request) -> LaidOut: ...

    @abstractmethod
    def render_each(self, engine: Engine, requests: Sequence[Request]) -> list[Prompt | UserError]:
        """Render each request within the format's limits. A refused request gives its error in place of a prompt."""


class Chat(NamedTuple):
    """A laid-out request and its format, which is kept so that variations of the request can be rendered."""

    format: ChatFormat
    laid_out: LaidOut


def prompts_or_errors(render: Render, requests: Sequence[Request]) -> list[Prompt | UserError]:
    results: list[Prompt | UserError] = []
    for request in requests:
        try:
            results.append(render(request))
        except UserError as error:
            results.append(error)
    return results
