"""How many tokens a text, a request, some files or a repository holds."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import is_request
from tokenizers_registry.notices import Argument, counted
from tokenizers_registry.text import Integers, well_formed

from .. import whole_text
from .files import Listing
from .subtotals import Levels


class Count(NamedTuple):
    tokenizer: Tokenizer
    tokens: int
    files: dict[str, int]
    """The tokens of each file, by its path. Empty for a text."""
    details: dict[str, dict[str, Any]]
    """The `parts` and `tool_costs` of each request, by its file's path. A text's path is empty."""
    refusal: UserError | None = None
    """Why there is no count."""

    @classmethod
    def refused(cls, tokenizer: Tokenizer, refusal: UserError) -> "Count":
        return cls(tokenizer, 0, {}, {}, refusal)

    @property
    def only_details(self) -> dict[str, Any]:
        """Those of the one request, if just one was counted."""
        return next(iter(self.details.values())) if len(self.details) == 1 else {}

    def to_dict(self, levels: Levels | None = None) -> dict[str, Any]:
        name, asked_for = self.tokenizer.name, self.tokenizer.asked_for
        alias = {} if asked_for == name else {"asked_for": asked_for}
        if self.refusal:
            return {"tokenizer": name, "tokens": None, "files": [], **alias, "error": str(self.refusal)}
        files = [
            {"path": path, "tokens": tokens, **({} if self.only_details else self.details.get(path, {}))}
            for path, tokens in sorted(self.files.items(), key=lambda file: -file[1])
        ]
        folders = {"folders": [row for row in levels.rows(self.files) if "files" in row]} if levels else {}
        return {"tokenizer": name, "tokens": self.tokens, **folders, "files": files, **alias, **self.only_details}


def raise_if_all_refused(refusals: Sequence[UserError | None]) -> None:
    """One tokenizer's refusal does not cost the others' results. If none is left, each reason is given once."""
    if refusals and all(refusals):
        first, *others = {str(each): each for each in refusals if each}.values()
        raise UserError(first, *others) if others else first


def check_finished(chat: bool, finished: bool) -> None:
    if finished and not chat:
        raise UserError("Only a conversation can be finished.", Argument("If it is one, {}.", "chat", True))


def default_tokenizer() -> str:
    return os.environ.get("TOKENLOUPE_TOKENIZER") or "o200k_base"


class Counting:
    """Counts under several tokenizers, and gathers `notices` of what the numbers do not show.

    Text that spells a special token counts as ordinary text. With `chat`, each text is a request, or its JSON.
    Without it, `saw_request` tells whether a text or a named file was one all the same.
    With `detailed`, a request's count comes with its parts and its tools' costs, which take longer to find.
    """

    def __init__(
        self, tokenizers: Sequence[Tokenizer], chat: bool = False, finished: bool = False, detailed: bool = False
    ) -> None:
        if not tokenizers:
            raise UserError("Counting needs at least one tokenizer.")
        check_finished(chat, finished)
        self._tokenizers, self._chat, self._finished, self._detailed = tokenizers, chat, finished, detailed
        self.saw_request = False
        self._notices: list[str] = []
        self._unknown: Counter[str] = Counter()

    @property
    def notices(self) -> list[str]:
        """What the counts do not show, without the tokenizers' own notices."""
        own = {notice for tokenizer in self._tokenizers for notice in tokenizer.notices}
        notices = [notice for notice in dict.fromkeys(self._notices) if notice not in own]
        return notices + [
            f"{name} loses text: its count includes {counted({'unknown token': tokens})}."
            for name, tokens in (+self._unknown).items()
        ]

    def text(self, text: Any) -> list[Count]:
        self.saw_request |= not self._chat and isinstance(text, str) and is_request(text)
        return self._counts([("", text)])

    def files(self, listing: Listing, progress: Callable[[float, str], None] = lambda *_: None) -> list[Count]:
        """Each file is counted whole. The listing's notices become ours."""
        files, named = listing.files, set(listing.paths)

        def texts() -> Iterator[tuple[str, str]]:
            for done, file in enumerate(files):
                progress(done / len(files), str(file))
                if (text := _read(file, listing, is_named=file in named)) is not None:
                    self.saw_request |= not self._chat and file in named and is_request(text)
                    yield str(file), text

        counts = self._counts(texts())
        self._notices += listing.notices
        if files and not any(count.files for count in counts) and not any(path.is_dir() for path in named):
            raise UserError(f"{files[0]} is a binary file, so it has no tokens. Give a text file.")
        return counts

    def _counts(self, texts: Iterable[tuple[str, Any]]) -> list[Count]:
        """`texts` come with their paths. A tokenizer that refuses one of them is given no more."""
        counts = [Count(tokenizer, 0, {}, {}) for tokenizer in self._tokenizers]
        for path, text in texts:
            counts = [count if count.refusal else self._with(count, path, text) for count in counts]
            raise_if_all_refused([count.refusal for count in counts])
        return counts

    def _with(self, count: Count, path: str, text: Any) -> Count:
        try:
            tokens, details = self._tokens(count.tokenizer, text)
        except UserError as error:
            return Count.refused(count.tokenizer, UserError(f"{path}:", error) if path else error)
        if path:
            count.files[path] = tokens
        if details:
            count.details[path] = details
        return count._replace(tokens=count.tokens + tokens)

    def _tokens(self, tokenizer: Tokenizer, text: Any) -> tuple[int, dict[str, Any]]:
        details: dict[str, Any] = {}
        if self._chat:
            result = tokenizer.tokenize_chat(text, finished=self._finished)
            self._notices += result.notices
            self._note_unknown(tokenizer, result.id_array)
            count = result.count
            if self._detailed:
                details = {
                    "parts": [part._asdict() for part in result.parts or ()],
                    "tool_costs": [cost._asdict() for cost in result.tool_costs or ()],
                    **({"estimate": True} if result.is_estimate else {}),
                }
        else:
            count = 0
            with tokenizer.failures_explained():
                for ids in tokenizer.engine.encode_in_parts(well_formed(text, self._notices)):
                    self._note_unknown(tokenizer, ids)
                    count += len(ids)
        return count, details

    def _note_unknown(self, tokenizer: Tokenizer, ids: Integers) -> None:
        if tokenizer.engine.unknown_id is not None:
            self._unknown[tokenizer.asked_for] += int((ids == tokenizer.engine.unknown_id).sum())


