"""The result of tokenizing. Every engine gives this one type, and every view is drawn from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .chat import Chat, Part, ToolCost, costs_of_tools
from .engines import Engine, NoIdsError, Slot
from .text.notebook import Html, Patch, drawn
from .text.offsets import NO_SPANS, Spans, covered, integers
from .text.pieces import Kind, readable
from .text.segments import Segments, segment
from .text.tables import Integers, Mask


class Token(NamedTuple):
    """One token. `start` and `end` count code points of its `sequence`, and all three are None if it was added."""

    id: int
    piece: str
    kind: str
    sequence: int | None
    start: int | None
    end: int | None


class Segment(NamedTuple):
    """A stretch of the input that gets one colour. It holds whole graphemes, and the indices of their tokens."""

    text: str
    sequence: int
    tokens: list[int]
    cut: bool = False
    """Whether truncation removed some or all of its tokens."""


@dataclass(frozen=True)
class TokenSequence:
    """One input text with its tokens, as columns."""

    text: str
    spans: Spans
    cut: tuple[int, int] | None = None
    """The start and end of the text whose tokens were removed by truncation."""
    stretches: Segments | None = None
    """For a tokenizer without ids, the stretches that were counted. They take the place of the segments."""

    @classmethod
    def keeping(cls, text: str, spans: Spans, kept: slice) -> "TokenSequence":
        """Make a sequence of the `kept` tokens alone, and record which text was cut."""
        if kept.stop < len(spans.ids):
            return cls(text, spans.part(kept), (int(spans.starts[kept.stop]), len(text)))
        return cls(text, spans.part(kept), (0, int(spans.ends[kept.start - 1])) if kept.start else None)

    @classmethod
    def counted(cls, text: str, engine: Engine) -> "TokenSequence":
        """Make a sequence for an engine without ids, which has counts but no tokens."""
        return cls(text, NO_SPANS, stretches=engine.counted_stretches(text))

    @cached_property
    def segments(self) -> Segments:
        return self.stretches or segment(self.text, self.spans.starts, self.spans.ends)

    @property
    def truncated_segments(self) -> Mask:
        edges = self.segments.boundaries
        start, end = self.cut or (0, 0)
        return (edges[1:] > start) & (edges[:-1] < end)


@dataclass(frozen=True, repr=False, eq=False)
class Tokenization:
    """The tokens of a model's input. They are stored as arrays, and `tokens` and `segments` make objects on demand.

    >>> from tokenizers_registry import load
    >>> result = load("llama-3").tokenize("hi 😀")
    >>> [(segment.text, len(segment.tokens)) for segment in result.segments]
    [('hi', 1), (' 😀', 1)]
    """

    tokenizer: str
    engine: Engine
    sequences: Sequence[TokenSequence]
    layout: Sequence[Slot] = (Slot(0, sequence=0),)
    """The order of the sequences and of the special tokens that were added around them."""
    notices: list[str] = field(default_factory=list)
    contents: Sequence[tuple[int, int]] | None = None
    """For a chat, the spans of the request's own text: messages, tools and tool calls."""
    from_ids: bool = False
    """Whether the text was decoded from the ids, in which case none of it can have been lost."""
    overhead: int = 0
    """The number of tokens that the publisher counts but does not publish. For Claude, that is all of them."""
    parts: list[Part] | None = None
    """For a chat, where its tokens go. They are in order, and add up to `count`."""
    part_spans: Sequence[tuple[int, int]] | None = None
    """The span of each part in `text`."""
    assistant_mask: list[int] | None = None
    """For a chat, 1 for each token of what the assistant wrote, with the token that ends its turn."""
    asked_for: str = ""
    """The name by which the tokenizer was asked for, such as a model's."""
    labels: Mapping[str, bool] = field(default_factory=dict)
    """The tokenizer's labels, such as `assumed`."""
    chat: Chat | None = None
    """For a chat, its format and what that made of the request."""

    @property
    def is_estimate(self) -> bool:
        """Whether `count` comes from a publisher's rule, because the model's real layout is not published."""
        return self.chat is not None and self.chat.laid_out.prompt.is_estimate

    @property
    def is_too_low(self) -> bool:
        """Whether `count` is known to leave out part of this request, such as a linked image. `notices` says what."""
        return self.chat is not None and self.chat.laid_out.prompt.is_too_low

    @property
    def shape(self) -> str | None:
        """For a chat, the API whose request it was read as, such as `Chat Completions` or `Anthropic Messages`."""
        return self.chat.laid_out.request.origin.shape if self.chat else None

    @cached_property
    def tool_costs(self) -> list[ToolCost] | None:
        """For a chat, the tokens that removing each tool would save, largest first. They are computed on first use."""
        return costs_of_tools(self.chat, self.engine) if self.chat else None

    @property
    def title(self) -> str:
        """The tokenizer's name for a heading, such as `gpt-4o (o200k_base)`."""
        return self.tokenizer if self.asked_for in {"", self.tokenizer} else f"{self.asked_for} ({self.tokenizer})"

    def __len__(self) -> int:
        return len(self.id_array) if self.engine.has_ids else self.overhead

    def __repr__(self) -> str:
        return f"<Tokenization by {self.tokenizer}: {len(self):,} tokens>"

    def _repr_html_(self) -> str | None:
        return self.show()._repr_html_() if self.engine.has_ids else None

    def show(self, values: Iterable[float | None] | None = None) -> Html:
        """Draw the tokens in colour, for a notebook. Hovering over a token shows its id and its value.

        Args:
            values: A number for each of `ids` to colour it by, such as log-probabilities or `assistant_mask`, in a
                list, an array or a tensor. A token whose value is None or NaN gets no colour.
        """
        return drawn(self.title, self.count, self.ids, self._patches(), values)

    def _patches(self) -> Iterator[Patch]:
        before = 0
        for slot in self.layout:
            if slot.id is not None:
                yield Patch(readable(self.engine.piece(slot.id) or b""), [before], is_added=True)
            for text, sequence, tokens, cut in self.segments:
                if sequence == slot.sequence:
                    yield Patch(text, tokens, cut)
            before += len(self.slot_ids(slot))

    def slot_ids(self, slot: Slot) -> Integers:
        if not self.engine.has_ids:
            raise NoIdsError
        return integers([slot.id]) if slot.sequence is None else self.sequences[slot.sequence].spans.ids

    @cached_property
    def id_array(self) -> Integers:
        return np.concatenate([self.slot_ids(slot) for slot in self.layout])

    @property
    def ids(self) -> list[int]:
        """The ids that the model is given, including any added special tokens."""
        return list(self.id_array.tolist())

    @property
    def count(self) -> int:
        """The number of tokens, with any that the publisher counts but does not publish."""
        return len(self) + self.overhead if self.engine.has_ids else self.overhead

    @property
    def kinds(self) -> Integers:
        return self.engine.kinds[self.id_array]

    @property
    def type_ids(self) -> list[int]:
        """For each token, the type id of its sequence, as BERT expects it."""
        return [slot.type_id for slot in self.layout for _ in range(len(self.slot_ids(slot)))]

    @property
    def attention_mask(self) -> list[int]:
        """A 1 for each token, because nothing is padded."""
        return [1] * len(self.id_array)

    @property
    def text(self) -> str:
        """The text of the first sequence: the input, a chat's prompt, or the decoding of the given ids."""
        return self.sequences[0].text

    @property
    def decoded(self) -> str:
        """The text that the first sequence's tokens decode to."""
        return self.decoded_sequences[0]

    @cached_property
    def decoded_sequences(self) -> list[str]:
        return [self._decode(sequence) for sequence in self.sequences]

    def _decode(self, sequence: TokenSequence) -> str:
        if not self.engine.has_ids:
            raise NoIdsError
        ids = sequence.spans.ids
        is_sure = self.from_ids or (self.engine.always_lossless and Kind.SPECIAL not in self.engine.kinds[ids])
        return sequence.text if is_sure and sequence.cut is None else self.engine.decode(ids.tolist())

    @property
    def lossless(self) -> bool | None:
        """Whether decoding gives the input back exactly, both texts of a pair included. None if there are no ids."""
        if not self.engine.has_ids:
            return None
        return self.decoded_sequences == [sequence.text for sequence in self.sequences]

    @cached_property
    def from_template(self) -> Mask | None:
        """For a chat, a mask of the tokens that come from the template alone and hold no text of a message."""
        if self.contents is None:
            return None
        starts, ends = integers(self.contents).reshape(-1, 2).T
        before = np.append(0, np.cumsum(covered(starts, ends, len(self.text))))
        spans = self.sequences[0].spans
        return np.asarray(before[spans.ends] == before[spans.starts])

    @cached_property
    def tokens(self) -> list[Token]:
        """Each token with its piece and its span, in the order of `ids`."""
        return list(self.each_token())

    def each_token(self) -> Iterator[Token]:
        """Yield the items of `tokens` one at a time, without keeping them in memory."""
        known = {id: (readable(self.engine.piece(id) or b""), self.engine.kind(id).label) for id in set(self.ids)}
        for slot in self.layout:
            if slot.id is not None:
                yield Token(slot.id, *known[slot.id], None, None, None)
            elif slot.sequence is not None:
                rows = zip(*(column.tolist() for column in self.sequences[slot.sequence].spans), strict=True)
                yield from (Token(id, *known[id], slot.sequence, start, end) for id, start, end in rows)

    @cached_property
    def segments(self) -> list[Segment]:
        """The stretches that each get one colour. Joining a sequence's segments gives its text."""
        if not self.engine.has_ids:
            raise NoIdsError
        return list(self._each_segment())

    def _each_segment(self) -> Iterator[Segment]:
        before = 0
        for slot in self.layout:
            if slot.sequence is not None:
                sequence = self.sequences[slot.sequence]
                edges, firsts = sequence.segments.boundaries.tolist(), (sequence.segments.firsts + before).tolist()
                for i, cut in enumerate(sequence.truncated_segments.tolist()):
                    text = sequence.text[edges[i] : edges[i + 1]]
                    yield Segment(text, slot.sequence, [*range(firsts[i], firsts[i + 1])], cut)
            before += len(self.slot_ids(slot))

    def to_dict(self) -> dict[str, Any]:
        """Return the result in the JSON form that the command line and the HTTP API give."""
        lazy = self.to_lazy_dict()
        return {key: list(value) if isinstance(value, Iterator) else value for key, value in lazy.items()}

    def to_lazy_dict(self) -> dict[str, Any]:
        """Return `to_dict` with iterators for `tokens` and `segments`, whose lists would take a kilobyte a token."""
        result: dict[str, Any] = {
            "tokenizer": self.tokenizer,
            "ids": self.ids,
            "decoded": self.decoded,
            "lossless": self.lossless,
            "type_ids": self.type_ids,
            "attention_mask": self.attention_mask,
            "tokens": (token._asdict() for token in self.each_token()),
            "segments": (
                {"text": text, "sequence": sequence, "tokens": tokens, **({"cut": True} if cut else {})}
                for text, sequence, tokens, cut in self._each_segment()
            ),
        }
        if self.sequences[1:]:
            result["decoded_pair"] = self.decoded_sequences[1]
        if self.title != self.tokenizer:
            result["asked_for"] = self.asked_for
        if self.from_template is not None:
            result["template_tokens"] = np.flatnonzero(self.from_template).tolist()
        if self.parts is not None:
            result |= {"parts": [part._asdict() for part in self.parts], "assistant_mask": self.assistant_mask}
        if self.tool_costs is not None:
            result["tool_costs"] = [cost._asdict() for cost in self.tool_costs]
        if self.is_estimate:
            result["estimated_count"] = self.count
        if self.is_too_low:
            result["at_least"] = True
        result |= self.labels
        if self.notices:
            result["notices"] = list(map(str, self.notices))
        return result
