"""Pack a `Tokenization` into the compact form that `static/playground/result.js` reads.

The form has a JSON header's length in four bytes, the header, and the columns that it lists, each padded to a
multiple of four bytes. Three columns have a row for each segment (`lengths` in UTF-16 units, `counts` of tokens, and
`flags`); `ids` has one for each token. A token that the tokenizer added is a segment of no length.
"""

import json
from enum import IntFlag
from typing import Any

import numpy as np

from tokenizers_registry import Tokenization
from tokenizers_registry.chat import LaidOut
from tokenizers_registry.text import Integers, Kind, Mask, bounds, grapheme_boundaries, integers, readable, to_utf16
from tokenizers_registry.tokenization import TokenSequence

from ...model_input import is_only_normalized
from ..wording import for_the_page
from .chat_parts import chat_parts
from .diffs import diff

LONGEST_DRAWN = 2000
"""A longer segment is sent in parts, because a browser lays out a whole span at once."""


class Flag(IntFlag):
    BYTES = 1
    UNKNOWN = 2
    SPECIAL = 4
    TRUNCATED = 8
    TEMPLATE = 16
    ADDED = 32
    SECOND = 64
    CONTINUED = 128


def pack_result(result: Tokenization, typed: str, with_pieces: bool, **more: object) -> bytes:
    """Pack a result for the page. `typed` is the text that the page already has, and `more` goes into the header."""
    parts = [
        _of_sequence(result, result.sequences[slot.sequence], slot.sequence)
        if slot.sequence is not None
        else (integers([0]), integers([1]), integers([Flag.ADDED | Flag.SPECIAL]))
        for slot in result.layout
    ]
    ids = result.id_array if result.engine.has_ids else integers()
    lengths, counts, flags = (np.concatenate(column) for column in zip(*parts, strict=True))
    columns = {"lengths": lengths, "counts": counts, "flags": flags, "ids": ids}
    packed = {name: column.astype(np.min_scalar_type(column.max(initial=0))) for name, column in columns.items()}
    listed = [[name, column.itemsize, len(column)] for name, column in packed.items()]
    header = json.dumps({**_header(result, ids, typed, with_pieces), **more, "columns": listed}).encode()
    blocks = [header, *(column.tobytes() for column in packed.values())]
    return len(header).to_bytes(4, "little") + b"".join(block + b" " * (-len(block) % 4) for block in blocks)


def _header(result: Tokenization, ids: Integers, typed: str, with_pieces: bool) -> dict[str, Any]:
    text = "".join(result.sequences[slot.sequence].text for slot in result.layout if slot.sequence is not None)
    is_truncated = any(sequence.cut for sequence in result.sequences)
    # Special tokens that stand for no text are drawn by name, so their pieces always come along.
    engine = result.engine
    named = np.unique(ids if with_pieces or not engine.has_ids else ids[result.kinds == Kind.SPECIAL]).tolist()
    return {
        "name": result.tokenizer,
        "text": None if text == typed else text,
        "count": result.count,
        "isEstimate": result.is_estimate,
        "isTooLow": result.is_too_low,
        "hasIds": engine.has_ids,
        "fromIds": result.from_ids,
        "characters": len(text),
        "bytes": len(text) if text.isascii() else len(text.encode()),
        "isCut": is_truncated,
        "lossless": is_truncated or result.lossless,
        "isNormalized": not is_truncated and is_only_normalized(result),
        "diff": None if is_truncated or result.lossless is not False else _what_changed(result),
        **chat_parts(result),
        "typeRuns": [[slot.type_id, len(result.slot_ids(slot))] for slot in result.layout]
        if result.sequences[1:] and engine.has_ids
        else [],
        "pieces": {id: [readable(engine.piece(id) or b""), engine.kind(id).label] for id in named},
        "hasPieces": with_pieces,
        "notices": [*map(for_the_page, result.notices)],
    }


def _what_changed(result: Tokenization) -> Any:
    before = "\n".join(sequence.text for sequence in result.sequences)
    return diff(before, "\n".join(result.decoded_sequences), result.engine.unknown_text)


def _of_sequence(result: Tokenization, sequence: TokenSequence, number: int) -> tuple[Integers, Integers, Integers]:
    boundaries, firsts = sequence.segments

    def holds(tokens: Mask) -> Mask:
        return np.diff(bounds(tokens)[firsts]) > 0

    counts = np.diff(firsts)
    flags: Integers = np.full(len(counts), Flag.SECOND if number else 0, np.uint8)
    if result.engine.has_ids:
        kinds = result.engine.kinds[sequence.spans.ids]
        for kind in Kind.BYTES, Kind.UNKNOWN, Kind.SPECIAL:
            if (is_kind := kinds == kind).any():
                flags[holds(is_kind)] |= Flag[kind.name].value
        if sequence.cut:
            flags[sequence.truncated_segments] |= Flag.TRUNCATED.value
        if result.from_template is not None:
            flags[holds(result.from_template) & ~holds(~result.from_template)] |= Flag.TEMPLATE.value
    elif result.chat:
        boundaries, counts, flags = _of_counted_chat(result.chat.laid_out)

    if len(extra := _boundaries_inside_long_segments(sequence.text, boundaries)):
        places = np.searchsorted(boundaries, extra)
        flags = np.insert(flags, places, flags[places - 1] | Flag.CONTINUED.value)
        boundaries, counts = np.insert(boundaries, places, extra), np.insert(counts, places, 0)
    return np.diff(to_utf16(sequence.text, boundaries)), counts, flags


def _of_counted_chat(laid_out: LaidOut) -> tuple[Integers, Integers, Integers]:
    """Return the boundaries, counts and flags of a chat that has no ids. Each text of the request is one segment."""
    starts, ends = integers([region[:2] for region in laid_out.regions]).reshape(-1, 2).T
    boundaries = np.unique(np.concatenate([starts, ends, [0, len(laid_out.prompt.text)]]))
    # An image has no text, so its tokens go with what comes before the text of its message.
    images = [(attached.position - 1, attached.tokens) for attached in laid_out.prompt.attachments]
    positions, tokens = integers([*laid_out.prompt.unpublished, *images]).T
    counts = np.bincount(boundaries[1:-1].searchsorted(positions, "right"), tokens, len(boundaries) - 1)
    return boundaries, integers(counts), np.where(np.isin(boundaries[:-1], starts), 0, Flag.TEMPLATE.value)


def _boundaries_inside_long_segments(text: str, boundaries: Integers) -> Integers:
    extra: list[int] = []
    for index in np.flatnonzero(np.diff(boundaries) > LONGEST_DRAWN).tolist():
        inside = np.flatnonzero(grapheme_boundaries(text[boundaries[index] : boundaries[index + 1]]))[1:-1]
        extra += (boundaries[index] + inside[LONGEST_DRAWN - 1 :: LONGEST_DRAWN]).tolist()
    return integers(extra)
