"""Join a record's fields into examples: the prompt with each of its answers, plus the system prompt and tools."""

import ast
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tokenizers_registry.chat import as_chat_completions, objects_in
from tokenizers_registry.errors import UserError, quoted

from ..conversations import Message, conversation_in, is_missing, text_of
from ..corpus_file import Field
from .layouts import PAIRS, usual
from .turns import PIECES, WRITTEN, as_messages, parsed, text_turn

SYSTEM_KEYS = ("system", "system_prompt", "systemInstruction", "system_instruction", "instructions")
_AS_JSON = ("tools", "toolConfig", "functions", "chat_template_kwargs")
_MEDIA = ("image", "images", "videos", "audios")
_AFTER_A_QUESTION = ("input", "context")
_BESIDE_A_QUESTION = (*_AFTER_A_QUESTION, "history")
REQUEST_KEYS = (*SYSTEM_KEYS, *_AS_JSON, *_MEDIA, "enable_thinking", "reasoning_effort", *_BESIDE_A_QUESTION)
"""The keys beside a record's messages or instruction that are part of the prompt."""
_BODIES = {"body", "params", "request"}
"""The keys under which the batch lines of OpenAI, Anthropic and Google hold a whole request."""
_TRLS_ANSWERS = {"completion", "chosen", "rejected"}
_IN_PAIRS = {name for pair in PAIRS for name in pair}


class Completion(NamedTuple):
    """Two strings that TRL trains on without a chat template. It joins them and adds the end-of-text token."""

    prompt: str
    completion: str

    @property
    def sent(self) -> str:
        return self.prompt


class Conversation(dict[str, Any]):
    """A request in the shape of Chat Completions, in which a turn that is not trained on has a `weight` of 0.

    A prompt for reinforcement learning has `add_generation_prompt`. The attributes hold what no request can say.
    """

    written: list[Message] | None = None
    """The messages as TRL gives them to a chat template, or None if the layout's own trainer converts them."""
    pieces: Mapping[int, list[tuple[str, bool]]] = {}
    """For each message that is trained on only in part, its texts in order, and whether each is trained on."""
    reply_at: int | None = None
    """The index of the first message that comes from a reply's own column."""

    @property
    def sent(self) -> dict[str, Any]:
        """The request that was sent to get the reply, if the reply has its own column. Otherwise, the whole."""
        return self | {"messages": self["messages"][: self.reply_at]}


Example = Conversation | Completion


class _Value(NamedTuple):
    """A field's value, with the request keys, such as `system`, that were found on the path to it."""

    name: str
    value: Any
    beside: dict[str, Any]


def is_request_key(name: str) -> bool:
    return usual(name) in REQUEST_KEYS


def is_beside(field: Field, columns: Sequence[Field], is_question: bool, keys: Sequence[str] = REQUEST_KEYS) -> bool:
    """Tell whether a field is read with the columns, because it belongs to a request key such as `system`.

    `is_question` says that the first column holds a plain text, and not messages.
    """
    path, names = columns[0], [usual(name) for column in columns for name in column[-1:]]
    if is_question and names[:1] in (["prompt"], ["chosen"]):
        keys = () if names[-1] in _TRLS_ANSWERS else _AFTER_A_QUESTION
    elif not is_question:
        keys = [key for key in keys if key not in _BESIDE_A_QUESTION]
    return any(
        field[:depth] == path[:depth] and usual(field[depth]) in keys for depth in range(min(map(len, (field, path))))
    )


def examples_in(record: Any, fields: Sequence[Field], skipped: Counter[str]) -> list[Example]:
    """Return a record's examples. A preference pair makes two.

    >>> examples_in({"prompt": "1 + 1 =", "chosen": " 2", "rejected": " 3"}, [("prompt",), ("chosen",)], Counter())
    [Completion(prompt='1 + 1 =', completion=' 2')]
    >>> examples_in({"system": "Be brief.", "log": [{"from": "human", "value": "Hi"}]}, [("log",)], Counter())
    [{'messages': [{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': 'Hi'}]}]
    """
    found = [entry for field in fields for entry in _values_at(record, field, "", {})]
    if not any(entry.value for entry in found):
        return []
    if len(fields) == 1:
        return [_whole(_turns(entry, None), entry, fields[0], skipped) for entry in found if entry.value]
    if len(found) < len(fields):
        missing = next(field[-1] for field in fields if all(entry.name != usual(field[-1]) for entry in found))
        raise UserError(f"It has no {quoted(missing)}.")
    first, *others = found
    if first.name in {"prompt", "chosen"} and all(_is_plain_text(entry.value) for entry in found):
        prompt = _as_text(first.value) if others[0].name in _TRLS_ANSWERS else _question(first)
        return [*_completions(prompt, first.name == "chosen", [_as_text(entry.value) for entry in others])]
    prompt_turns = _prompt(first, skipped)
    chats = [_conversation(chat, first, fields[0], skipped) for chat in _chats(prompt_turns, first, others, skipped)]
    if others[0].name not in _IN_PAIRS:
        for chat in chats:
            chat.reply_at = max(1, len(chat["messages"]) - len(_turns(others[0], "assistant")))
    return [*chats]


