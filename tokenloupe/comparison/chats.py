"""Compare two tokenizers' chat formats by the prompts that they produce."""

import re

from rapidfuzz.distance import Prefix

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import Template
from tokenizers_registry.errors import shortened
from tokenizers_registry.sources import ModelFiles
from tokenizers_registry.system import WorkerStoppedError

from .pair import Difference, NotCompared, Outcome, Pair, Side
from .sample_chats import Chat, all_chats

_COMMENT = re.compile(r"\{#(?:(?!\{#).)*?#\}", re.DOTALL)
_BEFORE, _AFTER, _LONGEST_REFUSAL = 20, 40, 160


def compare_chats(pair: Pair) -> Outcome:
    """Return the difference in the shortest chat that shows one. At least one tokenizer must have a chat format."""
    first, second = pair.first.tokenizer, pair.second.tokenizer
    one, other = first.chat, second.chat
    if one is None or other is None:
        having, lacking = pair.sides if other is None else reversed(pair.sides)
        if not _would_hold_a_template(lacking.tokenizer):
            return NotCompared(f"stated only by {having.name}")
        return Difference("has one", "none") if other is None else Difference("none", "has one")
    if one is other or (isinstance(one, Template) and isinstance(other, Template) and vars(one) == vars(other)):
        return None
    agreeing = 0
    for chat in sorted(all_chats(first, second), key=lambda chat: len(str(chat.request))):
        prompts = [_prompt(side, chat) for side in pair.sides]
        refusing = [side for side, prompt in zip(pair.sides, prompts, strict=True) if isinstance(prompt, UserError)]
        if not refusing and prompts[0] != prompts[1]:
            return Difference(*_where_they_part(*map(str, prompts)), _described(chat))
        # Only a template's refusal counts, because a publisher's code is stricter and may not support tools.
        if len(refusing) == 1 and isinstance(refusing[0].tokenizer.chat, Template):
            return Difference(_opening(prompts[0]), _opening(prompts[1]), _described(chat))
        if all(isinstance(getattr(prompt, "__cause__", None), WorkerStoppedError) for prompt in prompts):
            break
        agreeing += not refusing
    if agreeing or not (isinstance(one, Template) and isinstance(other, Template)):
        return None if agreeing else NotCompared("no sample chat is accepted by both")
    texts = _as_text(one), _as_text(other)
    return (
        None if texts[0] == texts[1] else Difference(*_where_they_part(*texts), "the source, as both refuse all chats")
    )


def _as_text(template: Template) -> str:
    """Return the template's source without comments, followed by the special tokens that it uses."""
    text = _COMMENT.sub("", "\n".join(source for _, source in sorted(template.sources.items()))).strip()
    return text + "".join(
        f"\n{name} = {token}" for name, token in sorted(template.special_tokens.items()) if name in text
    )


def _would_hold_a_template(tokenizer: Tokenizer) -> bool:
    """Tell whether a missing template is a real absence. A bare vocabulary file or a catalog copy may just omit it."""
    has_place = tokenizer.source.path.is_dir() or any(path.name == "tokenizer_config.json" for path in tokenizer.files)
    return tokenizer.format == "gguf" or (has_place and ModelFiles(tokenizer.source).is_whole)


def _prompt(side: Side, chat: Chat) -> str | UserError:
    try:
        return side.tokenizer.tokenize_chat(chat.request).text
    except UserError as error:
        return error


def _described(chat: Chat) -> str:
    roles = ", ".join(message["role"] for message in chat.request["messages"])
    return f"a chat with {chat.title}: {roles}"


def _opening(prompt: str | UserError) -> str:
    if isinstance(prompt, UserError):
        return f"refuses: {shortened(str(prompt.__cause__ or prompt), _LONGEST_REFUSAL)}"
    return repr(shortened(prompt, _BEFORE + _AFTER))


def _where_they_part(first: str, second: str) -> tuple[str, str]:
    place = Prefix.similarity(first, second)
    start, end = max(place - _BEFORE, 0), place + _AFTER
    one, other = (f"{'…' if start else ''}{text[start:end]!r}{'…' if text[end:] else ''}" for text in (first, second))
    return one, other
