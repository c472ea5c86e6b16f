"""Convert a token's bytes to and from the ways in which they are written as text."""

import codecs
import re
from enum import IntEnum


class Kind(IntEnum):
    TEXT = 0
    BYTES = 1
    UNKNOWN = 2
    SPECIAL = 3

    @property
    def label(self) -> str:
        return self.name.lower()


WORD_MARKER = "▁"
BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")

# GPT-2's byte alphabet: a printable Latin-1 byte stands for itself, and the others take the letters from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = sorted(set(range(256)) - set(_PRINTABLE))
_LETTERS = "".join(chr(byte if byte in _PRINTABLE else 0x100 + _HIDDEN.index(byte)) for byte in range(256))
_BYTES = {ord(letter): byte for byte, letter in enumerate(_LETTERS)}
_STRAY_BYTES = {0xDC00 + byte: f"<0x{byte:02X}>" for byte in range(0x80, 0x100)}


def to_alphabet(piece: bytes) -> str:
    """Spell bytes in GPT-2's byte alphabet, as a byte-level vocabulary does.

    >>> to_alphabet(" án".encode())
    'ĠÃ¡n'
    """
    return codecs.charmap_decode(piece, "strict", _LETTERS)[0]


def from_alphabet(spelling: str) -> bytes:
    """Convert a spelling in GPT-2's byte alphabet to bytes. A spelling with other letters is taken as UTF-8."""
    try:
        return codecs.charmap_encode(spelling, "strict", _BYTES)[0]
    except UnicodeEncodeError:
        return spelling.encode()


def readable(piece: bytes) -> str:
    """Decode a piece for display, and write each byte that is not a whole character as `<0xF0>`.

    >>> readable(" 😀".encode()[:-1])
    ' <0xF0><0x9F><0x98>'
    """
    try:
        return piece.decode()
    except UnicodeDecodeError:
        return piece.decode(errors="surrogateescape").translate(_STRAY_BYTES)


def spelt(piece: str) -> list[bytes]:
    """List the bytes that a written piece may mean, whether `readable` or a tokenizer's own file wrote it.

    >>> spelt(" <0xF0>")[1], spelt("▁a")[-1], spelt("Ġa")[-1]
    (b' \\xf0', b' a', b' a')
    """
    own = piece.encode(errors="surrogatepass")
    meant = [own, re.sub(BYTE_PIECE.pattern.encode(), lambda byte: bytes.fromhex(byte[1].decode()), own)]
    if WORD_MARKER in piece:
        return [*meant, own.replace(WORD_MARKER.encode(), b" ")]
    # Only `Ġ` and `Ċ` are taken as a sign of the byte alphabet, whose other letters, such as `č`, are in everyday use.
    return [*meant, from_alphabet(piece)] if re.search("[ĠĊ]", piece) else meant


def is_fragment(piece: bytes) -> bool:
    """Tell whether the piece holds part of a character."""
    try:
        piece.decode()
    except UnicodeDecodeError:
        return True
    return False
