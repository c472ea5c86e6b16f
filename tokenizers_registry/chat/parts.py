"""Work out which part of a request each token of its prompt comes from, and which the assistant is trained on."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..engines import Engine
from ..text.offsets import Spans, integers
from ..text.tables import Integers, Mask
from .base import LaidOut, Region, Stretch


class Part(NamedTuple):
    """A run of consecutive tokens that come from the same part of a chat.

    `kind` is `system`, `tools`, `user`, `assistant`, `tool_call`, `tool_result`, `image` or `template`.
    `message` is the index, in the request's own list, of the message that it comes from, if any.
    """

    kind: str
    message: int | None
    tokens: int


def parts_of(laid_out: LaidOut, spans: Spans) -> tuple[list[Part], list[Stretch]]:
    """Return the prompt's parts, and the stretch of text of each. A token that overlaps a region belongs to it."""
    regions = laid_out.regions
    owners = owners_of(regions, spans.starts, spans.ends)
    firsts = np.flatnonzero(np.diff(owners, prepend=-2))
    stops = np.append(firsts[1:], len(owners))[: len(firsts)]
    columns = spans.starts[firsts], spans.ends[stops - 1], owners[firsts], stops - firsts
    runs = list(zip(*(column.tolist() for column in columns), strict=True))
    if laid_out.prompt.unpublished:
        positions, counts = integers(laid_out.prompt.unpublished).T
        columns = positions, positions, owners_of(regions, positions, positions + 1), counts
        runs = sorted(runs + list(zip(*(column.tolist() for column in columns), strict=True)))
    if images := [attached for attached in laid_out.prompt.attachments if attached.tokens]:
        # An image has no text, so it gets an empty region of its own.
        runs += [(at, at, len(regions) + number, tokens) for number, (at, _, tokens) in enumerate(images)]
        regions = [*regions, *(Region(at, at, "image", media.message) for at, media, _ in images)]
        runs.sort(key=lambda run: (run[0], run[2] < len(laid_out.regions)))
    parts, stretches = [], []
    for origin, group in groupby(runs, lambda run: regions[run[2]][2:] if run[2] >= 0 else ("template", None)):
        starts, ends, _, sizes = zip(*group, strict=True)
        if not any(sizes):  # These only marked where a text ends, and an image has parted them from its tokens.
            continue
        message = None if origin[1] is None else laid_out.request.origin.listed_at(origin[1])
        parts.append(Part(origin[0], message, sum(sizes)))
        stretches.append((min(starts), max(ends)))
    return parts, stretches


def owners_of(regions: list[Region], starts: Integers, ends: Integers) -> Integers:
    """Return for each span the index of the first region that it overlaps, or -1 if there is none."""
    region_starts, region_ends = integers([region[:2] for region in regions]).reshape(-1, 2).T
    candidates = np.searchsorted(region_ends, starts, "right")
    overlaps = np.append(region_starts, np.iinfo(np.int32).max)[candidates] < ends
    return integers(np.where(overlaps, candidates, -1))


def assistant_mask(laid_out: LaidOut, spans: Spans, engine: Engine) -> Mask:
    """Return a mask of the tokens that the assistant wrote, including the token that ends each of its turns."""
    mask, text = np.zeros(len(spans.ids), bool), laid_out.prompt.text

    def is_special(index: int) -> bool:
        return index < len(mask) and int(spans.ids[index]) in engine.special_ids

    for start, end in laid_out.turns:
        first = int(np.searchsorted(spans.ends, start, "right"))
        if laid_out.prompt.generated is not None:
            mask[first : np.searchsorted(spans.starts, end)] = True
            continue
        stop = int(np.searchsorted(spans.starts, start + len(text[start:end].rstrip())))
        if stop > first and is_special(stop - 1) and spans.ends[stop - 1] > end:
            # The turn's end fell inside a token that merely starts like the expected one: `<|end|>` for `<|return|>`.
            stop = int(np.searchsorted(spans.starts, start + len(text[start : spans.starts[stop - 1]].rstrip())))
        # Some formats have no end token: the model stops by writing the first token of the next turn.
        if (stop <= first or not is_special(stop - 1)) and is_special(stop):
            stop += 1
        mask[first:stop] = True
    return mask
