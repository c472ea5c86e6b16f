"""Repair the offsets that libraries report, so that each token's span covers the text that it stands for."""

from collections.abc import Callable

import numpy as np

from ..text.graphemes import CONTINUES
from ..text.offsets import Spans, bounds, code_points, from_bytes
from ..text.pieces import WORD_MARKER, Kind
from ..text.tables import Table, character_table
from .base import Engine


class SpanRepair:
    """The repairs for one engine. Each method may change the given spans in place, and returns them."""

    def __init__(self, engine: Engine, normalize: Callable[[str], str]) -> None:
        import regex

        self._engine, continuation = engine, regex.compile(f"[{CONTINUES}]")
        self._starts_with_space = Table(lambda id: (engine.piece(id) or b"").startswith(b" "), engine.size)

        def is_space(character: str) -> bool:
            spelling = normalize(character)
            return character.isspace() or spelling.isspace() or spelling == WORD_MARKER

        self._is_space = character_table(is_space)
        self._is_absorbed = character_table(lambda mark: bool(continuation.match(mark) and normalize(mark).strip()))

    def place_markers(self, text: str, spans: Spans) -> Spans:
        """Make each word marker cover the space that it stands for, or an empty span if it stands for none.

        XLM-R puts a marker before `中文`, and its library gives the marker the span of `中`:

            token       ▁       中文
            reported    (0, 1)  (0, 2)
            repaired    (0, 0)  (0, 2)

        On `a b`, a library that splits at white space first reports (2, 3) for `▁b`. That becomes (1, 3).
        """
        ids, starts, ends = spans
        marked = np.flatnonzero(self._starts_with_space[ids])
        if not len(marked):
            return spans
        points = code_points(text + "\0")
        at_space = self._is_space[points[starts[marked]]] == 1
        next_starts = np.append(starts[1:], len(text) + 1)[marked]
        invented = (self._engine.piece_lengths[ids[marked]] == 1) & (~at_space | (next_starts <= starts[marked]))
        ends[marked[invented]] = starts[marked[invented]]

        previous_ends = np.append(0, np.maximum.accumulate(ends))[marked]
        after_gap = marked[(invented | ~at_space) & (previous_ends < starts[marked])]
        starts[after_gap] -= self._is_space[points[starts[after_gap] - 1]]
        return spans

    def cover_absorbed_marks(self, text: str, spans: Spans) -> Spans:
        """Extend a letter's tokens over a combining mark that normalization composed into that letter.

        NFKC turns `e` + U+0301 into `é`, whose offsets then end after the `e`. For `cafe´ x`:

            token       ▁café   ▁x
            reported    (0, 4)  (6, 7)    position 4, the accent, is in no token
            repaired    (0, 5)  (5, 7)
        """
        _, starts, ends = spans
        if text.isascii():
            return spans
        next_starts = np.append(starts[1:], len(text))
        before_gap = np.flatnonzero(ends < next_starts)
        for last in before_gap[self._is_absorbed[code_points(text)[ends[before_gap]]] == 1].tolist():
            end = int(ends[last])
            absorbed = self._is_absorbed[code_points(text[end : next_starts[last]] + " ")]
            first = last
            while first and ends[first - 1] == end and starts[first - 1] < end:
                first -= 1
            ends[first : last + 1] = end + int(absorbed.argmin())
        return spans

    def share_out_fallback_bytes(self, text: str, spans: Spans) -> Spans:
        """Give each byte token its own character. Unigram reports the whole unknown stretch for every one of them.

        If the vocabulary lacks `é` and `ñ`, the text `éñ` gives:

            token       <0xC3>  <0xA9>  <0xC3>  <0xB1>
            reported    (0, 2)  (0, 2)  (0, 2)  (0, 2)
            repaired    (0, 1)  (0, 1)  (1, 2)  (1, 2)
        """
        ids, starts, ends = spans
        is_first = np.append(True, (np.diff(starts) != 0) | (np.diff(ends) != 0))[: len(ids)]
        firsts = np.flatnonzero(is_first)
        stops = np.append(firsts[1:], len(ids))[: len(firsts)]
        shared = (stops - firsts > 1) & (ends[firsts] - starts[firsts] > 1)
        for first, stop in zip(firsts[shared].tolist(), stops[shared].tolist(), strict=True):
            run, origin = ids[first:stop], int(starts[first])
            data = text[origin : ends[first]].encode()
            if Kind.SPECIAL not in self._engine.kinds[run] and b"".join(self._engine.pieces(run.tolist())) == data:
                edges = bounds(self._engine.piece_lengths[run])
                own_starts, own_ends = from_bytes(data, edges[:-1], edges[1:])
                starts[first:stop], ends[first:stop] = own_starts + origin, own_ends + origin
        return spans
