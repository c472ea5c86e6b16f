"""The command `compare`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import Argument, Notice

from .. import whole_text
from ..counting import Counting
from .arguments import Names, Specs, listed
from .caller import Caller
from .command import command, unchanged
from .own_model import tokenizers_for


@command(for_python=unchanged)
def compare(
    caller: Caller,
    texts: Sequence[str] | Mapping[str, str] | None = None,
    tokenizers: Specs | None = None,
    *,
    paths: Names | None = None,
    formats: Any = None,
    chat: bool = False,
) -> list[dict[str, Any]]:
    """Compare the tokens of several texts, or of the same data in several formats.

    Returns a row `{tokenizer, name, tokens, change}` for each tokenizer and text. `change` is relative to the first
    text, so -0.25 means a quarter fewer tokens. It is None if the first text has no tokens.

    Args:
        texts: Two or more texts. Give a dict to name them.
        tokenizers: As for `count`.
        paths: Two or more files to compare in place of `texts`.
        formats: Data, or its JSON, to compare as indented JSON, minified JSON, YAML, TOON and, if it is a flat table,
            CSV. Each row then also has the `text`.
        chat: Each text is the JSON of a request. Compare the prompts that the model would be given.

    >>> [row["change"] for row in compare(["Please be very brief", "Be brief"], "llama-3")]
    [0.0, -0.5]
    """
    if sum([bool(texts), bool(paths), formats is not None]) != 1:
        raise UserError("Give one kind of input to compare: several texts, or several files, or one piece of JSON.")
    if formats is not None:
        if chat:
            raise UserError(
                "Formats are compared as plain text, and not as requests.", Argument("To do so, {}.", "chat", False)
            )
        named = _in_every_format(caller, formats)
    elif paths:
        named = [(name, whole_text.read(caller.path(name), name)) for name in listed(paths)]
    elif isinstance(texts, Mapping):
        named = list(texts.items())
    else:
        given = [texts] if isinstance(texts, str) else texts or ()
        named = [(f"text {number}", text) for number, text in enumerate(given, 1)]
    if len(named) < 2:
        fix = Argument("To compare the formats of its data, give it with {}.", "formats")
        raise UserError("There is only one text to compare. Give two or more.", fix)

    names, loaded, notices = tokenizers_for(caller, tokenizers, [text for _, text in named] if chat else [])
    caller.notify(*notices)
    counts_by_text = []
    for _, text in named:
        counting = Counting(names, loaded, chat, detailed=False)
        counting.add_text(text)
        caller.notify(*(counting.notices if formats is None else ()))
        counts_by_text.append(counting.counts)

    rows = []
    for counts in zip(*counts_by_text, strict=True):
        first = 0 if counts[0].refusal else counts[0].tokens
        for (name, text), count in zip(named, counts, strict=True):
            caller.notify(*count.notices, Notice(count.refusal))
            row = {key: value for key, value in count.to_dict().items() if key != "files"}
            change = (count.tokens - first) / first if first and not count.refusal else None
            shown = {} if formats is None else {"text": text}
            rows.append({"tokenizer": row["tokenizer"], "name": name, "tokens": None, "change": change, **row, **shown})
    return rows


def _in_every_format(caller: Caller, data: Any) -> list[tuple[str, str]]:
    from ..text_comparison import formats_of  # The YAML and TOON libraries are needed for nothing else.

    try:
        text = data if isinstance(data, str) else json.dumps(data)
    except (TypeError, ValueError) as error:
        raise UserError(f"The data cannot be written as JSON ({error}). Give plain lists, dicts and values.") from None
    written, notices = formats_of(text)
    caller.notify(*notices)
    return list(written.items())
