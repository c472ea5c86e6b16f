"""Draw tokens in colour for a notebook. Every colour is translucent, so it suits light and dark themes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from ..errors import UserError

NO_MATH = 'class="tex2jax_ignore mathjax_ignore"'
"""Turns MathJax off, or Jupyter would typeset the text between two dollar signs."""
_HUES = (210, 35, 145, 320, 265, 180)
_ABOVE_ZERO, _BELOW_ZERO = 210, 20
_FAINTEST, _STRONGEST = 0.1, 0.62
_MOST_SEGMENTS = 5000


@dataclass(frozen=True, repr=False)
class Html:
    """HTML that a notebook displays. Its `html` can also be written to a file."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


class Patch(NamedTuple):
    """A stretch that gets one colour: a segment of the text, or a special token that was added around it."""

    text: str
    tokens: list[int]
    is_cut: bool = False
    is_added: bool = False


class _Scale:
    """Maps values to colours: blue above zero, orange below, and stronger with the distance from zero."""

    def __init__(self, values: list[float]) -> None:
        self.values = values
        self._finite = sorted({value for value in values if math.isfinite(value)})
        low, high = (self._finite or [0])[0], (self._finite or [0])[-1]
        self._nearest = 0 if low < 0 < high or low == high else min(abs(low), abs(high))
        self._range = max(abs(low), abs(high)) - self._nearest or 1

    def colour(self, value: float) -> str:
        if math.isnan(value):
            return "transparent"
        strength = min(1, (abs(value) - self._nearest) / self._range)
        hue = _BELOW_ZERO if value < 0 or (value == 0 and self._finite[-1] == 0 > self._finite[0]) else _ABOVE_ZERO
        return f"hsl({hue} 90% 50% / {_FAINTEST + strength * (_STRONGEST - _FAINTEST):.2f})"

    def background(self, tokens: list[int]) -> str:
        """Return the CSS background for a segment's tokens, with one stripe for each if there are several."""
        colours = [self.colour(self.values[index]) for index in tokens]
        stripes = (f"{colour} {at / len(tokens):.0%} {(at + 1) / len(tokens):.0%}" for at, colour in enumerate(colours))
        return f"linear-gradient(to right,{','.join(stripes)})" if colours[1:] else colours[0]

    def legend(self) -> str:
        marks = self._finite
        if marks[5:]:
            marks = [marks[0] * (1 - step / 4) + marks[-1] * step / 4 for step in range(5)]
        marks = sorted({*marks, *filter(math.isinf, self.values)})
        return "".join(
            f'<span style="padding:1px 8px;background:{self.colour(mark)}">{mark:.4g}</span>' for mark in marks
        )


def drawn(
    title: str, count: int, ids: list[int], patches: Iterable[Patch], values: Iterable[float | None] | None
) -> Html:
    scale = None if values is None else _Scale(_numbers(values, len(ids)))
    spans = []
    patches = iter(patches)
    for place, (text, tokens, is_cut, is_added) in enumerate(islice(patches, _MOST_SEGMENTS)):
        if not tokens:
            hover, style = "", "opacity:.6"
        elif scale:
            pairs = ((ids[index], scale.values[index]) for index in tokens)
            hover = "&#10;".join(
                f"{'no value' if math.isnan(value) else f'{value:.6g}'} (id {id})" for id, value in pairs
            )
            style = f"background:{scale.background(tokens)};margin-right:1px"
        else:
            hover = " ".join(str(ids[index]) for index in tokens)
            style = f"background:hsl({_HUES[place % len(_HUES)]} 85% 60% / .3)"
        style += ";text-decoration:line-through" if is_cut else ";font-style:italic" if is_added else ""
        style += ";padding-left:.6em" if text.startswith(("\n", "\r")) else ""
        spans.append(f'<span title="{hover}" style="{style}">{escape(text)}</span>')
    more = f"… The first {_MOST_SEGMENTS:,} segments are shown." if next(patches, None) else ""
    legend = f'<span style="margin-left:1em;white-space:nowrap">{scale.legend()}</span>' if scale else ""
    return Html(
        f'<div {NO_MATH}><div style="margin-bottom:.4em">'
        f"<b>{escape(title)}</b>: {count:,} tokens{legend}</div>"
        f'<div dir="auto" style="white-space:pre-wrap;font-family:monospace;line-height:1.6">'
        f"{''.join(spans)}{more}</div></div>"
    )


def _numbers(values: Any, count: int) -> list[float]:
    try:
        given = values.tolist() if hasattr(values, "tolist") else values
        numbers = [math.nan if value is None else float(value + 0) for value in given]
    except (TypeError, ValueError) as error:
        raise UserError(
            "The values must be a flat list of numbers, one for each token. If you have a batch, pass one row."
        ) from error
    if len(numbers) != count:
        shifted = " If the first token has none, put None before them." if len(numbers) == count - 1 else ""
        raise UserError(f"There are {len(numbers):,} values for {count:,} tokens. Give one for each token.{shifted}")
    return numbers
