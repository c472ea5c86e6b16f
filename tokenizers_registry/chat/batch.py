"""Tokenize many finished conversations quickly, with the same result as `tokenize_chat` on each.

Laying a request out takes several renderings, and most of a data set's requests differ only in their texts. So each
shape of request is laid out once, as a skeleton with a placeholder for each text:

    request     user: "Hi"        assistant: "Hello"
    skeleton    user: "QXZ0ZXQ"   assistant: "QXZ1ZXQ"      ->   <user>QXZ0ZXQ<bot>QXZ1ZXQ<end>

Every request is still rendered, once. If that gives the skeleton's prompt with the texts filled in, the skeleton's
turns only need shifting. If not, the layout depends on the texts, and the request is laid out on its own.
"""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ..engines import Engine, FastCounter
from ..errors import UserError
from ..system import WorkerStoppedError
from ..text.offsets import Spans
from ..text.tables import Integers, Mask
from . import as_written
from .base import ChatFormat, LaidOut, Prompt
from .parts import assistant_mask
from .reading import read_request
from .request import REASONING_KEYS, Message, Request
from .template import Template

_PLACEHOLDER = re.compile(r"QXZ(\d+)ZXQ")
_THOUGHT_MARKERS = re.compile(r"(</?think>|<\|channel>thought|<channel\|>)")
"""Formats cut a text at these, so they stay in the skeleton, as does the white space at each end of a text."""
_TEXT_KEYS = frozenset(["content", *REASONING_KEYS])
_MOST_SKELETONS = 2000
_MOST_STOPS = 3
"""Give up after this many timeouts in a row: the format is at fault, and every other chat would time out too."""
Pieces = Mapping[int, Sequence[tuple[str, bool]]]
"""For each message that is trained on only in part, by its index: its texts in order, and whether each is trained."""


class ChatTokens(NamedTuple):
    ids: Integers
    trained: Mask
    tokens: int
    """The number of ids, plus any tokens that the publisher counts but gives no ids for."""
    notices: Sequence[str]
    misfit: str = ""
    """What the template does not understand in the messages as written. The fields above are of the converted ones."""
    as_written: "ChatTokens | None" = None
    """If there is a misfit, the tokens that the template gives all the same, or None if it raises."""


class _Skeleton:
    """The layout of a request whose texts are placeholders."""

    def __init__(self, laid_out: LaidOut) -> None:
        self.laid_out = laid_out
        pieces = _PLACEHOLDER.split(laid_out.prompt.text)
        self._gaps, self._numbers = pieces[::2], list(map(int, pieces[1::2]))
        self._spans = [match.span() for match in _PLACEHOLDER.finditer(laid_out.prompt.text)]
        ends = [end for _, end in self._spans]
        self._turns = [[(at, bisect_right(ends, at)) for at in turn] for turn in laid_out.turns]
        # A turn that starts or ends inside a placeholder has no matching position in a real text.
        self.is_usable = not any(
            passed < len(ends) and self._spans[passed][0] < at for turn in self._turns for at, passed in turn
        )

    def filled(self, texts: list[str], request: Request, prompt: Prompt) -> LaidOut | None:
        """Return the layout with these texts filled in, or None if that does not give the request's real `prompt`."""
        shown = [texts[number] for number in self._numbers]
        if prompt.text != "".join(gap + text for gap, text in zip(self._gaps, [*shown, ""], strict=True)):
            return None
        growth = [
            0,
            *accumulate(len(text) - end + start for text, (start, end) in zip(shown, self._spans, strict=True)),
        ]
        turns = [(start + growth[before], end + growth[up_to]) for (start, before), (end, up_to) in self._turns]
        return self.laid_out._replace(prompt=prompt, regions=[], turns=turns, request=request)


