"""Turn what a user typed into the corpora, weights, measure and baseline of a board."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from ..corpora import CorpusInfo, CorpusSource, presets
from ..measuring.results import MeasuredCorpus, Results, look_up
from ..read_options import ReadOptions
from . import measures
from .board import Board, rank
from .naming import needed_row

Weights = str | Sequence[float] | None
"""Weights are given as numbers, or as text such as `70,30`."""


@dataclass(frozen=True)
class Selection:
    """The distinct corpora that a user chose, with their weights and the results to rank by."""

    results: Results
    corpora: list[CorpusInfo]
    weights: list[float] | None
    notices: list[str]
    sources: dict[str, CorpusSource]
    """The user's own files and folders among the corpora, by name."""

    def board(self, measure: str | Sequence[str] = measures.DEFAULT, baseline: str | None = None) -> Board:
        """Rank the tokenizers by the first measure. The boards for any further measures are in its `others`."""
        name = measures.DEFAULT_BASELINE
        if baseline:
            name = needed_row(baseline, [info.name for info in self.results.tokenizers()], "baseline")
        given = (measure if isinstance(measure, str) else ",".join(measure)).replace(",", " ").split()
        chosen = dict.fromkeys(map(measures.named, given or [measures.DEFAULT]))
        first, *others = (rank(self.corpora, ranked_by, self.results, self.weights, name) for ranked_by in chosen)
        for board in (first, *others):
            board.baseline_typed, board.resampled = (baseline or "").strip(), first.resampled
        first.others = others
        return first


def select(
    names: Sequence[str | CorpusInfo],
    results: Results,
    weights: Weights = None,
    read_options: ReadOptions | None = None,
    on_missing: Callable[[str, UserError], None] | None = None,
) -> Selection:
    """Look up the named corpora, or the default ones if there are no names.

    Args:
        names: Each is a name to look up, or a corpus to take as it is.
        weights: One for each name.
        read_options: If given, a name may be any path. Otherwise it must be built in or measured already.
        on_missing: Is told of each corpus that is unknown or has changed, which is then left out. Without it, such a
            corpus is an error.
    """
    names = names or presets()["Default"]
    numbers = _checked(weights, len(names))
    weighted: dict[CorpusInfo, float] = {}
    notices: list[str] = []
    sources: dict[str, CorpusSource] = {}
    for name, weight in zip(names, numbers or [1] * len(names), strict=True):
        try:
            found = look_up(results, name, read_options) if isinstance(name, str) else MeasuredCorpus(name)
        except UserError as error:
            if on_missing is None:
                raise
            on_missing(str(name), error)
            continue
        info = _titled(found.info)
        weighted[info] = weighted.get(info, 0) + weight
        if found.source:
            sources[info.name] = found.source
        notices += filter(None, [found.notice])
    return Selection(results, list(weighted), list(weighted.values()) if numbers else None, notices, sources)


def upload_title(name: str) -> str:
    """Return an upload's file name, without its prefix and the reading options that follow it in brackets.

    >>> upload_title("upload:tickets (1).csv (body; with a header)"), upload_title("upload:notes (old)")
    ('tickets (1).csv', 'notes (old)')
    """
    return re.sub(r"(\.\w+(?: and [\d,]+ more)?) \(.*\)$", r"\1", name.removeprefix("upload:"))


def _titled(corpus: CorpusInfo) -> CorpusInfo:
    """Give an upload or a path its file's name as its title."""
    if corpus.name.startswith("upload:"):
        return replace(corpus, title=upload_title(corpus.name))
    if os.path.isabs(corpus.title):
        return replace(corpus, title=os.path.basename(corpus.title) or corpus.title)
    return corpus


def _checked(weights: Weights, count: int) -> list[float] | None:
    """Parse the weights, and check that there is one for each of `count` corpora.

    >>> _checked("70%, 30%", 2), _checked("", 2)
    ([70.0, 30.0], None)
    """
    if weights is None:
        return None
    words: Sequence[str | float] = re.findall(r"[^\s,;:%]+", weights) if isinstance(weights, str) else weights
    numbers = list(map(_weight, words))
    if numbers and len(numbers) != count:
        raise UserError(f"Give one weight for each corpus: {count} in all, not {len(numbers)}.")
    if numbers and not 0 < sum(numbers) < math.inf:
        raise UserError(f"The weights add up to {sum(numbers):g}. Give numbers such as 70,30.")
    return numbers or None


def _weight(word: str | float) -> float:
    try:
        if float(word) >= 0:
            return float(word)
    except (TypeError, ValueError):
        pass
    raise UserError(f"{quoted(word)} is not a weight. Give numbers of 0 or more, such as 70,30.")
