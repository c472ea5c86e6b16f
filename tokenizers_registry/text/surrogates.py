"""Make any string fit to encode."""

import re

from ..errors import UserError

_SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str, notices: list[str]) -> str:
    """Replace each lone surrogate, which no engine accepts, with U+FFFD, and add a notice if there were any."""
    if not isinstance(text, str):
        raise UserError(f"Only text can be tokenized, not {type(text).__name__}. Pass a string.")
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        text, count = _SURROGATE.subn("\ufffd", text)
        notices.append(
            f"The text held {count} broken character{'s' if count > 1 else ''} (lone surrogates), replaced by U+FFFD."
        )
    return text
