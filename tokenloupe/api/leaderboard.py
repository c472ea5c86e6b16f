"""The command `leaderboard`."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import InTerminal

from .. import ranking
from ..corpora import CorpusInfo
from ..labels import LABELS
from ..ranking import View, findings, measures, printed
from ..read_options import ReadOptions, with_read_options
from .arguments import Name, Names, listed
from .caller import Caller
from .command import command
from .resampling import add_intervals, check_close_calls

if TYPE_CHECKING:
    import pandas


def _as_frame(view: View) -> "pandas.DataFrame":
    import pandas

    rows = ranking.long_rows(view)
    frame = pandas.DataFrame(rows, columns=ranking.fields_of(rows, ranking.ROW_FIELDS)).astype({"rank": "Int64"})
    for label in LABELS.keys() & frame.columns:
        frame[label] = frame[label].notna()  # A missing label would be NaN, which counts as true.
    frame.attrs |= {"finding": ranking.headline(view.for_people), "latex": printed.as_latex(view.for_people)}
    return frame


@command(for_python=_as_frame)
@with_read_options
def leaderboard(
    caller: Caller,
    /,
    corpora: Names | Sequence[Name | CorpusInfo] | None = None,
    measure: str | Sequence[str] = "b_tokens/g_bytes",
    search: str = "",
    *,
    tokenizers: Names | None = None,
    baseline: Name | None = None,
    weights: Sequence[float] | str | None = None,
    kind: str | None = None,
    lossless_only: bool = False,
    intervals: bool = False,
    **reading: Any,
) -> View:
    """Rank tokenizers by their stored results.

    Returns a DataFrame with a row for each tokenizer and corpus, best first. Nothing is measured here, and a file that
    has changed since it was measured is refused. The filters `search`, `tokenizers`, `kind` and `lossless_only` only
    hide rows: the other rows keep their ranks. The frame's `attrs["finding"]` sums it up in a sentence, and its
    `attrs["latex"]` is the table for a paper.

    Args:
        corpora: Built-in names, or paths that were measured. By default, English, Chinese, French and Spanish web text.
        measure: What to rank by, such as `char/token` or `relative`. The manual's page on measuring lists them.
            With a list of measures, each has its own rows and ranks.
        search: Keep the tokenizers whose name, models or organization match. Separate several names with commas.
        tokenizers: Keep only these tokenizers or models.
        baseline: The tokenizer or model that `relative` and `mix` divide by. By default, `o200k_base`.
        weights: Describe a mixed text by one number for each corpus, such as `[70, 30]`. They are shares of its
            sentences if all corpora are translations of one text, and otherwise of its characters. The column `mix`
            is that text's tokens divided by the baseline's. Under a measure of cost, the rank follows `mix`.
        kind: Keep the tokenizers of `chat`, `base` or `encoder` models.
        lossless_only: Keep the tokenizers that decode every document to exactly what was encoded.
        intervals: With the measure `relative`, add the columns `low` and `high`: a 95% interval from a paired
            bootstrap over the documents. This needs the corpora and the tokenizers, and may download them.
        **reading: How a file is read.

    >>> board = leaderboard(["flores/tha_Thai", "flores/eng_Latn"], tokenizers="GPT-4", weights=[70, 30])
    >>> board["mix"].round(3).tolist()
    [2.025, 2.025]
    """
    given = [corpora] if isinstance(corpora, str | os.PathLike) else corpora or []
    names = [name if isinstance(name, CorpusInfo) else os.fspath(name) for name in given if name]
    options = ReadOptions(**reading) if caller.names_any_path else None
    selection = ranking.select(names, caller.results(), weights, options, partial(caller.refuse, "corpus"))
    for corpus in selection.corpora:
        if corpus.reading:
            caller.show(f"{corpus.name}: {corpus.reading}")
    board = selection.board(measure, os.fspath(baseline or ""))

    shortlist = []
    for spec in listed(tokenizers or []):
        try:
            ranking.needed_row(spec, board.known)
            shortlist.append(spec)
        except UserError as error:
            caller.refuse("tokenizer", spec, error)
    view = ranking.View(board, ranking.Filter(search, kind or "", lossless_only, shortlist))

    is_relative = any(measured.board.measure is measures.relative for measured in view.by_measure)
    if intervals and not is_relative:
        unused = UserError(f"There are no intervals for {board.measure.name}. Choose the measure relative.")
        caller.refuse("unused", "intervals", unused)
    if baseline and not (is_relative or view.uses_baseline):
        unused = UserError(
            f"The baseline would have no effect on {board.measure.name}. "
            "Choose the measure relative, or give weights or a shortlist of tokenizers."
        )
        caller.refuse("unused", "baseline", unused)
    if board.corpora and not board.standings:
        name = board.corpora[0].name
        fix = InTerminal(f"Run: tokenloupe measure -t llama-3 -c {name}")
        caller.refuse("question", name, UserError(f"There are no results for {name} as it is now.", fix))
    caller.notify(*selection.notices, *findings.cautions(view), *findings.seen_in_training(view), *view.not_found)
    if intervals:
        add_intervals(caller, selection, view)
    elif caller.reads_findings:
        check_close_calls(caller, selection, view.for_people)
    return view
