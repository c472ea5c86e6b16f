"""Read the metadata at the start of a GGUF file, and nothing after it.

The `gguf` package's reader cannot do this: it needs the whole file on disk, and takes seconds over a vocabulary.
The layout is in https://github.com/ggml-org/ggml/blob/master/docs/gguf.md.
"""

import struct
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import FormatError, quoted
from ..system.downloads import megabytes

MAGIC = b"GGUF"
MAX_BYTES = 100 * 2**20
"""The size limit for a header. The largest real ones, with 262,144 entries and their merges, are far smaller."""
_MOST_KEYS, _MOST_STRINGS = 10_000, 5_000_000
_BLOCK = 2**20

_STRING, _ARRAY = 8, 9
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
"""GGUF's numeric types, each with the letter that `struct` and NumPy use for it."""
_TENSOR_COUNT = slice(8, 16)


def is_gguf(path: Path) -> bool:
    """Tell whether a file is a GGUF file. Its content decides, because Ollama's files have no extension."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_header(path: Path) -> bytes:
    """Return a file's header, rewritten as a valid GGUF file with no tensors."""
    with path.open("rb") as file:
        return header_of(iter(partial(file.read, _BLOCK), b""), path.name)


def header_of(chunks: Iterable[bytes], name: str, max_bytes: int | None = None) -> bytes:
    """Do the same as `read_header` for a file that arrives in chunks. It reads no chunk beyond the header."""
    reader = _Reader(chunks, name, min(max_bytes or MAX_BYTES, MAX_BYTES))
    reader.metadata()
    header = reader.data[: reader.position]
    header[_TENSOR_COUNT] = bytes(8)
    return bytes(header)


def metadata_of(header: bytes, name: str) -> dict[str, Any]:
    """Parse a header into its values by key. Strings are `bytes`, and arrays of numbers are NumPy arrays."""
    return _Reader([header], name, MAX_BYTES).metadata()


class _Reader:
    """Parses a header, and takes the next chunk only when it needs more bytes."""

    def __init__(self, chunks: Iterable[bytes], name: str, max_bytes: int) -> None:
        self._chunks, self._name, self._max_bytes = iter(chunks), name, max_bytes
        self.data = bytearray()
        self.position = 0

    def metadata(self) -> dict[str, Any]:
        if self._take(len(MAGIC)) != MAGIC:
            raise FormatError(f"{self._name} is not a GGUF file: it does not start with GGUF. Download it again.")
        self._check_version(self._number("I"))
        self._number("Q")  # The number of tensors.
        if (count := self._number("Q")) > _MOST_KEYS:
            raise self._damaged(f"it claims {count:,} keys")
        values: dict[str, Any] = {}
        for _ in range(count):
            key = self._string().decode(errors="replace")
            if not key or key in values:
                raise self._damaged(f"it has the key {quoted(key)} twice" if key else "it has an empty key")
            values[key] = self._value(key)
        return values

    def _check_version(self, version: int) -> None:
        if version and not version & 0xFFFF:
            raise FormatError(f"{self._name} is a big-endian GGUF file. Give the usual, little-endian one.")
        if version not in (2, 3):
            raise FormatError(
                f"{self._name} is GGUF version {version}, and llama.cpp reads 2 and 3. Convert the model again."
            )

    def _value(self, key: str) -> Any:
        kind = self._number("I")
        if kind == _STRING:
            return self._string()
        if kind in _NUMBERS:
            return self._number(_NUMBERS[kind])
        if kind == _ARRAY:
            kind, count = self._number("I"), self._number("Q")
            if kind == _STRING:
                return self._strings(key, count)
            if kind in _NUMBERS:
                dtype = np.dtype(f"<{_NUMBERS[kind]}")
                return np.frombuffer(self._take(count * dtype.itemsize), dtype)
        raise self._damaged(f"{quoted(key)} has the unknown type {kind}")

    def _number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._take(struct.calcsize(f"<{code}")))[0]

    def _string(self) -> bytes:
        return self._take(self._number("Q"))

    def _strings(self, key: str, count: int) -> list[bytes]:
        """Read an array of strings. Most of a header is such arrays, so this avoids a method call for each string."""
        if count > _MOST_STRINGS:
            raise self._damaged(f"{quoted(key)} claims {count:,} strings")
        strings: list[bytes] = []
        length_at = struct.Struct("<Q").unpack_from
        while len(strings) < count:
            strings.append(self._string())  # This string may cross into the next chunk.
            block, end = bytes(self.data[self.position : min(self.position + _BLOCK, self._max_bytes)]), 0
            size = len(block)
            for _ in range(count - len(strings)):
                start = end + 8
                if start > size or (stop := start + length_at(block, end)[0]) > size:
                    break
                strings.append(block[start:stop])
                end = stop
            self.position += end
        return strings

    def _take(self, size: int) -> bytes:
        start, self.position = self.position, self.position + size
        if self.position > self._max_bytes:
            raise FormatError(
                f"{self._name} claims a header larger than the limit of {megabytes(self._max_bytes)}. "
                "It is probably damaged: download it again."
            )
        while len(self.data) < self.position:
            if (chunk := next(self._chunks, None)) is None:
                raise FormatError(f"{self._name} ends inside its header, so it was cut short. Download it again.")
            self.data += chunk
        return bytes(self.data[start : self.position])

    def _damaged(self, problem: str) -> FormatError:
        return FormatError(f"{self._name} has a damaged header: {problem}. Download it again.")
