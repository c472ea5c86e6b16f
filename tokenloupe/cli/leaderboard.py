"""`tokenloupe leaderboard`: print the ranking as a table, as CSV or as JSON."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import typer

from tokenizers_registry import UserError
from tokenizers_registry.notices import first_few

from .. import export, ranking
from ..api.leaderboard import leaderboard as leaderboard_command
from ..ranking import View, findings
from ..ranking.findings import headline, normalizing_note, unmeasured_note, weights_meaning
from .corpus_options import with_read_flags
from .options import Json, OptionalCorpora, spec_option
from .output import print_json, print_table, warn
from .terminal import Terminal

_MEASURES = (
    "What to rank by: b_tokens/g_bytes, t_tokens/t_bytes, char/token, bytes/token, oov_ratio, lossless, tokens/word, "
    "relative, premium or renyi."
)
_BASELINE = "The tokenizer to compare with, for --measure relative, --weights and -t. [default: o200k_base]"
_SHORTLIST = "Keep this tokenizer or model, and compare it with the baseline. May repeat."
_WEIGHTS = (
    "Rank by the tokens of a mixed text, with a share for each -c in order. "
    "They are shares of the sentences on FLORES, and otherwise of the characters."
)
_SEARCH = "Keep the tokenizers whose name, models or organization match. Separate several names with commas."
_WIDE = "With --csv or --json, give the table as it is shown: a column for each corpus."
_MODELS_SHOWN = 3


@with_read_flags
def leaderboard(
    corpora: OptionalCorpora = None,
    tokenizers: Annotated[list[str] | None, spec_option(help=_SHORTLIST)] = None,
    measure: Annotated[str, typer.Option(metavar="M", help=_MEASURES)] = "b_tokens/g_bytes",
    baseline: Annotated[str | None, typer.Option(metavar="SPEC", help=_BASELINE)] = None,
    weights: Annotated[str | None, typer.Option(metavar="70,30", help=_WEIGHTS)] = None,
    search: Annotated[str, typer.Option(metavar="TERM", help=_SEARCH)] = "",
    kind: Annotated[str, typer.Option(metavar="chat|base|encoder", help="Keep one kind of model.")] = "",
    lossless: Annotated[bool, typer.Option("--lossless", help="Keep only the lossless tokenizers.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    wide: Annotated[bool, typer.Option("--wide", help=_WIDE)] = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Rank tokenizers by the stored results.

    \b
    Examples:
      tokenloupe leaderboard -c flores/tha_Thai -c code/python --kind chat
      tokenloupe leaderboard -c cc100/th -c cc100/en --weights 70,30 -t Qwen3.5 -t "Gemini 3" --baseline gpt-4o
      tokenloupe leaderboard -c flores/fra_Latn --measure premium --search openai --csv
    """
    terminal = Terminal()
    # A program would not notice a mean over fewer corpora than it asked for, so only people get the other corpora.
    missing = {} if as_json or as_csv else terminal.tolerate("corpus")
    options: dict[str, Any] = {"tokenizers": tokenizers, "baseline": baseline, "weights": weights, "kind": kind}
    view, _ = leaderboard_command.run(terminal, corpora, measure, search, lossless_only=lossless, **options, **reading)
    if view.board.corpora:
        if not view.standings:
            warn(findings.headline(view))
        rows = ranking.wide_rows(view) if wide else ranking.long_rows(view)
        if as_json:
            print_json(rows)
        elif as_csv:
            print(export.as_csv(rows, ranking.wide_fields(view.board) if wide else ranking.ROW_FIELDS), end="")
        else:
            _print_view(view)
    if missing:
        raise UserError(*missing.values())


def _print_view(view: View) -> None:
    board = view.board
    if view.groups:
        direction = "Lower" if board.measure.lower_is_better else "Higher"
        warn(f"{board.label} ({board.measure.name}): {board.measure.description} {direction} is better.")
        for note in filter(None, [weights_meaning(board), normalizing_note(view), headline(view)]):
            warn(note)
        columns = [column for column in _columns(view) if any(column.cells)]
        numeric = [index for index, column in enumerate(columns) if column.is_number]
        rows = list(zip(*(column.cells for column in columns), strict=True))
        print_table([column.title for column in columns], rows, numeric)
    if note := unmeasured_note(view):
        warn(note)


class _Column(NamedTuple):
    title: str
    cells: list[str]
    is_number: bool = False


def _rounded_down(share: float) -> float:
    """Round a share down, so that a tokenizer that changes one document never reads as 100%."""
    return math.floor(round(share * 1000, 6)) / 1000


def _columns(view: View) -> list[_Column]:
    def numbers(title: str, values: Iterable[float | None], style: str) -> _Column:
        return _Column(title, ["" if value is None else format(value, style) for value in values], is_number=True)

    groups, firsts = view.groups, [group.first for group in view.groups]
    return [
        _Column("rank", [str(first.rank or "-") for first in firsts], is_number=True),
        _Column("tokenizer", [group.names[0] for group in groups]),
        _Column("organization", [first.tokenizer.organization for first in firsts]),
        numbers("vocabulary", (first.tokenizer.vocab_size for first in firsts), ","),
        *(
            numbers(corpus.name, (first.values[index] for first in firsts), ".4f")
            for index, corpus in enumerate(view.board.corpora)
        ),
        numbers("mix", (first.mix for first in firsts), ".4f"),
        numbers("mean", (first.mean for first in firsts), ".4f"),
        numbers("extra tokens", map(view.extra_tokens, groups), "+.1%"),
        numbers("worst premium", (first.fairness and first.fairness.worst_premium for first in firsts), ".2f"),
        _Column("in", [first.fairness.worst_language if first.fairness else "" for first in firsts]),
        numbers("gini", (first.fairness and first.fairness.gini for first in firsts), ".3f"),
        numbers("oov", (first.oov_ratio for first in firsts), ".2%"),
        numbers("lossless", (first.lossless and _rounded_down(first.lossless) for first in firsts), ".1%"),
        _Column(
            "changes", ["NFC" if first.lossless not in (None, 1) and not first.damaged else "" for first in firsts]
        ),
        _Column("same counts", [", ".join(group.names[1:]) for group in groups]),
        _Column("models", [first_few(view.models_of(group), _MODELS_SHOWN) for group in groups]),
        _Column("unranked because it", [first.reason for first in firsts]),
    ]
