"""The MCP tools. Each runs a command, and keeps the part of its result that an agent needs.

A function's signature is its tool's schema, and `descriptions.py` has the words. `limit` is applied by `answers.py`.
"""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.notices import first_few
from tokenizers_registry.text import parse_ids

from .. import ranking, whole_text
from ..api import counting, tokens
from ..api.caller import Caller
from ..api.compare import compare as compare_command
from ..api.cost import cost as cost_command
from ..api.leaderboard import leaderboard as leaderboard_command
from ..api.marks import IsChat, Limited, Text, TokenizerName
from ..api.own_model import tokenizer_for
from ..api.prefix import prefix as prefix_command
from ..model_input import check_decoded_size
from ..ranking import findings, measures, printed
from ..ranking.differences import interval_on
from .arguments import Models, Names, Size, TokenCount, Tokenizers

Tool = Callable[..., Any]
OptionalText = Annotated[str | None, Limited(lambda text: len(text or ""))]
FILE_ARGUMENTS = ("paths", "path", "exclude", "depth")
_MODELS_SHOWN = 3


def count(
    caller: Caller,
    text: OptionalText = None,
    paths: Names | None = None,
    tokenizer: TokenizerName = "",
    tokenizers: Tokenizers = None,
    exclude: Names | None = None,
    depth: Size | None = None,
    chat: IsChat = False,
    finished: bool = False,
    limit: Size | None = None,
) -> list[dict[str, Any]]:
    specs = list(dict.fromkeys(filter(None, [tokenizer, *(tokenizers or ())]))) or None
    result, _ = counting.count.run(
        caller, text, specs, paths=paths, exclude=exclude or (), depth=depth, chat=chat, finished=finished
    )
    rows = result.rows()
    for row, counted in zip(rows, result.counts, strict=True):
        for entry in [*row["files"], *row.get("folders", ())]:
            entry["path"] = caller.shown_path(entry["path"])
        # What holds for every tokenizer is said once, in the first row.
        notices = [notice for notice in result.notices_of(counted) if row is rows[0] or notice not in result.notices]
        row |= with_notices({}, notices)
    return rows


def cut(
    caller: Caller,
    n: TokenCount | None = None,
    text: OptionalText = None,
    path: str = "",
    tokenizer: TokenizerName = "",
    tail: bool = False,
    chat: IsChat = False,
    finished: bool = False,
    context: TokenCount | None = None,
) -> dict[str, Any]:
    if (text is None) != bool(path):
        raise UserError("Give the text to cut, or the path of its file, but not both.")
    text = whole_text.read(caller.path(path), path) if text is None else text
    result, notices = counting.cut.run(
        caller, text, n, tokenizer or None, tail=tail, chat=chat, finished=finished, context=context
    )
    answer = {"tokenizer": result.tokenizer, "text": result.kept, "tokens": result.tokens}
    answer |= {"left_out": result.left_out} if result.left_out else {}
    answer |= {"at_least": True} if result.fitted and result.fitted.is_too_low else {}
    return with_notices(answer, (notice for notice in notices if notice != result.left_out))


def cost(
    caller: Caller,
    text: OptionalText = None,
    tokenizers: Models = None,
    chat: IsChat = False,
    reply: TokenCount = 0,
    times: Annotated[TokenCount, Field(ge=1, le=10**15)] | None = None,
    prices: dict[str, list[float] | float | str] | None = None,
    paths: Names | None = None,
    exclude: Names | None = None,
) -> list[dict[str, Any]]:
    options: dict[str, Any] = {"chat": chat, "reply": reply, "times": times, "prices": prices}
    result, notices = cost_command.run(caller, text, tokenizers, paths=paths, exclude=exclude or (), **options)
    return noted_in_first_row(result.rows(), [*notices, result.about_prices])


def compare(
    caller: Caller,
    texts: Annotated[list[str] | None, Limited(lambda texts: sum(map(len, texts or ()))), Field(max_length=100)] = None,
    tokenizers: Tokenizers = None,
    formats: OptionalText = None,
    chat: IsChat = False,
    paths: Names | None = None,
) -> list[dict[str, Any]]:
    rows, notices = compare_command.run(caller, texts, tokenizers or None, paths=paths, formats=formats, chat=chat)
    return noted_in_first_row(rows, notices)


