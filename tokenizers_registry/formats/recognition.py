"""Tell a file's format by its content."""

import importlib
import re
from typing import cast

from ..errors import FormatError
from ..notices import InTerminal, TokenizerOption
from ..sources.tokenizer_file import START_BYTES, TokenizerFile
from .base import Format

MODULES = {
    "gguf": "gguf",
    "tekken": "tekken",
    "tokenizer.json": "tokenizer_json",
    "words": "word_dictionary",
    "gpt2": "gpt2_pair",
    "minbpe": "minbpe",
    "tiktoken": "rank_file",
    "sentencepiece": "sentence_piece",
    "wordpiece": "wordpiece",
    "transformers": "transformers_folder",
    "ctok": "claude",
}
"""The module for each value of the option `format`, in the order in which the formats are tried."""


def module_of(name: str) -> Format:
    return cast(Format, importlib.import_module(f"{__package__}.{MODULES[name]}"))


def recognise(file: TokenizerFile) -> str | None:
    return next((name for name in MODULES if module_of(name).recognises(file)), None)


def refuse_stand_ins(file: TokenizerFile) -> None:
    """Refuse an empty file, a Git LFS pointer, a web page or a pickle, which people often download by mistake."""
    if not file.head.strip() and len(file.start) < START_BYTES:
        raise file.error("is empty. Copy or download it again.")
    if file.head.startswith("version https://git-lfs"):
        raise file.error(
            "is a Git LFS pointer, not the file itself. Download it from the Hub.", InTerminal("Or run `git lfs pull`.")
        )
    if re.match(r"\s*(<!doctype html|<html[\s>]|<\?xml)", file.head, re.IGNORECASE):
        raise file.error("is a saved web page (HTML), perhaps an error page. Download the raw file instead.")
    if re.match(rb"\x80[\x02-\x05]", file.start):
        raise file.error(
            "is a Python pickle, which could run code and is never opened. Export a tokenizer.json instead."
        )


def unrecognised(file: TokenizerFile) -> FormatError:
    known = "tokenizer.json, vocab.json with merges.txt, vocab.txt, a GGUF, rank or .model file, or a word dictionary"
    if file.is_json or re.match(r'\s*\[\s*["{\[\]\d]', file.head):
        return file.error(f"is JSON, but not a tokenizer. Give {known}.")
    if "\0" in file.head or "\ufffd" in file.head[:-1]:
        return file.error(f"is binary or not UTF-8, and in no known format. Give {known}, with text saved as UTF-8.")
    as_words = TokenizerOption("For a list of words, one a line, {}.", "format", "words")
    return file.error("is in no known format.", as_words, f"Otherwise give {known}.")
