"""Decide from an engine's tables whether gigatoken can replace it, and say how to build gigatoken for it.

Every such engine is a BPE that has all 256 bytes and merges in a fixed order. The order is written as listed pairs, as
ranks or as scores, and the three are equivalent. When two neighbours spell an entry, no merge has crossed their outer
edges, so they went through the same steps as the entry's text would alone. An entry therefore always forms from the
same two halves, and listing all of its possible halves, in the order of the entries, changes nothing.
"""

import binascii
import json
import os
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...explain.bpe import every_merge
from ...sources import catalog
from ...text.joined import RECORD_SEPARATOR
from ...text.pieces import WORD_MARKER, to_alphabet
from ...text.tables import Integers
from .. import patterns
from ..added_tokens import AddedTokensEngine
from ..base import Engine
from ..hugging_face import HuggingFaceEngine
from ..hugging_face.pipeline import Pipeline
from ..ranks import RankEngine
from ..sentence_piece import BYTE, CONTROL, NORMAL, UNKNOWN, USER_DEFINED, SentencePieceEngine

_SCHEME_OF_ENTRY = {
    "r50k_base": "gpt2",
    "cl100k_base": "gpt4",
    "o200k_base": "o200k",
    "llama-3": "olmo3",
    "qwen": "qwen2",
    "mistral-tekken": "nemotron",
    "kimi-k2": "kimi",
}


class Recipe(NamedTuple):
    """What a fast counter must know about the engine that it replaces."""

    build: Callable[[], Any]
    """Builds a gigatoken tokenizer whose highest id is that of `RECORD_SEPARATOR`."""
    ids: Integers | None = None
    """The engine's id for each of the fast counter's, where they differ."""
    unsafe: Sequence[str] = ()
    """A text that holds one of these strings is left to the engine."""
    normalize: Callable[[str], str] | None = None
    """The engine's own NFC. Unicode versions differ, so gigatoken's is not used."""
    prefix: str = ""
    """What the engine puts before every text."""
    space: str = " "
    """How the vocabulary spells a space."""
    splits_by_class: bool = True
    """Whether a split pattern is used, so that gigatoken and the engine must agree on which characters are letters."""
    added: Mapping[str, int] | None = None
    """The ids of all added and special tokens, if a plain search for them finds the same matches as the engine."""


def recipe_for(engine: Engine) -> Recipe | None:
    """Return the recipe for an engine's fast counter, or None if gigatoken is not known to be exact for it."""
    if isinstance(engine, AddedTokensEngine) and (recipe := recipe_for(engine.first)):
        added = [token.content for token in engine.tokens.values()]
        return recipe._replace(unsafe=[*recipe.unsafe, *added], added=None)
    if isinstance(engine, HuggingFaceEngine):
        return _of_pipeline(engine)
    if isinstance(engine, RankEngine):
        return _of_ranks(engine)
    return _of_sentence_piece(engine) if isinstance(engine, SentencePieceEngine) else None


@cache
def _schemes() -> dict[tuple[str, ...], str]:
    """Map the split patterns that our tests compare with the publishers' engines to gigatoken's names for them."""
    listed = {(catalog.entries()[name].options["pattern"],): scheme for name, scheme in _SCHEME_OF_ENTRY.items()}
    return {**listed, (patterns.GPT2,): "gpt2", (patterns.QWEN_3_5,): "qwen35", patterns.DEEPSEEK_V3: "deepseek_v3"}


def _of_pipeline(engine: HuggingFaceEngine) -> Recipe | None:
    pipeline = engine.pipeline
    regexes = pipeline.split_regexes
    # Some of tiktoken's regex syntax means something else in `tokenizers`, so such a pattern is not the known one.
    is_known = regexes in _schemes() and all(regex == patterns.for_tokenizers(regex) for regex in regexes)
    if not (is_known and pipeline.loses_only_to_nfc) or pipeline.has_byte_fallback:
        return None

    def build() -> Any:
        return _from_json(pipeline.model.__getstate__().decode(), {RECORD_SEPARATOR: engine.size}, regexes)

    added = [token.content for token in pipeline.added.values() if not token.special]
    normalize = pipeline.normalize if pipeline.normalizers else None
    return Recipe(
        build, unsafe=[*added, *map(pipeline.normalize, added)], normalize=normalize, added=_searchable(pipeline)
    )


def _searchable(pipeline: Pipeline) -> dict[str, int] | None:
    """Return the added tokens' ids by spelling, or None if a plain search could match otherwise than the engine."""
    ids = {token.content: id for id, token in pipeline.added.items()}
    spellings = sorted(ids)
    is_plain = len(ids) == len(pipeline.added) and not any(
        token.lstrip or token.rstrip or token.single_word or pipeline.normalize(token.content) != token.content
        for token in pipeline.added.values()
    )
    may_overlap = {spelling[0] for spelling in spellings} & set("".join(spelling[1:] for spelling in spellings))
    has_prefixes = any(later.startswith(spelling) for spelling, later in pairwise(spellings))
    return ids if is_plain and not (may_overlap or has_prefixes) else None


