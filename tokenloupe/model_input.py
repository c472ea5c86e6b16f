"""Tokenize what the Playground holds: a text, a chat or ids. It imports no Gradio, so a worker can run it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers_registry import Tokenization, Tokenizer, UserError
from tokenizers_registry.engines import Slot
from tokenizers_registry.text import parse_labels, well_formed
from tokenizers_registry.tokenization import TokenSequence

_BYTES_FOR_EACH_ID, _SPARE_BYTES = 16, 2**20


def tokenized(tokenizer: Tokenizer, text: str, mode: str, finished: bool = False, **options: Any) -> Tokenization:
    if mode == "ids":
        ids, notices = parse_labels(text)
        check_decoded_size(tokenizer, ids)
        result = tokenizer.tokenize_ids(ids)
        result.notices[:0] = notices
        return result
    if not tokenizer.engine.has_ids:
        return _only_counted(tokenizer, text, mode, finished, options)
    if mode == "chat":
        return tokenizer.tokenize_chat(
            text, finished=finished, max_length=options["max_length"], truncation=options["truncation"]
        )
    return tokenizer.tokenize(text, **options)


def _only_counted(tokenizer: Tokenizer, text: str, mode: str, finished: bool, options: dict[str, Any]) -> Tokenization:
    """Count an input with a tokenizer that has no ids. Each option that would need them gets a notice."""
    if mode == "chat":
        result = tokenizer.tokenize_chat(text, finished=finished)
    else:
        engine, notices = tokenizer.engine, list(tokenizer.notices)
        texts = [well_formed(given, notices) for given in (text, options["pair"]) if given is not None]
        sequences = [TokenSequence.counted(given, engine) for given in texts]
        layout = [Slot(0, sequence=number) for number in range(len(texts))]
        tokens = sum(int(sequence.segments.firsts[-1]) for sequence in sequences)
        if options["add_special"]:
            notices.append("No special tokens are added, because they are not known. A chat counts a message's frame.")
        result = Tokenization(
            tokenizer.name, engine, sequences, layout, notices, overhead=tokens, asked_for=tokenizer.asked_for
        )
    if options["max_length"] is not None and result.count > options["max_length"]:
        result.notices.append("This is over the maximum length, but is not cut, because its tokens are not known.")
    return result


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