def texts_in(examples: Sequence[Example], skipped: Counter[str]) -> list[str]:
    """Return the texts of a record's examples. The prompt that a preference pair shares is included once."""
    texts: list[str] = []
    earlier: Sequence[Any] = []
    for example in examples:
        said: Sequence[Any] = example if isinstance(example, Completion) else example["messages"]
        shared = min(_shared(earlier, said), len(said) - 1)
        texts += [turn if isinstance(turn, str) else text_of(turn, skipped) for turn in said[shared:]]
        earlier = said
    return texts


def _shared(one: Sequence[Any], other: Sequence[Any]) -> int:
    """Count the items at the start that both sequences share."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _values_at(value: Any, field: Field, name: str, beside: dict[str, Any]) -> Iterator[_Value]:
    """Yield the values of a field, and collect the request keys on the path to each."""
    if not field:
        if not is_missing(value):
            yield _Value(name, value, beside)
    elif isinstance(value, list):
        for item in value:
            yield from _values_at(item, field, name, beside)
    elif isinstance(value, dict):
        keys = (
            {key: key for key in value}
            if name in _BODIES
            else {usual(key): key for key in value if is_request_key(key)}
        )
        own = {to: value[key] for to, key in keys.items() if key != field[0] and not _is_empty(value[key])}
        yield from _values_at(value.get(field[0]), field[1:], usual(field[0]), beside | own)


def _is_empty(value: Any) -> bool:
    return is_missing(value) or value in ("", [])


def _is_plain_text(value: Any) -> bool:
    return not isinstance(value, list | dict) and not (isinstance(value, str) and conversation_in(value))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _completions(prompt: str, is_an_answer: bool, answers: list[str]) -> list[Completion]:
    """Pair the prompt with each answer. If a preference pair has no prompt, it is the start that both texts share."""
    if is_an_answer:
        answers = [prompt, *answers]
        prompt = prompt[: _shared(*answers)].removesuffix(" ")
        answers = [answer.removeprefix(prompt) for answer in answers]
    return [Completion(prompt, answer) for answer in answers]


def _turns(found: _Value, role: str | None) -> list[Any]:
    """Convert a field's value to a list of turns. A plain text becomes one turn of `role`, so it needs a role."""
    value = found.value
    if role and _is_plain_text(value):
        return [{"from": role, "value": _as_text(value)}]
    value = parsed(value, "conversation")
    if role == "assistant" and isinstance(value, dict) and "role" not in value and "from" not in value:
        return [{"from": role, "value": _as_text(value)}]
    if not isinstance(value, list | dict) or not (value or role):
        raise UserError(f"A conversation is a list of messages, not {quoted(value, 30)}.")
    if role == "assistant" and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [{"from": role, "value": value[0] if value else ""}]  # Of several, ms-swift takes the first.
    return value if isinstance(value, list) else [value]


def _prompt(first: _Value, skipped: Counter[str]) -> list[Message]:
    return _alpaca(first) if _is_plain_text(first.value) else as_messages(_turns(first, "user"), skipped)


def _chats(prompt: list[Message], first: _Value, others: list[_Value], skipped: Counter[str]) -> list[list[Message]]:
    """Join a prompt with its answers into whole conversations, and mark the turns that are not trained on."""
    is_pair = others[-1].name in _IN_PAIRS
    answers = [as_messages(_turns(answer, "assistant"), skipped) for answer in others]
    if others[0].name == "rejected_response":  # In ms-swift, it replaces all that follows the user's last turn.
        asked = max((at for at, message in enumerate(prompt, 1) if message["role"] == "user"), default=0)
        prompt = [message | {WRITTEN: None} for message in prompt]
        return [_untrained(prompt[:asked]) + answer for answer in (prompt[asked:], *answers)]
    if all(answer[0]["role"] == "assistant" for answer in answers):
        # LLaMA-Factory trains on an Alpaca record's history too.
        return [
            (prompt if _is_plain_text(first.value) and not is_pair else _untrained(prompt)) + answer
            for answer in answers
        ]
    if not is_pair:
        return [prompt + answer for answer in answers] if others[0].name == "completion" else [prompt, *answers]
    # Both answers repeat the prompt, so the prompt is the turns that they share at the start.
    one, other = [prompt, *answers][-2:]
    shared = min(_shared(one, other), len(one) - 1, len(other) - 1)
    return [_untrained(chat[:shared]) + chat[shared:] for chat in (one, other)]


