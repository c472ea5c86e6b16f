"""A corpus's documents or conversations, each with its place."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from tokenizers_registry import UserError

from ...corpora import Corpus, Part, readers

Document = str | dict[str, Any] | UserError
"""A text, an OpenAI-style request, or the reason why a record makes no request."""


class Place(NamedTuple):
    file: str
    record: int
    """From 1. In a text file, the line."""
    item: int
    """Which of the record's documents, from 0."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.record}"


def counted_apart(corpus: Corpus, ask_for_chat: str) -> list[str]:
    """Warnings that a record is several documents, so that an example is longer than its lengths suggest.

    `ask_for_chat` is what to do in the caller's interface, such as `add --chat`.
    """
    parts = [part for part in corpus.parts if not part.is_for_chat]
    notices = []
    if any(part.conversations for part in parts):
        notices.append(f"Each message is counted alone. For the lengths of whole chats, {ask_for_chat}.")
    if any(len(part.columns) > 1 for part in parts):
        notices.append("Each column is counted alone. For the lengths of whole records, join the columns into one.")
    return notices


def by_record(part: Part, skipped: Counter[str]) -> Iterator[list[Any]]:
    return readers.requests_by_record(part, skipped) if part.is_for_chat else readers.documents_by_record(part, skipped)


def placed(part: Part, skipped: Counter[str], records: Counter[str]) -> Iterator[tuple[Place, Document]]:
    """Records are numbered from the part's start. `records` counts them, under the part's name."""
    number = 0
    for number, documents in enumerate(by_record(part, skipped), 1):
        for item, document in enumerate(documents):
            yield Place(part.name, number, item), document
    records[part.name] += number - (part.format == "lines")  # What follows the last line end is no line.


def document_at(corpus: Corpus, place: Place) -> str | dict[str, Any]:
    parts = [part for part in corpus.parts if part.name == place.file]
    records = islice(by_record(parts[0], Counter()), place.record - 1, None) if parts else iter([])
    for document in next(records, [])[place.item : place.item + 1]:
        if isinstance(document, UserError):
            raise document
        found: str | dict[str, Any] = document
        return found
    raise UserError(f"{corpus.name} has no document at {place.where}. Count its lengths again.")
