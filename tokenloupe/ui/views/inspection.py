"""Explain, for the Playground's inspector, how one segment of a text was split into tokens."""

import unicodedata
from itertools import accumulate
from typing import Any

from tokenizers_registry import Tokenizer
from tokenizers_registry.text import well_formed

MOST_SHOWN = 64
_CONTROL_NAMES = {"\t": "CHARACTER TABULATION", "\n": "LINE FEED", "\r": "CARRIAGE RETURN", "\x85": "NEXT LINE"}


def inspection(
    tokenizer: Tokenizer, ids: list[int], before: str, segment: str, after: str, plain: bool
) -> dict[str, Any]:
    """Describe a segment's tokens and characters, and replay its encoding. `ids` are the tokens that the pane shows."""
    before, segment, after = (well_formed(text, []) for text in (before, segment, after))
    # A chat prompt's text does not always encode to the prompt's ids, so try with less context too.
    attempts = (
        _replay(tokenizer, ids, left, segment, right, plain) for left, right in [(before, after), ("", after), ("", "")]
    )
    return {
        "algorithm": tokenizer.algorithm,
        "tokens": [_token(tokenizer, id) for id in ids[:MOST_SHOWN]],
        "characters": list(map(described, segment[:MOST_SHOWN])),
        "replay": next(filter(None, attempts), None) if segment else None,
    }


def described(character: str) -> list[str]:
    """Return a character with its code point and its Unicode name.

    >>> described("é")
    ['é', 'U+00E9', 'LATIN SMALL LETTER E WITH ACUTE']
    """
    unnamed = "CONTROL CHARACTER" if unicodedata.category(character) == "Cc" else "(no name)"
    return [character, f"U+{ord(character):04X}", unicodedata.name(character, _CONTROL_NAMES.get(character, unnamed))]


def _token(tokenizer: Tokenizer, id: int) -> dict[str, Any]:
    piece = tokenizer.piece(id)
    return {
        "id": id,
        "piece": piece,
        "kind": tokenizer.engine.kind(id).label,
        "bytes": (tokenizer.engine.piece(id) or b"").hex(" ").upper(),
    }


def _replay(
    tokenizer: Tokenizer, ids: list[int], before: str, segment: str, after: str, plain: bool
) -> dict[str, Any] | None:
    """Explain the encoding of the segment in this context. Return None if it gets other tokens than in the pane."""
    text = before + segment + after
    result = tokenizer.tokenize(text, plain_special=plain)
    ends = accumulate(len(found.text) for found in result.segments)
    same = [found for found, end in zip(result.segments, ends, strict=True) if end == len(before + segment)]
    if not same or same[0].text != segment or result.id_array[same[0].tokens].tolist() != ids:
        return None
    explanation, own = tokenizer.explain(text, plain_special=plain), set(same[0].tokens)
    for word, end in zip(explanation["words"], accumulate(len(w["ids"]) for w in explanation["words"]), strict=True):
        word["own"] = [index in own for index in range(end - len(word["ids"]), end)]
        word["pieces"] = list(map(tokenizer.piece, word["ids"]))
        word["kinds"] = [tokenizer.engine.kind(id).label for id in word["ids"]]
        if not any(word["own"]):
            word["steps"] = word["merges"] = []
    return {"input": [before, segment, after], **explanation}
