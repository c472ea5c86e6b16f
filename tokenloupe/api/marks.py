"""Marks in an argument's type that tell a server what to limit, what to load first, and what may be slow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Limited:
    """The argument counts towards the limit on a text. A call with much of it moves to a slower lane."""

    size: Callable[[Any], int] = len


@dataclass(frozen=True)
class LaysOutChat:
    """`when` tells whether the argument makes the call's tokenizers run their chat templates."""

    when: Callable[[Any], bool]


@dataclass(frozen=True)
class Risky:
    """`when` tells whether the argument is a stranger's regex, which may use up its whole deadline."""

    when: Callable[[Any], bool]


@dataclass(frozen=True)
class NamesTokenizer:
    """The argument names a tokenizer, or is a list of names. They are loaded first, in the loading lane."""

    default: tuple[str, ...] = ()
    """The names that the call uses if it is given none. If this is empty, it uses the default tokenizer."""


Text = Annotated[str, Limited()]
Ids = Annotated[list[int], Limited()]
TokenizerName = Annotated[str, NamesTokenizer()]
IsChat = Annotated[bool, LaysOutChat(bool)]
