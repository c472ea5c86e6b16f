"""The one class that users of the library hold."""

import operator
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from . import formats
from .chat import Message, checked_messages, content_spans
from .engines import Engine
from .errors import UserError, blamed_on, quoted
from .explain.steps import explain_word
from .offsets import integers
from .pieces import readable
from .source import Source
from .tokenization import Tokenization, TokenSequence
from .truncation import kept_slices

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESTIMATE = (
    "An estimate by OpenAI's published rule: {count} tokens are added for the layout of the messages and the reply. "
    "OpenAI does not publish their ids, so only roles and contents are shown."
)


class Tokenizer:
    """Get one from `load`.

    >>> from tokenizers_registry import load
    >>> tokenizer = load("llama-3")
    >>> tokenizer.encode("hello world")
    [15339, 1917]
    >>> tokenizer.decode([15339, 1917])
    'hello world'
    """

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.source = source
        engine, self.files, self.fingerprint = formats.read(source)
        if engine.may_hang:
            from .engines.isolated import IsolatedEngine

            engine = IsolatedEngine(engine, source)
        self.engine: Engine = engine

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}: {self.algorithm}, {self.vocab_size:,} ids>"

    @property
    def vocab_size(self) -> int:
        """The highest id plus one, special tokens included."""
        return self.engine.size

    @property
    def algorithm(self) -> str:
        return self.engine.facts.algorithm

    def piece(self, id: int) -> str:
        """An id's readable piece."""
        return readable(self.engine.pieces(self._checked([id]))[0])

    def encode(self, text: str, *, plain_special: bool = False, **model_input: Any) -> list[int]:
        """The ids. It takes the options of `tokenize`."""
        if model_input:
            return self.tokenize(text, plain_special=plain_special, **model_input).ids
        with self.failures_explained():
            return list(self.engine.encode(well_formed(text, []), plain_special).tolist())

    def count(self, text: str, **options: Any) -> int:
        return len(self.encode(text, **options))

    def decode(self, ids: Iterable[int]) -> str:
        checked = self._checked(ids)
        with self.failures_explained():
            return self.engine.decode(checked)

    def tokenize(
        self,
        text: str,
        *,
        pair: str | None = None,
        add_special: bool = False,
        plain_special: bool = False,
        max_length: int | None = None,
        truncation: str = "longest_first",
    ) -> Tokenization:
        """Tokens with their spans and segments. `max_length` counts the special tokens that `add_special` adds."""
        notices: list[str] = []
        texts = [well_formed(each, notices) for each in ([text] if pair is None else [text, pair])]
        frame = self.engine.frame(len(texts), add_special)
        with self.failures_explained():
            located = [self.engine.locate(each, plain_special) for each in texts]
        added = sum(slot.id is not None for slot in frame)
        kept = kept_slices([len(spans.ids) for spans in located], added, max_length, truncation)
        sequences = [TokenSequence.truncated(*row) for row in zip(texts, located, kept, strict=True)]
        return Tokenization(self.name, self.engine, sequences, frame, notices)

    def tokenize_chat(
        self, messages: Sequence[Message] | str, *, max_length: int | None = None, truncation: str = "longest_first"
    ) -> Tokenization:
        """The prompt for a list of `{role, content}`, ready for the assistant's turn."""
        chat = self.engine.chat
        if chat is None:
            raise UserError(
                f"{self.name} has no chat template. Choose a tokenizer that has one, such as llama-3, "
                "or the Hub id of an instruction-tuned model."
            )
        notices: list[str] = []
        cleaned = [
            {key: well_formed(text, notices) for key, text in each.items()} for each in checked_messages(messages)
        ]
        with self.failures_explained():
            text, spans, from_ids, overhead = chat(self.engine, cleaned)
            contents = content_spans(self.engine, chat, cleaned, text)
        (kept,) = kept_slices([len(spans.ids)], overhead, max_length, truncation)
        notices += [_ESTIMATE.format(count=overhead)] if overhead else []
        sequence = TokenSequence.truncated(text, spans, kept)
        return Tokenization(
            self.name, self.engine, [sequence], notices=notices, contents=contents, from_ids=from_ids, overhead=overhead
        )

    def tokenize_ids(self, ids: Iterable[int]) -> Tokenization:
        """The decoded text, in the segments that these ids give it."""
        from .alignment import origins_by_difference
        from .spelling import spell

        checked = self._checked(ids)
        text = self.decode(checked)
        # A decoder leaves out control tokens, or keeps them all.
        hidden = {id for id in self.engine.special_ids.intersection(checked) if not self.decode([id])}
        pieces = {id: b"" if id in hidden else self.engine.meaning(id) or b"" for id in set(checked)}
        spelled, spans = spell(integers(checked), [pieces[id] for id in checked])
        if spelled != text:
            spans = origins_by_difference(text, spelled).carry(spans)
        return Tokenization(self.name, self.engine, [TokenSequence(text, spans)], from_ids=True)

    def explain(self, text: str, *, plain_special: bool = False) -> dict[str, Any]:
        """`{normalized, words: [{text, ids, steps: [{pieces, note}]}]}`: how each word became its tokens."""
        with self.failures_explained():
            normalized, words = self.engine.split(well_formed(text, []), plain_special)
            return {"normalized": normalized, "words": [explain_word(self.engine, word) for word in words]}

    def failures_explained(self) -> AbstractContextManager[None]:
        """Wrap direct calls of the engine in this, so that its failures become messages."""
        return blamed_on(
            f"{self.name} gave up on this text ({{reason}}). "
            "A very long run of one kind of character is the usual cause: break it up, or choose another tokenizer."
        )

    def _checked(self, ids: Iterable[int]) -> list[int]:
        try:
            checked = list(map(operator.index, ids))
        except TypeError as error:
            raise UserError(f"Token ids must be a list of whole numbers, not {quoted(ids)}.") from error
        for id in dict.fromkeys(checked):
            if not 0 <= id < self.vocab_size:
                raise UserError(f"The id {id} is out of range: {self.name} has the ids 0 to {self.vocab_size - 1}.")
            if self.engine.piece(id) is None:
                raise UserError(
                    f"The id {id} stands for nothing in {self.name}. Check that the ids are this tokenizer's."
                )
        return checked


def well_formed(text: str, notices: list[str]) -> str:
    """The text with U+FFFD for each lone surrogate, which no engine accepts."""
    if not isinstance(text, str):
        raise UserError(f"Only text can be tokenized, not {type(text).__name__}. Pass a string.")
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        text, count = _SURROGATE.subn("\ufffd", text)
        notices.append(
            f"The text held {count} broken character{'s' * (count > 1)} (lone surrogates), replaced by U+FFFD."
        )
    return text
