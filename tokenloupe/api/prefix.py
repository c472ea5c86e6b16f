"""The command `prefix`."""

from typing import Any

from tokenizers_registry import Spec

from ..prefix_cache import are_requests, prefix_of
from .caller import Caller
from .command import command, unchanged
from .counting import Input
from .own_model import tokenizer_for


@command(for_python=unchanged)
def prefix(
    caller: Caller,
    first: Input,
    second: Input | None = None,
    tokenizer: Spec | None = None,
    *,
    chat: bool = False,
    finished: bool = False,
    plain_special: bool = False,
    all_turns: bool = False,
) -> dict[str, Any]:
    """Find why a prefix cache misses: how many tokens two prompts start with in common, and where they begin to differ.

    Returns `{first, second, shared, share, ok, verdict, parting}`. Given only one conversation, it compares each prompt
    and its reply with the next prompt, and returns `turns` in place of `parting`.

    Args:
        first: The earlier prompt's text. With `chat`, a request in any form that `Tokenizer.tokenize_chat` takes.
        second: The later prompt, in the same form.
        tokenizer: As for `count`.
        chat: Both are requests. Compare the prompts that the model would be given.
        finished: With `chat`, the first request ends with its reply, so do not add the prompt for another.
        plain_special: Treat text that spells a special token as ordinary text.
        all_turns: Check every turn of one conversation, and not just the last 8. The time grows with their square.

    >>> prefix("Today is 1 May. Be brief.", "Today is 2 May. Be brief.", "llama-3")["parting"]["cause"]
    'date'
    """
    prompts = [first] if second is None else [first, second]
    loaded = tokenizer_for(caller, tokenizer, prompts if chat or are_requests(prompts, plain_special) else [])
    report = prefix_of(loaded, prompts, chat, finished, plain_special, caller.progress, all_turns)
    caller.notify(*report.get("notices", ()))
    return report
