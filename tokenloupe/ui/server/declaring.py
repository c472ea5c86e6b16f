"""Declare the functions that the page may call.

A call takes a `RequestContext`, followed by JSON values that are checked against its type annotations. `@call` names
the lane (the queue) that it runs in. The marks of `api/marks.py` tell the gateway how to treat each argument:

    @call("bulk")
    def first_ids(context: RequestContext, tokenizer: TokenizerName, text: Text) -> list[int]: ...

Every argument has a size limit. One that is not marked `Limited` counts towards the far lower `OTHER_CHARACTERS`.
"""

import inspect
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sized
from dataclasses import is_dataclass
from typing import Any, NamedTuple, TypeVar, get_type_hints

import pydantic

from ...api.marks import Limited
from .lanes import Lane
from .limits import OTHER_CHARACTERS, Limits, TooLargeError

_MOST_EXPANSION = 18
"""NFKC normalization turns one character into at most this many."""
F = TypeVar("F", bound=Callable[..., Any])
M = TypeVar("M")


class Call(NamedTuple):
    function: Callable[..., Any]
    lane: Lane
    parameters: type[pydantic.BaseModel]


CALLS: dict[str, Call] = {}


def call(lane: Lane = "quick") -> Callable[[F], F]:
    """Return a decorator that lets the page call a function by its name. The function runs in the given lane."""

    def register(function: F) -> F:
        types = get_type_hints(function, include_extras=True)
        _, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {
            parameter.name: (types[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
            for parameter in parameters
        }
        CALLS[function.__name__] = Call(function, lane, pydantic.create_model(function.__name__, **fields))
        return function

    return register


def marked(arguments: pydantic.BaseModel, kind: type[M]) -> Iterator[tuple[M, Any]]:
    """Yield each mark of the given kind, together with the value of the argument that it marks."""
    for name, field in type(arguments).model_fields.items():
        yield from ((mark, getattr(arguments, name)) for mark in field.metadata if isinstance(mark, kind))


def checked_size(arguments: pydantic.BaseModel, limits: Limits) -> int:
    """Return the size of a call's text. Raise `TooLargeError` if the text or the other arguments are too large."""
    size = sum(mark.size(value) for mark, value in marked(arguments, Limited))
    limits.check_text(size)
    if size > limits.characters // _MOST_EXPANSION:
        limits.check_normalized(sum(_normalized_size(value) for _, value in marked(arguments, Limited)))
    if _size_of(arguments, size + OTHER_CHARACTERS) > size + OTHER_CHARACTERS:
        raise TooLargeError(
            f"The names and options are over the limit of {OTHER_CHARACTERS:,} characters. Shorten them."
        )
    return size


def _normalized_size(value: Any) -> int:
    """Count the characters of an argument's texts after NFKC normalization, which many tokenizers apply.

    >>> _normalized_size(["ab", "\\N{ARABIC LIGATURE SALLALLAHOU ALAYHE WASALLAM}", 7])
    20
    """
    parts = (
        vars(value).values() if isinstance(value, pydantic.BaseModel) else value if isinstance(value, list) else [value]
    )
    text = "".join(part for part in parts if isinstance(part, str))
    if text.isascii():
        return len(text)
    # Characters are normalized one by one, because a long run of combining marks would take quadratic time.
    return sum(len(unicodedata.normalize("NFKC", character)) * times for character, times in Counter(text).items())


def _size_of(value: Any, enough: int) -> int:
    """Count the characters and items in a value, however deeply they are nested. Stop once the count passes `enough`.

    >>> _size_of({"ids": [1, 2, 3], "names": ["ab"]}, 100)
    16
    """
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, pydantic.BaseModel) or is_dataclass(value):
        parts = list(vars(value).values())
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    else:
        return 0
    size = len(value) if isinstance(value, Sized) else 0
    if set(map(type, parts)) <= {int, float}:
        return size
    for part in parts:
        if size > enough:
            break
        size += _size_of(part, enough - size)
    return size
