"""The commands `count` and `cut`."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import Argument, Notice

from ..counting import Counting, Counts, Cut, Levels, check_finished, cut_request, cut_text
from .arguments import Names, Spec, Specs, TokenCount, listed, token_count
from .caller import Caller
from .command import command
from .own_model import tokenizer_for, tokenizers_for

Input = str | Sequence[Mapping[str, Any]] | Mapping[str, Any]
"""A text, or a request to a model."""


def _rows(counts: Counts) -> list[dict[str, Any]]:
    return counts.rows()


@command(for_python=_rows)
def count(
    caller: Caller,
    text: Input | None = None,
    tokenizers: Specs | None = None,
    *,
    paths: Names | None = None,
    exclude: Names = (),
    depth: int | None = None,
    chat: bool = False,
    finished: bool = False,
) -> Counts:
    """Count the tokens of a text or of files.

    Returns a row `{tokenizer, tokens, files: [{path, tokens}]}` for each tokenizer. With `chat`, a row also has `parts`
    and `tool_costs`. If only some of the tokenizers fail, their rows have an `error` in place of a count.
    Text that spells a special token counts as ordinary text, although `Tokenizer.count` counts it as that one token.

    Args:
        text: The text to count. With `chat`, a request in any form that `Tokenizer.tokenize_chat` takes.
        tokenizers: One or more, each a `Tokenizer` or anything that `load` takes. The default is the value of
            `TOKENLOUPE_TOKENIZER`, or else a request's own `model`, or else `o200k_base`.
        paths: Files or folders to count in place of `text`. A folder stands for the files that git lists in it.
        exclude: Patterns of the files to leave out of `paths`, written as in a `.gitignore`.
        depth: Also return `folders: [{path, tokens, files}]`, the subtotals down to this many levels.
        chat: The text, or each file, is a request. Count the prompt that the model would be given.
        finished: With `chat`, the conversation ends with its reply, so do not add the prompt for another.

    >>> count("hello world", "llama-3")
    [{'tokenizer': 'llama-3', 'tokens': 2, 'files': []}]
    """
    if paths and text is not None:
        raise UserError("Both a text and files were given. Give one of them.")
    if not paths and text is None:
        raise UserError("There is nothing to count. Give a text, or files or folders.")
    if exclude and not paths:
        raise UserError("Only files can be excluded, and a text was given. Give a folder, or exclude nothing.")
    check_finished(chat, finished)
    listing = caller.listing(paths, listed(exclude or ())) if paths else None
    levels = Levels.of(listing.paths if listing else [], depth)
    requests = [] if not chat else listing.files if listing else [text]
    names, loaded, about_models = tokenizers_for(caller, tokenizers, requests)
    counting = Counting(names, loaded, chat, finished, caller.wants_details)
    if listing:
        counting.add_files(listing, caller.progress)
    else:
        counting.add_text(text)
    for counted in counting.counts:
        caller.notify(*counted.notices, Notice(counted.refusal))
    notices = [*about_models, *counting.notices]
    caller.notify(*notices)
    return Counts(counting.counts, notices, levels)


def _what_is_kept(cut: Cut) -> Any:
    return cut.kept


@command(for_python=_what_is_kept)
def cut(
    caller: Caller,
    text: Input,
    n: TokenCount | None = None,
    tokenizer: Spec | None = None,
    *,
    tail: bool = False,
    chat: bool = False,
    finished: bool = False,
    context: TokenCount | None = None,
) -> Cut:
    """Return the longest start of a text that has at most `n` tokens. No character or emoji is broken.

    Args:
        text: The text to shorten. With `chat`, a request in any form that `Tokenizer.tokenize_chat` takes.
        n: The most tokens to keep, such as 8000 or "8k".
        tokenizer: As for `count`.
        tail: Keep the end of the text instead of its start. A request always keeps its end.
        chat: Drop the request's oldest turns, and then its oldest tool calls, until its prompt fits. Return it in the
            shape that it had. A warning says what was dropped. If the system prompt, the tools, the user's last
            message and the last call are too large by themselves, this raises `UserError`.
        finished: With `chat`, the conversation ends with its reply, so do not add the prompt for another.
        context: With `chat`, the model's context size. The prompt must fit in it together with the request's own
            limit for the reply, such as `max_tokens`. `n` limits the prompt alone.

    >>> cut("The morning train was late", 3, "llama-3")
    'The morning train'
    >>> cut("The morning train was late", 2, "llama-3", tail=True)
    ' was late'
    """
    check_finished(chat, finished)
    if context is not None and not chat:
        raise UserError("A context size applies only to a request.", Argument("If this is one, {}.", "chat", True))
    limit, size = (None if given is None else token_count(given) for given in (n, context))
    if chat and (limit is not None or size is not None):
        result = cut_request(tokenizer_for(caller, tokenizer, [text]), text, limit, finished, size)
    elif limit is not None:
        result = cut_text(caller.tokenizer(tokenizer), text, limit, tail)
    else:
        raise UserError("There is no limit to cut to. Give a number of tokens, or for a request a context size.")
    caller.notify(*result.notices)
    return result
