"""Build the files of a folder that `AutoTokenizer` loads, and check that it gives our ids."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import as_user_error, quoted
from tokenizers_registry.exporting import Json, added_token

from .output import CONFIG, MODEL_CONFIG, NEW_TOKENS, TEMPLATE, TOKENIZER

_RUNS_THE_FILE = "PreTrainedTokenizerFast"
"""The class that runs `tokenizer.json` as it is. A model's own class would ignore a changed split pattern."""
_ROLES = {
    "wordpiece": {f"{role}_token": f"[{role.upper()}]" for role in ("pad", "unk", "cls", "sep", "mask")},
    "unigram": {"unk_token": "<unk>"},
}
Expected = list[tuple[str, list[int], list[int]]]
"""Texts, each with its ids without and with the special tokens that are added around an input."""


def files(tokenizer_json: str, config: Json, new_tokens: Sequence[Json] = ()) -> dict[str, str]:
    """Return the content of each of the folder's files, by name."""
    config = {"clean_up_tokenization_spaces": False} | config | {"tokenizer_class": _RUNS_THE_FILE}
    found = {TOKENIZER: tokenizer_json, CONFIG: json.dumps(config, ensure_ascii=False, indent=2)}
    if isinstance(template := config.get("chat_template"), str):
        found[TEMPLATE] = template
    if new_tokens:
        found[NEW_TOKENS] = "[\n" + ",\n".join(json.dumps(token, ensure_ascii=False) for token in new_tokens) + "\n]\n"
    return found


def new_config(algorithm: str, special: Sequence[str]) -> Json:
    """Return the config of a tokenizer that was trained from scratch. Its first special token is the EOS token."""
    ending = {"eos_token": special[0]} if special else {}
    return with_special(_ROLES.get(algorithm, {}) | ending, special[1:], {})


def with_special(config: Json, special: Sequence[str], ids: Mapping[str, int]) -> Json:
    """Add special tokens to a config. Their `ids` are needed only if it has an `added_tokens_decoder`."""
    if not special:
        return config
    key = (
        "extra_special_tokens" if isinstance(config.get("extra_special_tokens"), list) else "additional_special_tokens"
    )
    config = config | {key: [*(config.get(key) or []), *special]}
    if table := config.get("added_tokens_decoder"):
        entries = (added_token(token, ids[token]) for token in special)
        config["added_tokens_decoder"] = table | {str(entry.pop("id")): entry for entry in entries}
    return config


def expected_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> Expected:
    return [(text, tokenizer.encode(text), tokenizer.encode(text, add_special=True)) for text in texts]


def import_transformers() -> None:
    """Import transformers ahead of time. That takes seconds, so a worker does it while the training runs."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    from transformers import AutoTokenizer  # noqa: F401


def load_back(folder: Path, size: int, expected: Expected) -> None:
    from transformers import AutoTokenizer

    fix = "Nothing was written. Try a newer transformers, or another base."
    if (folder / MODEL_CONFIG).exists():
        fix = f"Nothing was written. The output's {MODEL_CONFIG} may be the cause, so name a new folder."
    with as_user_error(f"transformers cannot load the result ({{reason}}). {fix}"):
        loaded = AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        found = [(loaded.encode(text, add_special_tokens=False), loaded.encode(text)) for text, _, _ in expected]
    if len(loaded) != size:
        raise UserError(f"transformers loads the result with {len(loaded):,} ids, not {size:,}. {fix}")
    for (text, *ours), theirs in zip(expected, found, strict=True):
        if tuple(ours) != theirs:
            raise UserError(f"transformers loads the result with other ids for {quoted(text)}. {fix}")
