"""Read one of a tokenizer's files, and record which of the files beside it are read too."""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import webencodings

from ..errors import FormatError
from ..system.memory import no_garbage_collection
from .gguf_header import MAGIC, read_header
from .source import COMPANIONS

START_BYTES = 8192


class TokenizerFile:
    """One file, read as bytes, text or JSON, with errors that name it."""

    def __init__(self, path: Path, alone: bool = False) -> None:
        """With `alone`, companion files such as `tokenizer_config.json` are ignored."""
        self.path = path
        self.name = path.name
        self.alone = alone
        self.shapes_tokens = True
        """Whether the file is part of the fingerprint. A file that only chats need is not."""
        self.partners: list[TokenizerFile] = []
        """The other files that were opened with `partner`."""

    def error(self, *problem: object) -> FormatError:
        return FormatError(self.name, *problem)

    @cached_property
    def data(self) -> bytes:
        """Read the file's bytes. For a GGUF file, read only the header."""
        return read_header(self.path) if self.start.startswith(MAGIC) else self._read()

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def start(self) -> bytes:
        """Read just enough to recognise the format, because the file may hold a model's weights."""
        return self._read(START_BYTES)

    def _read(self, size: int = -1) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}. Check the path and its permissions.") from error

    @cached_property
    def head(self) -> str:
        """Return the start of the file as text."""
        return _as_text(self.start, "replace")

    @cached_property
    def text(self) -> str:
        """Return the file's text, with `\\n` line ends and no byte-order mark."""
        try:
            return _as_text(self.data, "strict")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise self.error(f"is not UTF-8 text (line {line}). Save it as UTF-8, or copy it again.") from error

    @property
    def lines(self) -> list[str]:
        return self.text.rstrip(" \t\n").split("\n")

    @property
    def is_json(self) -> bool:
        return bool(re.match(r'\s*\{\s*("|\}\s*$)', self.head))

    @cached_property
    def json(self) -> dict[str, Any]:
        try:
            with no_garbage_collection():
                value = json.loads(self.text)
        except json.JSONDecodeError as error:
            raise self.error(
                f"is not valid JSON: {error.msg} (line {error.lineno}). If it was cut short, copy it again."
            ) from error
        except (RecursionError, ValueError) as error:
            raise self.error("holds JSON that is too deep or too large to be a tokenizer.") from error
        if not isinstance(value, dict):
            raise self.error("must hold a JSON object.")
        return value

    def partner(self, name: str, shapes_tokens: bool = True) -> "TokenizerFile | None":
        """Open another file in or below the same folder, and record it as part of the tokenizer. None if missing."""
        path = self.path.parent / name
        if not path.is_file() or (self.alone and name in COMPANIONS):
            return None
        if all(partner.path != path for partner in self.partners):
            self.partners.append(TokenizerFile(path))
            self.partners[-1].shapes_tokens = shapes_tokens
        return next(partner for partner in self.partners if partner.path == path)

    def config(self, name: str = "tokenizer_config.json", shapes_tokens: bool = True) -> dict[str, Any]:
        """Return the content of a JSON file beside this one, or {} if there is no such file."""
        partner = self.partner(name, shapes_tokens)
        return partner.json if partner else {}


def _as_text(data: bytes, errors: str) -> str:
    text: str = webencodings.decode(data, "utf-8", errors)[0]
    return text.replace("\r\n" if "\n" in text else "\r", "\n")
