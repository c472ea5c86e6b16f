"""The shipped results in `stats/`: for each tokenizer, a file of JSON Lines that starts with a header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry.system import atomic_write

from ...corpora import corpus_entries
from .tally import METHOD_VERSION, Result, TokenizerInfo

VERSION = 1


class Stats(NamedTuple):
    tokenizers: dict[str, TokenizerInfo]
    results: dict[tuple[str, str], dict[str, Any]]
    """The stored fields of each result, by tokenizer key and corpus key."""


@cache
def pinned_keys() -> set[str]:
    """Return the keys of the built-in corpora whose content is pinned. Only these can have shipped results."""
    return {entry.info.key for entry in corpus_entries().values() if entry.info.key}


@cache
def read(folder: Path) -> Stats:
    stats = Stats({}, {})
    for path in sorted(folder.glob("*.jsonl")):
        header, *rows = map(json.loads, path.read_bytes().splitlines())
        if (header["version"], header["method"]) == (VERSION, METHOD_VERSION):
            info = stats.tokenizers[header["tokenizer"]["name"]] = TokenizerInfo(**header["tokenizer"])
            stats.results.update({(info.key, row["key"]): row["result"] for row in rows})
    return stats


def write(folder: Path, tokenizer: TokenizerInfo, results: Mapping[str, Result]) -> None:
    """Replace a tokenizer's file with these results, given by corpus key."""
    header = {"version": VERSION, "method": METHOD_VERSION, "tokenizer": asdict(tokenizer)}
    rows = [{"corpus": result.corpus, "key": key, "result": result.stored()} for key, result in results.items()]
    lines = [json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in [header, *rows]]
    with atomic_write(folder / f"{tokenizer.name}.jsonl") as scratch:
        scratch.write_bytes("".join(lines).encode())
    read.cache_clear()