class ChatBatches:
    """Tokenizes finished conversations in the shape of Chat Completions, and remembers their skeletons."""

    def __init__(self, chat: ChatFormat, engine: Engine, fast: bool = False) -> None:
        """With `fast`, prompts are encoded by the fast counter where that is exact. Building it takes a second."""
        self._chat, self._engine = chat, engine
        self._counter = FastCounter.of(engine, for_prompts=True) if fast else None
        self._skeletons: dict[str, _Skeleton | None] = {}
        self._stops = 0

    def tokenize(
        self,
        bodies: Sequence[dict[str, Any]],
        written: Mapping[int, list[Message]] = {},
        pieces: Mapping[int, Pieces] = {},
    ) -> list[ChatTokens | UserError]:
        """Tokenize each body, or give the reason why it cannot be laid out.

        Args:
            bodies: Finished conversations, or prompts that have `add_generation_prompt`.
            written: By a body's index, the messages that a trainer would give the template with no conversion.
            pieces: By a body's index, the messages that are trained on only in part.
        """
        filled = self._from_skeletons({index: body for index, body in enumerate(bodies) if index not in pieces})
        results = [filled.get(index) or self._alone(body) for index, body in enumerate(bodies)]
        laid = {index: result for index, result in enumerate(results) if isinstance(result, LaidOut)}
        texts = [laid_out.prompt.text for laid_out in laid.values() if not laid_out.prompt.spans]
        located = self._counter.locate_each(texts) if self._counter else {}
        misfits = self._misfits(laid, written)

        def tokens(laid_out: LaidOut, own_pieces: Pieces) -> ChatTokens:
            prompt = laid_out.prompt
            spans = prompt.spans or located.get(prompt.text) or self._engine.locate(prompt.text, False)
            count = len(spans.ids) + sum(count for _, count in prompt.unpublished)
            trained = assistant_mask(laid_out, spans, self._engine)
            for message, message_pieces in own_pieces.items():
                _narrow_to_pieces(trained, laid_out, spans, message, message_pieces)
            return ChatTokens(spans.ids, trained, count, laid_out.notices)

        def with_misfit(index: int) -> ChatTokens:
            converted = tokens(laid[index], pieces.get(index, {}))
            if not (misfit := misfits.get(index)):
                return converted
            return converted._replace(misfit=misfit.cause, as_written=misfit.laid_out and tokens(misfit.laid_out, {}))

        return [result if isinstance(result, UserError) else with_misfit(at) for at, result in enumerate(results)]

    def _misfits(
        self, laid: dict[int, LaidOut], written: Mapping[int, list[Message]]
    ) -> dict[int, as_written.Unconverted | None]:
        """Render the messages as they are written. A publisher's own chat code has no such form to compare with."""
        if not isinstance(self._chat, Template):
            return {}
        requests = {
            index: request
            for index, messages in written.items()
            if index in laid and (request := as_written.verbatim(laid[index].request, messages))
        }
        prompts = self._chat.render_each(self._engine, [*requests.values()]) if requests else []
        return {
            index: as_written.compared(laid[index], written[index], prompt)
            for index, prompt in zip(requests, prompts, strict=True)
        }

    def _alone(self, body: dict[str, Any]) -> LaidOut | UserError:
        notices: list[str] = []
        try:
            laid_out = self._chat(self._engine, read_request(body, not body.get("add_generation_prompt"), notices))
        except UserError as error:
            self._stops += isinstance(error, WorkerStoppedError)
            if self._stops >= _MOST_STOPS:
                raise UserError(f"{_MOST_STOPS} conversations could not be laid out in time.", error) from error
            return error
        self._stops = 0
        if media := next(iter(laid_out.request.media), None):  # A length without it would be too low.
            number = laid_out.request.origin.number(media.message)
            return UserError(f"The {media.kind} of message {number} cannot be counted. Remove it, or the conversation.")
        return laid_out._replace(notices=[*notices, *laid_out.notices])

    def _from_skeletons(self, bodies: dict[int, dict[str, Any]]) -> dict[int, LaidOut]:
        """Lay out the bodies that share a skeleton with others, and return their layouts by the body's index."""
        hollowed = {index: _hollowed(body) for index, body in bodies.items()}
        uses = Counter(key for key, _ in hollowed.values())
        if len(self._skeletons) > _MOST_SKELETONS:
            self._skeletons.clear()
        for key in uses:
            if key and uses[key] > 1 and key not in self._skeletons:
                laid_out = self._alone(json.loads(key))
                skeleton = _Skeleton(laid_out) if isinstance(laid_out, LaidOut) else None
                self._skeletons[key] = skeleton if skeleton and skeleton.is_usable else None
        known = [
            (index, skeleton, texts)
            for index, (key, texts) in hollowed.items()
            if (skeleton := self._skeletons.get(key))
        ]
        requests = [
            (request := skeleton.laid_out.request)._replace(messages=_changed(request.messages, _filler(texts)))
            for _, skeleton, texts in known
        ]
        try:
            prompts = self._chat.render_each(self._engine, requests) if requests else []
        except UserError:  # One request ran out of time, so each is laid out alone to find it.
            return {}
        if any(isinstance(prompt, Prompt) for prompt in prompts):
            self._stops = 0
        return {
            index: filled
            for (index, skeleton, texts), request, prompt in zip(known, requests, prompts, strict=True)
            if isinstance(prompt, Prompt) and (filled := skeleton.filled(texts, request, prompt))
        }


