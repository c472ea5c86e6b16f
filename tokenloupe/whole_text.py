"""Read a file or a pipe as one text, with its line ends unchanged."""

import codecs
from pathlib import Path

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

START_BYTES = 8000
"""The number of bytes from the start of a file that `is_binary` looks at."""
WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decoded(data: bytes, name: str) -> str:
    """Decode bytes as UTF-8, or in the encoding that their byte-order mark names. The mark itself is dropped."""
    try:
        return data.decode(
            next((encoding for mark, encoding in WIDE_MARKS.items() if data.startswith(mark)), "utf-8-sig")
        )
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name} is not UTF-8 text (line {line}). Convert it to UTF-8 first.") from error


def is_binary(start: bytes) -> bool:
    """Tell whether a file is binary, as git does: by a zero byte near its start."""
    return b"\0" in start and not start.startswith(tuple(WIDE_MARKS))


def read(path: Path, name: str) -> str:
    """Read one text file. `name` is what an error calls it."""
    if path.is_dir():
        raise UserError(f"{name} is a folder. Give a file.")
    if not path.exists():
        raise UserError(f"There is no file {quoted(name, 200)}. Check the path.")
    if is_binary((data := path.read_bytes())[:START_BYTES]):
        raise UserError(f"{name} is a binary file, so it has no tokens. Give a text file.")
    return decoded(data, name)
