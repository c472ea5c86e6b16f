"""Count the tokens of a text, a request, some files or a repository."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import is_request
from tokenizers_registry.engines import count_tokens, fast_counts
from tokenizers_registry.notices import Argument, Notice, counted
from tokenizers_registry.text import well_formed

from .. import whole_text
from .files import Listing
from .subtotals import Levels

_COUNTED_AS_JSON = Notice(
    "A request was counted as plain JSON.", Argument("To count the prompt that a model gets, {}.", "chat", True)
)


@dataclass
class Count:
    """One tokenizer's count of all the input."""

    name: str
    """The tokenizer or model as the user named it."""
    tokenizer: Tokenizer | None
    """None if it could not be loaded."""
    refusal: UserError | None = None
    """The reason why there is no count, if there is none."""
    tokens: int = 0
    files: dict[str, int] = field(default_factory=dict)
    """The tokens of each file, by its path. It is empty when a text was counted."""
    details: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `parts` and `tool_costs` of each request, by its file's path. A request given as text has the path ""."""
    unknown_tokens: int = 0
    is_estimate: bool = False
    is_too_low: bool = False
    """Whether the real count is known to be higher, if only by the few tokens of a layout that is not published."""
    has_uncounted: bool = False
    """Whether a request holds something of unknown size, so that the real count could be far higher."""
    chat_notices: dict[str, None] = field(default_factory=dict)

    @property
    def only_details(self) -> dict[str, Any]:
        """The details of the request, if exactly one was counted."""
        return next(iter(self.details.values())) if len(self.details) == 1 else {}

    @property
    def labels(self) -> dict[str, bool]:
        """The labels that must go with this count wherever it is shown. `labels.py` explains them."""
        own = {"estimate": self.is_estimate, "at_least": self.is_too_low}
        return (self.tokenizer.labels if self.tokenizer else {}) | {label: True for label in own if own[label]}

    @property
    def notices(self) -> list[str]:
        """What the number does not show, apart from the notices of the tokenizer itself."""
        lost = f"{self.name} loses text: its count includes {counted({'unknown token': self.unknown_tokens})}."
        return [*self.chat_notices, *([lost] if self.unknown_tokens else [])]

    def to_dict(self, levels: Levels | None = None) -> dict[str, Any]:
        name = self.tokenizer.name if self.tokenizer else self.name
        alias = {} if self.name == name else {"asked_for": self.name}
        if self.refusal:
            return {"tokenizer": name, "tokens": None, "files": [], **alias, "error": Notice(self.refusal)}
        files = [
            {"path": path, "tokens": tokens, **({} if self.only_details else self.details.get(path, {}))}
            for path, tokens in sorted(self.files.items(), key=lambda file: -file[1])
        ]
        folders = {"folders": [row for row in levels.rows(self.files) if "files" in row]} if levels else {}
        row = {"tokenizer": name, "tokens": self.tokens, **folders, "files": files, **alias}
        return row | self.only_details | self.labels


class Counts(NamedTuple):
    """The result of the command `count`."""

    counts: list[Count]
    notices: list[str]
    """The notices about the input, which hold for every tokenizer."""
    levels: Levels | None

    def rows(self) -> list[dict[str, Any]]:
        return [count.to_dict(self.levels) for count in self.counts]

    def notices_of(self, count: Count) -> list[str]:
        """Return every notice that bears on one count, for callers who get them inside its row."""
        return [*(count.tokenizer.notices if count.tokenizer else ()), *count.notices, *self.notices]


def raise_if_all_refused(refusals: Sequence[UserError | None]) -> None:
    """Raise an error if no tokenizer is left to answer. It gives each distinct reason once."""
    if refusals and all(refusals):
        first, *others = {str(refusal): refusal for refusal in refusals if refusal}.values()
        raise UserError(first, *others) if others else first


def check_finished(chat: bool, finished: bool) -> None:
    if finished and not chat:
        raise UserError("Only a conversation can be finished.", Argument("If it is one, {}.", "chat", True))


