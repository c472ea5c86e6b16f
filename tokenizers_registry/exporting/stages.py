"""Build the parts of a `tokenizer.json` as plain data."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..engines import patterns
from ..engines.added_tokens import AddedToken

Json = dict[str, Any]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}


def bpe_file(spellings: Sequence[str], merges: Iterable[tuple[str, str]], **model: object) -> Json:
    """Return a `tokenizer.json` with a BPE model and no other stage. An empty spelling marks an unused id."""
    stages = dict.fromkeys(["normalizer", "pre_tokenizer", "post_processor", "decoder"])
    vocab = {spelling: id for id, spelling in enumerate(spellings) if spelling}
    tables = {"type": "BPE", **model, "vocab": vocab, "merges": list(merges)}
    return {"version": "1.0", "truncation": None, "padding": None, "added_tokens": [], **stages, "model": tables}


def added_token(content: str, id: int, special: bool = True, normalized: bool = False) -> Json:
    return AddedToken(content, id, special, normalized=normalized)._asdict()


def split_by(regex: str) -> Json:
    return {"type": "Split", "pattern": {"Regex": regex}, "behavior": "Isolated", "invert": False}


def byte_level_splitter(*regexes: str) -> Json:
    """Return a pre-tokenizer that splits by each regex in turn, reading it as tiktoken would."""
    if regexes == (patterns.GPT2,):
        return BYTE_LEVEL | {"use_regex": True}
    splits = [split_by(patterns.for_tokenizers(regex)) for regex in regexes if regex != patterns.WHOLE_TEXT]
    return {"type": "Sequence", "pretokenizers": [*splits, BYTE_LEVEL]}


def single_regex(splitter: Json) -> str:
    """Return the regex by which a byte-level pre-tokenizer splits, or "" if one regex cannot describe it."""
    match splitter.get("pretokenizers", [splitter]):
        case [{"type": "ByteLevel", "add_prefix_space": False} as only] if only.get("use_regex", True):
            return patterns.GPT2
        case [{"pattern": {"Regex": regex}} as split, {"add_prefix_space": False, "use_regex": False}]:
            if (split["behavior"], split["invert"]) in [("Isolated", False), ("Removed", True)]:
                return str(regex)
    return ""


def is_known_pattern(regex: str) -> bool:
    """Tell whether all regex engines read the pattern alike, and it never joins a word to the following space."""
    return regex in patterns.known()
