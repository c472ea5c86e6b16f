"""A request without as few of its oldest turns as makes it fit."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.chat import INSTRUCTING_ROLES, Request, answered_calls, as_plain_data
from tokenizers_registry.notices import counted, first_few, in_words

_LABELS = {"system": "the system prompt", "tools": "the tools", "template": "the template"}


class Fitted(NamedTuple):
    request: Any
    """In the shape that it was given in, and as JSON text if it was that."""
    tokens: int
    before: int
    """The tokens of the request as it was given."""
    turns: int
    """How many were dropped."""
    dropped: list[int]
    """The indexes that their messages had in the request's own list."""
    notices: list[str]

    @property
    def summary(self) -> str:
        if not self.dropped:
            return f"Nothing was dropped: the request has {counted({'token': self.tokens})}."
        turns = "the oldest turn" if self.turns == 1 else f"the {self.turns:,} oldest turns"
        return f"Dropped {turns} ({_messages(self.dropped)}): {self.before:,} tokens became {self.tokens:,}."

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, for a request that was given as text."""
        sizes = {"tokens": self.tokens, "before": self.before, "dropped": self.dropped}
        return {"text": self.request, "request": json.loads(self.request), **sizes}


def fit(tokenizer: Tokenizer, request: Any, limit: int, finished: bool = False) -> Fitted:
    """Drop the oldest turns until the prompt has at most `limit` tokens. A turn is a user's message with what follows.

    The tools, the system and developer messages and the last turn stay. If they do not fit, it raises `UserError`.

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
    droppable = _droppable(read)

    def without(turns: int) -> Any:
        return _without(body, read.origin.key, set(droppable[turns - 1]))

    @cache
    def tokenized(turns: int) -> Tokenization:
        return tokenizer.tokenize_chat(without(turns), finished=finished) if turns else whole

    if (least := tokenized(len(droppable))).count > limit:
        raise _too_large(least, limit)
    turns = bisect_left(range(len(droppable)), True, key=lambda turns: tokenized(turns).count <= limit)
    kept, result = without(turns), tokenized(turns)
    if isinstance(request, str):
        kept = json.dumps(kept, ensure_ascii=False, indent=2 if "\n" in request.strip() else None) + "\n"
    return Fitted(kept, result.count, whole.count, turns, droppable[turns - 1], result.notices)


def _droppable(request: Request) -> list[list[int]]:
    """For one turn, for two and so on, the indexes in the body's own list that go with them."""
    messages, listed_at = request.messages, request.origin.listed_at
    waiting = {index for result, (call, _) in answered_calls(messages).items() for index in range(call + 1, result + 1)}
    kept, starts = set(), list[int]()
    for index, message in enumerate(messages):
        item = listed_at(index)
        if item is None or message["role"] in INSTRUCTING_ROLES:
            kept.add(item)
        # What a user says between a call and its result, or in one message with a result, starts no turn.
        elif not starts or (message["role"] == "user" and index not in waiting and listed_at(index - 1) != item):
            starts.append(item)
    return [[item for item in range(starts[0], end) if item not in kept] for end in starts[1:]]


def _without(body: Any, key: str, indexes: set[int]) -> Any:
    if isinstance(body, Mapping):
        return {**body, key: _without(body[key], key, indexes)}
    return [item for index, item in enumerate(body) if index not in indexes]


def _too_large(least: Tokenization, limit: int) -> UserError:
    sizes: Counter[str] = Counter()
    for part in least.parts or ():
        sizes[_LABELS.get(part.kind, "the last turn")] += part.tokens
    largest = next((label for label, _ in sizes.most_common() if label != "the template"), "the last turn")
    tools = [f"{name} ({tokens:,})" for name, tokens in least.tool_costs or () if tokens] if "tools" in largest else []
    return UserError(
        f"The request cannot fit in {counted({'token': limit}) or '0 tokens'}. What must stay takes {least.count:,}:",
        f"{in_words([f'{tokens:,} for {label}' for label, tokens in sizes.most_common()])}.",
        f"The largest tools are {first_few(tools, 3)}." if tools[1:] else "",
        f"Shorten {largest}, or allow more tokens.",
    )


def _messages(indexes: list[int]) -> str:
    """
    >>> _messages([1]), _messages([0, 1, 2, 4, 6, 7])
    ('message 2', 'messages 1 to 3, 5 and 7 to 8')
    """
    present = set(indexes)
    firsts, lasts = ([index + 1 for index in indexes if index + step not in present] for step in (-1, 1))
    runs = [str(first) if first == last else f"{first} to {last}" for first, last in zip(firsts, lasts, strict=True)]
    return f"message{'s' if indexes[1:] else ''} {first_few(runs, 5) if runs[5:] else in_words(runs)}"
