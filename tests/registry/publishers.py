"""Each catalog tokenizer as its publisher's own library runs it. Expected ids come from here, never from our code."""

import json
import os
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple
from unittest import mock

import pytest
import sentencepiece
import tiktoken
import tiktoken.load
import tokenizers

from tests import needs
from tokenizers_registry.sources import catalog

NAMES = [name for name, entry in catalog.entries().items() if entry.vocab_size]
"""The part of the catalog that has been tried."""
LIGHTLY_TESTED = [
    *("apertus", "ax-k1", "calm3", "ernie-4.5", "eurollm", "gigachat-3", "granite-3", "ling-2", "longcat"),
    *("minicpm-4", "nanbeige-4", "salamandra", "sarvam-30b", "seed-oss", "step-3.5", "trinity"),
]
"""The whole grid takes them two minutes more, so it runs them only with `TOKENLOUPE_WHOLE_GRID=1`."""
ONE_OF_EACH_KIND = {"llama-3", "mistral-v3", "mistral-tekken", "gpt2", "t5", "bert-base-uncased"}
ONE_OF_EACH_KIND |= {"o200k_base", "qwen3", "gemma-3", "llama-2"}  # These need the mirror.
"""The entries that `make test` runs the grid on. They cover every engine and algorithm, and CI runs the others."""
EACH = [
    pytest.param(name, marks=[pytest.mark.xdist_group(name), *([] if name in ONE_OF_EACH_KIND else [pytest.mark.wide])])
    for name in NAMES
    if name not in LIGHTLY_TESTED or os.environ.get("TOKENLOUPE_WHOLE_GRID")
]
"""One process runs all of a tokenizer's tests, and so loads it once."""

QWEN_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_NOT_HAN = r"&&[^\p{Han}]]"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}" + _NOT_HAN, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}" + _NOT_HAN
KIMI_PATTERN = "|".join(
    [
        r"[\p{Han}]+",
        rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
        rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
        r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ]
)


class Publisher(NamedTuple):
    encode: Callable[[str, bool], list[int]]
    """Takes the text, and whether special-token text stays plain."""
    decode: Callable[[list[int]], str]
    size: int
    normalize: Callable[[str], str] = str
    token_bytes: Callable[[int], bytes] | None = None
    """Only where the tokens' bytes, joined, are the input's."""


def publisher(name):
    return _publisher(name, needs.tokenizer(name).source.path)


@lru_cache(2)
def _publisher(name, path):
    entry = catalog.entries()[name]
    if name == "kimi-k2":
        return _kimi(path)
    if name in {"llama-2", "grok-1", "gemma-2", "gemma-3", "gemma-4"}:
        model = path / "tokenizer.model" if entry.repo else path
        return from_sentencepiece(sentencepiece.SentencePieceProcessor(str(model)))
    if entry.repo:
        return from_tokenizers(tokenizers.Tokenizer.from_file(str(path / "tokenizer.json")))
    if entry.organization == "OpenAI":
        with mock.patch.dict(os.environ, TIKTOKEN_CACHE_DIR=str(path.parent)):
            return from_tiktoken(tiktoken.get_encoding({"gpt-oss": "o200k_harmony"}.get(name, name)))
    return {"Meta": _llama, "Mistral AI": _mistral, "Alibaba": _qwen}[entry.organization](path)


def from_tokenizers(tokenizer):
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def encode(text, plain):
        tokenizer.encode_special_tokens = plain
        return tokenizer.encode(text, add_special_tokens=False).ids

    return Publisher(
        encode,
        lambda ids: tokenizer.decode(ids, skip_special_tokens=False),
        max(tokenizer.get_vocab().values()) + 1,
        tokenizer.normalizer.normalize_str if tokenizer.normalizer else str,
    )


def from_tiktoken(encoding):
    return Publisher(
        lambda text, plain: encoding.encode_ordinary(text) if plain else encoding.encode(text, allowed_special="all"),
        encoding.decode,
        encoding.n_vocab,
        token_bytes=encoding.decode_single_token_bytes,
    )


def from_sentencepiece(processor):
    return Publisher(
        lambda text, plain: processor.encode(text),
        lambda ids: processor.decode(ids) if ids else "",
        processor.vocab_size(),
        processor.normalize,
    )


def _llama(path):
    from llama_models.llama3.tokenizer import Tokenizer as Llama3
    from llama_models.llama4.tokenizer import Tokenizer as Llama4

    llama = (Llama3 if path.parent.name == "llama3" else Llama4).get_instance()
    return from_tiktoken(llama.model)._replace(
        encode=lambda text, plain: llama.encode(text, bos=False, eos=False, allowed_special=set() if plain else "all")
    )


@cache
def mistral_tokenizer(path):
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    return MistralTokenizer.from_file(path)


def _mistral(path):
    from mistral_common.tokens.tokenizers.base import SpecialTokenPolicy

    mistral = mistral_tokenizer(path).instruct_tokenizer.tokenizer
    return Publisher(
        lambda text, plain: mistral.encode(text, bos=False, eos=False),
        lambda ids: mistral.decode(ids, SpecialTokenPolicy.IGNORE) if ids else "",
        mistral.n_words,
        token_bytes=getattr(mistral, "id_to_byte_piece", None),
    )


def _ranks(path):
    with mock.patch.dict(os.environ, TIKTOKEN_CACHE_DIR=""):
        return tiktoken.load.load_tiktoken_bpe(str(path))


def _kimi(folder):
    """As `tokenization_kimi.py` in Kimi's repository builds it."""
    ranks = _ranks(folder / "tiktoken.model")
    named = json.loads((folder / "tokenizer_config.json").read_bytes())["added_tokens_decoder"]
    special_tokens = {
        named.get(str(id), {}).get("content", f"<|reserved_token_{id}|>"): id
        for id in range(len(ranks), len(ranks) + 256)
    }
    return from_tiktoken(
        tiktoken.Encoding("kimi", pat_str=KIMI_PATTERN, mergeable_ranks=ranks, special_tokens=special_tokens)
    )


def _qwen(path):
    """As `tokenization_qwen.py` in Qwen's repository builds it."""
    specials = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", *(f"<|extra_{number}|>" for number in range(205))]
    ranks = _ranks(path)
    special_tokens = {spelling: id for id, spelling in enumerate(specials, 151643)}
    raw = from_tiktoken(
        tiktoken.Encoding("qwen", pat_str=QWEN_PATTERN, mergeable_ranks=ranks, special_tokens=special_tokens)
    )

    def normalize(text):
        return unicodedata.normalize("NFC", text)

    return Publisher(lambda text, plain: raw.encode(normalize(text), plain), raw.decode, raw.size, normalize)
