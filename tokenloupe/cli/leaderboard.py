"""`tokenloupe leaderboard`: print the ranking as a table, as CSV, as JSON or as LaTeX."""

import sys
from contextlib import nullcontext
from typing import Annotated, Any

import typer

from tokenizers_registry import UserError

from .. import export, ranking
from ..api.leaderboard import leaderboard as leaderboard_command
from ..ranking import View, findings, printed
from .corpus_options import with_read_flags
from .options import Json, OptionalCorpora, spec_option
from .output import print_json, print_table, warn
from .terminal import Terminal

_MEASURES = (
    "What to rank by: b_tokens/g_bytes, t_tokens/t_bytes, char/token, bytes/token, oov_ratio, lossless, tokens/word, "
    "relative, premium or renyi. It may be repeated. [default: b_tokens/g_bytes]"
)
_BASELINE = "The tokenizer or model to compare every row with. [default: o200k_base]"
_SHORTLIST = "Keep this tokenizer or model, and compare it with the baseline. May repeat."
_WEIGHTS = (
    "Rank by the tokens of a mixed text, with a share for each -c in order. "
    "They are shares of the sentences on FLORES, and otherwise of the characters."
)
_SEARCH = "Keep the tokenizers whose name, models or organization match. Separate several names with commas."
_KIND = "Keep one kind of model. Without it, the table leaves out encoders."
_WIDE = "Show every column. With --csv or --json, give a column for each corpus."
_INTERVALS = (
    "Add 95% intervals to the comparison with the baseline. "
    "This counts every document again, so it needs the corpora and the tokenizers."
)


@with_read_flags
def leaderboard(
    corpora: OptionalCorpora = None,
    tokenizers: Annotated[list[str] | None, spec_option(help=_SHORTLIST)] = None,
    measure: Annotated[list[str] | None, typer.Option(metavar="M", help=_MEASURES)] = None,
    baseline: Annotated[str | None, typer.Option(metavar="SPEC", help=_BASELINE)] = None,
    weights: Annotated[str | None, typer.Option(metavar="70,30", help=_WEIGHTS)] = None,
    search: Annotated[str, typer.Option(metavar="TERM", help=_SEARCH)] = "",
    kind: Annotated[str, typer.Option(metavar="chat|base|encoder|all", help=_KIND)] = "",
    lossless: Annotated[bool, typer.Option("--lossless", help="Keep only the lossless tokenizers.")] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help=_INTERVALS)] = False,
    as_latex: Annotated[bool, typer.Option("--latex", help="Print the table as LaTeX, for booktabs.")] = False,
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
      tokenloupe leaderboard -c sample/th -t llama-3 -t llama-4 --measure relative --intervals --latex
    """
    if as_json + as_csv + as_latex > 1:
        raise UserError("Give only one of --json, --csv and --latex.")
    terminal, for_programs = Terminal(), as_json or as_csv
    # A program would not notice a mean over fewer corpora than it asked for, so only people get the other corpora.
    missing = {} if for_programs or as_latex else terminal.tolerate("corpus")
    terminal.reads_findings = not (for_programs or as_latex)
    if not for_programs:
        terminal.tolerate("unused")  # Their table compares each row with the baseline under any measure of tokens.
    options: dict[str, Any] = {"tokenizers": tokenizers, "baseline": baseline, "weights": weights, "kind": kind}
    options |= {"lossless_only": lossless, "intervals": intervals, **reading}
    with terminal.showing_progress() if intervals else nullcontext():
        view, _ = leaderboard_command.run(terminal, corpora, measure or (), search, **options)
    if view.board.corpora:
        if not view.standings:
            warn(ranking.headline(view))
        if for_programs:
            _print_rows(view, wide, as_json)
        elif as_latex:
            print(printed.as_latex(view.for_people, wide=wide), end="")
        else:
            _print_table(view.for_people, wide)
    if missing:
        raise UserError(*missing.values())


def _print_rows(view: View, wide: bool, as_json: bool) -> None:
    rows = ranking.wide_rows(view) if wide else ranking.long_rows(view)
    if as_json:
        print_json(rows)
    else:
        usual = ranking.wide_fields(view.board) if wide else ranking.ROW_FIELDS
        print(export.as_csv(rows, ranking.fields_of(rows, usual)), end="")


def _print_table(view: View, wide: bool) -> None:
    if view.groups:
        for sentence in filter(None, [ranking.headline(view), findings.languages_compared(view)]):
            warn(sentence)
        columns = printed.columns(view, wide=wide)
        numeric = [index for index, column in enumerate(columns) if column.is_number]
        rows = list(zip(*(column.cells for column in columns), strict=True))
        print_table([column.title for column in columns], rows, numeric)
        sys.stdout.flush()
        for sentence in [*printed.legend(view), *printed.unranked_notes(view)]:
            warn(sentence)
    if note := findings.unmeasured_note(view):
        warn(note)
