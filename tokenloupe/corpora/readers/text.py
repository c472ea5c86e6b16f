"""Turn a file's bytes into text: decompress, decode strictly, and end every line with `\\n`."""

import codecs
import importlib
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from tokenizers_registry.errors import FormatError, as_user_error
from tokenizers_registry.notices import Argument, Notice

from ...whole_text import WIDE_MARKS
from .corpus_file import MAX_DOCUMENT_SIZE, BinaryFileError, BrokenRecord, CorpusFile, Records

_BLOCK = 2**19
_MODULES = {rb"\x1f\x8b": "gzip", rb"\xfd7zXZ": "lzma", rb"BZh\d(1AY|\x17rE)": "bz2", rb"\x28\xb5\x2f\xfd": "zstd"}
_MARKS = WIDE_MARKS | {codecs.BOM_UTF8: "utf-8"}
_NAME_ENCODING = Argument("Name its encoding with {}.", "encoding")
SKIP_BAD = Argument("Or {} to leave such records out.", "skip_bad", True)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_BINARY = re.compile(rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|PK\x03\x04")


def with_compression(file: CorpusFile) -> CorpusFile:
    with file.path.open("rb") as stream:
        magic = stream.read(8)
    return replace(file, compression=next((name for start, name in _MODULES.items() if re.match(start, magic)), ""))


def inspect(file: CorpusFile, encoding: str | None) -> CorpusFile:
    file = with_compression(file)
    head = next(blocks(file, 8192), b"")[:8192]
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    encoding = marked or codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    if _BINARY.match(head) or (b"\0" in head and not encoding.startswith(("utf-16", "utf-32"))):
        raise BinaryFileError(
            f"{file.name} is binary, not text. Give text, JSON, CSV, xlsx or Parquet, and unpack an archive first.",
            None
            if encoding.startswith("utf-16")
            else Argument("If it is UTF-16 with no byte-order mark, {}.", "encoding", "utf-16-le"),
        )
    return replace(file, encoding=encoding)


def opened(file: CorpusFile) -> Any:
    """Open the whole file as a stream of decompressed bytes."""
    with as_user_error(f"{file.name} cannot be read: {{reason}}. Check that it is whole and readable.", FormatError):
        return open_compressed(file.path, file.compression, "rb")


def open_compressed(path: Path, compression: str, mode: str) -> Any:
    """Open a binary stream. `compression` is the name of a module such as `gzip`, or is empty for a plain file."""
    if compression != "zstd":
        return importlib.import_module(compression or "io").open(path, mode)
    import pyarrow  # The standard library has zstd only from Python 3.14.

    return (pyarrow.CompressedInputStream if mode == "rb" else pyarrow.CompressedOutputStream)(str(path), "zstd")


def blocks(file: CorpusFile, size: int = _BLOCK) -> Iterator[bytes]:
    """Yield the decompressed bytes of the file's range, in blocks."""
    with opened(file) as stream:
        end = None
        if file.end is not None:
            start, end = _line_start(stream, file.start, file.end), _line_start(stream, file.end, None)
            stream.seek(start)
            end = start if start >= file.end else end
        with as_user_error(f"{file.name} is damaged or cut short: {{reason}}. Copy it again.", FormatError):
            while block := stream.read(size if end is None else min(size, end - stream.tell())):
                yield block


def _line_start(stream: io.BufferedReader, position: int, give_up_at: int | None) -> int:
    """Return the first offset at or after `position` at which a line begins."""
    if position == 0:
        return 0
    stream.seek(position - 1)
    while (line := stream.readline(_BLOCK)) and not line.endswith(b"\n"):
        if give_up_at is not None and stream.tell() >= give_up_at:
            break
    return stream.tell()


def line_number(file: CorpusFile, lines_before: int) -> int:
    """Convert a line's place in a range to its number in the file. This rereads the file, so use it only in errors."""
    earlier = chunks(replace(file, start=0, end=file.start)) if file.start else ()
    return sum(chunk.count("\n") for chunk in earlier) + lines_before + 1


def broken(file: CorpusFile, lines_before: int, problem: str, fix: object = "Fix or remove it.") -> FormatError:
    return file.error(f"has a broken record at line {line_number(file, lines_before)}: {problem}.", fix)


def bad_record(file: CorpusFile, lines_before: int, problem: str, raw: object, fix: object = "Fix it.") -> BrokenRecord:
    """Return a placeholder for a record that cannot be read if the file has `skip_bad`, and otherwise raise."""
    if not file.skip_bad:
        raise broken(file, lines_before, problem, Notice(fix, SKIP_BAD))
    return BrokenRecord.of(problem, raw)


def undecodable(file: CorpusFile, raw: str) -> BrokenRecord | None:
    """Return a broken record if the text has undecodable bytes, which the decoder lets through under `skip_bad`."""
    if file.skip_bad and not raw.isascii() and (match := _ESCAPED_BYTE.search(raw)):
        return BrokenRecord.of(f"it is not {file.encoding.upper()} (byte 0x{ord(match[0]) - 0xDC00:02X})", raw)
    return None


def chunks(file: CorpusFile) -> Iterator[str]:
    encoding = "utf-8-sig" if file.encoding == "utf-8" and not file.start else file.encoding
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    lines = 0
    try:
        for decoded in codecs.iterdecode(blocks(file), encoding, "surrogateescape" if file.skip_bad else "strict"):
            chunk = newlines.decode(decoded)
            lines += chunk.count("\n")
            yield chunk
    except UnicodeDecodeError as error:
        sound = error.object[: error.start].decode(file.encoding, "ignore")
        line = line_number(file, lines + newlines.decode(sound, final=True).count("\n"))
        cause = f"is not {file.encoding.upper()} at line {line} (byte 0x{error.object[error.start]:02X})."
        on_windows = Argument("If Windows saved it, {}.", "encoding", "cp1252")
        raise file.error(cause, _NAME_ENCODING, None if file.encoding == "cp1252" else on_windows) from error
    except UnicodeError as error:
        raise file.error(f"is not {file.encoding.upper()}: {error}.", _NAME_ENCODING) from error
    yield newlines.decode("", final=True)


def lines(file: CorpusFile) -> Iterator[str]:
    """Yield every line without its end. `str.splitlines` would also cut at U+0085 and U+2028."""
    begun: list[str] = []
    count = 0
    for chunk in chunks(file):
        first, *rest = chunk.split("\n")
        begun.append(first)
        if len(begun) > 16 and sum(len(piece.encode(errors="replace")) for piece in begun) > MAX_DOCUMENT_SIZE:
            raise file.too_large(line_number(file, count))
        if rest:
            yield "".join(begun)
            begun = [rest.pop()]
            yield from rest
            count += len(rest) + 1
    yield "".join(begun)


def line_records(file: CorpusFile) -> Records:
    """Yield a record for every line, even a blank one, so that a record's number is its line number."""
    for place, (line, following) in enumerate(pairwise(chain(lines(file), [None]))):
        if line or following is not None:  # A final line end does not start another line.
            yield place, undecodable(file, line or "") or line


def file_records(file: CorpusFile) -> Records:
    pieces, size = [], 0
    for chunk in chunks(file):
        pieces.append(chunk)
        size += len(chunk.encode(errors="replace"))
        if size > MAX_DOCUMENT_SIZE:
            raise file.too_large(1)
    whole = "".join(pieces)
    yield 0, undecodable(file, whole) or whole
