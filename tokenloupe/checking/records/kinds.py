"""The faults that a record can have. To add one, write a function here.

Each function takes one document of a record. It yields nothing if the document is sound, and otherwise a few words for
each cause of the fault. An empty string marks the fault without naming a cause.
"""

import json
import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from tokenizers_registry.chat import INSTRUCTING_ROLES, LeftOut, Message, parsed
from tokenizers_registry.errors import quoted

from ...corpora import Completion, Conversation
from ...document_lengths import Size
from .rules import Rules

_IDS = {"id", "tool_call_id"}
_CALL_IN_TEXT = re.compile(r"[{(<]|```|Action:")
_RESULT_ROLES = {"tool", "ipython"}
NO_END, NO_ANSWER = "the end token", "the whole answer"


class Encoded(NamedTuple):
    """One document of a record, with what the tokenizer made of it."""

    document: str | Conversation | Completion
    size: Size
    """The size for a trainer that understands the record. `needs_conversion` reports the trainers that do not."""
    content: str
    """The document as JSON, without the ids of messages and calls, which differ even between duplicates."""
    misfit: str
    is_one_of_a_pair: bool

    @classmethod
    def of(
        cls, document: str | Conversation | Completion, size: Size, rules: Rules, is_one_of_a_pair: bool
    ) -> "Encoded":
        said: Any
        if isinstance(document, Conversation):
            said = document | {"messages": list(map(_without_ids, document["messages"]))}
        elif isinstance(document, Completion):  # A completion may include the end token; TRL then adds none.
            said = [document.prompt, document.completion.removesuffix(rules.end_token)]
        else:
            said = document.removesuffix(rules.end_token)
            if rules.has_intended_tokens(document):  # A trainer reads each as one token, and not letter by letter.
                size = size._replace(tokens=len(rules.tokenizer.encode(document)))
        content = json.dumps(said, ensure_ascii=False, sort_keys=True, default=str)
        return cls(document, size.converted or size, content, size.misfit, is_one_of_a_pair)

    @property
    def messages(self) -> list[Message]:
        return list(self.document["messages"]) if isinstance(self.document, Conversation) else []

    @property
    def is_prompt_only(self) -> bool:
        """Whether this is a prompt for reinforcement learning, in which the model writes the answer."""
        return isinstance(self.document, Conversation) and bool(self.document.get("add_generation_prompt"))

    @property
    def text(self) -> str:
        """All that is said in the document, without the tools and their calls."""
        if isinstance(self.document, Conversation):
            return "".join(map(_text_of, self.messages))
        return self.document if isinstance(self.document, str) else "".join(self.document)


def _text_of(message: Message) -> str:
    content = message.get("content") or ""
    if not isinstance(content, list):
        return str(content)
    return "".join(str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content)


def _is_blank(message: Message) -> bool:
    """Tell whether a message has no text, no call and no attachment."""
    parts = content if isinstance(content := message.get("content"), list) else []
    has_media = any(isinstance(part, dict) and "text" not in part and part.get("type") != "thinking" for part in parts)
    return not (has_media or message.get("tool_calls") or _text_of(message).strip())


def _is_trained(message: Message) -> bool:
    return bool(message["role"] == "assistant" and message.get("weight") != 0)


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
    if encoded.size.trained is not None and not len(encoded.size.trained) and not encoded.is_prompt_only:
        yield ""


@_kind("error", "has/have an empty answer", "The model learns to say nothing. Fill it in, or drop such records.")
def empty_answer(encoded: Encoded, rules: Rules) -> Iterable[str]:
    document = encoded.document
    if isinstance(document, Completion) and not document.completion.removesuffix(rules.end_token).strip():
        yield ""
    if any(_is_trained(message) and _is_blank(message) for message in encoded.messages):
        yield ""
    for pieces in document.pieces.values() if isinstance(document, Conversation) else ():
        if not any(is_trained and text.strip() for text, is_trained in pieces):
            yield "no part of it is trained on"


@_kind(
    "error",
    "has/have an empty question",
    "The model learns to answer what nobody asked. Fill it in, or drop such records.",
)
def empty_prompt(encoded: Encoded, rules: Rules) -> Iterable[str]:
    document = encoded.document
    # The prompt of a pair of texts may be only what they share at the start, and that may be nothing.
    if isinstance(document, Completion) and not document.prompt.strip() and not encoded.is_one_of_a_pair:
        yield ""
    if any(message["role"] == "user" and _is_blank(message) for message in encoded.messages):
        yield ""


KINDS["same_answers"] = Kind(
    "error",
    "has/have the same chosen and rejected answer",
    "Such a pair states no preference, so it teaches nothing. Correct one answer, or drop such records.",
)