def _of_ranks(engine: RankEngine) -> Recipe | None:
    if (scheme := _schemes().get((engine.pattern,))) is None:
        return None
    listed, ranks = list(engine.ranks), np.fromiter(engine.ranks.values(), np.int32)
    lengths = np.fromiter(map(len, listed), np.int32)
    order = np.lexsort([ranks, lengths > 1])  # gigatoken wants the single bytes first.
    order = order[lengths[order] > 0]
    pieces = list(map(listed.__getitem__, order.tolist()))

    def build() -> Any:
        if quickly_built := _from_rank_file(pieces, scheme):
            return quickly_built
        spellings = list(map(to_alphabet, pieces))
        model = _bpe({spelling: id for id, spelling in enumerate(spellings)}, spellings, ignore_merges=True)
        return _from_json(model, {RECORD_SEPARATOR: len(pieces)}, (engine.pattern,))

    normalize = partial(unicodedata.normalize, "NFC") if engine.facts.normalizer else None
    return Recipe(build, ranks[order], normalize=normalize)


def _from_rank_file(pieces: list[bytes], scheme: str) -> Any:
    """Build gigatoken the quick way. Return None if some entry is not a merge of earlier ones, as in Llama 3."""
    import gigatoken

    lines = [b"%s %d\n" % (binascii.b2a_base64(piece, newline=False), rank) for rank, piece in enumerate(pieces)]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "ranks.tiktoken")).write_bytes(b"".join(lines))
        try:
            with _standard_error_muted():
                return gigatoken.Tokenizer.from_tiktoken(path, scheme, {RECORD_SEPARATOR: len(pieces)})
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # The class cannot be imported.
                raise
    return None


@contextmanager
def _standard_error_muted() -> Iterator[None]:
    """Silence standard error's file descriptor, to which a panic in Rust writes directly."""
    with os.fdopen(os.dup(2), "wb") as original, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)


def _of_sentence_piece(engine: SentencePieceEngine) -> Recipe | None:
    if not engine.keeps_text or engine.facts.algorithm != "BPE":
        return None
    entries = [(entry.piece, entry.score, entry.type) for entry in engine.proto.pieces]
    if any(
        kind not in {NORMAL, USER_DEFINED} and (len(piece) == 1 or kind not in {BYTE, CONTROL, UNKNOWN})
        for piece, _, kind in entries
    ):
        return None
    scores = {piece: score for piece, score, kind in entries if kind == NORMAL and " " not in piece}
    added = {piece: id for id, (piece, _, kind) in enumerate(entries) if kind == USER_DEFINED}

    def build() -> Any:
        vocabulary = {piece: id for id, (piece, _, _) in enumerate(entries)}
        model = _bpe(vocabulary, sorted(scores, key=scores.__getitem__, reverse=True), byte_fallback=True)
        return _from_json(model, {**added, RECORD_SEPARATOR: engine.size})

    # Unlike gigatoken, SentencePiece merges tied entries from the left, and merges characters that are not entries.
    uses = Counter(scores.values())
    tied = [piece for piece, score in scores.items() if uses[score] > 1 and len(piece) > 1]
    unlisted = set("".join(scores)) - scores.keys()
    unsafe = [piece.replace(WORD_MARKER, " ") for piece in [*tied, *unlisted]]
    unsafe.append(WORD_MARKER)  # A word marker in the text would decode to a space.
    prefix = " " if engine.proto.normalizer_spec.add_dummy_prefix else ""
    return Recipe(build, unsafe=unsafe, prefix=prefix, space=WORD_MARKER, splits_by_class=False)


def _bpe(vocabulary: dict[str, int], in_order: list[str], **settings: bool) -> str:
    """Write a `tokenizer.json` BPE model that forms the entries `in_order`, each from any two entries that spell it."""
    merges = list(map(" ".join, every_merge(in_order, set(in_order))))
    return json.dumps({"type": "BPE", "vocab": vocabulary, "merges": merges, **settings}, ensure_ascii=False)


def _from_json(model: str, added: dict[str, int], regexes: tuple[str, ...] = ()) -> Any:
    import gigatoken

    stages = [{"type": "Split", "pattern": {"Regex": regex}} for regex in regexes]
    splits = {"type": "Sequence", "pretokenizers": stages}
    splitter = {"type": "ByteLevel"} if regexes == (patterns.GPT2,) else splits if regexes else None
    tokens = [{"id": id, "content": content, "normalized": False} for content, id in added.items()]
    return gigatoken.Tokenizer.from_json(
        f'{{"added_tokens": {json.dumps(tokens)}, "pre_tokenizer": {json.dumps(splitter)}, "model": {model}}}'
    )
