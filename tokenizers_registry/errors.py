"""The errors that a user can mend. Each message names the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """Bad input. Every interface shows the message as it is, with no traceback."""


class UnknownNameError(UserError):
    """A name that matches nothing."""


class DownloadError(UserError):
    """A file that could not be fetched."""


class FormatError(UserError):
    """A file that is not what it should be."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names most like `name`, or nothing if none is close."""
    from rapidfuzz import fuzz, process

    matches = process.extract(
        name[:100], list(known), scorer=fuzz.WRatio, processor=str.lower, limit=3, score_cutoff=60
    )
    return f" Did you mean {', '.join(match for match, _, _ in matches)}?" if matches else ""


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it appears in a message: in quotes, and short."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")


@contextmanager
def blamed_on(message: str, kind: type[UserError] = UserError) -> Iterator[None]:
    """Turn a library's failure into `kind`, with the library's words in place of `{reason}`.

    A panic in a Rust library is a BaseException, so `except Exception` would miss it.
    """
    try:
        yield
    except (UserError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:240] or type(error).__name__
        raise kind(message.replace("{reason}", reason.rstrip("."))) from error
