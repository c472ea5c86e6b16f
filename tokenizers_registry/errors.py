"""The errors that a user can fix. Each message names the cause and the fix."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .notices import Fix, Notice


class UserError(ValueError):
    """An error caused by bad input, which every interface shows without a traceback. Its arguments form a `Notice`."""

    details: dict[str, object] | None = None
    """Facts that an interface can act on."""

    def __init__(self, *parts: object) -> None:
        super().__init__(Notice(*parts))


class UnknownNameError(UserError):
    """The given name matches nothing that is known."""


class DownloadError(UserError):
    """A file could not be downloaded."""


class FormatError(UserError):
    """A file is damaged, or is not in the expected format."""


def closest(name: str, known: Iterable[str]) -> list[str]:
    """Return up to three of the known names that are close to `name`."""
    from rapidfuzz import fuzz, process

    found = process.extract(name[:100], list(known), scorer=fuzz.WRatio, processor=str.lower, limit=3, score_cutoff=65)
    return [match for match, _, _ in found]


def nearest(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean …?" with the `closest` names, or an empty string if there are none."""
    return f" Did you mean {', '.join(matches)}?" if (matches := closest(name, known)) else ""


def quoted(value: object, limit: int = 60) -> str:
    """Shorten a user's value and put it in quotes, for use in a message."""
    return repr(shortened(str(value), limit))


def shortened(text: str, limit: int) -> str:
    """Cut a text to the limit, between two words unless that would lose over half of it.

    >>> shortened("the morning train", 14)
    'the morning…'
    """
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit + 1)
    return text[: limit if space < 0 else space] + "…"


def is_debugging() -> bool:
    """Tell whether `TOKENLOUPE_DEBUG` asks for tracebacks. They may quote a user's text, so they are off by default."""
    return os.environ.get("TOKENLOUPE_DEBUG", "").lower() in {"1", "true", "yes", "on"}


@contextmanager
def as_user_error(message: str, kind: type[UserError] = UserError, fix: Fix | None = None) -> Iterator[None]:
    """Turn a library's exception into an error of this `kind`, with the library's message in place of `{reason}`.

    Put only the library's call in the block, or a bug of ours would be reported as the user's mistake.
    """
    try:
        yield
    except (UserError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not a subclass of Exception.
        level = logging.ERROR if is_debugging() else logging.DEBUG
        logging.getLogger("tokenloupe").log(level, "A library failed.", exc_info=True)
        reason = shortened(" ".join(str(error).split()), 240) or type(error).__name__
        raise kind(message.replace("{reason}", reason.rstrip(".")), fix) from error
