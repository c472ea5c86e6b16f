"""Tokenize what the Playground holds: a text, a chat or ids. It imports no Gradio, so a worker can run it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.text import parse_ids

_BYTES_FOR_EACH_ID, _SPARE_BYTES = 16, 2**20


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


def check_decoded_size(tokenizer: Tokenizer, ids: Sequence[int]) -> None:
    """Raise if the ids stand for far more text than so many ids ordinarily do. Unknown ids are left to `decode`."""
    engine = tokenizer.engine
    size = sum(len(engine.piece(id) or b"") * times for id, times in Counter(ids).items() if 0 <= id < engine.size)
    if size > _BYTES_FOR_EACH_ID * len(ids) + _SPARE_BYTES:
        raise UserError(f"These ids stand for {size:,} bytes of text, which is too much at once. Give fewer ids.")
