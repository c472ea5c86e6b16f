"""Tokenize what the Playground holds: a text, a chat or ids. It imports no Gradio, so a worker can run it."""

import unicodedata
from typing import Any

from tokenizers_registry import Tokenization, Tokenizer
from tokenizers_registry.text import parse_ids

from .vocabulary.size_limit import check_decoded_size


def tokenized(tokenizer: Tokenizer, text: str, mode: str, finished: bool = False, **options: Any) -> Tokenization:
    if mode == "ids":
        check_decoded_size(tokenizer, ids := parse_ids(text))
        return tokenizer.tokenize_ids(ids)
    if mode == "chat":
        return tokenizer.tokenize_chat(
            text, finished=finished, max_length=options["max_length"], truncation=options["truncation"]
        )
    return tokenizer.tokenize(text, **options)


def is_only_normalized(result: Tokenization) -> bool:
    """Tell whether decoding changes the input only to Unicode's NFC form. That does not count as losing text."""
    if not result.engine.only_normalizes or result.lossless:
        return False
    return result.decoded_sequences == [unicodedata.normalize("NFC", sequence.text) for sequence in result.sequences]
