"""Measure what an extension does to other text, and whether its split pattern limits the gain."""

import json
from itertools import chain
from operator import ne
from typing import Any

from tokenizers_registry import Tokenizer
from tokenizers_registry.exporting import Json, bpe_file
from tokenizers_registry.formats import SENTENCE_PIECE_COPY
from tokenizers_registry.notices import Argument, Notice, in_words

from ..corpora import Corpus, corpus_entries, is_downloaded, open_corpus
from .base import Base
from .holdout import sample_of
from .patterns import Pattern, named_pattern
from .result import Effect, Trained
from .wording import percent
from .words import count_words

_OTHER_TEXT = {"English": ("flores/eng_Latn", "sample/en"), "code": ("code/python", "sample/code")}
"""For each kind of text, the first corpus that needs no download is used."""
_NEAR_THE_FLOOR, _MUCH_LOWER = 1.5, 0.8
NO_GGUF = "A GGUF file made from the folder may get other ids, so compare it with the folder before you use it."


def add_effects(trained: Trained, base: Base, extended: Tokenizer, pattern: Pattern | None, sample: list[str]) -> None:
    """Check the rewritten base on the held-out `sample`, and add the effects on other text to `trained`."""
    assert trained.extension
    trained.notices += base.differences(sample)
    entries = corpus_entries()
    others = {
        title: open_corpus(next(name for name in names if is_downloaded(entries[name.lower()])))
        for title, names in _OTHER_TEXT.items()
    }
    trained.notices += _sentence_piece_differences(extended, [*sample, *chain(*map(sample_of, others.values()))])
    trained.extension.others = [_effect_on(title, corpus, base.tokenizer, extended) for title, corpus in others.items()]
    if pattern and (splitter := base.splitter(pattern)) != base.splitter(None):
        trained.notices.append(_pattern_change(base, splitter, sample, others))
    elif limit := _pattern_limit(base, extended, sample, others):
        trained.notices.append(limit)
        trained.extension.better_pattern = _better_pattern(base)


def _sentence_piece_differences(extended: Tokenizer, sample: list[str]) -> list[str]:
    """Return a notice if the folder's SentencePiece model does not give the ids of its `tokenizer.json`."""
    import sentencepiece

    if not (path := extended.files[0].with_name(SENTENCE_PIECE_COPY)).exists():
        return []
    # Many models' own two files disagree about a space at the start, which an extension cannot change.
    texts = [text.lstrip(" ") for text in sample]
    found = sentencepiece.SentencePieceProcessor(model_proto=path.read_bytes()).encode(texts)
    differing = sum(map(ne, found, extended.encode_batch(texts, plain_special=True)))
    cause = (
        f"The folder's {path.name} gives other ids than its tokenizer.json for {differing:,} of {len(texts):,} texts."
    )
    return [f"{cause} {NO_GGUF}"] if differing else []


def _effect_on(title: str, corpus: Corpus, base: Tokenizer, extended: Tokenizer) -> Effect:
    documents = list(corpus.documents())
    before, after = (tokenizer.engine.encode_many(documents).lists() for tokenizer in (base, extended))
    changed = sum(one != other for one, other in zip(before, after, strict=True)) / len(documents)
    return Effect(title, corpus.name, sum(map(len, before)), sum(map(len, after)), changed)


def _better_pattern(base: Base) -> str:
    """Name a pattern that keeps combining marks in their words, and treats digits as the base does."""
    return "digits" if _splits_digits(base, base.splitter(None)) else "o200k"


def _splits_digits(base: Base, splitter: Json) -> bool:
    return count_words(base.splitting(splitter), ["1234"]).total() == len("1234")


def _pattern_limit(base: Base, extended: Tokenizer, sample: list[str], others: dict[str, Corpus]) -> Notice | None:
    """Return a notice if the token count is near its floor, the number of words, and another pattern lowers that."""
    if not (base.takes_a_pattern and (pattern := named_pattern(_better_pattern(base)))):
        return None
    better = pattern.splitter()
    own_words, fewer_words = (
        count_words(base.splitting(splitter), sample).total() for splitter in (base.splitter(None), better)
    )
    tokens = len(extended.engine.encode_many(sample).ids)
    if tokens > _NEAR_THE_FLOOR * own_words or fewer_words >= _MUCH_LOWER * own_words:
        return None
    return Notice(
        f"The split pattern of {base.tokenizer.name} limits the gain. It cuts a held-out sample into {own_words:,} "
        f"words, which now take {tokens:,} tokens, and no token can span two. The pattern “{pattern.name}” makes "
        f"{fewer_words:,} words of it. By itself, that pattern would change {_recut(base, better, sample, others)}.",
        Argument("To use it, {}.", "pattern", pattern.name),
    )


def _pattern_change(base: Base, splitter: Json, sample: list[str], others: dict[str, Corpus]) -> Notice:
    """Return the notice for an extension whose pre-tokenizer differs from its base's."""
    joins_digits = _splits_digits(base, base.splitter(None)) and not _splits_digits(base, splitter)
    return Notice(
        f"By itself, the new split pattern changes {_recut(base, splitter, sample, others)}.",
        "The model has not seen text cut that way, and some text may get longer.",
        joins_digits and f"It also lets new tokens join digits, which {base.tokenizer.name} keeps apart.",
        joins_digits and Argument("To keep them so, {}.", "pattern", "digits"),
    )


def _recut(base: Base, splitter: Json, sample: list[str], others: dict[str, Corpus]) -> str:
    """Say what share of the base's tokens another pre-tokenizer would change, before any token is added."""
    import tokenizers

    other = tokenizers.Tokenizer.from_str(
        json.dumps(bpe_file([], []) | {"normalizer": base.file.get("normalizer"), "pre_tokenizer": splitter})
    )
    own = tokenizers.Tokenizer(base.rewritten.model)
    own.normalizer, own.pre_tokenizer, other.model = other.normalizer, base.rewritten.pre_tokenizer, own.model
    texts = {title: sample_of(corpus) for title, corpus in others.items()} | ({"this corpus": sample} if sample else {})
    shares = {
        title: _changed_share(own.encode_batch(lines), other.encode_batch(lines)) for title, lines in texts.items()
    }
    (first, share), *rest = shares.items()
    return in_words(
        [
            f"{percent(share)} of the base's tokens in {first}",
            *(f"{percent(share)} in {title}" for title, share in rest),
        ]
    )


def _changed_share(before: list[Any], after: list[Any]) -> float:
    old, new = (
        {
            (place, *token)
            for place, encoding in enumerate(encodings)
            for token in zip(encoding.ids, encoding.offsets, strict=True)
        }
        for encodings in (before, after)
    )
    return len(old - new) / max(len(old), 1)
