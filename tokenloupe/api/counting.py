"""The commands `count` and `cut`."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import Notice

from ..counting import Counting, Counts, Cut, Levels, check_finished, cut_request, cut_text
from .arguments import Names, Spec, Specs, TokenCount, default_tokenizer, listed, specs_of, token_count
from .caller import Caller
from .command import command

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
            `TOKENLOUPE_TOKENIZER`, or else `o200k_base`.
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
    specs = [default_tokenizer()] if tokenizers is None else specs_of(tokenizers)
    loaded = caller.tokenizers_or_errors(specs)
    counting = Counting(list(map(str, specs)), loaded, chat, finished, caller.wants_details)
    if listing:
        counting.add_files(listing, caller.progress)
    else:
        counting.add_text(text)
    for counted in counting.counts:
        caller.notify(*counted.notices, Notice(counted.refusal))
    caller.notify(*counting.notices)
    return Counts(counting.counts, counting.notices, levels)


def _what_is_kept(cut: Cut) -> Any:
    return cut.kept


@command(for_python=_what_is_kept)
def cut(
    caller: Caller,
    text: Input,
    n: TokenCount,
    tokenizer: Spec | None = None,
    *,
    tail: bool = False,
    chat: bool = False,
    finished: bool = False,
) -> Cut:
    """Return the longest start of a text that has at most `n` tokens. No character or emoji is broken.

    Args:
        text: The text to shorten. With `chat`, a request in any form that `Tokenizer.tokenize_chat` takes.
        n: The most tokens to keep, such as 8000 or "8k".
        tokenizer: As for `count`.
        tail: Keep the end of the text instead of its start. A request always keeps its end.
        chat: Drop the request's oldest turns until its prompt fits, and return it in the shape that it had.
            A warning says what was dropped. If the system prompt, the tools and the last turn are too large by
            themselves, this raises `UserError`.
        finished: With `chat`, the conversation ends with its reply, so do not add the prompt for another.

    >>> cut("The morning train was late", 3, "llama-3")
    'The morning train'
    >>> cut("The morning train was late", 2, "llama-3", tail=True)
    ' was late'
    """
    check_finished(chat, finished)
    limit, loaded = token_count(n), caller.tokenizer(tokenizer)
    result = cut_request(loaded, text, limit, finished) if chat else cut_text(loaded, text, limit, tail)
    caller.notify(*result.notices)
    return result
