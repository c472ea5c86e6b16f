"""Build the files of a folder that `AutoTokenizer` loads, and check that it gives our ids."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import as_user_error, quoted
from tokenizers_registry.exporting import Json
from tokenizers_registry.sources import Source

from .base import ODD_TEXTS
from .output import CONFIG, MODEL_CONFIG, TEMPLATE, TOKENIZER
from .special_tokens import role_named_by, with_special

_RUNS_THE_FILE = "PreTrainedTokenizerFast"
"""The class that runs `tokenizer.json` as it is. A model's own class would ignore a changed split pattern."""
_DEFAULTS = {"clean_up_tokenization_spaces": False, "model_input_names": ["input_ids", "attention_mask"]}
"""Without `model_input_names`, transformers 4 also returns `token_type_ids`, which `generate` refuses."""
_SETTINGS: dict[str, Json] = {
    "bpe": {"add_bos_token": False},  # llama.cpp would add one for some split patterns.
    "wordpiece": {f"{role}_token": f"[{role.upper()}]" for role in ("pad", "unk", "cls", "sep", "mask")},
    "unigram": {"unk_token": "<unk>"},
}
_WHITE_SPACE = r"[\s\x1c-\x1f]+"
"""Python's white space, at which the dictionary splits. The library's `\\s` lacks the four separators."""
_COMPARED = 100
"""The number of held-out documents on which transformers' ids are compared with ours."""


def files(tokenizer_json: str, config: Json) -> dict[str, str]:
    """Return the content of each of the folder's files, by name."""
    config = _DEFAULTS | config | {"tokenizer_class": _RUNS_THE_FILE}
    found = {TOKENIZER: tokenizer_json, CONFIG: json.dumps(config, ensure_ascii=False, indent=2)}
    if isinstance(template := config.get("chat_template"), str):
        found[TEMPLATE] = template
    return found


def folder_files(content: str, algorithm: str, special: Sequence[str]) -> dict[str, str]:
    """Return the files of a tokenizer that was trained from scratch.

    Its EOS token is the first special token whose spelling names no other role.
    """
    if algorithm == "words":
        content = as_word_level(content)
        roles = [token["content"] for token in json.loads(content)["added_tokens"]]
        return files(content, dict(zip(("bos_token", "eos_token", "unk_token"), roles, strict=True)))
    unnamed = [token for token in special if not role_named_by(token)]
    ending = {"eos_token": unnamed[0]} if unnamed else {}
    return files(content, with_special(_SETTINGS.get(algorithm, {}) | ending, special, {}))


def as_word_level(dictionary: str) -> str:
    """Convert a word dictionary to a `tokenizer.json` with the same ids.

    `<bos>`, `<eos>` and `<unk>` get more brackets if a word holds them.
    """
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

    fields = json.loads(dictionary)
    special_ids, words = fields["special_ids"], fields["tokens"]
    vocabulary = {word: id for id, word in enumerate(words, max(special_ids.values()) + 1)}
    names = {}
    for role, id in special_ids.items():
        name = f"<{role}>"
        while any(name in word for word in words):
            name = f"<{name}>"
        names[role], vocabulary[name] = name, id

    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token=names["unk"]))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WHITE_SPACE), "removed")
    tokenizer.add_special_tokens(list(names.values()))
    bos, eos = names["bos"], names["eos"]
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{bos} $A {eos}",
        pair=f"{bos} $A {eos} {bos}:1 $B:1 {eos}:1",
        special_tokens=[(bos, vocabulary[bos]), (eos, vocabulary[eos])],
    )
    return str(tokenizer.to_str(pretty=True))


def import_transformers() -> None:
    """Import transformers ahead of time. That takes seconds, so a worker does it while the training runs."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    from transformers import AutoTokenizer  # noqa: F401


def load_back(folder: Path, size: int, sample: list[str]) -> None:
    """Check that transformers gives our ids, both without and with the special tokens around an input."""
    from transformers import AutoTokenizer

    ours = Tokenizer(Source("trained", folder))
    texts = [*sample[:_COMPARED], *ODD_TEXTS, " a".join(map(ours.piece, sorted(ours.engine.special_ids)))]
    expected = [(ours.encode(text), ours.encode(text, add_special=True)) for text in texts]
    del ours  # Free its memory before transformers loads another copy.
    fix = "Nothing was written. Try a newer transformers, or another base."
    if (folder / MODEL_CONFIG).exists():
        fix = f"Nothing was written. The output's {MODEL_CONFIG} may be the cause, so name a new folder."
    with as_user_error(f"transformers cannot load the result ({{reason}}). {fix}"):
        loaded = AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        found = [(loaded.encode(text, add_special_tokens=False), loaded.encode(text)) for text in texts]
    if len(loaded) != size:
        raise UserError(f"transformers loads the result with {len(loaded):,} ids, not {size:,}. {fix}")
    for text, ids, their_ids in zip(texts, expected, found, strict=True):
        if ids != their_ids:
            raise UserError(f"transformers loads the result with other ids for {quoted(text)}. {fix}")