def tokenize(
    caller: Caller,
    text: Text,
    tokenizer: TokenizerName = "",
    chat: IsChat = False,
    finished: bool = False,
    offset: Size = 0,
    limit: Size | None = None,
) -> dict[str, Any]:
    loaded = tokenizer_for(caller, tokenizer or None, [text] if chat else [])
    result, notices = tokens.tokenize.run(caller, text, loaded, chat=chat, finished=finished)
    ids = result.ids[offset:]
    pieces = {id: loaded.piece(id) for id in set(ids)}
    if not chat and (plain := loaded.count(text, plain_special=True)) != result.count:
        notices = [*notices, f"Text that spells a special token became that token. The tool count gives {plain:,}."]
    answer = {"tokenizer": loaded.asked_for, "count": result.count, "lossless": result.lossless}
    answer |= ({"estimate": True} if result.is_estimate else {}) | ({"offset": offset} if offset else {})
    answer |= {"at_least": True} if result.is_too_low else {}
    return with_notices(answer | {"ids": ids, "pieces": [pieces[id] for id in ids]}, notices)


def decode(caller: Caller, ids: Annotated[list[int] | str, Limited()], tokenizer: TokenizerName = "") -> dict[str, Any]:
    check_decoded_size(caller.tokenizer(tokenizer or None), parse_ids(ids) if isinstance(ids, str) else ids)
    text, notices = tokens.decode.run(caller, ids, tokenizer or None)
    return with_notices({"text": text}, notices)


def prefix(
    caller: Caller,
    first: Text,
    second: Text = "",
    tokenizer: TokenizerName = "",
    chat: IsChat = False,
    finished: bool = False,
    all_turns: bool = False,
) -> dict[str, Any]:
    report, notices = prefix_command.run(
        caller, first, second or None, tokenizer or None, chat=chat, finished=finished, all_turns=all_turns
    )
    return with_notices(report, notices)


def leaderboard(
    caller: Caller,
    corpora: Names | None = None,
    measure: list[str] | str = measures.DEFAULT,
    search: str = "",
    baseline: str = "",
    weights: list[float] | str | None = None,
    kind: str = "",
    tokenizers: Names | None = None,
    limit: Size | None = None,
    intervals: bool = False,
    latex: bool = False,
) -> dict[str, Any]:
    caller.reads_findings = True
    options: dict[str, Any] = {"tokenizers": tokenizers, "baseline": baseline, "weights": weights, "kind": kind}
    view, notices = leaderboard_command.run(caller, corpora, measure, search, intervals=intervals, **options)
    board, for_people = view.board, view.for_people
    notices = [*notices, findings.weights_meaning(board), findings.unmeasured_note(view).cause]
    answer = {
        "finding": f"{ranking.headline(for_people)} {findings.languages_compared(for_people)}".rstrip(),
        "measure": f"{board.measure.name}: {board.measure.description}",
        "better": "lower" if board.measure.lower_is_better else "higher",
        **({"baseline": board.baseline} if any(measured.uses_baseline for measured in view.by_measure) else {}),
        "corpora": [corpus.name for corpus in board.corpora],
        "rows": [_row(view, group) for group in view.groups],
        **({"latex": printed.as_latex(for_people)} if latex else {}),
    }
    return with_notices(answer, notices)


TOOLS: dict[str, Tool] = {
    tool.__name__: tool for tool in (count, cost, compare, cut, tokenize, decode, prefix, leaderboard)
}


def with_notices(answer: dict[str, Any], notices: Iterable[str]) -> dict[str, Any]:
    """Add the field `notices` to an answer, if there are any."""
    kept = list(filter(None, notices))
    return answer | ({"notices": kept} if kept else {})


def noted_in_first_row(rows: list[dict[str, Any]], notices: Iterable[str]) -> list[dict[str, Any]]:
    """Put the notices of a whole list into its first row, since a list has no other place for them."""
    return [with_notices(row, notices) for row in rows[:1]] + rows[1:]


def _row(view: ranking.View, group: ranking.Group) -> dict[str, Any]:
    """Describe one row of the leaderboard, without its empty fields. `values` has a number for each corpus."""
    board, first = view.board, group.first
    further = {other.measure.name: other.standing_of(group.names[0]) or first for other in board.others}
    indexes = range(len(board.corpora)) if board.has_intervals else ()
    intervals = [interval_on(board, first, index) for index in indexes]
    row = {
        "rank": first.rank,
        "tokenizer": ", ".join(group.names),
        "models": first_few(view.models_of(group), _MODELS_SHOWN) or None,
        "values": list(map(_rounded, first.values)),
        "mean": _rounded(first.mean) if first.values[1:] else None,
        "mix": _rounded(first.mix),
        "share_of_documents_changed": _rounded(first.damaged) or None,
        "unranked": first.reason or None,
        "other_measures": {name: list(map(_rounded, standing.values)) for name, standing in further.items()} or None,
        "relative_intervals": [interval and list(map(_rounded, interval)) for interval in intervals] or None,
        **{mark: True for mark in view.marks(group) if mark != "lossy"},
    }
    return {name: value for name, value in row.items() if value is not None}


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.4g}")
