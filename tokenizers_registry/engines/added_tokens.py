"""Add the tokens of side files to an engine. They are matched first, and the engine encodes the text between them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..explain.steps import Replay, Word
from ..text.offsets import Spans, integers
from ..text.tables import Integers
from .base import Batch, Engine, Locality


class AddedToken(NamedTuple):
    """A token that is matched before the text is split. Its flags mean the same as in `tokenizers.AddedToken`."""

    content: str
    id: int | None = None
    special: bool = False
    lstrip: bool = False
    rstrip: bool = False
    single_word: bool = False
    normalized: bool = False


class Stretch(NamedTuple):
    """`text[start:end]` is the added token `id`, or ordinary text."""

    start: int
    end: int
    id: int | None = None


class _Matcher:
    def __init__(self, tokens: Sequence[AddedToken]) -> None:
        self._tokens = {token.content: token for token in tokens}
        self.pattern = re.compile("|".join(map(re.escape, sorted(self._tokens, key=len, reverse=True))) or "(?!)")

    def stretches(self, text: str) -> Iterator[Stretch]:
        """Split a text into added tokens and the text between them. A token covers any white space that it strips."""
        done = 0
        for match in self.pattern.finditer(text):
            token, (start, end) = self._tokens[match[0]], match.span()
            if start < done or (token.single_word and re.search(r"\w", text[start - 1 : start] + text[end : end + 1])):
                continue
            if token.lstrip:
                start = done + len(text[done:start].rstrip())
            while token.rstrip and text[end : end + 1].isspace():
                end += 1
            if start > done:
                yield Stretch(done, start, None)
            yield Stretch(start, end, token.id)
            done = end
        if done < len(text) or not text:
            yield Stretch(done, len(text), None)


class AddedTokensEngine(Engine):
    def __init__(self, first: Engine, later: Engine, tokens: Sequence[AddedToken]) -> None:
        """Encode the text before the first added token with `first`, and the rest with `later`. All tokens need ids."""
        self.first, self._later = first, later
        self.tokens = {token.id: token for token in tokens if token.id is not None}
        self.facts, self.unknown_id = first.facts, first.unknown_id
        self.prefix_ids, self.suffix_ids = first.prefix_ids, first.suffix_ids
        self.size = max(first.size, max(self.tokens, default=0) + 1)
        special = {id for id, token in self.tokens.items() if token.special and id != first.unknown_id}
        self.special_ids = first.special_ids | special

    @cached_property
    def _matchers(self) -> dict[bool, _Matcher]:
        """The matchers of added tokens, for each value of `plain`."""
        tokens = list(self.tokens.values())
        return {False: _Matcher(tokens), True: _Matcher([token for token in tokens if not token.special])}

    def _stretches(self, text: str, plain: bool) -> Iterator[tuple[Stretch, str, Engine]]:
        for stretch in self._matchers[plain].stretches(text):
            yield stretch, text[stretch.start : stretch.end], self._later if stretch.start else self.first

    def piece(self, id: int) -> bytes | None:
        if id in self.tokens and not self._is_word_piece(id):
            return self.tokens[id].content.encode()
        return self.first.piece(id) if id < self.first.size else None

    def _is_word_piece(self, id: int) -> bool:
        """Tell whether an added token is an ordinary entry with word markers, which the engine should spell."""
        return id < self.first.size and "▁" in self.tokens[id].content and not self.tokens[id].special

    def locality(self, text: str, plain: bool) -> Locality | None:
        """Return the first engine's locality if the text has no added token, and otherwise None."""
        own = self.first.locality(text, plain)
        # An edit could spell a token across a space or a chunk's edge, and no excerpt would hold all of it.
        if not own or own.chunk or any(" " in token.content for token in self.tokens.values()):
            return None
        return None if self._matchers[plain].pattern.search(text) else own

    def encode(self, text: str, plain: bool) -> Integers:
        return np.concatenate(
            [
                engine.encode(part, plain) if stretch.id is None else integers([stretch.id])
                for stretch, part, engine in self._stretches(text, plain)
            ]
        )

    def encode_in_parts(self, text: str) -> Iterator[Integers]:
        for stretch, part, engine in self._stretches(text, True):
            yield from engine.encode_in_parts(part) if stretch.id is None else [integers([stretch.id])]

    def encode_many(self, texts: list[str]) -> Batch:
        if any(map(self._matchers[True].pattern.search, texts)):
            return super().encode_many(texts)
        return self.first.encode_many(texts)

    def encode_lists(self, texts: list[str], plain: bool) -> list[list[int]]:
        own = {
            at: self.encode(texts[at], plain)
            for at, text in enumerate(texts)
            if self._matchers[plain].pattern.search(text)
        }
        lists = self.first.encode_lists(["" if at in own else text for at, text in enumerate(texts)], plain)
        return [own[at].tolist() if at in own else ids for at, ids in enumerate(lists)]

    @cached_property
    def special_openings(self) -> set[str]:
        return {*self.first.special_openings, *(token.content[:2] for token in self.tokens.values() if token.special)}

    def locate(self, text: str, plain: bool) -> Spans:
        parts = []
        for (start, end, id), part, engine in self._stretches(text, plain):
            ids, starts, ends = engine.locate(part, plain) if id is None else integers([[id], [0], [end - start]])
            parts.append((ids, starts + start, ends + start))
        return Spans(*map(np.concatenate, zip(*parts, strict=True)))

    def decode(self, ids: list[int]) -> str:
        parts: list[str] = []
        for is_added, run in groupby(ids, self.tokens.__contains__):
            engine, part = self._later if parts else self.first, list(run)
            parts.append(b"".join(self.pieces(part)).decode() if is_added else engine.decode(part))
        return "".join(parts)

    def split(self, text: str, plain: bool) -> tuple[str, list[Word]]:
        parts = [
            engine.split(part, plain) if stretch.id is None else (part, [Word(part, [stretch.id], added=True)])
            for stretch, part, engine in self._stretches(text, plain)
        ]
        return "".join(normalized for normalized, _ in parts), [word for _, words in parts for word in words]

    def replay(self, word: Word) -> Replay | None:
        return self.first.replay(word)
