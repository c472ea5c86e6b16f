"""Build a text and its spans from tokens, for prompts and pasted ids, which have no input text to point into."""

import codecs
from collections.abc import Sequence

import numpy as np

from .offsets import Spans, bounds, integers
from .tables import Integers


def spell(ids: Integers, pieces: Sequence[bytes]) -> tuple[str, Spans]:
    """Join the pieces into a text, and find each one's span. Invalid bytes become U+FFFD, as in `bytes.decode`."""
    data = b"".join(pieces)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return spell_piece_by_piece(ids, pieces)
    edges = bounds(integers(list(map(len, pieces))))
    is_inside = np.frombuffer(data + b" ", np.uint8) & 0xC0 == 0x80
    begun = bounds(~is_inside)[edges]  # At each edge, the characters that have begun. The last may not have ended.
    starts = (begun - is_inside[edges])[:-1]
    return text, Spans(ids, integers(starts), integers(np.where(np.diff(edges), begun[1:], starts)))


def spell_piece_by_piece(ids: Integers, pieces: Sequence[bytes]) -> tuple[str, Spans]:
    """Do what `spell` does, much more slowly, for bytes that may not be valid UTF-8."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    size = 0
    for piece in pieces:
        waiting = decoder.getstate()[0]
        abandoned = bool(waiting and piece) and len((waiting + piece[:1]).decode(errors="replace")) > 1
        starts.append(size + abandoned)
        parts.append(decoder.decode(piece))
        size += len(parts[-1])
        ends.append(size + bool(piece and decoder.getstate()[0]))
    return "".join(parts) + decoder.decode(b"", final=True), Spans(ids, integers(starts), integers(ends))
