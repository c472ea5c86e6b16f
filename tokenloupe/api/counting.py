"""`count` and `cut`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

from .arguments import Names, listed, specs_of, tokenizer_of, warn_of

if TYPE_CHECKING:
    from .arguments import Spec, Specs

Input = str | Sequence[Mapping[str, Any]] | Mapping[str, Any]
"""A text, or a request."""


def count(
    text: Input | None = None,
    tokenizers: "Specs | None" = None,
    *,
    paths: Names | None = None,
    exclude: Names = (),
    depth: int | None = None,
    chat: bool = False,
    finished: bool = False,
) -> list[dict[str, Any]]:
    """Count the tokens of a text or of files. Gives `{tokenizer, tokens, files: [{path, tokens}]}` for each tokenizer.

    Text that spells a special token counts as ordinary text, which to `Tokenizer.count` is that one token.
    What was skipped or assumed comes as warnings.
    With `chat`, it also gives `parts` and `tool_costs`. If only some tokenizers refuse, their rows have an `error`.

    Args:
        text: Taken as it is. With `chat`, what `Tokenizer.tokenize_chat` takes.
        tokenizers: As for `measure`. By default, `TOKENLOUPE_TOKENIZER` or else `o200k_base`.
        paths: In place of `text`, files or folders. Each file is counted whole. A folder gives what git lists in it.
        exclude: With `paths`, patterns of what to leave out, as in a `.gitignore`.
        depth: With `paths`, also give `folders: [{path, tokens, files}]`, the subtotals down to so many levels.
        chat: The text, or each file, is a request, and is counted as the model's prompt.
        finished: With `chat`, add no prompt for a reply.

    >>> count("hello world", "llama-3")
    [{'tokenizer': 'llama-3', 'tokens': 2, 'files': []}]
    """
    from pathlib import Path

    from tokenizers_registry import UserError

    from ..counting import Counting, Levels, Listing

    if (text is None) != bool(paths):
        raise UserError("Give either a text or paths to count.")
    if exclude and not paths:
        raise UserError("`exclude` applies to files, and a text was given. Give `paths`.")
    named = list(map(Path, listed(paths or ())))
    levels = Levels.of(named, depth)
    specs = [None] if tokenizers is None else specs_of(tokenizers)
    counting = Counting(list(map(tokenizer_of, specs)), chat, finished, detailed=True)
    counts = counting.files(Listing(named, listed(exclude or ()))) if paths else counting.text(text)
    warn_of([*counting.notices, *(str(each.refusal) for each in counts if each.refusal)])
    return [each.to_dict(levels) for each in counts]


@overload
def cut(
    text: str,
    n: int,
    tokenizer: "Spec | None" = None,
    *,
    tail: bool = False,
    chat: bool = False,
    finished: bool = False,
) -> str: ...
@overload
def cut(
    text: Input, n: int, tokenizer: "Spec | None" = None, *, tail: bool = False, chat: bool, finished: bool = False
) -> Any: ...
def cut(
    text: Input,
    n: int,
    tokenizer: "Spec | None" = None,
    *,
    tail: bool = False,
    chat: bool = False,
    finished: bool = False,
) -> Any:
    """The longest start of a text, in whole segments, that `count` finds to be at most `n` tokens.

    Args:
        text: Taken as it is. With `chat`, what `Tokenizer.tokenize_chat` takes.
        n: The most tokens to keep.
        tokenizer: As for `count`.
        tail: Keep the end of the text, not its start. A request keeps its end either way.
        chat: Give the request back, in the same shape, without as few of its oldest turns as makes its prompt fit.
            A warning says what was dropped. If the system prompt, the tools and the last turn are too large by
            themselves, it raises `UserError`.
        finished: With `chat`, add no prompt for a reply.

    >>> cut("The morning train was late", 3, "llama-3")
    'The morning train'
    >>> cut("The morning train was late", 2, "llama-3", tail=True)
    ' was late'
    """
    from tokenizers_registry import UserError
    from tokenizers_registry.notices import Argument

    from ..counting import fit, longest_part

    loaded = tokenizer_of(tokenizer)
    if not chat:
        if finished or not isinstance(text, str):
            raise UserError("Only a text can be cut to its start or end.", Argument("For a request, {}.", "chat", True))
        return longest_part(loaded, text, n, tail).text
    fitted = fit(loaded, text, n, finished)
    notices = [*fitted.notices, *([fitted.summary] if fitted.dropped else [])]
    warn_of(notice for notice in notices if notice not in loaded.notices)
    return fitted.request
