"""The `.model` file of minbpe and xsbpe: a pattern, special tokens, and the merges as pairs of ids."""

import re

from ..engines.base import MAX_ID
from ..errors import quoted
from ..explain import bpe
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from .base import Contents

_LONGEST_PIECE = 4096


def recognises(file: TokenizerFile) -> bool:
    return bool(re.match(r"(minbpe|xsbpe) v\d", file.head))


def read(file: TokenizerFile, options: Options) -> Contents:
    from ..engines import patterns
    from ..engines.ranks import RankEngine
    from .rank_file import pattern_of

    lines = file.lines
    if lines[0].strip() not in {"minbpe v1", "xsbpe v1"}:
        raise file.error(f"starts with {quoted(lines[0])}. Only `minbpe v1` and `xsbpe v1` can be read.")
    if len(lines) < 3 or not re.fullmatch(r"[0-9]{1,7}", lines[2].strip()) or len(lines) < 3 + int(lines[2]):
        raise file.error("must give the number of special tokens on line 3, then each of them. Copy the whole file.")
    first_merge = 3 + int(lines[2])
    pieces, merges = _merges(file, lines, first_merge)
    special_tokens = {}
    for number, line in enumerate(lines[3:first_merge], 4):
        match = re.fullmatch(r"(.+) ([0-9]{1,9})", line.strip())
        if not match or not len(pieces) <= int(match[2]) < MAX_ID:
            raise file.error(f"line {number} must be a special token and an id from {len(pieces)} on: {quoted(line)}.")
        special_tokens[match[1]] = int(match[2])

    # minbpe merges only listed pairs, whereas tiktoken merges any two neighbours that spell an entry. The two agree on
    # every entry whose own bytes encode to it (see `engines/fast_counter/recipes.py`), so tiktoken gets only those.
    reachable = {id for id, piece in enumerate(pieces) if _encoded(piece, merges) == [id]}
    own_pattern = lines[1].rstrip()  # As minbpe does.
    pattern = pattern_of(options["pattern"]) if "pattern" in options else own_pattern
    engine = RankEngine(
        {piece: id for id, piece in enumerate(pieces) if id in reachable},
        pattern or patterns.WHOLE_TEXT,
        special_tokens,
        reserved={id: piece for id, piece in enumerate(pieces) if id not in reachable},
    )
    derived = [] if "pattern" in options or own_pattern == lines[1] else [own_pattern]
    return Contents(engine, settings={"pattern": options.get("pattern", pattern)}, derived=derived)


def _merges(file: TokenizerFile, lines: list[str], first: int) -> tuple[list[bytes], dict[tuple[int, int], int]]:
    pieces = [bytes([byte]) for byte in range(256)]
    merges = {}
    for number, line in enumerate(lines[first:], first + 1):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s*", line)
        if not match:
            raise file.error(f"line {number} is not a pair of ids: {quoted(line)}. If it was cut short, copy it again.")
        left, right = int(match[1]), int(match[2])
        if max(left, right) >= len(pieces):
            raise file.error(
                f"line {number} merges id {max(left, right)}, which does not exist: only ids below {len(pieces)} "
                "are defined by then. Copy the file again."
            )
        merges[left, right] = len(pieces)
        pieces.append(pieces[left] + pieces[right])
        if len(pieces[-1]) > _LONGEST_PIECE:
            raise file.error(f"line {number} makes a token of over {_LONGEST_PIECE:,} bytes. Train with fewer merges.")
    return pieces, merges


def _encoded(piece: bytes, merges: dict[tuple[int, int], int]) -> list[int]:
    ids = list(piece)
    for _, _, merged in bpe.merges(ids, lambda *pair: merges.get(pair), lambda *pair: merges[pair]):
        ids = merged
    return ids