def _question(found: _Value) -> str:
    """Return an instruction with its `input` and its `context`, each on a line of its own."""
    values = [found.value, *(found.beside.get(key, "") for key in _AFTER_A_QUESTION)]
    return "\n".join(filter(None, map(_as_text, values)))


def _alpaca(found: _Value) -> list[Message]:
    """Build an Alpaca prompt: the turns of `history`, then the question."""
    history = found.beside.get("history", [])
    if isinstance(history, str):
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            history = ast.literal_eval(history)  # A table has it as JSON, or as Python prints it.
    if not (isinstance(history, list) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in history)):
        raise UserError(f"Its history must be pairs of a question and its answer, not {quoted(history, 30)}.")
    earlier = as_messages([_as_text(text) for pair in history for text in pair], Counter())
    return [*earlier, text_turn("user", _question(found))]


def _untrained(messages: list[Message]) -> list[Message]:
    return [
        {WRITTEN: message} | message | {"weight": 0} if message["role"] == "assistant" else message
        for message in messages
    ]


def _whole(turns: list[Any], found: _Value, field: Field, skipped: Counter[str]) -> Conversation:
    """Read a conversation that one field holds."""
    if isinstance(turns[0], dict) and "parts" in turns[0]:
        is_geminis = not any(
            "type" in part for part in objects_in(turns[0]["parts"])
        )  # OpenTelemetry's parts have a type.
        return _converted(_settings(found) | {"contents" if is_geminis else "messages": turns}, skipped)
    if found.name == "input" and turns is found.value:
        return _converted(_settings(found) | {"input": turns}, skipped)
    chat = _conversation(as_messages(turns, skipped), found, field, skipped)
    if found.name == "prompt" and chat["messages"][-1]["role"] != "assistant":
        chat["add_generation_prompt"] = True  # TRL's GRPO and RLOO have the model write the answer.
    return chat


def _conversation(turns: list[Message], found: _Value, field: Field, skipped: Counter[str]) -> Conversation:
    """Put the system prompt and the other settings with the turns, and take out what the turns say of their origin."""
    settings = _settings(found)
    system = next(iter([settings.pop(key) for key in SYSTEM_KEYS if key in settings]), None)
    if system and turns[0]["role"] != "system":
        turns = [{"role": "system", "content": system, WRITTEN: None}, *turns]
    messages = [_without(turn, (WRITTEN, PIECES)) if turn.keys() & {WRITTEN, PIECES} else turn for turn in turns]
    if settings or not all(isinstance(message["content"], str) for message in messages):
        chat = _converted({"messages": messages} | settings, skipped)
    else:
        chat = Conversation(messages=messages)
    written = [turn.get(WRITTEN, turn) for turn in turns]
    # A request that is nested in a record, or logged as an `input`, was meant for a provider and not for a template.
    if None not in written and len(field) <= 1 and found.name != "input":
        chat.written = written
    if pieces := {index: turn[PIECES] for index, turn in enumerate(turns) if PIECES in turn}:
        chat.pieces = pieces
    return chat


def _settings(found: _Value) -> dict[str, Any]:
    beside = _without(found.beside, _BESIDE_A_QUESTION)
    beside |= {key: parsed(beside[key], key) for key in _AS_JSON if key in beside}
    # Chat formats leave media out, with a notice. Keep a hash, to tell apart records that differ only in their media.
    return beside | {key: hashlib.sha256(ascii(beside[key]).encode()).hexdigest() for key in _MEDIA if key in beside}


def _converted(body: dict[str, Any], skipped: Counter[str]) -> Conversation:
    left_out: list[str] = []
    chat = Conversation(as_chat_completions(body, left_out))
    skipped.update("provider's own part" for _ in left_out)
    return chat


def _without(keys: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key not in names}
