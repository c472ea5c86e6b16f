"""Shorten a text or a request until it fits in a number of tokens."""

import re
from bisect import bisect_left
from typing import Any, NamedTuple

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import is_request
from tokenizers_registry.notices import Argument, Notice
from tokenizers_registry.text import grapheme_boundaries, well_formed
from tokenizers_registry.tokenization import TokenSequence

from .fitting import Fitted, fit

_REACH = 256
"""Cutting a text can change tokens up to this many away from the cut. No entry of a real vocabulary spans more."""
_MARGIN = 2
"""A count that is estimated from the end of a candidate alone may be wrong by this many tokens."""
_MOST_TRIED_BEYOND = 16
_LONGEST_WORD = 1000
_WORD_END = re.compile(r"\w(?= )|\Z")
_HALVES_OF_FLAGS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


class Cut(NamedTuple):
    """The result of the command `cut`."""

    tokenizer: str
    kept: Any
    """The shortened text, or the shortened request in the shape that it was given in."""
    tokens: int
    left_out: str
    """A sentence that says what was removed. It is empty if nothing was."""
    notices: list[str]
    labels: dict[str, bool]
    """The labels that must go with the count. `labels.py` explains them."""
    fitted: Fitted | None = None

    def to_dict(self) -> dict[str, Any]:
        return (self.fitted.to_dict() if self.fitted else {"text": self.kept, "tokens": self.tokens}) | self.labels


def cut_request(tokenizer: Tokenizer, request: Any, limit: int | None, finished: bool, context: int | None) -> Cut:
    """Drop a request's oldest turns and tool calls until it is within `limit` and `context`, as `fit` does."""
    fitted = fit(tokenizer, request, limit, finished, context)
    left_out = fitted.summary if fitted.dropped else ""
    said = [*fitted.notices, left_out, fitted.doubt]
    notices = [notice for notice in said if notice and notice not in tokenizer.notices]
    return Cut(tokenizer.asked_for, fitted.request, fitted.tokens, left_out, notices, tokenizer.labels, fitted)


def cut_text(tokenizer: Tokenizer, text: Any, limit: int, tail: bool) -> Cut:
    """Keep the longest start of a text, or with `tail` its longest end, that has at most `limit` tokens."""
    if not isinstance(text, str):
        raise UserError("Only a text can be cut to its start or end.", Argument("For a request, {}.", "chat", True))
    notices: list[str] = []
    kept = longest_part(tokenizer, well_formed(text, notices), limit, tail)
    if is_request(text):
        notices.append(
            Notice("A request was cut as plain JSON.", Argument("To drop its oldest turns instead, {}.", "chat", True))
        )
    lost = len(text) - len(kept.text)
    left_out = f"The {'first' if tail else 'last'} {lost:,} of {len(text):,} characters were cut off." if lost else ""
    return Cut(tokenizer.asked_for, kept.text, kept.tokens, left_out, notices, tokenizer.labels)


class Kept(NamedTuple):
    text: str
    tokens: int


def longest_part(tokenizer: Tokenizer, text: str, limit: int, tail: bool = False) -> Kept:
    """Find the longest start, or with `tail` the longest end, that has at most `limit` tokens and whole segments.

    Keeping the first `limit` tokens would not do, because a start is encoded afresh, and may then have more tokens or
    fewer. Under GPT-4's pattern, with a limit of 2:

        text       a␣␣1   a | ␣ | ␣ | 1
        start      a␣␣    a | ␣␣          three of the text's tokens fit in two

    >>> from tokenizers_registry import load
    >>> longest_part(load("llama-3"), "a  1", 2), longest_part(load("llama-3"), "a  1", 2, tail=True)
    (Kept(text='a  ', tokens=2), Kept(text=' 1', tokens=2))
    """
    if limit < 0:
        raise UserError(f"A text cannot be cut to {limit} tokens. Give 0 or more.")
    sequence = _tokenized_part(tokenizer, text, limit + 2 * _REACH, tail)
    if not tokenizer.engine.has_ids:
        return _longest_by_counts(tokenizer, sequence, limit, tail)
    # Segments are numbered from the side that is kept: `held[i]` tokens lie between `edges[0]` and `edges[i]`.
    boundaries, firsts = sequence.segments
    edges, held = (boundaries[::-1], firsts[-1] - firsts[::-1]) if tail else (boundaries, firsts)

    def between(*indices: int) -> str:
        return sequence.text[slice(*sorted(edges[list(indices)]))]

    def count(near: int, far: int) -> int:
        return tokenizer.count(between(near, far), plain_special=True)

    anchor, likely, last = held.searchsorted([max(limit - _REACH, 0), limit, limit + _REACH], "right") - 1
    # Encoding every candidate whole would take too long, so those beyond the likely one are sifted by their far ends.
    before = held[likely] - count(anchor, likely)
    for index in range(last, 0, -1):
        is_candidate = index <= likely or before + count(anchor, index) <= limit + _MARGIN
        if is_candidate and (tokens := count(0, index)) <= limit:
            return Kept(between(0, index), tokens)
    return Kept("", 0)


