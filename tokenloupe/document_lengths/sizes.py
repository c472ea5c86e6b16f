"""Tokenize the three kinds of document: plain texts, conversations, and prompts with their completions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from rapidfuzz.distance import Prefix

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import ChatBatches
from tokenizers_registry.engines import FastCounter
from tokenizers_registry.notices import Notice, UseTokenizer
from tokenizers_registry.text import Integers, Mask, well_formed

from ..corpora import Completion, Conversation, Document
from ..measuring import Documents

_USUAL_ENDS = ("<|end_of_text|>", "<|endoftext|>", "</s>", "<eos>", "<｜end▁of▁sentence｜>")
_batches: WeakKeyDictionary[Tokenizer, ChatBatches] = WeakKeyDictionary()
_counters: WeakKeyDictionary[Tokenizer, FastCounter | None] = WeakKeyDictionary()


class NoChatFormatError(UserError):
    """The tokenizer has no way to lay out conversations."""


class Size(NamedTuple):
    """What a tokenizer made of one document."""

    tokens: int
    has_unknown: bool
    trained: Integers | None = None
    """The positions of the tokens that are trained on, or None for a plain text."""
    ids: Integers | None = None
    notices: Sequence[str] = ()
    misfit: str = ""
    """What the chat template does not understand in a conversation as it is written, if anything."""
    converted: "Size | None" = None
    """If there is a misfit, the size that the conversation has for a trainer that converts it."""


def sizes_of(tokenizer: Tokenizer, documents: Sequence[Document], fast: bool = False) -> list[Size | UserError]:
    """Return each document's size, or the reason why it has none. Documents of one kind are encoded together."""
    texts = [well_formed(text, []) for text in documents if isinstance(text, str)]
    with tokenizer.failures_explained():
        plain = _of_texts(tokenizer, texts, fast)
        chats = _of_chats(tokenizer, [chat for chat in documents if isinstance(chat, Conversation)], fast)
        pairs = _of_completions(tokenizer, [pair for pair in documents if isinstance(pair, Completion)])
        sizes: dict[type, Iterator[Size | UserError]] = {str: plain, Conversation: chats, Completion: pairs}
        return [document if isinstance(document, UserError) else next(sizes[type(document)]) for document in documents]


def end_token(tokenizer: Tokenizer) -> tuple[int | None, str]:
    """Return the id and spelling of the token that ends a document. If the files name none, look for a usual one."""
    declared = tokenizer.declarations()
    special = {tokenizer.engine.piece(id): id for id in tokenizer.engine.special_ids}
    usual = (special[spelling] for spelling in map(str.encode, _USUAL_ENDS) if spelling in special)
    stops = (id for ids in declared.stops.values() for id in ids if 0 <= id < tokenizer.vocab_size)
    id = declared.roles.get("eos", next(stops, next(usual, None)))
    return id, "" if id is None else tokenizer.piece(id)


def _of_texts(tokenizer: Tokenizer, texts: list[str], fast: bool) -> Iterator[Size]:
    if fast and tokenizer.engine.counts_slowly and tokenizer not in _counters:
        _counters[tokenizer] = FastCounter.of(tokenizer.engine)
    if fast and (counter := _counters.get(tokenizer)):
        lengths, has_unknown = counter.lengths(texts), np.zeros(len(texts), bool)  # Its BPEs have every byte.
    else:
        lengths, has_unknown = Documents(texts).lengths(tokenizer.engine)
    yield from map(Size, lengths.tolist(), has_unknown.tolist())


def _of_chats(tokenizer: Tokenizer, chats: list[Conversation], fast: bool) -> Iterator[Size | UserError]:
    if tokenizer.chat is None:
        raise NoChatFormatError(
            tokenizer.source.no_chat or f"{tokenizer.name} has no chat template, so it cannot lay out conversations.",
            UseTokenizer("Or choose a tokenizer that has one, such as {}.", ["llama-3"]),
        )
    if not tokenizer.engine.has_ids:
        yield from (_of_counted_chat(tokenizer, chat) for chat in chats)
        return
    if tokenizer not in _batches:  # Each run loads its tokenizers anew.
        _batches[tokenizer] = ChatBatches(tokenizer.chat, tokenizer.engine, fast)
    written = {index: chat.written for index, chat in enumerate(chats) if chat.written}
    pieces = {index: chat.pieces for index, chat in enumerate(chats) if chat.pieces}
    for prompt in _batches[tokenizer].tokenize(chats, written, pieces):
        if isinstance(prompt, UserError):
            yield UserError(Notice(prompt).without_tokenizer(tokenizer.name))
            continue
        size = converted = _size(tokenizer, prompt.ids, prompt.trained, prompt.tokens, prompt.notices)
        if own := prompt.as_written:
            notice = f"As some conversations are written, {prompt.misfit}. They are counted that way."
            size = _size(tokenizer, own.ids, own.trained, own.tokens, [notice])
        elif prompt.misfit:
            notice = f"As some conversations are written, {prompt.misfit}. They are counted as if converted."
            size = converted._replace(notices=[notice])
        yield size._replace(misfit=prompt.misfit, converted=converted) if prompt.misfit else size


def _of_counted_chat(tokenizer: Tokenizer, request: dict[str, Any]) -> Size | UserError:
    try:
        prompt = tokenizer.tokenize_chat(request, finished=True)
    except UserError as error:
        return UserError(Notice(error).without_tokenizer(tokenizer.name))
    return Size(prompt.count, has_unknown=False, notices=prompt.notices)


def _of_completions(tokenizer: Tokenizer, completions: list[Completion]) -> Iterator[Size]:
    """Size each pair as TRL does: training starts at the first token that differs from those of the prompt alone."""
    if not tokenizer.engine.has_ids:
        yield from (Size(tokenizer.count(prompt + completion), False) for prompt, completion in completions)
        return
    engine, (end_id, end) = tokenizer.engine, end_token(tokenizer)
    added = [slot.id for slot in engine.layout(1, True)]
    before, after = added[: added.index(None)], added[added.index(None) + 1 :]

    def encode(text: str, ending: Sequence[int] = ()) -> list[Any]:
        ids = [*engine.encode(well_formed(text, []), False).tolist(), *ending]
        return ids if before and ids[:1] == before[:1] else [*before, *ids, *after]  # TRL adds no second BOS.

    for prompt, completion in completions:
        # The end is given as its id, because a SentencePiece model does not read a control token from its spelling.
        ids = encode(prompt + completion.removesuffix(end), [] if end_id is None else [end_id])
        shared = Prefix.similarity(encode(prompt), ids)
        yield _size(tokenizer, np.array(ids, np.int32), np.arange(len(ids)) >= shared, len(ids))


def _size(tokenizer: Tokenizer, ids: Integers, trained: Mask, tokens: int, notices: Sequence[str] = ()) -> Size:
    unknown = tokenizer.engine.unknown_id
    return Size(tokens, unknown is not None and unknown in ids, trained.nonzero()[0], ids, notices)
