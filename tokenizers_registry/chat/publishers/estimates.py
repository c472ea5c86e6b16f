"""Build a stand-in prompt for a model whose layout is not published, from the texts that its estimate counts."""

from collections.abc import Sequence

import numpy as np

from ...engines import Engine
from ...text.offsets import Spans
from ..base import Prompt


class Writer:
    """Collects the counted texts, each encoded by itself. The separators between them are only for display."""

    def __init__(self, engine: Engine, text_only: bool, plain: bool = True) -> None:
        self._engine, self._text_only, self._plain = engine, text_only, plain
        self._texts: list[str] = []
        self._counted: list[tuple[str, int]] = []
        self._size = 0
        self.unpublished: list[tuple[int, int]] = []

    def write(self, text: str, then: str = "\n", adding: int = 0) -> None:
        """Append a counted text and the separator `then`. `adding` is how many extra tokens the rule charges here."""
        self._counted.append((text, self._size))
        if adding:
            self.unpublished.append((self._size, adding))
        self._texts += [text, then]
        self._size += len(text) + len(then)

    def write_line(self, texts: Sequence[object], adding: int = 0) -> None:
        """Append the values that are strings as one line, separated by spaces. Other values are skipped."""
        kept = [text for text in texts if isinstance(text, str)]
        for number, text in enumerate(kept, 1):
            self.write(text, "\n" if number == len(kept) else " ", adding if number == 1 else 0)

    def prompt(self, notices: list[str], is_too_low: bool) -> Prompt:
        spans = None if self._text_only else self._spans()
        text = "".join(self._texts)
        return Prompt(text, spans, self.unpublished, notices=notices, is_estimate=True, is_too_low=is_too_low)

    def _spans(self) -> Spans:
        texts, positions = zip(*self._counted, strict=True)
        known = {text: self._engine.locate(text, self._plain) for text in set(texts)}
        ids, starts, ends = map(np.concatenate, zip(*map(known.__getitem__, texts), strict=True))
        shifts = np.repeat(positions, [len(known[text].ids) for text in texts]).astype(starts.dtype)
        return Spans(ids, starts + shifts, ends + shifts)
