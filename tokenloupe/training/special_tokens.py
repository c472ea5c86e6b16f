"""Add the user's special tokens to a tokenizer and its config, and give each the role that its spelling names."""

import re
from collections.abc import Mapping, Sequence

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.exporting import Json, added_token

_ROLE_NAMES = {
    "pad_token": re.compile(r"(.* )?pad(ding)?( token| id)?"),
    "bos_token": re.compile(r"s|bos( token)?|(begin(ning)?|start) ?of ?(text|sentence|sequence)"),
    "unk_token": re.compile(r"unk(nown)?( token)?"),
    "mask_token": re.compile(r"mask( token)?"),
}
"""The words by which a spelling names a role. Brackets, underscores and letter case are ignored."""


def role_named_by(token: str) -> str | None:
    """Return the config's key for the role that a token's spelling names, if it names one.

    >>> [role_named_by(token) for token in ("[PAD]", "<|begin_of_text|>", "<s>", "</s>", "<|im_start|>")]
    ['pad_token', 'bos_token', 'bos_token', None, None]
    """
    words = " ".join(re.findall(r"[a-z0-9/]+", token.lower()))
    if words.endswith(("image pad", "video pad", "audio pad", "vision pad", "fim pad")):
        return None  # These stand for something inside a text, and pad no batch.
    return next((role for role, name in _ROLE_NAMES.items() if name.fullmatch(words)), None)


def with_roles(config: Json, special: Sequence[str]) -> Json:
    """Give each role to the first token that names it.

    A role that is taken stays as it is, because the tokenizer's stages and template rely on it. Padding is the
    exception: nothing relies on it, and many models only lend it their EOS token.
    """
    named = {role: token for token in reversed(special) if (role := role_named_by(token))}
    return config | {role: token for role, token in named.items() if role == "pad_token" or not config.get(role)}


def check_special_tokens(file: Json, special: Sequence[str]) -> None:
    ids = file["model"]["vocab"]
    if taken := next((token for token in special if token in ids), None):
        raise UserError(
            f"{quoted(taken)} is in the vocabulary already, as id {ids[taken]}. Leave it out, or spell it differently."
        )


def add_special_tokens(file: Json, special: Sequence[str]) -> None:
    check_special_tokens(file, special)
    ids = file["model"]["vocab"]
    for token in special:
        ids[token] = len(ids)
        file["added_tokens"].append(added_token(token, ids[token]))


def with_special(config: Json, special: Sequence[str], ids: Mapping[str, int]) -> Json:
    """Add special tokens to a config. Their `ids` are needed only if it has an `added_tokens_decoder`."""
    config = with_roles(config, special)
    if without_role := [token for token in special if token not in config.values()]:
        config["additional_special_tokens"] = [*(config.get("additional_special_tokens") or []), *without_role]
    if table := config.get("added_tokens_decoder"):
        entries = (added_token(token, ids[token]) for token in special)
        config["added_tokens_decoder"] = table | {str(entry.pop("id")): entry for entry in entries}
    return config
