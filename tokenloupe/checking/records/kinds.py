"""The faults that a record can have. To add one, write a function here.

Each function takes one document of a record. It yields nothing if the document is sound, and otherwise a few words for
each cause of the fault. An empty string marks the fault without naming a cause.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import LeftOut

from ...corpora import Completion
from ...document_lengths import Size, end_token

_WRITTEN_AS_TEXT = re.compile(
    r"</?(\w+:)?(think|thinking|thought|answer|tool_call|tool_response|arg_key|arg_value)>|\[/?THINK\]|<\|channel>|<channel\|>"
)
_IDS = {"id", "tool_call_id"}
NO_END, NO_ANSWER = "the end token", "the whole answer"


class Rules:
    """The tokenizer and length limit that every record is checked with."""

    def __init__(self, tokenizer: Tokenizer, limit: int | None) -> None:
        self.tokenizer, self.limit = tokenizer, limit

    @cached_property
    def end_token(self) -> str:
        return end_token(self.tokenizer)[1]

    @cached_property
    def control_tokens(self) -> re.Pattern[str]:
        """A pattern that finds the spellings of control tokens in a record's JSON.

        It includes the markers that the chat template writes, because some models do not declare those as special.
        """
        tokenizer = self.tokenizer
        pieces = {tokenizer.piece(id) for id in tokenizer.engine.special_ids if tokenizer.engine.piece(id)}
        with suppress(UserError):
            chat = tokenizer.tokenize_chat([{"role": role, "content": "a"} for role in ("user", "assistant", "user")])
            pieces |= {token.piece for token in chat.tokens if re.fullmatch(r"[<\[].{2,}[>\]]", token.piece)}
        spelled = [
            json.dumps(piece, ensure_ascii=False)[1:-1] for piece in pieces if not _WRITTEN_AS_TEXT.fullmatch(piece)
        ]
        return re.compile("|".join(map(re.escape, sorted(filter(str.strip, spelled), key=len, reverse=True))) or "(?!)")


class Encoded(NamedTuple):
    """One document of a record, with what the tokenizer made of it."""

    document: str | dict[str, Any] | Completion
    size: Size
    content: str
    """The document as JSON, without the ids of messages and calls, which differ even between duplicates."""

    @classmethod
    def of(cls, document: str | dict[str, Any] | Completion, size: Size, rules: Rules) -> "Encoded":
        said: Any = document
        if isinstance(document, Completion):  # A completion may include the end token; TRL then adds none.
            said = [document.prompt, document.completion.removesuffix(rules.end_token)]
        elif isinstance(document, dict):
            said = document | {"messages": list(map(_without_ids, document["messages"]))}
        return cls(document, size, json.dumps(said, ensure_ascii=False, sort_keys=True, default=str))

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.document["messages"]) if isinstance(self.document, dict) else []


def _without_ids(owner: dict[str, Any]) -> dict[str, Any]:
    if len(owner) == 2 and "role" in owner:
        return owner
    kept = {key: value for key, value in owner.items() if key not in _IDS}
    return kept | {"tool_calls": list(map(_without_ids, kept["tool_calls"]))} if "tool_calls" in kept else kept


Judge = Callable[[Encoded, Rules], Iterable[str]]


class Kind(NamedTuple):
    severity: Literal["error", "warning"]
    fault: str
    """The fault, worded to follow "3 records". Its first word has the singular and the plural verb, as in `is/are`."""
    advice: str
    judge: Judge | None = None


KINDS: dict[str, Kind] = {}


def _kind(severity: Literal["error", "warning"], fault: str, advice: str) -> Callable[[Judge], Judge]:
    def register(judge: Judge) -> Judge:
        KINDS[judge.__name__] = Kind(severity, fault, advice, judge)
        return judge

    return register


@_kind(
    "error",
    "is/are over the limit",
    "A trainer cuts the end off, and a model that never sees an end token does not learn to stop. "
    "Shorten or drop such records, or raise the limit.",
)
def too_long(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if rules.limit is not None and encoded.size.tokens > rules.limit:
        trained = encoded.size.trained
        yield ""
        if trained is None or (len(trained) and trained[-1] >= rules.limit):
            yield NO_END
        if trained is not None and len(trained) and trained[0] >= rules.limit:
            yield NO_ANSWER


@_kind(
    "error",
    "has/have no token to train on",
    "That costs time and teaches nothing, and can make the loss NaN. Add an answer, or drop such records.",
)
def nothing_trained(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if encoded.size.trained is not None and not len(encoded.size.trained):
        yield ""


@_kind("error", "has/have an empty answer", "The model learns to say nothing. Fill it in, or drop such records.")
def empty_answer(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if (
        isinstance(encoded.document, Completion)
        and not encoded.document.completion.removesuffix(rules.end_token).strip()
    ):
        yield ""
    for message in encoded.messages:
        content = message.get("content") or ""
        texts = [content] if isinstance(content, str) else [_text_of(part) for part in content]
        if message["role"] == "assistant" and not (message.get("tool_calls") or "".join(texts).strip()):
            yield ""


def _text_of(part: Any) -> str:
    return str(part.get("text") or "") if isinstance(part, dict) else str(part)


@_kind(
    "error",
    "spells/spell out a control token",
    "A trainer takes that text as the token itself, so the model sees a turn or a text ending in the wrong place. "
    "Remove the text, or drop such records.",
)
def special_token_in_text(encoded: Encoded, rules: Rules) -> Iterable[str]:
    return rules.control_tokens.findall(encoded.content)


KINDS["duplicate"] = Kind(
    "error",
    "repeats/repeat an earlier one",
    "The model learns such text by heart. Keep only the first.",
)
KINDS["refused"] = Kind(
    "error",
    "cannot/cannot be read or laid out",
    "A trainer stops at such a record, or skips it. Fix or drop such records.",
)


@_kind(
    "warning",
    "has/have turns after the last trained one",
    "Those turns cost tokens and teach nothing. Remove them, or add the answer.",
)
def unanswered(encoded: Encoded, rules: Rules) -> Iterable[str]:
    is_trained = [message["role"] == "assistant" and message.get("weight") != 0 for message in encoded.messages]
    if any(is_trained) and not is_trained[-1]:
        yield ""


@_kind("warning", "loses/lose text", "The model never sees it. If it matters, reword it or choose another model.")
def lost_text(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if encoded.size.has_unknown:
        yield "unknown tokens"
    if not encoded.content.isascii() and re.search("[\ud800-\udfff]", encoded.content):
        yield "half a character, which `datasets` refuses to load"
    yield from (
        f"the format leaves out {notice.what}" for notice in encoded.size.notices if isinstance(notice, LeftOut)
    )


BITS = {name: 1 << place for place, name in enumerate(KINDS)}
BLANK = 1 << 15
"""This bit marks a blank line of a text file, which has a number but does not count as a record."""