@_kind(
    "error",
    "has/have a broken tool call",
    "The model learns to write calls that no program can run, or to expect results that it never asked for. "
    "Fix or drop such records.",
)
def broken_call(encoded: Encoded, rules: Rules) -> Iterable[str]:
    ids: list[object] = []  # Those of the last turn's calls, with None for a call that has no id.
    has_called = False
    for message in encoded.messages:
        if message["role"] in _RESULT_ROLES:
            id = message.get("tool_call_id")
            if not has_called or (id and ids and all(ids) and id not in ids):
                yield "a result that answers no call"
            continue
        calls = [call for call in message.get("tool_calls") or () if isinstance(call, dict)]
        ids = [call.get("id") for call in calls]
        # Many sets write their calls into the answer's text, in the model's own notation.
        has_called = bool(calls) or (message["role"] == "assistant" and bool(_CALL_IN_TEXT.search(_text_of(message))))
        for call in calls:
            arguments = (call.get("function") or call).get("arguments")
            if isinstance(arguments, str) and arguments and not isinstance(parsed(arguments), dict):
                yield "arguments that are not a JSON object"


@_kind(
    "error",
    "has/have a role that the model does not know",
    "Some trainers refuse or skip such a record, and others never train on that turn. Correct the role's spelling.",
)
def unknown_role(encoded: Encoded, rules: Rules) -> Iterable[str]:
    return (quoted(message["role"], 30) for message in encoded.messages if not rules.knows_role(message["role"]))


@_kind(
    "error",
    "does/do not fit the chat template as written",
    "transformers and TRL convert nothing, so training stops there or sees other text. Rewrite such records.",
)
def needs_conversion(encoded: Encoded, rules: Rules) -> Iterable[str]:
    return [encoded.misfit] if encoded.misfit else []


@_kind(
    "error",
    "spells/spell out a control token",
    "A trainer takes that text as the token itself, so the model sees a turn or a text ending in the wrong place. "
    "Remove the text, or drop such records.",
)
def special_token_in_text(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if isinstance(encoded.document, Conversation):
        return rules.control_tokens.findall(encoded.content)
    return rules.stray_tokens(encoded.text)


@_kind(
    "error",
    "has/have characters that the tokenizer drops",
    "The vocabulary has no token for them, not even an unknown one, so the model learns misspelt text. "
    "Choose a tokenizer that has every byte, or drop such records.",
)
def dropped_characters(encoded: Encoded, rules: Rules) -> Iterable[str]:
    return map(quoted, rules.dropped_in(encoded.text))


KINDS["duplicate"] = Kind(
    "error",
    "repeats/repeat an earlier one",
    "The model learns such text by heart. Keep only the first.",
)
KINDS["unloadable"] = Kind(
    "error",
    "would/would not load in `datasets`",
    "One such record stops the whole file from loading, or changes a column's values. Fix or drop such records.",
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
    is_trained = list(map(_is_trained, encoded.messages))
    if any(is_trained) and not is_trained[-1] and not encoded.is_prompt_only:
        yield ""


@_kind(
    "warning",
    "has/have turns that do not alternate",
    "TRL trains on such a record, but LLaMA-Factory skips it and some templates refuse it. Join or reorder the turns.",
)
def not_alternating(encoded: Encoded, rules: Rules) -> Iterable[str]:
    roles = [message["role"] for message in encoded.messages]
    turns = [role for role in roles if role not in INSTRUCTING_ROLES]
    if turns[:1] == ["assistant"]:
        yield "the assistant speaks first"
    if not set(INSTRUCTING_ROLES).isdisjoint(roles[roles.index(turns[0]) :] if turns else ()):
        yield "a system message after the start"
    for earlier, later in pairwise(turns):
        if earlier == later and later not in _RESULT_ROLES:
            yield f"two turns of {quoted(later, 30)} in a row"


KINDS["same_text"] = Kind(
    "warning",
    "repeats/repeat an earlier one, except in a column that is not read",
    "If your trainer does not use that column either, it sees such a record twice.",
)


@_kind("warning", "loses/lose text", "The model never sees it. If it matters, reword it or choose another model.")
def lost_text(encoded: Encoded, rules: Rules) -> Iterable[str]:
    if encoded.size.has_unknown:
        yield "unknown tokens"
    yield from (
        f"the format leaves out {notice.what}" for notice in encoded.size.notices if isinstance(notice, LeftOut)
    )


BITS = {name: 1 << place for place, name in enumerate(KINDS)}
BLANK = 1 << 31
"""This bit marks a blank line of a text file, which has a number but does not count as a record."""
