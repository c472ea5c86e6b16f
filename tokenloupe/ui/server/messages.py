"""Turn an error into an HTTP status, and a message that is safe to show to a visitor."""

import errno
import logging
import re
import tempfile
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers_registry.errors import DownloadError, UnknownNameError, UserError, is_debugging, quoted
from tokenizers_registry.notices import Notice, Retry
from tokenizers_registry.system import home

from ..wording import buttons_for, for_the_page
from .limits import BusyError, TooLargeError

OUT_OF_STEP = "The page and the server do not match. Reload the page."
_STATUSES = {UnknownNameError: 404, TooLargeError: 413, DownloadError: 424, BusyError: 429, UserError: 400}
_WRONG_VALUES = {
    "int_type": "A whole number is needed. Type one.",
    "int_parsing": "{value} is not a whole number. Type one.",
    "int_parsing_size": "{value} is too large a number. Type a smaller one.",
    "int_from_float": "{value} is not a whole number. Type one.",
    "less_than": "{value} is too large. Type a number below {lt:,}.",
    "less_than_equal": "{value} is too large. Type a number up to {le:,}.",
    "greater_than": "{value} is too small. Type a number above {gt:,}.",
    "greater_than_equal": "{value} is too small. Type a number from {ge:,} up.",
    "too_long": "That is too many: the limit is {max_length:,}. Choose fewer.",
    "string_too_long": "{value} is too long: the limit is {max_length:,} characters. Shorten it.",
    "string_unicode": "The text holds half of a character. Delete it, and type it again.",
    "string_type": "{value} is not text. Send a string.",
    "list_type": "{value} is not a list. Send a JSON array.",
    "json_invalid": "The request is not JSON.",
}


def _is_full_disk(error: BaseException | None) -> bool:
    """Return whether a full disk caused the error, even if a library wrapped it in an error of its own."""
    if error is None:
        return False
    return getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT} or _is_full_disk(error.__cause__)


def status_for(error: BaseException) -> int:
    if _is_full_disk(error):
        return 507
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def invalid_argument(errors: Sequence[Mapping[str, Any]]) -> str:
    """Word the first of pydantic's errors plainly. An error that typing cannot cause means the page is out of date."""
    first = errors[0]
    return _WRONG_VALUES.get(first["type"], OUT_OF_STEP).format(value=quoted(first["input"]), **first.get("ctx", {}))


def message_for(error: BaseException) -> str:
    """Return the message for a visitor. It names the page's fields instead of flags, and hides the server's folders."""
    if is_debugging():
        logging.getLogger("tokenloupe").error("A call failed.", exc_info=error)
    if _is_full_disk(error):
        return (
            "The server's disk is full. Free some space there, or delete uploads that you do not need, and try again."
        )
    if not isinstance(error, UserError):
        # An exception's message may quote the visitor's text, so only its type and traceback are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("tokenloupe").error("%s in\n%s", type(error).__name__, place)
        return "Something failed inside tokenloupe. Try again; the server's log says where it happened."
    roots = "|".join(re.escape(str(root)) for root in (home(), tempfile.gettempdir()))
    return re.sub(rf"(?<![\w.])(?:{roots})/(?:[^\s/]+/)*", "", for_the_page(error))


def failure_of(error: BaseException) -> dict[str, Any]:
    """Describe the error as a `Failure` of `static/lib/fixes.js`. Only a temporary failure gets a Retry button."""
    notice = Notice(error if isinstance(error, UserError) else "")
    is_temporary = status_for(error) >= 429 or any(isinstance(fix, Retry) for fix in notice.fixes)
    details = getattr(error, "details", None)
    return {"error": message_for(error), "fixes": buttons_for(notice), "retry": is_temporary, "details": details}
