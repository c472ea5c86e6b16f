"""The `Tokenizer` class, through which users of the library encode and decode."""

import copy
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from . import formats
from .batches import BatchEncoder
from .chat import Chat, Message, assistant_mask, control_token_notices, named, parts_of, read_request, with_media
from .engines import EngineError, NoIdsError, Slot
from .engines.isolated import IsolatedEngine
from .errors import UserError, quoted
from .explain.steps import explain_word
from .keywords import names_its_options
from .notices import Notice, UseTokenizer
from .sources.source import Source
from .sources.tokenizer_file import TokenizerFile
from .text.offsets import integers
from .text.pieces import readable, spelt
from .text.surrogates import well_formed
from .tokenization import Tokenization, TokenSequence
from .truncation import kept_slices

_MOST_ALIASES = 32


class Tokenizer:
    """Turns text into tokens and back, exactly as its publisher's library does. `load` gives one.

    Attributes:
        name: Its name in `tokenloupe list`, or else its path or Hub id.
        asked_for: The model's name that `load` was given, or else `name`.
        files: Its main file, then the side files that were read.
        fingerprint: A hash of those files and its options. Stored results are kept under it.
        format: What its files were read as, such as `tokenizer.json`.
        settings: The values in use for the options of that format, defaults included.
        notices: Which side files were read, and what was assumed. Every `Tokenization` has them too.

    >>> from tokenizers_registry import load
    >>> tokenizer = load("llama-3")
    >>> tokenizer.encode("hello world")
    [15339, 1917]
    >>> tokenizer.decode([15339, 1917])
    'hello world'
    """

    def __init__(self, source: Source) -> None:
        self.name = source.name
        contents, self.files, self.fingerprint = formats.read(source)
        self.engine, self._own_notices = contents.engine, contents.notices
        self._chats = {source.options.get("chat", ""): contents.chat}
        self._own_declarations = contents.declarations
        self.settings = dict(contents.settings)
        self.format: str = self.settings["format"]
        if self.engine.may_hang:
            self.engine = IsolatedEngine(self.engine, self.name, partial(formats.read_engine, source))
        self._encode_all = BatchEncoder(self.engine)
        self._take_name(source)

    def _take_name(self, source: Source) -> None:
        self.source = source
        self.asked_for = source.asked_for or source.name
        self.notices = [*source.notices, *self._own_notices]
        # Models of one vocabulary share the engine, but each may have its own layout.
        if (layout := source.options.get("chat", "")) not in self._chats:
            self._chats[layout] = named(layout, TokenizerFile(self.files[0]))
        self.chat = None if source.no_chat else self._chats[layout]
        self._aliases: dict[Source, Tokenizer] = {}

    def named_by(self, source: Source) -> "Tokenizer":
        """Return this tokenizer under the name and chat format of another source of the same files, with one engine."""
        if source == self.source:
            return self
        if not (alias := self._aliases.get(source)):
            if len(self._aliases) >= _MOST_ALIASES:
                self._aliases.clear()
            alias = copy.copy(self)
            alias._take_name(source)
            self._aliases[source] = alias
        return alias

    def __copy__(self) -> "Tokenizer":
        """Make a shallow copy. By default, `copy` would use pickling, which returns the same cached tokenizer."""
        copied = object.__new__(type(self))
        vars(copied).update(vars(self))
        return copied

    def __repr__(self) -> str:
        ids = f"{self.vocab_size:,} ids" if self.engine.has_ids else "counts only"
        return f"<Tokenizer {self.name}: {self.algorithm}, {ids}>"

    @property
    def labels(self) -> dict[str, bool]:
        """The labels that must go with its counts: `unofficial` for a reconstruction, and `assumed` for a guess."""
        return self.source.labels

    @property
    def vocab_size(self) -> int:
        """The highest id plus one, special tokens included."""
        return self.engine.size

    @property
    def known_vocab_size(self) -> int | None:
        """The same as `vocab_size`, but None and no error for a tokenizer that only counts, as Claude's does."""
        return self.engine.size if self.engine.has_ids else None

    @property
    def algorithm(self) -> str:
        """The algorithm's name, such as `BPE`, `WordPiece` or `Unigram`."""
        return self.engine.facts.algorithm

    def declarations(self) -> formats.Declarations:
        """Return what the files state besides the ids, such as the EOS token. This may download a model's configs."""
        return formats.declared(self._own_declarations, self.source, self.files, self.engine)

    def piece(self, id: int) -> str:
        """Return the text of an id. A word marker is shown as a space, and a stray byte is written as `<0xF0>`."""
        return readable(self.engine.pieces(self._checked([id]))[0])

    def token_to_id(self, piece: str | bytes) -> int | None:
        """Return the id of the token with this text, or None. `Ġworld`, `▁world` and bytes are understood too.

        >>> from tokenizers_registry import load
        >>> [load("llama-3").token_to_id(piece) for piece in (" world", "Ġworld", "<|eot_id|>", "hello world")]
        [1917, 1917, 128009, None]
        """
        if not isinstance(piece, str | bytes):
            raise UserError(f"A piece is text or bytes, not {quoted(piece)}. For the piece of an id, use piece.")
        meant = [piece] if isinstance(piece, bytes) else spelt(piece)
        if ids := next(filter(None, map(self._ids_by_piece.get, meant)), None):
            # SentencePiece has both `<0x41>` and `A`, and the byte comes first.
            return ids[0] if isinstance(piece, str) and piece.startswith("<0x") else ids[-1]
        return None

    @cached_property
    def _ids_by_piece(self) -> dict[bytes, list[int]]:
        ids: dict[bytes, list[int]] = {}
        for id in range(self.vocab_size):
            if (piece := self.engine.piece(id)) is not None:
                ids.setdefault(piece, []).append(id)
        return ids

    @names_its_options
    def encode(
        self,
        text: str,
        *,
        plain_special: bool = False,
        pair: str | None = None,
        add_special: bool = False,
        max_length: int | None = None,
        truncation: str = "longest_first",
    ) -> list[int]:
        """Encode a text into ids. By default no special token is added, and text that spells one becomes that token.

        Args:
            text: Taken as it is. A lone surrogate becomes U+FFFD.
            plain_special: Keep text that spells a special token ordinary. Turn this on for text that you do not trust.
                It is always on for the copy of an object that has `split_special_tokens` or `encode_special_tokens`.
            pair: A second sequence, as for a question and its passage.
            add_special: Add the tokens that the model expects around its input, such as BOS or `[CLS]` and `[SEP]`.
            max_length: Keep at most this many tokens, the added ones included.
            truncation: What to remove. `longest_first` cuts from the end of the longer sequence; `only_first` and
                `only_second` from that sequence alone; `longest_from_back` keeps as many as `longest_first`, but the
                last ones.

        >>> from tokenizers_registry import load
        >>> tokenizer = load("llama-3")
        >>> tokenizer.encode("hello world", add_special=True)
        [128000, 15339, 1917]
        >>> tokenizer.encode("<|eot_id|>"), tokenizer.encode("<|eot_id|>", plain_special=True)
        ([128009], [27, 91, 68, 354, 851, 91, 29])
        >>> tokenizer.encode("hello world", max_length=1, truncation="longest_from_back")
        [1917]
        """
        if pair is not None or add_special or max_length is not None or truncation != "longest_first":
            return self.tokenize(
                text,
                pair=pair,
                add_special=add_special,
                plain_special=plain_special,
                max_length=max_length,
                truncation=truncation,
            ).ids
        with self.failures_explained():
            return list(self.engine.encode(well_formed(text, []), self._is_plain(plain_special)).tolist())

    @names_its_options
    def encode_batch(
        self,
        texts: Iterable[str],
        *,
        plain_special: bool = False,
        add_special: bool = False,
        max_length: int | None = None,
        truncation: str = "longest_first",
    ) -> list[list[int]]:
        """Encode many texts. This gives the same ids as calling `encode` on each text, and is much quicker.

        >>> from tokenizers_registry import load
        >>> load("llama-3").encode_batch(["hello world", ""], add_special=True)
        [[128000, 15339, 1917], [128000]]
        """
        if isinstance(texts, str | Mapping) or not isinstance(texts, Iterable):
            raise UserError(f"encode_batch takes a list of texts, not a {type(texts).__name__}. For one, use encode.")
        with self.failures_explained():
            lists = self._encode_all([well_formed(text, []) for text in texts], self._is_plain(plain_special))
        if not add_special and max_length is None and truncation == "longest_first":
            return lists
        layout = self.engine.layout(1, add_special)
        added = sum(slot.id is not None for slot in layout)
        kept = (ids[kept_slices([len(ids)], added, max_length, truncation)[0]] for ids in lists)
        return [[id for slot in layout for id in (ids if slot.id is None else [slot.id])] for ids in kept]

    def _is_plain(self, plain_special: bool) -> bool:
        return plain_special or self.source.plain_special

    def count(self, text: str, **options: Any) -> int:
        """Count the tokens in a text. This takes the same options as `encode`.

        Text that spells a special token counts as that one token, unless `plain_special` is set. `tokenloupe.count`
        differs: it counts such text as ordinary text.
        """
        if not self.engine.has_ids and options.keys() <= {"plain_special"}:
            return self.engine.count(well_formed(text, []))
        return len(self.encode(text, **options))

    @names_its_options
    def decode(self, ids: Iterable[int], *, skip_special: bool = False) -> str:
        """Decode ids into text with the tokenizer's own decoder, and no clean-up. An id that is not in use is refused.

        >>> from tokenizers_registry import load
        >>> load("llama-3").decode([128000, 15339]), load("llama-3").decode([128000, 15339], skip_special=True)
        ('<|begin_of_text|>hello', 'hello')
        """
        checked = self._checked(ids)
        if skip_special:
            checked = [id for id in checked if id not in self.engine.special_ids]
        with self.failures_explained():
            return self.engine.decode(checked)

    @names_its_options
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
        """Return the tokens of a text, with their spans and segments. This takes the same options as `encode`.

        >>> from tokenizers_registry import load
        >>> load("llama-3").tokenize("one two three", add_special=True, max_length=3).ids
        [128000, 606, 1403]
        """
        notices = list(self.notices)
        texts = [well_formed(sequence, notices) for sequence in ([text] if pair is None else [text, pair])]
        layout = self.engine.layout(len(texts), add_special)
        with self.failures_explained():
            located = [self.engine.locate(sequence, self._is_plain(plain_special)) for sequence in texts]
        added = sum(slot.id is not None for slot in layout)
        kept = kept_slices([len(spans.ids) for spans in located], added, max_length, truncation)
        sequences = [TokenSequence.keeping(*row) for row in zip(texts, located, kept, strict=True)]
        notices += self._doubled(sequences, layout) + self._whose_special(sequences, add_special)
        return Tokenization(
            self.name, self.engine, sequences, layout, notices, asked_for=self.asked_for, labels=self.labels
        )

    def _whose_special(self, sequences: list[TokenSequence], add_special: bool = False) -> list[str]:
        """Return the notice that the model's own special tokens may differ, if it has one and any of them is used."""
        notice, special = self.source.special_notice, self.engine.special_ids
        is_used = notice and (add_special or any(special.intersection(text.spans.ids.tolist()) for text in sequences))
        return [notice] if is_used else []

    def _doubled(self, sequences: list[TokenSequence], layout: list[Slot]) -> list[str]:
        """Return a notice for each special token that is added next to a text which already has it there."""
        doubled: list[Any] = []
        for left, right in pairwise(layout):
            for added, text, edge in ((left, right, slice(1)), (right, left, slice(-1, None))):
                if text.sequence is not None and added.id in sequences[text.sequence].spans.ids[edge].tolist():
                    doubled.append(added.id)
        return [
            f"{self.name} adds {self.piece(id)} where the text has it already, so the model gets it twice. "
            "Take it out of the text, or add no special tokens."
            for id in dict.fromkeys(doubled)
        ]

    @names_its_options
    def tokenize_chat(
        self,
        messages: Sequence[Message] | Mapping[str, Any] | str,
        *,
        finished: bool = False,
        max_length: int | None = None,
        truncation: str = "longest_first",
    ) -> Tokenization:
        """Lay out a chat as the publisher's code does, and return its tokens, `parts` and `assistant_mask`.

        Anything in the request that the chat format cannot express is refused, or is named in `notices`.

        Args:
            messages: A list of `{role, content, …}`, a request to Chat Completions, OpenAI's Responses, Anthropic's
                Messages, Gemini or Bedrock's Converse, OpenTelemetry's messages, or the JSON of any of these.
            finished: Lay it out as for training, with no prompt for a reply.
            max_length: As for `encode`.
            truncation: As for `encode`.

        >>> from tokenizers_registry import load
        >>> result = load("llama-3").tokenize_chat([{"role": "user", "content": "Hi"}])
        >>> [(part.kind, part.tokens) for part in result.parts]
        [('template', 5), ('user', 1), ('template', 5)]
        """
        if self.chat is None:
            fix = UseTokenizer(
                "Choose one that has, such as {}, or the Hub id of an instruction-tuned model.", ["llama-3"]
            )
            raise UserError(self.source.no_chat or Notice(f"{self.name} has no chat template.", fix))
        notices = [*self.notices, *filter(None, [self.source.chat_notice])]
        request = read_request(messages, finished, notices)
        try:
            laid_out = self.chat(self.engine, request)
            laid_out = with_media(laid_out, self.source.options.get("chat", ""), self._model_for(request.model))
            prompt = laid_out.prompt
            # A template writes its own BOS, so nothing is added here.
            spans = prompt.spans or self.engine.locate(prompt.text, False)
        except UserError as error:
            raise UserError(f"{self.name}:", Notice(error).without_tokenizer(self.name)) from error
        overhead, said = prompt.overhead, [*laid_out.notices, *control_token_notices(laid_out, spans, self.engine)]
        if not self.engine.has_ids and max_length is not None and overhead > max_length:
            raise NoIdsError
        (kept,) = kept_slices([len(spans.ids)], overhead, max_length, truncation)
        parts, part_spans = parts_of(laid_out, spans.part(kept))
        return Tokenization(
            self.name,
            self.engine,
            [TokenSequence.keeping(prompt.text, spans, kept)],
            notices=notices + [f"{self.name}: {notice}" for notice in said],
            contents=[region[:2] for region in laid_out.regions],
            from_ids=prompt.spans is not None,
            overhead=overhead,
            asked_for=self.asked_for,
            labels=self.labels,
            parts=parts,
            part_spans=part_spans,
            assistant_mask=assistant_mask(laid_out, spans, self.engine)[kept].astype(int).tolist(),
            chat=Chat(self.chat, laid_out),
        )

    def _model_for(self, requested: str) -> str:
        """Return the model whose rule for images applies. An encoding such as o200k_base leaves that to the request."""
        is_shared = self.source.options.get("chat") == "openai" and not self.source.asked_for
        return requested if is_shared and requested else self.asked_for

    def tokenize_ids(self, ids: Iterable[int]) -> Tokenization:
        """Decode ids, and return the text with the span and segment of each id."""
        from .text.alignment import origins_by_difference
        from .text.spelling import spell

        checked = self._checked(ids)
        text = self.decode(checked)
        # A decoder leaves out control tokens, or keeps them all.
        hidden = {id for id in self.engine.special_ids.intersection(checked) if not self.decode([id])}
        pieces = {id: b"" if id in hidden else self.engine.meaning(id) or b"" for id in set(checked)}
        spelled, spans = spell(integers(checked), [pieces[id] for id in checked])
        if spelled != text:
            spans = origins_by_difference(text, spelled).carry(spans)
        sequences = [TokenSequence(text, spans)]
        notices = self.notices + self._whose_special(sequences)
        return Tokenization(
            self.name,
            self.engine,
            sequences,
            notices=notices,
            from_ids=True,
            asked_for=self.asked_for,
            labels=self.labels,
        )

    def explain(self, text: str, *, plain_special: bool = False) -> dict[str, Any]:
        """Show how each word became its tokens, as `{normalized, words: [{text, ids, replayed, steps}]}`.

        Each step is `{pieces, note}`. `replayed` is false where the steps could not be found. `plain_special` is as for
        `tokenize`.
        """
        with self.failures_explained():
            normalized, words = self.engine.split(well_formed(text, []), self._is_plain(plain_special))
            return {"normalized": normalized, "words": [explain_word(self.engine, word) for word in words]}

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        """Wrap direct calls to `engine`, so that its failure on a text is reported with this tokenizer's name."""
        try:
            yield
        except EngineError as error:
            raise UserError(f"{self.name}: {error}") from error

    def _checked(self, ids: Iterable[int]) -> list[int]:
        if not self.engine.has_ids:
            raise NoIdsError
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
