"""Find which fields the records have, and which of them is the text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

from tokenizers_registry.errors import FormatError, quoted
from tokenizers_registry.notices import Argument, Fix, first_few

from ...read_options import ReadOptions
from .conversations import conversation_in, is_conversation, is_message, role_of
from .corpus_file import ColumnError, CorpusFile, Field, dotted
from .examples import ANSWERS, REQUEST_KEYS, SYSTEM_KEYS, example_fields, is_beside, is_reply, usual

_NOT_TEXT = re.compile(
    r"[\d\s.,:/%+\-eETZ$€£']*\d[\d\s.,%Z$€£]*|\s*|true|false|na|#?n/a|nan|null|[+-]?inf(inity)?|#[a-z/0]+[!?]",
    re.IGNORECASE,
)
_ID = re.compile(r"(.*[_.-])?(uu)?idx?", re.IGNORECASE)
NO_CHAT = Argument("To count its texts, {}.", "chat", False)
_TEXT_NAMES = {"text", "full_text"}
"""The names that mark a field as the text. Tweets use `full_text`."""
_TOOLS = {"tools", "functions", "response_format"}
_VOTERS = 100
_MOST_FIELDS, _DEEPEST, _LISTED = 20_000, 32, 30


class Holds(IntEnum):
    """The richest kind of value that any record has in a field."""

    NO_STRING = 0
    STRING = 1
    TEXT = 2
    CONVERSATION = 3


def is_text(value: str) -> bool:
    """Tell whether a string is more than a blank, a number, a date, a truth value or a spreadsheet's error."""
    return not _NOT_TEXT.fullmatch(value.lstrip()[:40])


def listed(fields: Iterable[Field], most: int = _LISTED) -> str:
    return first_few([quoted(dotted(field), 80) for field in fields], most)


