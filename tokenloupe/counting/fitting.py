"""Drop a request's oldest turns until it fits a token limit."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.chat import INSTRUCTING_ROLES, Request, answered_calls, as_plain_data, can_indent
from tokenizers_registry.notices import counted, first_few, in_words

_LABELS = {"system": "the system prompt", "tools": "the tools", "template": "the template"}


class CannotFitError(UserError):
    """The request is too long even with only its last turn. That is a verdict on it, and not bad input."""


class Fitted(NamedTuple):
    """A request that fits its token limit, and what was dropped from it."""

    request: Any
    """The shortened request, in the shape that it was given in. It is JSON text if the original was."""
    tokens: int
    before: int
    """The token count of the request as it was given."""
    turns: int
    """The number of turns that were dropped."""
    dropped: list[int]
    """The indexes that the dropped messages had in the request's own list."""
    notices: list[str]

    @property
    def summary(self) -> str:
        if not self.dropped:
            return f"Nothing was dropped: the request has {counted({'token': self.tokens})}."
        turns = "the oldest turn" if self.turns == 1 else f"the {self.turns:,} oldest turns"
        return f"Dropped {turns} ({_messages(self.dropped)}): {self.before:,} tokens became {self.tokens:,}."

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON fields. The request must have been given as text."""
        sizes = {"tokens": self.tokens, "before": self.before, "dropped": self.dropped}
        return {"text": self.request, "request": json.loads(self.request), **sizes}


def fit(tokenizer: Tokenizer, request: Any, limit: int, finished: bool = False) -> Fitted:
    """Drop the oldest turns until the prompt has at most `limit` tokens.

    A turn is a user's message and everything up to the next one. The tools, the system and developer messages and the
    last turn always stay. If those alone do not fit, this raises `CannotFitError`.

    >>> from tokenizers_registry import load
    >>> chat = [{"role": role, "content": "Hi"} for role in ("system", "user", "assistant", "user")]
    >>> fit(load("llama-3"), chat, 20).summary
    'Dropped the oldest turn (messages 2 to 3): 29 tokens became 17.'
    """
    whole = tokenizer.tokenize_chat(request, finished=finished)
    if whole.count <= limit:
        return Fitted(request, whole.count, whole.count, 0, [], whole.notices)
    assert whole.chat
    read = whole.chat.laid_out.request
    body = request if isinstance(request, Mapping | list | tuple) else as_plain_data(request, [])
    starts, kept = _turn_starts(read)

    def dropped(turns: int) -> list[int]:
        return [index for index in range(starts[0], starts[turns]) if index not in kept] if turns else []

    def without(turns: int) -> Any:
        return _without(body, read.origin.key, set(dropped(turns)))

    def tokenized(turns: int) -> Tokenization:
        return tokenizer.tokenize_chat(without(turns), finished=finished) if turns else whole

    most_turns = len(starts[1:])
    if (least := tokenized(most_turns)).count > limit:
        raise _too_large(least, limit)
    turns = bisect_left(range(most_turns), True, key=lambda turns: tokenized(turns).count <= limit)
    shortened, result = without(turns), least if turns == most_turns else tokenized(turns)
    if isinstance(request, str):
        indent = 2 if "\n" in request.strip() and can_indent(shortened) else None
        shortened = json.dumps(shortened, ensure_ascii=False, indent=indent) + "\n"
    return Fitted(shortened, result.count, whole.count, turns, dropped(turns), result.notices)


def _turn_starts(request: Request) -> tuple[list[int], set[int | None]]:
    """Return the index at which each turn starts, and the indexes that must stay, both in the body's own list."""
    messages, listed_at = request.messages, request.origin.listed_at
    last_result_of = {caller: result for result, (caller, _) in answered_calls(messages).items()}
    starts, kept, waiting_until = list[int](), set[int | None](), -1
    for index, message in enumerate(messages):
        item = listed_at(index)
        if item is None or message["role"] in INSTRUCTING_ROLES:
            kept.add(item)
        # What a user says between a call and its result, or in one message with a result, starts no turn.
        elif not starts or (message["role"] == "user" and index > waiting_until and listed_at(index - 1) != item):
            starts.append(item)
        waiting_until = max(waiting_until, last_result_of.get(index, -1))
    return starts, kept


def _without(body: Any, key: str, indexes: set[int]) -> Any:
    if isinstance(body, Mapping):
        return {**body, key: _without(body[key], key, indexes)}
    return [item for index, item in enumerate(body) if index not in indexes]


def _too_large(least: Tokenization, limit: int) -> CannotFitError:
    """Build the error for a request that is too long with only its last turn. It names the largest parts."""
    sizes: Counter[str] = Counter()
    for part in least.parts or ():
        sizes[_LABELS.get(part.kind, "the last turn")] += part.tokens
    largest = next((label for label, _ in sizes.most_common() if label != "the template"), "the last turn")
    tools = [f"{name} ({tokens:,})" for name, tokens in least.tool_costs or () if tokens] if "tools" in largest else []
    return CannotFitError(
        f"The request cannot fit in {counted({'token': limit}) or '0 tokens'}. What must stay takes {least.count:,}:",
        f"{in_words([f'{tokens:,} for {label}' for label, tokens in sizes.most_common()])}.",
        f"The largest tools are {first_few(tools, 3)}." if tools[1:] else "",
        f"Shorten {largest}, or allow more tokens.",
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
