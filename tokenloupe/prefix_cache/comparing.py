"""Check the input of `prefix`, and compare two texts, two requests or the turns of one conversation."""

from collections.abc import Sequence
from typing import Any

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.chat import is_request
from tokenizers_registry.notices import Argument, Notice

from .prefix import Report, shared_prefix
from .turns import LAST_TURNS, Progress, prefix_by_turn


def are_requests(prompts: Sequence[Any], plain_special: bool) -> bool:
    """Tell whether prompts are requests, although the user did not say so."""
    is_data = any(not isinstance(prompt, str) for prompt in prompts)
    return is_data or (all(map(is_request, prompts)) and not plain_special)


def prefix_of(
    tokenizer: Tokenizer,
    prompts: Sequence[Any],
    chat: bool,
    finished: bool = False,
    plain_special: bool = False,
    progress: Progress = lambda *_: None,
    all_turns: bool = False,
) -> Report:
    """Return the report for one or two prompts. Its `notices`, if any, leave out the tokenizer's own.

    Requests are recognised without `chat`, because a cache holds a request's prompt and never its JSON.
    """
    chat = chat or are_requests(prompts, plain_special)
    if chat and plain_special:
        raise UserError("In a chat, the model's format decides which text is a special token. Leave that option out.")
    if finished and not (chat and prompts[1:]):
        raise UserError("Only the first of two chats can be finished. Give two chats, or leave that option out.")
    if not (chat or prompts[1:]):
        raise UserError("Give a second text to compare with.", Argument("If it is a conversation, {}.", "chat", True))

    def tokenized(number: int) -> Tokenization:
        if not chat:
            return tokenizer.tokenize(prompts[number], plain_special=plain_special)
        try:
            return tokenizer.tokenize_chat(prompts[number], finished=finished and not number)
        except UserError as error:
            raise UserError(f"In the {('first', 'second')[number]}:" if prompts[1:] else "", error) from error

    results = [tokenized(number) for number in range(len(prompts))]
    last = None if all_turns else LAST_TURNS
    report = shared_prefix(*results) if results[1:] else prefix_by_turn(results[0], last, progress)
    if report.get("turns") == []:
        raise UserError(report["verdict"], "Give a longer conversation, or two requests.")
    notices = [notice for result in results for notice in result.notices if notice not in tokenizer.notices]
    if report.get("unchecked"):
        notices.append(Notice(Argument("To check the earlier turns too, which takes longer, {}.", "all_turns", True)))
    return report | ({"notices": list(dict.fromkeys(notices))} if notices else {})
