"""`prefix`."""

from typing import TYPE_CHECKING, Any

from .arguments import tokenizer_of, warn_of

if TYPE_CHECKING:
    from .arguments import Spec
    from .counting import Input


def prefix(
    first: "Input",
    second: "Input | None" = None,
    tokenizer: "Spec | None" = None,
    *,
    chat: bool = False,
    finished: bool = False,
    plain_special: bool = False,
) -> dict[str, Any]:
    """Find where two prompts' tokens part. Gives `{first, second, shared, share, ok, verdict, parting}`.

    With one conversation, it gives `turns` in place of `parting`: each prompt and its reply against the next prompt.

    Args:
        first: The earlier prompt's text. With `chat`, what `Tokenizer.tokenize_chat` takes.
        second: The later one's.
        tokenizer: As for `count`.
        chat: They are requests, and are compared as the model's prompts.
        finished: With `chat`, the first ends with its reply, so that no other is prompted.
        plain_special: Keep text that spells a special token ordinary.

    >>> prefix("Today is 1 May. Be brief.", "Today is 2 May. Be brief.", "llama-3")["parting"]["cause"]
    'date'
    """
    from ..prefix_cache import prefix_of

    prompts = [first] if second is None else [first, second]
    report = prefix_of(tokenizer_of(tokenizer), prompts, chat=chat, finished=finished, plain_special=plain_special)
    warn_of(report.get("notices", ()))
    return report
