"""Find how much of each turn of one conversation a prefix cache can reuse for the next turn."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from tokenizers_registry import Tokenization, UserError
from tokenizers_registry.chat import INSTRUCTING_ROLES, Message
from tokenizers_registry.engines import Engine
from tokenizers_registry.notices import counted

from .prefix import Place, Report, about, as_percent, compared, counts
from .prompts import UNPUBLISHED, Tokens

Progress = Callable[[float, str], None]
LAST_TURNS = 8
"""The number of turns checked by default. Each takes as long as laying out the conversation up to that turn."""


class _Turn(NamedTuple):
    """One turn, as three counts of messages: in its prompt, in the prompt with its reply, and in the next prompt."""

    asked: int
    answered: int
    asked_next: int


def prefix_by_turn(result: Tokenization, last: int | None = None, progress: Progress = lambda *_: None) -> Report:
    """Report the cache's reuse in each of a chat's turns, or in just the `last` few, with totals and a verdict."""
    assert result.chat
    total, turns = len(_turns(result.chat.laid_out.request.messages)), []
    skipped = max(total - last, 0) if last else 0
    for turn in reuse_by_turn(result, skipped):
        turns.append(turn)
        progress((len(turns) / (total - skipped)) ** 2, "turns")  # A later turn has a longer prompt.
    report = counts(*(sum(turn[key] for turn in turns) for key in ("first", "second", "shared")))
    scope = f" Only the last {len(turns):,} of {total:,} turns were checked." if skipped else ""
    verdict = _verdict(turns, report["share"]) + scope
    return about(result) | report | {"turns": turns, "unchecked": skipped, "verdict": verdict}


def reuse_by_turn(result: Tokenization, start: int = 0) -> Iterator[Report]:
    """Yield a report for each reply that another message follows, comparing the cache with the next prompt.

    The cache then holds the reply's prompt and the reply itself. `start` skips turns, as in a slice.

    >>> from tokenizers_registry import load
    >>> chat = [{"role": role, "content": "Hi"} for role in ("user", "assistant", "user")]
    >>> [(turn["first"], turn["shared"]) for turn in reuse_by_turn(load("llama-3").tokenize_chat(chat))]
    [(13, 13)]
    """
    assert result.chat
    format, engine, request = result.chat.format, result.engine, result.chat.laid_out.request
    whole, known = Tokens.of_result(result), dict[int, Tokens]()
    attachments = result.chat.laid_out.prompt.attachments

    def tokens_of(size: int, finished: bool = False) -> Tokens:
        (prompt,) = format.render_each(engine, [request.asking(request.messages[:size], finished)])
        if isinstance(prompt, UserError):
            raise UserError(f"{result.tokenizer} cannot lay out the first {counted({'message': size})} alone:", prompt)
        attached = [item for item in attachments if item.media.message < size]
        return Tokens.of_prompt(engine, prompt._replace(attachments=attached), whole)

    for turn in _turns(request.messages)[start:]:
        asked = known.pop(turn.asked) if turn.asked in known else tokens_of(turn.asked)
        second = known[turn.asked_next] = tokens_of(turn.asked_next)
        first = _cached(engine, asked, tokens_of(turn.answered, finished=True), second)
        shared = first.shared_with(second)
        # The parts describe the whole conversation, so they hold only as far as the next prompt matches it.
        place = Place.of_token(result.parts, min(shared, second.shared_with(whole)))
        cause = "inside_token" if second.text.startswith(first.text) else "rewritten"
        report = compared(engine, first, second, [Place(), place], cause)
        yield {"message": request.origin.listed_at(turn.asked)} | report


def _turns(messages: list[Message]) -> list[_Turn]:
    """Find the replies that another message follows. A greeting that comes before any question does not count."""
    replies = []
    first = next((index for index, message in enumerate(messages) if message["role"] not in INSTRUCTING_ROLES), 0)
    for is_reply, run in groupby(range(len(messages)), lambda index: messages[index]["role"] == "assistant"):
        indexes = list(run)
        if is_reply and indexes[0] > first:
            replies.append((indexes[0], indexes[-1] + 1))
    turns = [_Turn(*reply, following[0]) for reply, following in pairwise([*replies, (len(messages), 0)])]
    return [turn for turn in turns if turn.answered < len(messages)]


def _cached(engine: Engine, asked: Tokens, answered: Tokens, following: Tokens) -> Tokens:
    """Return what the cache holds after a reply: the tokens of the prompt `asked`, then those of the reply.

    The reply is taken from the finished conversation `answered`, which need not start with the whole prompt. Gemma 4,
    for example, is prompted with an empty thought that no finished conversation has.
    """
    same = asked.shared_with(answered)
    start = answered.position(same)
    size = start if answered.text.startswith(asked.text) else len(asked.text)
    tokens = Tokens(
        asked.text[:size] + answered.text[start:],
        np.append(asked.ids, answered.ids[same:]),
        np.append(asked.starts, answered.starts[same:] + size - start),
    )
    last = int(tokens.starts.searchsorted(len(tokens.text.rstrip()))) - 1
    if last < len(asked.ids) or not _ends_a_turn(engine, int(tokens.ids[last])):
        return tokens
    # The model stops at its end token, and is not run on it. So it is no loss if the next prompt has another there.
    return tokens.start(last if tokens.shared_with(following) == last else last + 1)


def _ends_a_turn(engine: Engine, id: int) -> bool:
    """Return whether a token may end a turn. Any `<…>` token counts, since Gemma's `<turn|>` is not marked special."""
    return id in engine.special_ids or (id != UNPUBLISHED and bool(re.fullmatch(rb"<.+>", engine.piece(id) or b"")))


def _verdict(turns: list[Report], share: float) -> str:
    short = [turn for turn in turns if not turn["ok"]]
    if not turns:
        return "No message follows a reply, so there is no next prompt to compare with."
    if not short:
        return f"Each prompt and its reply are wholly reused by the next prompt, in {counted({'turn': len(turns)})}."
    lost = sum(turn["first"] - turn["shared"] for turn in short)
    return (
        f"The cache falls short in {len(short):,} of {counted({'turn': len(turns)})}: "
        f"{lost:,} tokens are computed again, and {as_percent(share)} are reused."
    )
