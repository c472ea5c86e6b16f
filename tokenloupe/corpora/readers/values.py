"""Extract a record's documents: each value of the chosen columns, and each message of a conversation."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from . import conversations, examples
from .conversations import NotTextError
from .corpus_file import CorpusFile, Field


def values_at(record: Any, field: Field) -> list[Any]:
    """Return every value that a field's path leads to, through any lists on the way.

    >>> values_at({"posts": [{"body": "a"}, {}, {"body": ["b"]}]}, ("posts", "body"))
    ['a', ['b']]
    """
    values = [record]
    for key in field:
        values = [value[key] for value in _flattened(values) if isinstance(value, dict) and key in value]
    return values


def _flattened(values: list[Any]) -> Iterator[Any]:
    """Yield the items of nested lists, in order."""
    pending = values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        else:
            yield value


def texts_of(file: CorpusFile, record: Any, skipped: Counter[str]) -> list[str]:
    """Return a record's texts, except blank ones. `skipped` counts what is missing or left out."""
    if isinstance(record, str):
        texts = [record]
    elif file.has_examples:
        texts = examples.texts_in(examples.examples_in(record, file.columns, skipped), skipped)
        skipped.update([] if texts else ["missing value"])
    elif file.template:
        texts = _filled(file.template, record)
    else:
        texts = []
        for field in file.columns:
            if isinstance(record, dict) and len(field) == 1 and isinstance(value := record.get(field[0]), str):
                texts.append(value)  # This is by far the commonest case, so it comes first.
            elif not isinstance(record, dict | list | None):
                raise NotTextError(record)
            elif values := values_at(record, field):
                texts += (text for value in values for text in _texts(value, skipped) or [""])
            else:
                skipped["missing value"] += 1
    kept = list(filter(str.strip, texts))
    if len(kept) < len(texts):
        skipped["empty value"] += len(texts) - len(kept)
    return kept


def _texts(value: Any, skipped: Counter[str]) -> list[str]:
    if isinstance(value, list) and conversations.is_content(value):
        return [conversations.text_of_parts(value, skipped)]
    items = _flattened([value])
    return [_text(turn, skipped) for item in items for turn in conversations.messages_of_exchange(item) or [item]]


def _text(value: Any, skipped: Counter[str]) -> str:
    if isinstance(value, str):
        return value
    if conversations.is_message(value):
        return conversations.text_of(value, skipped)
    if conversations.is_missing(value):
        return ""
    if isinstance(value, int | float):  # An answer may be a bare number.
        return json.dumps(value)
    raise NotTextError(value)


def _filled(template: str, record: dict[str, Any]) -> list[str]:
    """Make the documents of a built-in corpus's record, by its template in `corpora.toml`.

    >>> record = {"a": "x", "b": ["y", "z"]}
    >>> _filled("{a}!", record), _filled("each b", record), _filled("json b", record)
    (['x!'], ['y', 'z'], ['["y", "z"]'])
    """
    match template.split(" "):
        case ["each", field]:
            return list(record[field])
        case ["json", field]:
            return [json.dumps(record[field], ensure_ascii=False)]
    return [template.format_map(record)]