class Fields:
    """Collects what each field holds in the records seen so far, and chooses the columns to read.

    >>> fields = Fields(ReadOptions())
    >>> fields.add({"id": "7", "post": {"replies": [{"body": "Yes"}]}})
    >>> {dotted(field): holds.name for field, holds in fields.found.items()}
    {'id': 'STRING', 'post.replies.body': 'TEXT'}
    """

    def __init__(self, options: ReadOptions) -> None:
        self.found: dict[Field, Holds] = {}
        self.sizes: Counter[Field] = Counter()
        """How many characters each field holds."""
        self._lists: set[Field] = set()
        """The fields that hold lists of strings."""
        self._answered: set[Field] = set()
        """The conversations that end with the assistant's turn."""
        self._votes: Counter[tuple[Field, ...]] = Counter()
        """How many of the first records have each layout of an example. A record with only a text has the empty one."""
        self._options, self._wanted, self._wants_chat = options, options.columns, options.chat

    def add_record(self, record: Any) -> None:
        """Add a whole record. The first records vote on the layout, so that an odd one does not decide for all."""
        self.add(record)
        if self._wants_chat and self._votes.total() < _VOTERS:
            alone = Fields(self._options)
            alone.add(record)
            if (layout := alone._examples()) or (self._wants_chat is not True and alone.found.get(("text",))):
                self._votes[tuple(layout)] += 1

    def add(self, value: Any, field: Field = ()) -> None:
        holds = Holds.NO_STRING
        if isinstance(value, str):
            if field in self.found or len(self.found) < _MOST_FIELDS:
                self.sizes[field] += len(value)
            if self._wants_chat and conversation_in(value):
                holds = Holds.CONVERSATION
                self._answered.add(field)
            elif self.found.get(field) is not Holds.TEXT:
                holds = Holds.TEXT if is_text(value) else Holds.STRING
        elif is_reply(field) and is_message(value) and is_conversation([value]):
            holds = Holds.CONVERSATION
            for key, item in value.items() if self._wanted else ():
                self.add(item, (*field, key))
        elif isinstance(value, dict):
            for key, item in value.items() if len(field) < _DEEPEST else ():
                self.add(item, (*field, key))
            return
        elif isinstance(value, list) and is_conversation(value, "".join(field[-1:])):
            holds = Holds.CONVERSATION
            if not is_message(value[-1]) or role_of(value[-1]) == "assistant":
                self._answered.add(field)
            if self._wanted:  # The inside of a message is read only when it is asked for.
                self._add_items(value, field)
        elif isinstance(value, list) and value and not isinstance(value[0], int | float):
            if isinstance(value[0], str) and len(self.found) < _MOST_FIELDS:
                self._lists.add(field)
            self._add_items(value, field)
            return
        if holds > self.found.get(field, -1) and len(self.found) < _MOST_FIELDS:
            self.found[field] = holds

    def _add_items(self, items: list[Any], field: Field) -> None:
        pending = items[::-1]
        while pending:
            item = pending.pop()
            if isinstance(item, list) and not is_conversation(item):
                pending += reversed(item)
            else:
                self.add(item, field)

    @property
    def is_settled(self) -> bool:
        """Whether no further record could change the choice."""
        if self._wanted:
            return all(self.found.get(field) for name in self._wanted for field in self._spelt(name) or [()])
        return bool(self._votes if self._wants_chat else self.found.get(("text",)))

    def chosen_for(self, file: CorpusFile, hint: Fix | None = None) -> CorpusFile:
        """Return the file with its columns chosen. If none can be chosen, the error also suggests `hint`."""
        if not self.found:
            return file
        if self._wanted:
            columns = list(dict.fromkeys(self._named(file, name, hint) for name in self._wanted))
            has_chats = any(self.found[field] is Holds.CONVERSATION for field in columns)
            are_examples = has_chats or (bool(columns[1:]) and columns == self._examples())
            is_for_chat = self._wants_chat is True or bool(self._wants_chat and are_examples)
            return self._reading(replace(file, is_for_chat=is_for_chat, has_examples=is_for_chat), columns)
        if self._holding(Holds.CONVERSATION):
            self._close_tools()
        columns = self._examples()
        if columns and (self._wants_chat or self._is_read_as_examples(columns)):
            file = replace(file, is_for_chat=bool(self._wants_chat), has_examples=True)
            file = file if self._wants_chat else replace(file, variant=(*file.variant, "examples with their context"))
        elif self._wants_chat is True or (self._wants_chat and self._holding(Holds.CONVERSATION) and not self._votes):
            raise self._no_conversation(file, hint)
        else:
            columns = self._evident()
            file, columns = (file, columns) if columns else (replace(file, is_guessed=True), self._likely())
            if len(columns) != 1:
                raise self._no_single_column(file, columns, hint)
        others = [field for field in self.found if self.found[field] >= Holds.TEXT and field and field not in columns]
        if file.has_examples:
            others = [field for field in others if not self._is_beside(field, columns)]
        return self._reading(file.noting(f"Not read: {listed(others, 8)}.", _choose([])) if others else file, columns)

    def _reading(self, file: CorpusFile, columns: list[Field]) -> CorpusFile:
        conversations = tuple(field for field in columns if self.found.get(field) is Holds.CONVERSATION)
        return replace(file, columns=tuple(columns), conversations=conversations)

    def _examples(self) -> list[Field]:
        if self._votes:
            return list(max(self._votes, key=lambda layout: (self._votes[layout], len(layout))))
        names = {field[0] for field, holds in self.found.items() if field and (holds or usual(field[0]) in ANSWERS)}
        return example_fields(names, self._holding(Holds.CONVERSATION), self._answered)

    def _is_read_as_examples(self, columns: list[Field]) -> bool:
        """Tell whether to read every text of each example, because no single column holds them all."""
        if self._named_text():
            return False
        texts = [field for field, holds in self.found.items() if holds >= Holds.TEXT]
        has_system = any(self._is_beside(field, columns, SYSTEM_KEYS) for field in texts if field not in columns)
        return has_system or bool(columns[1:] and texts[1:])

    def _is_beside(self, field: Field, columns: list[Field], keys: Sequence[str] = REQUEST_KEYS) -> bool:
        """Tell whether a field is read with the columns: it is inside one, or it is a request key such as `system`."""
        is_inside = keys is REQUEST_KEYS and any(field[: len(column)] == column for column in columns)
        return is_inside or is_beside(field, columns, self.found.get(columns[0]) is not Holds.CONVERSATION, keys)

    def _likely(self) -> list[Field]:
        """Return the fields that could be the text, for records in which no field's name marks it."""
        columns = self._holding(Holds.TEXT) or self._holding(Holds.STRING)
        columns = [field for field in columns if field] or columns
        unlike_ids = [field for field in columns if not _ID.fullmatch(dotted(field))]
        columns = unlike_ids if unlike_ids and self._lists.issuperset(unlike_ids) else columns
        others = [field for field in columns if field[-1:] != ("text",)]
        return others if len(others) == 1 else columns

    def _close_tools(self) -> None:
        """Merge the fields inside a conversation's tools into one, so that a parameter named `text` is not chosen."""
        found, self.found = self.found, {}
        for field, holds in found.items():
            depth = next((depth for depth, key in enumerate(field, 1) if key in _TOOLS), len(field))
            if holds:
                self.found[field[:depth]] = holds if depth == len(field) else Holds.TEXT

    def _holding(self, holds: Holds) -> list[Field]:
        return [field for field, found in self.found.items() if found is holds]

    def _spelt(self, name: str) -> list[Field]:
        """Return the fields with exactly this name, or else those that have it in another letter case."""
        exact = [field for field in self.found if dotted(field) == name]
        return exact or [field for field in self.found if dotted(field).strip().lower() == name.strip().lower()]

    def _named(self, file: CorpusFile, name: str, hint: Fix | None) -> Field:
        fields = self._spelt(name)
        if len(fields) != 1:
            problem = f"has {'more than one' if fields else 'no'} column {quoted(name)}"
            raise self._refusal(file, f"{problem}.", _choose(self._holding(Holds.TEXT)), hint)
        if not self.found[fields[0]]:
            raise self._refusal(file, f"has no text in {quoted(name)}.", _choose(self._holding(Holds.TEXT)), hint)
        return fields[0]

    def _named_text(self) -> list[Field]:
        """Return the topmost fields named `text`. A nested one counts only if it holds more than any other field."""
        named = [
            field
            for field, holds in self.found.items()
            if field and field[-1].strip().lower() in _TEXT_NAMES and (holds or len(field) == 1)
        ]
        depth = min(map(len, named), default=0)
        nearest = [field for field in named if len(field) == depth]
        most = max((size for field, size in self.sizes.items() if field not in named), default=0)
        if depth > 1 and (self._holding(Holds.CONVERSATION) or most > max(map(self.sizes.__getitem__, nearest))):
            return []
        return [field for field in nearest if field[-1] == "text"] or nearest

    def _evident(self) -> list[Field]:
        return self._named_text() or self._holding(Holds.CONVERSATION)

    def _no_conversation(self, file: CorpusFile, hint: Fix | None) -> FormatError:
        if several := self._holding(Holds.CONVERSATION):
            return self._no_single_column(file, several, hint)
        as_json = Argument("Or name a column that holds them as JSON with {}.", "column")
        return self._refusal(file, "has no conversations, such as a list under 'messages'.", NO_CHAT, as_json)

    def _no_single_column(self, file: CorpusFile, candidates: list[Field], hint: Fix | None) -> FormatError:
        if not candidates:
            return self._refusal(file, "has no text, only numbers and the like.", "Give another file.")
        likely = candidates + [field for field in self._holding(Holds.TEXT) if field and field not in candidates]
        cause = f"has no single text column. The likely columns are: {listed(likely)}."
        return file.error(cause, _choose(likely), hint, kind=ColumnError)

    def _refusal(self, file: CorpusFile, problem: str, *fixes: object) -> FormatError:
        fields = list(filter(None, self.found))
        columns = f"Its columns are: {listed(fields)}." if fields else "It has no columns."
        return file.error(problem, columns, *fixes, kind=ColumnError)


def _choose(fields: list[Field]) -> Argument:
    return Argument("Choose one or more with {}.", "column", choices=[dotted(field) for field in fields if field])
