"""Read the added and special tokens from the files beside a vocabulary, as transformers does.

Reading a file here does not add it to the fingerprint. A format reports what it changed in `Contents.derived`.
`added_tokens.json` and `special_tokens_map.json` count only if the config has no `added_tokens_decoder`.
"""

from typing import Any

from ..engines.added_tokens import AddedToken
from ..engines.base import MAX_ID
from ..errors import FormatError, quoted
from ..sources.tokenizer_file import TokenizerFile

_CONFIG, _SPECIAL, _ADDED = "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"
_ROLES = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
_FLAGS = ("lstrip", "rstrip", "single_word", "normalized")


def switch(file: TokenizerFile, key: str) -> bool | None:
    """Return a true-or-false setting from the config, or None if it is not set."""
    value = file.config(_CONFIG, shapes_tokens=False).get(key)
    if value not in (None, True, False):
        raise FormatError(f"{_CONFIG} has {quoted(value)} for {key}. Write true or false, with no quotes.")
    return None if value is None else bool(value)


def listed_tokens(file: TokenizerFile) -> list[AddedToken]:
    """Return the tokens in the config's `added_tokens_decoder`, in the order of their ids."""
    table = file.config(_CONFIG, shapes_tokens=False).get("added_tokens_decoder") or {}
    if not isinstance(table, dict):
        raise FormatError(f'{_CONFIG} must give "added_tokens_decoder" as an object of ids and tokens.')
    tokens = [_token(entry, _CONFIG)._replace(id=_id(id, _CONFIG)) for id, entry in table.items()]
    return sorted((token for token in tokens if token.content), key=lambda token: token.id or 0)


def named_tokens(file: TokenizerFile) -> dict[str, AddedToken]:
    """Return the special tokens by role, such as `bos_token`. A token in a list has its position as its role."""
    named: dict[str, AddedToken] = {}
    # special_tokens_map.json counts only if the config has no `added_tokens_decoder`.
    for name in (_CONFIG,) if listed_tokens(file) else (_CONFIG, _SPECIAL):
        settings = file.config(name, shapes_tokens=False)
        found = {key: value for key, value in settings.items() if _is_role(key) and isinstance(value, str | dict)}
        extra = settings.get("extra_special_tokens") or settings.get("additional_special_tokens") or {}
        if not isinstance(extra, dict | list):
            raise FormatError(f"{name} must give its additional special tokens as a list.")
        found |= extra if isinstance(extra, dict) else {f"{name} {place}": token for place, token in enumerate(extra)}
        named |= {role: _token(value, name, special=True) for role, value in found.items() if value}
    roles = [*(role for role in _ROLES if role in named), *named]
    return {role: named[role] for role in roles if named[role].content}


def added_tokens(file: TokenizerFile) -> list[AddedToken]:
    """Return all the added tokens, in the order in which they are added. One that only has a role has no id."""
    named = {token.content: token for token in named_tokens(file).values()}
    tokens = listed_tokens(file)
    if not tokens:
        for content, id in file.config(_ADDED, shapes_tokens=False).items():
            tokens.append(named.get(content, _token(content, _ADDED))._replace(id=_id(id, _ADDED)))
        tokens.sort(key=lambda token: token.id or 0)
    numbered = {token.content: token for token in tokens if token.content}
    return [*numbered.values(), *(token for content, token in named.items() if content not in numbered)]


def renumbered(file: TokenizerFile, content: str, meant: int | None, given: int) -> str:
    """Word the notice for a token that has no id in any file, or that cannot get the id which a file gives it."""
    return (
        f"The side files give {quoted(content)} {'no id' if meant is None else f'the id {meant}'}, but as in "
        f"transformers it gets {given}. Check that they are complete, and belong to {file.name}."
    )


def _is_role(key: str) -> bool:
    """Tell whether a config key names a token. `image_token` does, but `add_bos_token` does not."""
    return key.endswith("_token") and not key.startswith(("add_", "use_"))


def _token(value: Any, name: str, special: bool = False) -> AddedToken:
    """Make an added token from its spelling, or from an object that holds its spelling and its flags."""
    fields = value if isinstance(value, dict) else {"content": value}
    content = fields.get("content")
    if not isinstance(content, str) or content.encode(errors="replace").decode() != content:
        raise FormatError(f"{name} has a token that is not text: {value!a:.60}. Write it as a string.")
    special = special or bool(fields.get("special"))
    flags = {"normalized": not special} | {flag: bool(fields[flag]) for flag in _FLAGS if flag in fields}
    return AddedToken(content, None, special, **flags)


def _id(value: Any, name: str) -> int:
    if not (str(value).isdecimal() and len(str(value)) < 10 and int(value) < MAX_ID):
        raise FormatError(f"{name} gives a token the id {quoted(value)}. Use a whole number below {MAX_ID:,}.")
    return int(value)
