"""Drop a request's oldest turns and tool calls until it fits a token limit."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.chat import INSTRUCTING_ROLES, Request, answered_calls, as_plain_data, calls_of, can_indent
from tokenizers_registry.notices import counted, first_few, in_words

_LABELS = {"system": "the system prompt", "tools": "the tools", "image": "the images", "template": "the template"}
_MAY_NOT_FIT = "The count leaves something out, so the request may still be too long. Allow a margin."
_Step = list[int]
"""The indexes, in the body's own list, of messages that are dropped together."""


class CannotFitError(UserError):
    """The request is too long even with only what must stay. That is a verdict on it, and not bad input."""


class Fitted(NamedTuple):
    """A request that was shortened to its token limit, and what was dropped from it."""

    request: Any
    """The shortened request, in the shape that it was given in. It is JSON text if the original was."""
    tokens: int
    before: int
    """The token count of the request as it was given."""
    turns: int
    """The number of turns that were dropped."""
    rounds: int
    """The number of rounds of tool calls that were dropped from the last turn."""
    dropped: list[int]
    """The indexes that the dropped messages had in the request's own list."""
    notices: list[str]
    reply: int
    """The tokens of the context that were left free for the reply."""
    is_too_low: bool
    """Whether `tokens` leaves something out, so that the request may still be too long."""

    @property
    def summary(self) -> str:
        room = f" That leaves room for a reply of {self.reply:,}." if self.reply and not self.is_too_low else ""
        if not self.dropped:
            return f"Nothing was dropped: the request has {'at least ' * self.is_too_low}{self.tokens:,} tokens.{room}"
        oldest = [
            f"the oldest {kind}{rest}" if number == 1 else f"the {number:,} oldest {kind}s{rest}"
            for number, kind, rest in ((self.turns, "turn", ""), (self.rounds, "round", " of tool calls"))
            if number
        ]
        change = f"{self.before:,} tokens became {'at least ' * self.is_too_low}{self.tokens:,}"
        return f"Dropped {in_words(oldest)} ({_messages(self.dropped)}): {change}.{room}"

    @property
    def doubt(self) -> str:
        """A warning that the request may not fit after all. It is empty if the count leaves nothing out."""
        return _MAY_NOT_FIT if self.is_too_low else ""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON fields. The request must have been given as text."""
        sizes = {"tokens": self.tokens, "before": self.before, "dropped": self.dropped}
        more = {"reply": self.reply, "at_least": self.is_too_low}
        given = {key: value for key, value in more.items() if value}
        return {"text": self.request, "request": json.loads(self.request), **sizes, **given}


def fit(
    tokenizer: Tokenizer, request: Any, limit: int | None, finished: bool = False, context: int | None = None
) -> Fitted:
    """Drop the oldest turns, and then the last turn's oldest tool calls, until the request fits.

    The prompt may have `limit` tokens, and together with the request's own limit for the reply it may have `context`.
    A turn is a user's message and everything up to the next one. The tools, the system and developer messages, the
    user's last message and the last call always stay. If those alone do not fit, this raises `CannotFitError`.

    >>> from tokenizers_registry import load
    >>> chat = [{"role": role, "content": "Hi"} for role in ("system", "user", "assistant", "user")]
    >>> fit(load("llama-3"), chat, 20).summary
    'Dropped the oldest turn (messages 2 to 3): 29 tokens became 17.'
    """
    whole = tokenizer.tokenize_chat(request, finished=finished)
    assert whole.chat
    read = whole.chat.laid_out.request
    reply = 0 if context is None or read.finished else read.reply
    most = min(size for size in (limit, None if context is None else context - reply) if size is not None)
    if whole.count <= most:
        return _fitted(request, whole, whole, [], [], reply)
    body = request if isinstance(request, Mapping | list | tuple) else as_plain_data(request, [])
    turns, rounds = _droppable(read)
    steps = turns + rounds

    def without(size: int) -> Any:
        return _without(body, read.origin.path, set(chain.from_iterable(steps[:size])))

    def tokenized(size: int) -> Tokenization:
        return tokenizer.tokenize_chat(without(size), finished=finished) if size else whole

    if (least := tokenized(len(steps))).count > most:
        raise _too_large(least, most, 0 if most == limit else reply)
    size = bisect_left(range(len(steps)), True, key=lambda size: tokenized(size).count <= most)
    shortened, result = without(size), least if size == len(steps) else tokenized(size)
    if isinstance(request, str):
        indent = 2 if "\n" in request.strip() and can_indent(shortened) else None
        shortened = json.dumps(shortened, ensure_ascii=False, indent=indent) + "\n"
    return _fitted(shortened, result, whole, turns[:size], steps[len(turns) : size], reply)


def _fitted(
    request: Any, result: Tokenization, whole: Tokenization, turns: list[_Step], rounds: list[_Step], reply: int
) -> Fitted:
    dropped = sorted(chain(*turns, *rounds))
    sizes = result.count, whole.count, len(turns), len(rounds)
    return Fitted(request, *sizes, dropped, result.notices, reply, result.is_too_low)


def _droppable(request: Request) -> tuple[list[_Step], list[_Step]]:
    """Return all turns but the last, and all of that turn's rounds but the last, each list with the oldest first.

    A round is the assistant's message with tool calls, and their results.
    """
    messages, listed_at = request.messages, request.origin.listed_at
    last_result_of = {caller: result for result, (caller, _) in answered_calls(messages).items()}
    turns, rounds, kept = list[int](), list[int](), set[int | None]()
    waiting_until, last_said = -1, -1
    for index, message in enumerate(messages):
        item, role = listed_at(index), message["role"]
        if item is None or role in INSTRUCTING_ROLES:
            kept.add(item)
            continue
        # What is said between a call and its result, or in one message with a result, starts nothing new.
        may_start = index > waiting_until and listed_at(index - 1) != item
        if not turns or (role == "user" and may_start):
            turns.append(item)
            rounds.clear()
        if calls_of(message) and (may_start or not index):
            rounds.append(item)
        last_said = item if role == "user" else last_said
        waiting_until = max(waiting_until, last_result_of.get(index, -1))

    def steps(starts: list[int]) -> list[_Step]:
        return [[item for item in range(start, end) if item not in kept] for start, end in pairwise(starts)]

    return steps(turns), [step for step in steps(rounds) if last_said not in step]


def _without(body: Any, path: tuple[str, ...], indexes: set[int]) -> Any:
    """Return the body without some items of its list of messages. All else stays as it is, images included."""
    if isinstance(body, Mapping):
        return {**body, path[0]: _without(body[path[0]], path[1:], indexes)}
    if isinstance(body, str):  # An attribute of OpenTelemetry holds its list as JSON.
        return json.dumps(_without(json.loads(body), path, indexes), ensure_ascii=False)
    return [item for index, item in enumerate(body) if index not in indexes]


def _too_large(least: Tokenization, limit: int, reply: int) -> CannotFitError:
    """Build the error for a request that is too long with only what must stay. It names the largest parts."""
    sizes: Counter[str] = Counter()
    for part in least.parts or ():
        sizes[_LABELS.get(part.kind, "the last turn")] += part.tokens
    largest = next((label for label, _ in sizes.most_common() if label != "the template"), "the last turn")
    tools = [f"{name} ({tokens:,})" for name, tokens in least.tool_costs or () if tokens] if "tools" in largest else []
    beside = f" with the {reply:,} that it allows for the reply" if reply else ""
    return CannotFitError(
        f"The request cannot fit in {counted({'token': limit + reply})}{beside}. What must stay takes {least.count:,}:",
        f"{in_words([f'{tokens:,} for {label}' for label, tokens in sizes.most_common()])}.",
        f"The largest tools are {first_few(tools, 3)}." if tools[1:] else "",
        f"Shorten {largest}, {'lower the limit for the reply, ' * bool(reply)}or allow more tokens.",
    )


def _messages(indexes: list[int]) -> str:
    """Name the messages at these indexes as a user would count them, joining neighbours into ranges.

    >>> _messages([1]), _messages([0, 1, 2, 4, 6, 7])
    ('message 2', 'messages 1 to 3, 5 and 7 to 8')
    """
    present = set(indexes)
    firsts, lasts = ([index + 1 for index in indexes if index + step not in present] for step in (-1, 1))
    runs = [str(first) if first == last else f"{first} to {last}" for first, last in zip(firsts, lasts, strict=True)]
    return f"message{'s' if indexes[1:] else ''} {first_few(runs, 5) if runs[5:] else in_words(runs)}"
