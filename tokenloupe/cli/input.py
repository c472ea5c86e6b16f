"""Read a command's text from an argument, a file or standard input."""

import sys
from pathlib import Path

from tokenizers_registry import UserError

from ..whole_text import decoded


def read_input(
    text: str | None, file: Path | None = None, missing: str = "Give it as an argument, or pipe it in."
) -> str:
    if text is not None and file is not None:
        raise UserError("Both a text and --file were given. Give one of them.")
    if text is not None:
        return text
    if file is None and sys.stdin.isatty():
        raise UserError("There is no input.", missing)
    return decoded(file.read_bytes() if file else sys.stdin.buffer.read(), str(file or "The input"))
