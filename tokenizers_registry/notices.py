"""Messages for users. Each has a cause, and fixes that every interface words in its own terms.

>>> notice = Notice("The first row is taken as the header.", Argument("If it is data, {}.", "header", False))
>>> notice
'The first row is taken as the header. If it is data, pass header=False.'
>>> notice.worded(lambda fix: fix.filled("add --no-header"))
'The first row is taken as the header. If it is data, add --no-header.'
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self


def in_words(items: Sequence[str], conjunction: str = "and") -> str:
    """Join all the items as in a sentence: `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """Join the first items and say how many are left, as in `a, b and 3 more`."""
    return separator.join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")


def counted(kinds: Mapping[str, int]) -> str:
    """Word the number of things of each kind, with the plural where it is needed.

    >>> counted({"binary file": 1200, "hidden folder": 1})
    '1,200 binary files, 1 hidden folder'
    """
    return ", ".join(f"{count:,} {kind}{'' if count == 1 else 's'}" for kind, count in kinds.items())


@dataclass(frozen=True)
class Fix:
    """A sentence of advice, in which `{}` marks the part that depends on the interface. `str` words it for Python."""

    sentence: str

    def __str__(self) -> str:
        return self.sentence

    def filled(self, phrase: str) -> str:
        return self.sentence.replace("{}", phrase, 1)


class Retry(Fix):
    """Advice to try again, for a failure that may be temporary."""


class InTerminal(Fix):
    """Advice that needs a terminal, such as a command to run. The page leaves it out."""


class InEnvironment(Fix):
    """Advice about an environment variable, which only the machine's owner can follow."""


@dataclass(frozen=True)
class UseTokenizer(Fix):
    """Advice to use one of the named tokenizers instead."""

    names: Sequence[str]

    def __str__(self) -> str:
        return self.filled(in_words(self.names, "or"))


@dataclass(frozen=True)
class SetValue(Fix):
    """Advice to change a setting. `{}` becomes "set it to `value`", or the setting's name if there is no value."""

    name: str
    value: str | bool | None = None
    choices: Sequence[str] = ()
    """Values that the page offers as buttons."""


class Argument(SetValue):
    """Advice about a function's argument, which is a flag on the command line and a field on the page."""

    def __str__(self) -> str:
        return self.filled(f"`{self.name}`" if self.value is None else f"pass {self.name}={self.value!r}")


class TokenizerOption(SetValue):
    """Advice about one of the tokenizer options in `options.OPTIONS`."""

    def __str__(self) -> str:
        value = ("yes" if self.value else "no") if isinstance(self.value, bool) else self.value
        return self.filled(self.name if value is None else f"set {self.name}={value}")


class Notice(str):
    """A message of plain texts and fixes. Interfaces reword only the fixes, so a user's own words never change."""

    parts: list[str | Fix]

    def __new__(cls, *parts: object) -> Self:
        """Join the parts with spaces. A part that is an error, a warning or another notice keeps its own fixes."""
        flat: list[str | Fix] = []
        for part in filter(None, parts):
            inner = part.args[0] if isinstance(part, Exception) and len(part.args) == 1 else part
            flat += inner.parts if isinstance(inner, Notice) else [part if isinstance(part, Fix) else str(part)]
        notice = super().__new__(cls, " ".join(filter(None, map(str, flat))))
        notice.parts = flat
        return notice

    @property
    def cause(self) -> str:
        return self.worded(lambda _: "")

    @property
    def fixes(self) -> list[Fix]:
        return [part for part in self.parts if isinstance(part, Fix)]

    def worded(self, word: Callable[[Fix], str]) -> str:
        """Return the message with each fix worded by `word`."""
        return " ".join(filter(None, (word(part) if isinstance(part, Fix) else part for part in self.parts)))

    def without_tokenizer(self, name: str) -> "Notice":
        """Return the notice without any advice to use the named tokenizer, which is the one that failed."""

        def rest(fix: UseTokenizer) -> UseTokenizer | None:
            names = [other for other in fix.names if other != name]
            return UseTokenizer(fix.sentence, names) if names else None

        return Notice(*(rest(part) if isinstance(part, UseTokenizer) else part for part in self.parts))
