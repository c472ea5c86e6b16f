"""The commands `encode`, `decode`, `explain`, `vocab` and `overlap`."""

from collections.abc import Iterable
from typing import Any

from tokenizers_registry import Spec, Tokenization, Tokenizer
from tokenizers_registry.text import parse_labels

from .caller import Caller
from .command import command, unchanged
from .own_model import tokenizer_for


@command(for_python=unchanged)
def encode(
    caller: Caller, /, text: Any, tokenizer: Spec | None = None, *, chat: bool = False, **options: Any
) -> list[int]:
    """Return the ids of a text's tokens. For many texts, it is quicker to `load` a tokenizer and use its methods.

    Args:
        text: The text to encode. Text that spells a special token becomes that token.
        tokenizer: As for `count`.
        chat: The text is a request. Return the ids of the prompt that the model would be given.
        **options: The options of `Tokenizer.encode`, or with `chat` those of `Tokenizer.tokenize_chat`.

    >>> encode("hello world", "llama-3", add_special=True)
    [128000, 15339, 1917]
    """
    if chat:
        return tokenize.run(caller, text, tokenizer, chat=True, **options).result.ids
    loaded = caller.tokenizer(tokenizer)
    ids = loaded.encode(text, **options)
    _say_whose_special(caller, loaded, ids)
    return ids


def _say_whose_special(caller: Caller, tokenizer: Tokenizer, ids: Iterable[int]) -> None:
    if (notice := tokenizer.source.special_notice) and not tokenizer.engine.special_ids.isdisjoint(ids):
        caller.notify(notice)


@command(for_python=unchanged)
def tokenize(
    caller: Caller, /, text: Any, tokenizer: Spec | None = None, *, chat: bool = False, **options: Any
) -> Tokenization:
    """Encode a text, and also find where each token lies in it, which takes longer than finding the ids."""
    from ..counting import check_finished

    # Whoever loaded a tokenizer beforehand has been told whether it suits the request.
    loaded = tokenizer_for(caller, tokenizer, [text] if chat and not isinstance(tokenizer, Tokenizer) else [])
    if chat:
        result = loaded.tokenize_chat(text, **options)
    else:
        check_finished(chat, options.pop("finished", False))
        result = loaded.tokenize(text, **options)
    caller.notify(*(notice for notice in result.notices if notice not in loaded.notices))
    return result


@command(for_python=unchanged)
def decode(caller: Caller, /, ids: Iterable[int] | str, tokenizer: Spec | None = None, **options: Any) -> str:
    """Turn ids back into text. With `skip_special=True`, special tokens are left out.

    >>> decode([128000, 15339, 1917], "llama-3", skip_special=True)
    'hello world'
    """
    numbers, notices = parse_labels(ids) if isinstance(ids, str) else (ids, [])
    caller.notify(*notices)
    loaded = caller.tokenizer(tokenizer)
    text = loaded.decode(numbers, **options)
    _say_whose_special(caller, loaded, map(int, numbers))
    return text


@command(for_python=unchanged)
def explain(caller: Caller, text: str, tokenizer: Spec | None = None, *, plain_special: bool = False) -> dict[str, Any]:
    """Show step by step how each word became its tokens. Returns the dict that `explain --json` prints.

    >>> explain("Unhappily", "llama-3")["words"][0]["steps"][-1]["pieces"]
    ['Un', 'h', 'app', 'ily']
    """
    return caller.tokenizer(tokenizer).explain(text, plain_special=plain_special)


@command(for_python=unchanged)
def vocab(
    caller: Caller, tokenizer: Spec, search: str = "", *, by: str = "text", script: str = "", kind: str = ""
) -> list[dict[str, Any]]:
    """List a vocabulary's entries, each as `{id, piece, kind, script, blocked}`.

    Args:
        tokenizer: A `Tokenizer`, or anything that `load` takes.
        search: Keep only the entries that contain this.
        by: Whether `search` is a `text`, an `id`, `bytes` or a `regex`.
        script: Keep only the entries of one script, such as `Latin` or `Han`.
        kind: Keep only the entries of one kind: `text`, `bytes`, `unknown` or `special`.

    >>> [entry["id"] for entry in vocab("llama-3", "eot_id")]
    [128009]
    """
    from ..vocabulary import Query, Vocabulary, find

    loaded = caller.tokenizer(tokenizer)
    vocabulary = Vocabulary.of(loaded)
    ids, note = find(vocabulary, Query(str(search), by, script, kind))
    caller.notify(loaded.source.special_notice, note)
    return vocabulary.entries(ids)


@command(for_python=unchanged)
def overlap(caller: Caller, first: Spec, second: Spec) -> dict[str, int]:
    """Count the entries that two vocabularies share, and those that only one has. Entries are compared by bytes."""
    from ..vocabulary import Vocabulary

    one, other = map(Vocabulary.of, caller.tokenizers([first, second]))
    return one.overlap(other)
