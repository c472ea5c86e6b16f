"""Match the names that people type to the leaderboard's rows, without downloading anything."""

import re
from collections.abc import Collection, Mapping, Sequence

from tokenizers_registry.errors import UnknownNameError, nearest, quoted
from tokenizers_registry.notices import in_words
from tokenizers_registry.sources import (
    Access,
    catalog,
    current_models,
    entry_for,
    match_model,
    parse_hub_id,
    search,
    why_missing,
)


def row_named(spec: str, rows: Collection[str]) -> str | None:
    """Return the name in `rows`, or else in the catalog, that a SPEC stands for. Return None if there is none."""
    if spec in rows:
        return spec
    wanted = str(parse_hub_id(spec) or spec.strip()).lower()
    if name := next((name for name in rows if name.lower() == wanted), None):
        return name
    entry = entry_for(spec, Access(owner=False))
    return entry.name if entry else None


def needed_row(spec: str, rows: Collection[str], role: str = "tokenizer") -> str:
    """Return what `row_named` does, but raise an error for an unknown name."""
    if name := row_named(spec, rows):
        return name
    if spec.strip() and (models := current_models(spec)):
        raise UnknownNameError(f"{quoted(spec)} is not one model. Did you mean {in_words(models, 'or')}?")
    hint = nearest(spec, dict.fromkeys([*rows, *catalog.entries()]))
    fault = f"The {role} {quoted(spec)} has no results.{hint} Measure it first, or choose another."
    raise UnknownNameError(why_missing(spec) or fault)


def is_assumed(spec: str) -> bool:
    """Tell whether a model's maker has yet to say which tokenizer it has."""
    match = match_model(spec) if spec else None
    return bool(match and match.is_assumed)


def shown_name(typed: str, name: str) -> str:
    """Return what to call the tokenizer `name`: the model that was typed for it, or else its best-known model.

    >>> shown_name("gpt-4o", "o200k_base"), shown_name("o200k_base", "o200k_base"), shown_name("Qwen", "qwen")
    ('gpt-4o', 'GPT-5', 'Qwen-7B')
    """
    entry = catalog.entries().get(name)
    return entry.models[0] if entry and typed.lower() == name.lower() else typed


def terms_of(typed: str) -> list[str]:
    """Split a search into its distinct terms.

    >>> terms_of("Gemini, Kimi K2;; GPT-5, ")
    ['Gemini', 'Kimi K2', 'GPT-5']
    """
    return list(dict.fromkeys(filter(None, map(str.strip, re.split("[,;\uff0c\u3001]", typed)))))


def rows_for_term(term: str, known_as: Mapping[str, Sequence[str]]) -> list[str]:
    """Find the rows for one term of a search. A name with a digit means one model, and any other a whole family.

    >>> known_as = {"qwen": [], "qwen3": [], "cl100k_base": ["GPT-4"], "o200k_base": ["GPT-4o"]}
    >>> rows_for_term("Qwen", known_as), rows_for_term("GPT-4", known_as)
    (['qwen', 'qwen3'], ['cl100k_base'])
    """
    name = row_named(term, known_as) if re.search(r"\d", term) else None
    return [name] if name else search(term, known_as)
