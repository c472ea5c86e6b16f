"""From the names that people type to the names of the leaderboard's rows. Nothing is downloaded."""

import re
from collections.abc import Collection, Mapping, Sequence

from tokenizers_registry.errors import UnknownNameError, nearest, quoted
from tokenizers_registry.sources import Access, catalog, entry_for, parse_hub_id, search, why_missing


def row_named(spec: str, rows: Collection[str]) -> str | None:
    """The one of `rows`, or else the catalog's entry, that a SPEC stands for."""
    if spec in rows:
        return spec
    wanted = str(parse_hub_id(spec) or spec.strip()).lower()
    if name := next((name for name in rows if name.lower() == wanted), None):
        return name
    entry = entry_for(spec, Access(owner=False))
    return entry.name if entry else None


def needed_row(spec: str, rows: Collection[str], role: str = "tokenizer") -> str:
    """As `row_named`, but an unknown name is refused."""
    if name := row_named(spec, rows):
        return name
    hint = nearest(spec, dict.fromkeys([*rows, *catalog.entries()]))
    fault = f"The {role} {quoted(spec)} has no results.{hint} Measure it first, or choose another."
    raise UnknownNameError(why_missing(spec) or fault)


def terms_of(typed: str) -> list[str]:
    """
    >>> terms_of("Gemini, Kimi K2;; GPT-5, ")
    ['Gemini', 'Kimi K2', 'GPT-5']
    """
    return list(dict.fromkeys(filter(None, map(str.strip, re.split("[,;\uff0c\u3001]", typed)))))


def rows_for_term(term: str, known_as: Mapping[str, Sequence[str]]) -> list[str]:
    """The rows for one name in a list. With a version it is one model, and without one a whole family.

    >>> known_as = {"qwen": [], "qwen3": [], "cl100k_base": ["GPT-4"], "o200k_base": ["GPT-4o"]}
    >>> rows_for_term("Qwen", known_as), rows_for_term("GPT-4", known_as)
    (['qwen', 'qwen3'], ['cl100k_base'])
    """
    name = row_named(term, known_as) if re.search(r"\d", term) else None
    return [name] if name else search(term, known_as)
