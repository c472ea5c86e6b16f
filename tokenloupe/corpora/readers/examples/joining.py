"""Join a record's fields into examples: the prompt with each of its answers, plus the system prompt and tools."""

import ast
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tokenizers_registry.chat import as_chat_completions
from tokenizers_registry.errors import UserError, quoted

from ..conversations import Message, conversation_in, text_of
from ..corpus_file import Field
from .layouts import PAIRS, usual
from .turns import as_messages, parsed

SYSTEM_KEYS = ("system", "system_prompt", "systemInstruction", "system_instruction", "instructions")
_AS_JSON = ("tools", "functions", "chat_template_kwargs")
_MEDIA = ("image", "images", "videos", "audios")
REQUEST_KEYS = (*SYSTEM_KEYS, *_AS_JSON, *_MEDIA, "enable_thinking", "reasoning_effort", "input", "history")
"""The keys beside a record's messages or instruction that are part of the prompt."""
_BODIES = {"body", "params", "request"}
"""The keys under which the batch lines of OpenAI, Anthropic and Google hold a whole request."""
_IN_PAIRS = {name for pair in PAIRS for name in pair}


class Completion(NamedTuple):
    """Two strings that TRL trains on without a chat template. It joins them and adds the end-of-text token."""

    prompt: str
    completion: str


Example = dict[str, Any] | Completion
"""A request in the shape of Chat Completions, in which a turn that is not trained on has a `weight` of 0."""


class _Value(NamedTuple):
    """A field's value, with the request keys, such as `system`, that were found on the path to it."""

    name: str
    value: Any
    beside: dict[str, Any]


def is_request_key(name: str) -> bool:
    return usual(name) in REQUEST_KEYS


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
        return [_request(_turns(entry, None), entry, skipped) for entry in found if entry.value]
    if len(found) < len(fields):
        missing = next(field[-1] for field in fields if all(entry.name != usual(field[-1]) for entry in found))
        raise UserError(f"It has no {quoted(missing)}.")
    first, *others = found
    if first.name in {"prompt", "chosen"} and all(_is_plain_text(entry.value) for entry in found):
        return [*_completions(first, [_as_text(entry.value) for entry in others])]
    return [_request(chat, first, skipped) for chat in _chats(first, others, skipped)]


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
        if value is not None:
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
        own = {to: value[key] for to, key in keys.items() if key != field[0] and value[key] not in (None, "", [])}
        yield from _values_at(value.get(field[0]), field[1:], usual(field[0]), beside | own)


def _is_plain_text(value: Any) -> bool:
    return not isinstance(value, list | dict) and not (isinstance(value, str) and conversation_in(value))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _completions(first: _Value, answers: list[str]) -> list[Completion]:
    """Pair the prompt with each answer. If a preference pair has no prompt, it is the start that both texts share."""
    prompt = _as_text(first.value)
    if first.name == "chosen":
        answers = [prompt, *answers]
        prompt = prompt[: _shared(*answers)].removesuffix(" ")
        answers = [answer.removeprefix(prompt) for answer in answers]
    return [Completion(prompt, answer) for answer in answers]


def _turns(found: _Value, role: str | None) -> list[Any]:
    """Convert a field's value to a list of turns. A plain text becomes one turn of `role`, so it needs a role."""
    value = found.value
    if role and _is_plain_text(value):
        return [{"role": role, "content": _as_text(value)}]
    value = parsed(value, "conversation")
    if role == "assistant" and isinstance(value, dict) and "role" not in value and "from" not in value:
        return [{"role": role, "content": _as_text(value)}]
    if not isinstance(value, list | dict) or not (value or role):
        raise UserError(f"A conversation is a list of messages, not {quoted(value, 30)}.")
    if role == "assistant" and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [{"role": role, "content": value[0] if value else ""}]  # Of several, ms-swift takes the first.
    return value if isinstance(value, list) else [value]


def _chats(first: _Value, others: list[_Value], skipped: Counter[str]) -> list[list[Message]]:
    """Join a prompt with its answers into whole conversations, and mark the turns that are not trained on."""
    is_pair = others[-1].name in _IN_PAIRS
    prompt = as_messages(_turns(first, "user"), skipped)
    answers = [as_messages(_turns(answer, "assistant"), skipped) for answer in others]
    if _is_plain_text(first.value):
        prompt = _alpaca(prompt[0]["content"], first)
    if others[0].name == "rejected_response":
        return [_untrained(prompt[:-1]) + answer for answer in (prompt[-1:], *answers)]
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


def _alpaca(instruction: str, found: _Value) -> list[Message]:
    """Build an Alpaca prompt: the turns of `history`, then the instruction with its `input` on the next line."""
    history = found.beside.get("history", [])
    if isinstance(history, str):
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            history = ast.literal_eval(history)  # A table has it as JSON, or as Python prints it.
    if not (isinstance(history, list) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in history)):
        raise UserError(f"Its history must be pairs of a question and its answer, not {quoted(history, 30)}.")
    lines = [instruction, _as_text(found.beside.get("input", "")) if found.name == "instruction" else ""]
    return as_messages(
        [*(_as_text(text) for pair in history for text in pair), "\n".join(filter(None, lines))], Counter()
    )


def _untrained(messages: list[Message]) -> list[Message]:
    return [message | {"weight": 0} if message["role"] == "assistant" else message for message in messages]


def _request(turns: list[Any], found: _Value, skipped: Counter[str]) -> dict[str, Any]:
    beside = {key: value for key, value in found.beside.items() if key not in {"input", "history"}}
    beside |= {key: parsed(beside[key], key) for key in _AS_JSON if key in beside}
    # Chat formats leave media out, with a notice. Keep a hash, to tell apart records that differ only in their media.
    beside |= {key: hashlib.sha256(ascii(beside[key]).encode()).hexdigest() for key in _MEDIA if key in beside}
    if isinstance(turns[0], dict) and "parts" in turns[0]:
        body = beside | {"contents": turns}
    elif found.name == "input" and turns is found.value:
        body = beside | {"input": turns}
    else:
        messages = as_messages(turns, skipped)
        system = next(iter([beside.pop(key) for key in SYSTEM_KEYS if key in beside]), None)
        if system and messages[0]["role"] != "system":
            messages.insert(0, {"role": "system", "content": system})
        body = {"messages": messages} | beside
        if not beside and all(isinstance(message["content"], str) for message in messages):
            return body
    left_out: list[str] = []
    request: dict[str, Any] = as_chat_completions(body, left_out)
    skipped.update("provider's own part" for _ in left_out)
    return request