def rows_with_notices(
    tokenizers: Iterable[Tokenizer],
    chat: bool,
    finished: bool,
    work: Callable[[Counting], list[Count]],
    levels: Levels | None = None,
) -> list[tuple[dict[str, Any], list[str]]]:
    """Each tokenizer's JSON row with its own notices, for callers that have no standard error."""
    rows, refusals = [], list[UserError | None]()
    for tokenizer in tokenizers:
        counting = Counting([tokenizer], chat, finished, detailed=True)
        try:
            (count,) = work(counting)
        except UserError as error:
            count = Count.refused(tokenizer, error)
        rows.append((count.to_dict(levels), [*tokenizer.notices, *counting.notices]))
        refusals.append(count.refusal)
    raise_if_all_refused(refusals)
    return rows


def _read(file: Path, listing: Listing, is_named: bool) -> str | None:
    """The file's text, or None if it is skipped. A named text file that cannot be read is an error."""
    try:
        with file.open("rb") as opened:
            if not whole_text.is_binary(start := opened.read(whole_text.START_BYTES)):
                return whole_text.decoded(start + opened.read(), str(file))
        kind = "binary file"
    except (OSError, UserError) as error:
        if is_named:
            raise
        kind = "unreadable file" if isinstance(error, OSError) else "binary or non-UTF-8 file"
    listing.skip(kind, file)
    return None