def _longest_by_counts(tokenizer: Tokenizer, sequence: TokenSequence, limit: int, tail: bool) -> Kept:
    """Do the work of `longest_part` for a tokenizer without ids, whose text can be cut after any grapheme.

    The counts of the text's stretches show which stretch the cut falls in, and only its graphemes are tried.
    """
    text, (boundaries, firsts) = sequence.text, sequence.segments
    edges, held = (boundaries[::-1], firsts[-1] - firsts[::-1]) if tail else (boundaries, firsts)
    is_grapheme_edge, step = grapheme_boundaries(text), -1 if tail else 1

    def between(one: int, other: int) -> str:
        return text[min(one, other) : max(one, other)]

    def fits(stretch: int, cut: int) -> bool:
        # A stretch's cost depends on the character before it, unless it now starts the text.
        near = int(edges[stretch])
        before = "" if tail else text[near - 1 : near]
        return bool(held[stretch] + tokenizer.count(before + between(near, cut)) - tokenizer.count(before) <= limit)

    for stretch in range(min(held.searchsorted(limit, "right"), len(edges) - 1) - 1, -1, -1):
        cuts = [cut for cut in range(edges[stretch] + step, edges[stretch + 1] + step, step) if is_grapheme_edge[cut]]
        if len(cuts) > _REACH:  # Across so many graphemes, a longer part has more tokens.
            likely = bisect_left(cuts, True, key=lambda cut: not fits(stretch, cut))
            cuts = cuts[: likely + _MOST_TRIED_BEYOND]
        for cut in reversed(cuts):
            if fits(stretch, cut):
                return Kept(kept := between(edges[0], cut), tokenizer.count(kept))
    return Kept("", 0)


def _tokenized_part(tokenizer: Tokenizer, text: str, tokens: int, tail: bool) -> TokenSequence:
    """Tokenize a start or end of the text that has at least `tokens` tokens, and never the rest, which may be huge."""
    size = 8 * tokens
    while True:
        part = _end_of(text, size) if tail else text[: _word_end(text, size)]
        if tokenizer.engine.has_ids:
            (sequence,) = tokenizer.tokenize(part, plain_special=True).sequences
        else:
            sequence = TokenSequence.counted(part, tokenizer.engine)
        if len(part) == len(text) or sequence.segments.firsts[-1] >= tokens:
            return sequence
        size = 4 * len(part)


def _word_end(text: str, start: int) -> int:
    """Find the first end of a word after `start`. If none is near, return the end of the text."""
    start = min(start, len(text))
    found = _WORD_END.search(text, start, start + _LONGEST_WORD)
    return found.end() if found else len(text)


def _end_of(text: str, size: int) -> str:
    """Return at least the last `size` characters, starting between words if possible and never inside a flag."""
    if len(text) <= size + _LONGEST_WORD:
        return text
    start = _word_end(text, len(text) - size - _LONGEST_WORD)
    if text[start] in _HALVES_OF_FLAGS:
        start -= (start - len(text[:start].rstrip(_HALVES_OF_FLAGS))) % 2
    return text[start:]
