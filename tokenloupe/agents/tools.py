"""The local server's tools. A method's signature is its tool's schema, and `descriptions.py` has the words."""

import os
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from tokenizers_registry import UserError
from tokenizers_registry.chat import is_request
from tokenizers_registry.notices import first_few
from tokenizers_registry.text import well_formed

from .. import ranking, whole_text
from ..counting import Count, Counting, Levels, Listing, check_finished, fit, longest_part, rows_with_notices
from ..measuring.results import Results
from ..ranking import findings, measures
from .allowed import AllowedFolders
from .answers import as_answer

Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Size = Annotated[int, Field(ge=0)]
_MOST_TOKENIZERS = 16
_MODELS_SHOWN = 3
_AS_PLAIN_JSON = "A request was taken as plain JSON. For the prompt that a model gets, pass chat=true."


class Tools:
    def __init__(self, allowed: AllowedFolders) -> None:
        self._allowed = allowed

    def count(
        self,
        text: str | None = None,
        paths: Names | None = None,
        tokenizer: str = "",
        tokenizers: Annotated[Names, Field(max_length=_MOST_TOKENIZERS)] | None = None,
        exclude: Names | None = None,
        depth: Size | None = None,
        chat: bool = False,
        finished: bool = False,
        limit: Size | None = None,
    ) -> str:
        allowed = self._allowed
        if (text is None) != bool(paths) or (exclude and not paths):
            raise UserError("Give either text, or paths with what to exclude from them.")
        named = list(map(allowed.path, paths or ()))
        levels = Levels.of(named, depth)
        specs = dict.fromkeys(filter(None, [tokenizer, *(tokenizers or ())])) or [""]
        listing = Listing(named, exclude or (), allowed.base, allowed.holds)
        general = dict[str, None]()

        def work(counting: Counting) -> list[Count]:
            counts = counting.files(listing) if named else counting.text(text)
            general.update(dict.fromkeys([*listing.notices, *([_AS_PLAIN_JSON] if counting.saw_request else [])]))
            return counts

        rows: list[dict[str, Any]] = []
        for row, notices in rows_with_notices(map(allowed.tokenizer, specs), chat, finished, work, levels):
            for entry in [*row["files"], *row.get("folders", ())]:
                entry["path"] = allowed.shortened(os.path.join(entry["path"], "")).rstrip(os.sep) or "."
            own = [notice for notice in notices if notice not in general]
            rows.append(row | self._noting(own if rows else [*own, *general]))  # What holds for all is said once.
        return as_answer(rows, limit)

    def cut(
        self,
        n: Size,
        text: str | None = None,
        path: str = "",
        tokenizer: str = "",
        tail: bool = False,
        chat: bool = False,
        finished: bool = False,
    ) -> str:
        check_finished(chat, finished)
        if (text is None) != bool(path):
            raise UserError("Give either text or path.")
        text = self._read(path) if text is None else text
        loaded = self._allowed.tokenizer(tokenizer)
        answer: dict[str, Any] = {"tokenizer": loaded.asked_for}
        if chat:
            fitted = fit(loaded, text, n, finished)
            answer |= {"text": fitted.request, "tokens": fitted.tokens}
            notices, left_out = fitted.notices, fitted.summary if fitted.dropped else ""
        else:
            notices = [*loaded.notices, *([_AS_PLAIN_JSON] if is_request(text) else [])]
            kept = longest_part(loaded, well_formed(text, notices), n, tail)
            answer |= kept._asdict()
            lost = len(text) - len(kept.text)
            left_out = f"The {'first' if tail else 'last'} {lost:,} of {len(text):,} characters." if lost else ""
        return as_answer(answer | ({"left_out": left_out} if left_out else {}) | self._noting(notices), None)

    def tokenize(
        self,
        text: str,
        tokenizer: str = "",
        chat: bool = False,
        finished: bool = False,
        offset: Size = 0,
        limit: Size | None = None,
    ) -> str:
        check_finished(chat, finished)
        loaded = self._allowed.tokenizer(tokenizer)
        result = loaded.tokenize_chat(text, finished=finished) if chat else loaded.tokenize(text)
        ids, notices = result.ids[offset:], list(result.notices)
        pieces = {id: loaded.piece(id) for id in set(ids)}
        if not chat and (plain := loaded.count(text, plain_special=True)) != result.count:
            notices.append(f"Text that spells a special token became that token. The tool count gives {plain:,}.")
        answer = {"tokenizer": loaded.asked_for, "count": result.count, "lossless": result.lossless}
        answer |= ({"estimate": True} if result.is_estimate else {}) | ({"offset": offset} if offset else {})
        return as_answer(answer | {"ids": ids, "pieces": [pieces[id] for id in ids]} | self._noting(notices), limit)

    def leaderboard(
        self,
        corpora: Names | None = None,
        measure: str = measures.DEFAULT,
        search: str = "",
        baseline: str = "",
        weights: list[float] | None = None,
        kind: str = "",
        tokenizers: Names | None = None,
        limit: Size | None = None,
    ) -> str:
        shown = ranking.Filter(search, kind, tokenizers=tokenizers or ())
        view = ranking.select(corpora or [], Results(), weights).measured_view(measure, baseline, shown)
        board = view.board
        notices = [*findings.cautions(view), *view.not_found, findings.weights_meaning(board)]
        if names := [entry.name for entry in view.unmeasured]:
            notices.append(f"Not measured here: {first_few(names, _MODELS_SHOWN)}.")
        answer = {
            "finding": findings.headline(view),
            "measure": f"{board.measure.name}: {board.measure.description}",
            "better": "lower" if board.measure.lower_is_better else "higher",
            **({"baseline": board.baseline} if view.uses_baseline else {}),
            "corpora": [corpus.name for corpus in board.corpora],
            "rows": [_row(view, group) for group in view.groups],
        }
        return as_answer(answer | self._noting(notices), limit)

    def _read(self, name: str) -> str:
        if (path := self._allowed.path(name)).is_dir():
            raise UserError(f"{name} is a folder. Give one file.")
        if whole_text.is_binary((data := path.read_bytes())[: whole_text.START_BYTES]):
            raise UserError(f"{name} is a binary file, so it has no tokens. Give a text file.")
        return whole_text.decoded(data, name)

    def _noting(self, notices: Iterable[str]) -> dict[str, list[str]]:
        kept = [self._allowed.shortened(notice) for notice in notices if notice]
        return {"notices": kept} if kept else {}


def _row(view: ranking.View, group: ranking.Group) -> dict[str, Any]:
    """Only the fields that have something to say. `values` has one for each corpus."""
    first = group.first
    row = {
        "rank": first.rank,
        "tokenizer": ", ".join(group.names),
        "models": first_few(view.models_of(group), _MODELS_SHOWN) or None,
        "values": list(map(_rounded, first.values)),
        "mean": _rounded(first.mean) if first.values[1:] else None,
        "mix": _rounded(first.mix),
        "share_of_documents_changed": _rounded(first.damaged) or None,
        "unranked": first.reason or None,
    }
    return {name: value for name, value in row.items() if value is not None}


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.4g}")
