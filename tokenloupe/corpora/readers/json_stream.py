"""Read a JSON file of any size, one value at a time, with the standard library's decoder.

ijson streams too, but it turns half of a character into `?`, refuses the NaN that Python writes, and names no line.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from . import text
from .corpus_file import MAX_DOCUMENT_SIZE, CorpusFile, Records
from .text import broken

_SPACE = re.compile(r"\s*")


def not_json(error: Exception) -> str:
    """Word a decoder's error without its position, which is relative to our buffer and not to the file.

    >>> not_json(json.JSONDecodeError("Unterminated string starting at", '"cut off', 0))
    'it is not JSON (Unterminated string)'
    """
    reason = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
    return f"it is not JSON ({reason.removesuffix(' at').removesuffix(' starting')})"


class JsonStream:
    """JSON text that is read only as far as it is needed."""

    def __init__(self, file: CorpusFile) -> None:
        self._file, self._chunks = file, text.chunks(file)
        self._buffer, self._position, self._decoder = "", 0, json.JSONDecoder()
        self.lines_before = 0
        self.last = ""
        """The text of the value that was read last."""
        self.passed: list[str] | None = None
        """Set this to a list to collect all the text that is read, for copying it."""

    def _read_more(self) -> bool:
        rest = self._buffer[self._position :]
        if len(rest) > MAX_DOCUMENT_SIZE:
            raise self._file.too_large(self.lines_before + 1)
        more = list(islice(self._chunks, 1 + len(rest) // 2**19))
        if more:
            self._buffer, self._position = rest + "".join(more), 0
        return bool(more)

    def _skip(self, count: int) -> str:
        skipped = self._buffer[self._position : self._position + count]
        self.lines_before += skipped.count("\n")
        self._position += count
        if self.passed is not None:
            self.passed.append(skipped)
        return skipped

    def peek(self) -> str:
        """Skip white space and return the next character without consuming it. At the end, return an empty string."""
        while True:
            space = _SPACE.match(self._buffer, self._position)
            self._skip(len(space[0]) if space else 0)
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                line = self.lines_before + self._buffer.count("\n", self._position, error.pos)
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                if not (may_go_on and self._read_more()):
                    raise broken(self._file, line, not_json(error)) from error
            except (ValueError, RecursionError) as error:
                raise broken(self._file, self.lines_before, "it is too deep or too long") from error
            else:
                # A number at the end of the buffer may continue in the next chunk.
                if end > len(self._buffer) - 3 and isinstance(value, int | float) and self._read_more():
                    continue
                self.last = self._skip(end - self._position)
                return value

    def elements(self) -> Records:
        """Yield the elements of the array that comes next."""
        for _ in self._items("]"):
            yield self.lines_before, self.value()

    def keys(self) -> Iterator[str]:
        """Yield the keys of the object that comes next. The caller must read the value after each key."""
        for _ in self._items("}"):
            key = self.value()
            if not isinstance(key, str) or self.peek() != ":":
                raise broken(self._file, self.lines_before, "a key or its colon is missing")
            self._skip(1)
            yield key

    def _items(self, closing: str) -> Iterator[None]:
        self.peek()
        self._skip(1)
        while self.peek() != closing:
            yield
            if self.peek() not in {",", closing}:
                raise broken(self._file, self.lines_before, "a comma or the closing bracket is missing")
            if self.peek() == ",":
                self._skip(1)
                comma = len(self.passed or ()) - 1
                if self.peek() == closing and self.passed:  # No other program would load a copy with this comma.
                    del self.passed[comma]
        self._skip(1)
