"""The files that `train` and `extend` write beside a tokenizer. They change no id, so no fingerprint includes them."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..sources.source import COMPANIONS, Source
from ..system import sha256_of

NEW_TOKENS = "new_tokens.json"
SENTENCE_PIECE_COPY = "tokenizer.model"


def corpora_file_of(path: Path) -> Path:
    """Return the path of the file that records which corpora the tokenizer file at `path` learnt from."""
    return path.with_name(f"{path.name}.corpora.json")


def corpora_record(tokenizer: bytes, keys: Iterable[str]) -> bytes:
    """Return the content of the file that records the corpora. It holds only hashes, and no text or name."""
    record = {"version": 1, "tokenizer_sha256": hashlib.sha256(tokenizer).hexdigest(), "corpus_keys": sorted(set(keys))}
    return json.dumps(record, indent=2).encode() + b"\n"


def learnt_from(source: Source) -> frozenset[str]:
    """Return the keys of the corpora that a tokenizer was trained or extended on, without loading it.

    The set is empty if there is no record, or if the tokenizer's file was replaced after the record was written.
    """
    path = source.path
    if path.is_dir():
        path /= "tokenizer.json"
    elif path.name in (*COMPANIONS, SENTENCE_PIECE_COPY):
        path = path.with_name("tokenizer.json")
    with suppress(OSError, ValueError, TypeError, KeyError):
        record = json.loads(corpora_file_of(path).read_bytes())
        if record["tokenizer_sha256"] == sha256_of(path):
            return frozenset(record["corpus_keys"])
    return frozenset()


def training_files_beside(path: Path) -> list[Path]:
    """Return the training files that exist beside a tokenizer's main file, so that a copy can take them along."""
    found = [corpora_file_of(path)]
    if path.name == "tokenizer.json" and path.with_name(NEW_TOKENS).is_file():
        found += [path.with_name(NEW_TOKENS), path.with_name(SENTENCE_PIECE_COPY)]
    return [file for file in found if file.is_file()]
