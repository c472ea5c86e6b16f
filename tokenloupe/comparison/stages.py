"""Explain why two tokenizers differ on a text: find the first stage that differs, and describe the cause."""

import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from .pair import Pair, Side

Stage = Literal["special", "normalizer", "split", "model", "ids"]
STAGES: tuple[Stage, ...] = get_args(Stage)
"""The stages, in the order in which a text passes through them."""


class Cause(NamedTuple):
    stage: Stage
    description: str
    """Differences with the same description are one group, so it never quotes the text."""


class _Trace:
    """What each stage of one tokenizer makes of a text."""

    def __init__(self, side: Side, text: str) -> None:
        self.name, self.side = side.name, side
        with side.tokenizer.failures_explained():
            self.normalized, self.words = side.engine.split(text, False)
        self.ids = side.tokenizer.encode(text)
        self.pieces = [side.meanings[id] or b"" for id in self.ids]
        self.added = [word.text for word in self.words if word.added]
        self.given = "".join(word.text for word in self.words)
        """The text that reaches the model, after normalizing and splitting."""
        self.word_ends = set(accumulate(len(word.text.encode()) for word in self.words))

    @property
    def token_ends(self) -> set[int]:
        """The byte offsets at which tokens end. If the tokens do not spell the words, the words' ends are used."""
        is_spelled = b"".join(self.pieces) == self.given.encode()
        return set(accumulate(map(len, self.pieces))) if is_spelled else self.word_ends


def cause_of(pair: Pair, text: str) -> Cause:
    first, second = _Trace(pair.first, text), _Trace(pair.second, text)
    if first.pieces == second.pieces:
        return Cause("ids", "the same tokens have other ids")
    if first.added != second.added:
        return Cause("special", _describe_added(first, second))
    if first.given != second.given:
        stage: Stage = "split" if first.normalized == second.normalized else "normalizer"
        return Cause(stage, _describe_change(text, first, second))
    for one, other in (first, second), (second, first):
        # A boundary matters only if the other tokenizer has a token across it.
        if crossed := one.word_ends - other.token_ends:
            return Cause("split", f"only {one.name} splits {_between(one.given.encode(), min(crossed))}")
    return Cause("model", _describe_tokens(first, second))


def _describe_added(first: _Trace, second: _Trace) -> str:
    if [word.strip() for word in first.added] == [word.strip() for word in second.added]:
        return "the white space beside a special or added token is treated differently"
    one = max(first, second, key=lambda trace: len("".join(trace.added)))
    return f"only {one.name} takes the text as a special or added token"


def _without_marks(text: str) -> str:
    return "".join(character for character in unicodedata.normalize("NFD", text) if _kind(character) != _MARK)


_CHANGES: dict[str, Callable[[str], str]] = {
    **{f"applies {form}": partial(unicodedata.normalize, form) for form in ("NFC", "NFD", "NFKC", "NFKD")},
    "lowercases": str.lower,
    "strips accents": _without_marks,
    "lowercases and strips accents": lambda text: _without_marks(text).lower(),
}


def _describe_change(text: str, first: _Trace, second: _Trace) -> str:
    orders = (first, second), (second, first)
    for one, other in orders:
        if other.given and one.given == " " + other.given:
            return f"only {one.name} puts a space in front"
    if "".join(first.given.split()) == "".join(second.given.split()):
        return "white space is treated differently"
    for one, other in orders:
        own, others = one.given.strip(), other.given.strip()
        if own != text.strip():
            for name, change in _CHANGES.items():
                if change(others) == own:
                    return f"only {one.name} {name}"
            if others == text.strip() and set(own) < set(others) and len(one.given) < len(other.given):
                return f"only {one.name} drops some characters"
    return "characters are replaced differently"


_MARK = "a combining mark"
_KINDS = {"L": "a letter", "M": _MARK, "N": "a digit"}


def _kind(character: str) -> str:
    if character.isspace():
        return "white space"
    return _KINDS.get(unicodedata.category(character)[0], "a symbol")


def _between(data: bytes, place: int) -> str:
    before, after = _kind(data[:place].decode()[-1]), _kind(data[place:].decode()[0])
    if before == after:
        return "inside white space" if before == "white space" else f"between two {before.removeprefix('a ')}s"
    return f"between {before} and {after}"


def _describe_tokens(first: _Trace, second: _Trace) -> str:
    for one, other in (first, second), (second, first):
        if one.side.engine.unknown_id in one.ids and other.side.engine.unknown_id not in other.ids:
            return f"only {one.name} gives the unknown token"
    for one, other in sorted([(first, second), (second, first)], key=lambda order: len(order[0].ids)):
        if not other.side.entries.issuperset(one.pieces):
            return f"{one.name} uses an entry that {other.name} lacks"
    return "both have the entries, but their merges or scores differ"