class Counting:
    """Adds up the tokens of texts under several tokenizers. Text that spells a special token counts as ordinary text.

    Args:
        names: What the user called each tokenizer.
        tokenizers: Each tokenizer, or the error that loading it gave.
        chat: Each text is a request, or the JSON of one.
        detailed: Also find each request's parts and the cost of each tool, which takes longer than counting it.
    """

    def __init__(
        self,
        names: Sequence[str],
        tokenizers: Sequence[Tokenizer | UserError],
        chat: bool = False,
        finished: bool = False,
        detailed: bool = True,
    ) -> None:
        if not tokenizers:
            raise UserError("The list of tokenizers is empty. Name at least one.")
        self.counts = [
            Count(name, None, loaded) if isinstance(loaded, UserError) else Count(loaded.asked_for, loaded)
            for name, loaded in zip(names, tokenizers, strict=True)
        ]
        raise_if_all_refused([count.refusal for count in self.counts])
        self._chat, self._finished, self._detailed = chat, finished, detailed
        self._notices: list[str] = []

    @property
    def notices(self) -> list[str]:
        """The notices about the input, which hold for every tokenizer."""
        return list(dict.fromkeys(self._notices))

    def add_text(self, text: Any) -> None:
        self._notice_request(text)
        self._add("", text, {})

    def add_files(self, listing: Listing, progress: Callable[[float, str], None]) -> None:
        """Count each file of the listing as one text."""
        files, named = listing.files, set(listing.paths)
        ahead = {} if self._chat else self._counted_ahead(files, progress)
        for done, file in enumerate(files):
            progress(done / len(files), str(file))
            if (text := _read(file, listing, is_named=file in named)) is not None:
                if file in named:
                    self._notice_request(text)
                self._add(str(file), text, {key: (own[file], 0) for key, own in ahead.items() if file in own})
        self._notices += listing.notices
        if files and not any(count.files for count in self.counts) and not any(path.is_dir() for path in named):
            raise UserError(f"{files[0]} is a binary file, so it has no tokens. Give a text file.")

    def _counted_ahead(
        self, files: Sequence[Path], progress: Callable[[float, str], None]
    ) -> dict[str, dict[Path, int]]:
        """Count many files together, under each tokenizer for which that is faster. The result is by fingerprint."""
        engines = {count.tokenizer.fingerprint: count.tokenizer.engine for count in self.counts if count.tokenizer}
        # Every file is read again afterwards, which a pipe would not allow.
        sizes = {file: file.stat().st_size for file in files if os.path.isfile(file)} if files[1:] else {}
        found: dict[str, dict[Path, int]] = {}
        for key, engine in engines.items():
            read: list[Path] = []
            with suppress(UserError):  # The error is reported with its file, when that is counted alone.
                if counts := fast_counts(engine, _texts_of(list(sizes), read, progress), sum(sizes.values())):
                    found[key] = dict(zip(read, counts, strict=True))
        return found

    def _notice_request(self, text: Any) -> None:
        if not self._chat and isinstance(text, str) and is_request(text):
            self._notices.append(_COUNTED_AS_JSON)

    def _add(self, path: str, text: Any, plain_counts: dict[str, tuple[int, int]]) -> None:
        """Count one text under every tokenizer that has not refused an earlier one.

        `plain_counts` holds the results of `_plain` by fingerprint, so that a tokenizer of many models counts once.
        """
        for count in self.counts:
            if count.refusal or not count.tokenizer:
                continue
            try:
                if self._chat:
                    tokens = self._prompt(count, count.tokenizer, path, text)
                else:
                    if (key := count.tokenizer.fingerprint) not in plain_counts:
                        plain_counts[key] = self._plain(count.tokenizer, text)
                    tokens, unknown = plain_counts[key]
                    count.unknown_tokens += unknown
            except UserError as error:
                count.refusal = UserError(f"{path}:", error) if path else error
                continue
            count.tokens += tokens
            if path:
                count.files[path] = tokens
        raise_if_all_refused([count.refusal for count in self.counts])

    def _plain(self, tokenizer: Tokenizer, text: str) -> tuple[int, int]:
        """Return the number of a text's tokens, and how many of them are the unknown token."""
        with tokenizer.failures_explained():
            return count_tokens(tokenizer.engine, well_formed(text, self._notices))

    def _prompt(self, count: Count, tokenizer: Tokenizer, path: str, request: Any) -> int:
        prompt = tokenizer.tokenize_chat(request, finished=self._finished)
        count.chat_notices |= dict.fromkeys(notice for notice in prompt.notices if notice not in tokenizer.notices)
        if (unknown_id := tokenizer.engine.unknown_id) is not None:
            count.unknown_tokens += int((prompt.id_array == unknown_id).sum())
        count.is_estimate |= prompt.is_estimate
        count.is_too_low |= prompt.is_too_low
        count.has_uncounted |= bool(prompt.chat and prompt.chat.laid_out.has_uncounted)
        if self._detailed:
            count.details[path] = {
                "parts": [part._asdict() for part in prompt.parts or ()],
                "tool_costs": [cost._asdict() for cost in prompt.tool_costs or ()],
                **({"estimate": True} if prompt.is_estimate else {}),
                **({"at_least": True} if prompt.is_too_low else {}),
            }
        return prompt.count


def _text_of(file: Path) -> str | None:
    """Return the file's text, or None if it is a binary file."""
    with file.open("rb") as opened:
        start = opened.read(whole_text.START_BYTES)
        return None if whole_text.is_binary(start) else whole_text.decoded(start + opened.read(), str(file))


def _texts_of(files: Sequence[Path], read: list[Path], progress: Callable[[float, str], None]) -> Iterator[str]:
    """Yield the text of each readable text file, and add that file to `read`. Other files are passed over."""
    for done, file in enumerate(files):
        progress(done / len(files), str(file))
        with suppress(OSError, UserError):
            if (text := _text_of(file)) is not None:
                read.append(file)
                yield text


def _read(file: Path, listing: Listing, is_named: bool) -> str | None:
    """Return the file's text, or None if it is skipped. A text file that the user named must be readable."""
    try:
        if (text := _text_of(file)) is not None:
            return text
        kind = "binary file"
    except (OSError, UserError) as error:
        if is_named:
            raise
        kind = "unreadable file" if isinstance(error, OSError) else "binary or non-UTF-8 file"
    listing.skip(kind, file)
    return None
