import math
import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..read_options import ReadOptions
from .corpus_options import with_read_flags
from .options import Json, OptionalCorpora, spec_option
from .output import print_json, print_table, warn

if TYPE_CHECKING:
    from ..ranking import View

_MEASURES = "Or t_tokens/t_bytes, char/token, bytes/token, oov_ratio, lossless, tokens/word, relative, premium, renyi."
_BASELINE = "What the measure relative, a mix and a shortlist are compared with. [default: o200k_base]"
_SHORTLIST = "Keep this tokenizer or model, and compare it with the baseline. May repeat."
_WEIGHTS = (
    "Rank by the cost of a mix, in the order of -c: shares of the sentences on FLORES, and else of the characters."
)
_SEARCH = "Keep the tokenizers whose name, models or organization match. Commas make a shortlist."
_WIDE = "With --csv or --json, give the table as it is shown: a column for each corpus."
_MODELS_SHOWN, _UNMEASURED_SHOWN = 3, 8


@with_read_flags
def leaderboard(
    corpora: OptionalCorpora = None,
    tokenizers: Annotated[list[str] | None, spec_option(help=_SHORTLIST)] = None,
    measure: Annotated[str, typer.Option(metavar="M", help=_MEASURES)] = "b_tokens/g_bytes",
    baseline: Annotated[str | None, typer.Option(metavar="SPEC", help=_BASELINE)] = None,
    weights: Annotated[str | None, typer.Option(metavar="70,30", help=_WEIGHTS)] = None,
    search: Annotated[str, typer.Option(metavar="TERM", help=_SEARCH)] = "",
    kind: Annotated[str, typer.Option(metavar="chat|base|encoder", help="Keep the tokenizers of such models.")] = "",
    lossless: Annotated[bool, typer.Option("--lossless", help="Keep those that give every document back.")] = False,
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
    from tokenizers_registry import UserError

    from .. import export, ranking
    from ..measuring.results import Results
    from ..ranking import findings

    shown = ranking.Filter(search, kind, lossless, tokenizers or ())
    missing: list[UserError] = []
    # A program would not notice a mean over fewer corpora than it asked for, so only people get the rest.
    on_missing = None if as_json or as_csv else lambda _, error: missing.append(error)
    selection = ranking.select(corpora or [], Results(), weights, ReadOptions(**reading), on_missing)
    for corpus in selection.corpora:
        if corpus.reading:
            warn(f"{corpus.name}: {corpus.reading}")
    if selection.corpora:
        view = selection.measured_view(measure, baseline, shown)
        for caution in [*findings.cautions(view), *view.not_found]:
            warn(caution)
        if not view.standings:
            warn("No tokenizer with results matches.")
        rows = ranking.wide_rows(view) if wide else ranking.long_rows(view)
        if as_json:
            print_json(rows)
        elif as_csv:
            print(export.as_csv(rows, ranking.wide_fields(view.board) if wide else ranking.ROW_FIELDS), end="")
        else:
            _print_view(view)
    if missing:
        raise UserError(*missing)


def _print_view(view: "View") -> None:
    from tokenizers_registry.notices import first_few

    from ..ranking.findings import headline, normalizing_note, weights_meaning

    board = view.board
    if view.groups:
        direction = "Lower" if board.measure.lower_is_better else "Higher"
        warn(f"{board.label} ({board.measure.name}): {board.measure.description} {direction} is better.")
        for note in filter(None, [weights_meaning(board), normalizing_note(view), headline(view)]):
            warn(note)
        columns = [column for column in _columns(view) if any(column.cells)]
        numeric = [index for index, column in enumerate(columns) if column.is_number]
        print_table(
            [each.title for each in columns], list(zip(*(each.cells for each in columns), strict=True)), numeric
        )
    if names := [entry.name for entry in view.unmeasured]:
        example = f"tokenloupe measure -t {names[0]} -c {shlex.quote(board.corpora[0].name)}"
        warn(f"Not measured here: {first_few(names, _UNMEASURED_SHOWN)}. To add one: {example}")


class _Column(NamedTuple):
    title: str
    cells: list[str]
    is_number: bool = False


def _columns(view: "View") -> list[_Column]:
    from tokenizers_registry.notices import first_few

    def numbers(title: str, values: Iterable[float | None], style: str) -> _Column:
        return _Column(title, ["" if value is None else format(value, style) for value in values], is_number=True)

    groups, firsts = view.groups, [group.first for group in view.groups]
    return [
        _Column("rank", [str(each.rank or "-") for each in firsts], is_number=True),
        _Column("tokenizer", [group.names[0] for group in groups]),
        _Column("organization", [each.tokenizer.organization for each in firsts]),
        numbers("vocabulary", (each.tokenizer.vocab_size for each in firsts), ","),
        *(
            numbers(corpus.name, (each.values[index] for each in firsts), ".4f")
            for index, corpus in enumerate(view.board.corpora)
        ),
        numbers("mix", (each.mix for each in firsts), ".4f"),
        numbers("mean", (each.mean for each in firsts), ".4f"),
        numbers("extra tokens", map(view.extra_tokens, groups), "+.1%"),
        numbers("worst premium", (each.fairness and each.fairness.worst_premium for each in firsts), ".2f"),
        _Column("in", [each.fairness.worst_language if each.fairness else "" for each in firsts]),
        numbers("gini", (each.fairness and each.fairness.gini for each in firsts), ".3f"),
        numbers("oov", (each.oov_ratio for each in firsts), ".2%"),
        # Rounded down, so that a tokenizer that changes one document never reads as 100%.
        numbers("lossless", (math.floor(round(each.lossless * 1000, 6)) / 1000 for each in firsts), ".1%"),
        _Column("changes", ["NFC" if each.lossless < 1 and not each.damaged else "" for each in firsts]),
        _Column("same counts", [", ".join(group.names[1:]) for group in groups]),
        _Column("models", [first_few(view.models_of(group), _MODELS_SHOWN) for group in groups]),
        _Column("unranked because it", [each.reason for each in firsts]),
    ]