def _narrow_to_pieces(
    trained: Mask, laid_out: LaidOut, spans: Spans, message: int, pieces: Sequence[tuple[str, bool]]
) -> None:
    """Reduce the mask of one turn to its trained pieces and its end token, as axolotl does.

    A token that straddles a trained and an untrained piece is not trained.
    """
    text = laid_out.prompt.text
    own = [region.start for region in laid_out.regions if region.message == message]
    for start, end in laid_out.turns:
        if not any(start <= position < end for position in own):
            continue
        touched = {True: np.zeros_like(trained), False: np.zeros_like(trained)}
        position = start
        for piece, is_trained in pieces:
            shown = piece if text.find(piece, position, end) >= 0 else piece.strip()  # A template may trim it.
            if shown and (found := text.find(shown, position, end)) >= 0:
                position = found + len(shown)
                touched[is_trained] |= (spans.ends > found) & (spans.starts < position)
        but_the_end = np.flatnonzero(trained & (spans.ends > start) & (spans.starts < end))[:-1]
        trained[but_the_end] = (touched[True] & ~touched[False])[but_the_end]


def _hollowed(body: dict[str, Any]) -> tuple[str, list[str]]:
    """Replace a body's texts with placeholders. Return its JSON, or "" if it can have no skeleton, and the texts.

    >>> _hollowed({"messages": [{"role": "assistant", "content": "<think>Hm</think> Yes "}]})
    ('{"messages": [{"role": "assistant", "content": "<think>QXZ0ZXQ</think> QXZ1ZXQ "}]}', ['Hm', 'Yes'])
    """
    texts: list[str] = []

    def hollow(text: str) -> str:
        pieces = _THOUGHT_MARKERS.split(text) if "<" in text else [text]
        for index in range(0, len(pieces), 2):
            if core := pieces[index].strip():
                pieces[index] = pieces[index].replace(core, f"QXZ{len(texts)}ZXQ", 1)
                texts.append(core)
        return "".join(pieces)

    try:
        key = json.dumps(body | {"messages": _changed(body["messages"], hollow)})
        "".join(texts).encode()
    except (TypeError, ValueError, KeyError, AttributeError, RecursionError):  # `read_request` will say what is wrong.
        return "", []
    return key if key.count("QXZ") == len(texts) else "", texts


def _filler(texts: list[str]) -> Callable[[str], str]:
    return lambda text: _PLACEHOLDER.sub(lambda match: texts[int(match[1])], text) if "QXZ" in text else text


def _changed(messages: list[Message], change: Callable[[str], str]) -> list[Message]:
    """Return copies of the messages with `change` applied to every text and all reasoning."""

    def changed(message: Message) -> Message:
        copy = dict(message)
        for key in _TEXT_KEYS.intersection(message):
            if isinstance(given := message[key], str):
                copy[key] = change(given)
            elif isinstance(given, list):
                copy[key] = [part | {"text": change(part["text"])} if "text" in part else part for part in given]
        return copy

    return list(map(changed, messages))
