"""Continue a BPE's merges on counted words.

Each word is encoded by the base, each of its tokens is written as one private character, and `tokenizers` learns merges
over those. The new merges come after all of the base's, so they only ever join tokens that the base would have given.
That is why no text gets longer, and why each new token is what its own text encodes to.
"""

import json
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from tokenizers_registry.errors import as_user_error
from tokenizers_registry.exporting import Json

from ..parallel import batched
from .curve import Learnt, savings

_FIRST_PRIVATE = 0x10000
_FED_AT_ONCE = 2**16


class NewToken(NamedTuple):
    spelling: str
    parts: tuple[str, ...]
    """The two tokens that merge into it, or else the byte tokens of a character that the base lacks."""
    is_merge: bool = True


def learn(model: Any, vocabulary: Container[str], words: Mapping[str, int], size: int) -> list[NewToken]:
    """Learn up to `size` tokens that the base's `model` lacks, the most useful first."""
    encoded = _encoded(model, vocabulary, words)
    symbols = sorted({symbol for word in encoded for symbol in word})
    private = {symbol: chr(code) for code, symbol in enumerate(symbols, _FIRST_PRIVATE)}
    spelled = {ord(character): symbol for symbol, character in private.items()}
    texts = {"".join(map(private.__getitem__, word)): times for word, times in encoded.items()}
    characters = [symbol for symbol in symbols if symbol not in vocabulary]
    for doublings in count():
        wanted = size + ((size // 20 + 20) << doublings)  # Learn spare merges, since some may be dropped.
        trained = _trained(texts, len(symbols) + wanted)
        merges = json.loads(trained.to_str())["model"]["merges"]
        pairs = [(left.translate(spelled), right.translate(spelled)) for left, right in merges]
        tokens = [NewToken(left + right, (left, right)) for left, right in pairs]
        if characters:
            tokens = _with_characters(tokens, characters, encoded, _merge_savings(trained, merges, texts))
        usable = _without_known(tokens, vocabulary)
        if len(usable) >= size or len(merges) < wanted:
            break
    return usable[:size]


def _encoded(model: Any, vocabulary: Container[str], words: Mapping[str, int]) -> Counter[tuple[str, ...]]:
    """Encode the words with the base. A character that it would spell in bytes is kept as one symbol.

    A character that it cannot spell at all ends the word, so that nothing is learnt from unknown tokens.
    """
    lacking = "".join(sorted(character for character in set().union(*words) if character not in vocabulary))
    split = re.compile(f"([{re.escape(lacking)}])" if lacking else "(?!)").split
    encoded = Counter[tuple[str, ...]]()
    for word, times in words.items():
        symbols: list[str] = []
        for place, part in enumerate(split(word)):
            if place % 2 == 0:
                symbols += [token.value for token in model.tokenize(part)]
            elif model.byte_fallback and not part.isascii() and all(byte in vocabulary for byte in _bytes_of(part)):
                symbols.append(part)
            else:
                encoded[tuple(symbols)] += times
                symbols = []
        encoded[tuple(symbols)] += times
    return encoded


def _trained(texts: Mapping[str, int], size: int) -> Any:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    def repeated() -> Iterator[str]:
        """Repeat each word as often as it occurs, because the trainer takes no counts."""
        for text, times in texts.items():
            step = _FED_AT_ONCE // (len(text) + 1) + 1
            for done in range(0, times if len(text) > 1 else 0, step):
                yield f"{text} " * min(step, times - done)

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.CharDelimiterSplit(" ")
    alphabet = sorted(set().union(*texts))
    trainer = trainers.BpeTrainer(vocab_size=size, initial_alphabet=alphabet, show_progress=False)
    with as_user_error("The trainer gave up on this corpus ({reason}). Try a smaller one."):
        tokenizer.train_from_iterator(map("".join, batched(repeated(), _FED_AT_ONCE, len)), trainer)
    return tokenizer


def _merge_savings(trained: Any, merges: list[list[str]], texts: Mapping[str, int]) -> list[int]:
    ids = trained.get_vocab()
    frequencies = [0] * len(ids)
    tokenize = trained.model.tokenize
    for text, times in texts.items():
        for token in tokenize(text):
            frequencies[token.id] += times
    return savings([Learnt(ids[left + right], (ids[left], ids[right])) for left, right in merges], frequencies)


def _with_characters(
    merges: list[NewToken], characters: list[str], encoded: Counter[tuple[str, ...]], saved: list[int]
) -> list[NewToken]:
    """Sort new characters and merges by the tokens that each saves. A character always precedes its own merges."""
    uses = Counter[str]()
    for word, times in encoded.items():
        for symbol in word:
            uses[symbol] += times
    new = [NewToken(character, _bytes_of(character), is_merge=False) for character in characters]
    gains = [*(uses[token.spelling] * (len(token.parts) - 1) for token in new), *saved]
    return [token for _, token in sorted(zip(gains, new + merges, strict=True), key=lambda pair: -pair[0])]


def _without_known(tokens: list[NewToken], vocabulary: Container[str]) -> list[NewToken]:
    """Drop the merges that spell an entry which the base's own merges never reach, and those that build on them."""
    kept: dict[str, NewToken] = {}
    dropped: set[str] = set()
    for token in tokens:
        if token.spelling in vocabulary or dropped.intersection(token.parts):
            dropped.add(token.spelling)
        else:
            kept.setdefault(token.spelling, token)
    return list(kept.values())


def _bytes_of(character: str) -> tuple[str, ...]:
    return tuple(f"<0x{byte:02X}>" for byte in character.encode())


def add_learnt_tokens(file: Json, tokens: Sequence[NewToken]) -> list[Learnt]:
    """Append the tokens to a `tokenizer.json` whose model lists every id."""
    ids, merges = file["model"]["vocab"], file["model"]["merges"]
    for token in tokens:
        ids[token.spelling] = len(ids)
        if token.is_merge:
            merges.append(token.parts)
    return [Learnt(ids[token.spelling], [ids[part] for part in token.parts]) for token in tokens]
