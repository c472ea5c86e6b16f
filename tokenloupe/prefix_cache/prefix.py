"""Report where the ids of two prompts first differ, and why."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple

from tokenizers_registry import Part, Tokenization
from tokenizers_registry.chat import Attachment, LaidOut
from tokenizers_registry.engines import Engine
from tokenizers_registry.text import readable

from . import causes
from .prompts import UNPUBLISHED, Tokens

Report = dict[str, Any]
_SHOWN_TOKENS, _SHOWN_CHARACTERS = 8, 60


class Place(NamedTuple):
    """The part of a chat that a token belongs to. For a token of the template, `message` is the one that follows it."""

    kind: str | None = None
    message: int | None = None
    tool: str | None = None

    @classmethod
    def of_token(cls, parts: Sequence[Part] | None, index: int) -> "Place":
        ends = accumulate(part.tokens for part in parts or ())
        rest = [part for part, end in zip(parts or (), ends, strict=True) if end > index]
        if not rest:
            return cls()
        own = next((part for part in rest if part.kind != "template"), rest[0])
        return cls(rest[0].kind, own.message)

    def __str__(self) -> str:
        if self.kind == "tools":
            return f"the tool {self.tool}" if self.tool else "the tools"
        if self.kind == "template":
            return "the template" + ("" if self.message is None else f", before message {self.message + 1}")
        if self.message is None:
            return "the system prompt" if self.kind == "system" else ""
        return f"message {self.message + 1} ({str(self.kind).replace('_', ' ')})"


def shared_prefix(first: Tokenization, second: Tokenization) -> Report:
    """Report how many tokens two texts or two chats share at their start, and where and why they then differ.

    >>> from tokenizers_registry import load
    >>> report = shared_prefix(*map(load("llama-3").tokenize, ["The answer is ", "The answer is yes"]))
    >>> report["first"], report["shared"], report["parting"]["cause"]
    (4, 3, 'inside_token')
    """
    one, other = Tokens.of_result(first), Tokens.of_result(second)
    shared = one.shared_with(other)
    places = [Place.of_token(result.parts, shared) for result in (first, second)]
    cause, most_shared = causes.cause_in_texts(one.text, other.text), None
    if first.chat and second.chat:
        requests = first.chat.laid_out.request, second.chat.laid_out.request
        in_tools = causes.cause_in_tools(*requests)
        if in_tools and any(place.kind == "tools" for place in places):
            names = causes.first_other_tools(*requests)
            places = [
                place._replace(tool=name if place.kind == "tools" else None)
                for place, name in zip(places, names, strict=True)
            ]
            cause = cause if cause == "date" and in_tools == "tools" else in_tools
        elif places[0].kind == "tool_call" and (in_calls := causes.cause_in_calls(*requests, places[0].message)):
            cause = in_calls
        elif not cause:
            cause = causes.cause_in_messages(*requests)
            cause = in_tools if in_tools and cause == "rewritten" else cause
        if (parting := _at_other_media(first.chat.laid_out, second.chat.laid_out, one)) and parting[0] <= shared:
            most_shared, place = parting
            places, cause = [place, place], "media"
    report = compared(first.engine, one, other, places, cause, most_shared)
    return about(first) | report | {"verdict": _verdict(report)}


def _at_other_media(first: LaidOut, second: LaidOut, tokens: Tokens) -> tuple[int, Place] | None:
    """Find the first attachment that two requests do not share. Returns its index among the first's `tokens`."""
    same = list[Attachment]()
    for pair in zip_longest(first.prompt.attachments, second.prompt.attachments):
        if len({item and (item.media.message, item.media.digest) for item in pair}) == 1:
            same.append(pair[0])
            continue
        item, request = min(
            ((item, side.request) for item, side in zip(pair, (first, second), strict=True) if item),
            key=lambda found: found[0].media.message,
        )
        if item.media.message >= len(first.request.messages):
            return None
        before = sum(other.tokens for other in same if other.position == item.position)
        place = Place(item.media.kind, request.origin.listed_at(item.media.message))
        return int(tokens.starts.searchsorted(item.position)) + before, place
    return None


def about(result: Tokenization) -> Report:
    """Return the fields of a report that name the tokenizer and say whether its counts are estimates."""
    alias = {} if result.title == result.tokenizer else {"asked_for": result.asked_for}
    labels = {"estimate": result.is_estimate, "at_least": result.is_too_low}
    return {"tokenizer": result.tokenizer, **alias, **{label: True for label in labels if labels[label]}}


def counts(first: int, second: int, shared: int) -> Report:
    share = shared / first if first else 1.0
    return {"first": first, "second": second, "shared": shared, "share": share, "ok": shared == first}


def compared(
    engine: Engine,
    first: Tokens,
    second: Tokens,
    places: Sequence[Place],
    cause: str | None,
    most_shared: int | None = None,
) -> Report:
    """Return the counts of two prompts, with a `parting` that describes their first difference, if they have one.

    `most_shared` is where they differ in something that has no ids, such as an image.
    """
    shared = first.shared_with(second) if most_shared is None else most_shared
    report = counts(len(first.ids), len(second.ids), shared)
    if report["ok"]:
        return report | {"parting": None}
    place = min(
        reversed(places), key=lambda place: (place.kind != "tools", place.kind is None, place.kind == "template")
    )
    end = min(first.position(shared), second.position(shared))
    parting = {
        "where": str(place),
        **place._asdict(),
        "cause": cause,
        "explanation": causes.EXPLANATIONS.get(cause or "", ""),
        "before": first.text[max(end - _SHOWN_CHARACTERS, 0) : end],
        "first": _side(engine, first, shared) | places[0]._asdict(),
        "second": _side(engine, second, shared) | places[1]._asdict(),
    }
    return report | {"parting": parting}


def _side(engine: Engine, tokens: Tokens, shared: int) -> Report:
    ids = [id for id in tokens.ids[shared : shared + _SHOWN_TOKENS].tolist() if id != UNPUBLISHED]
    start = tokens.position(shared)
    return {
        "text": tokens.text[start : start + _SHOWN_CHARACTERS],
        "ids": ids,
        "pieces": [*map(readable, engine.pieces(ids))],
    }


def as_percent(share: float) -> str:
    """Format a share as a percentage, rounded down so that only a complete match shows as 100%."""
    return f"{int(share * 1000 + 1e-9) / 10:g}%"


def _verdict(report: Report) -> str:
    first, second, shared = report["first"], report["second"], report["shared"]
    if report["ok"]:
        return f"The first is wholly shared: the second starts with its {first:,} tokens, and has {second:,}."
    where = report["parting"]["where"]
    return (
        f"Only {shared:,} of the first's {first:,} tokens are shared ({as_percent(report['share'])}). "
        f"The second has {second:,}.{f' They part in {where}.' if where else ''}"
    )
