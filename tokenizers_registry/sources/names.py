"""Resolve a SPEC to the files that it stands for."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ..errors import DownloadError, UnknownNameError, UserError, closest, quoted
from ..notices import InTerminal, UseTokenizer
from . import catalog, hub, hub_gguf, registry
from .access import OWNER, Access
from .api_names import parse_api_name
from .archive import is_zip, unpacked
from .hub_id import HubId, parse_hub_id, path_on_hub
from .model_names import Match, current_models, is_next_version, listed_model, match_model, namesake
from .source import Options, Source, is_tokenizer_file

_FILE_ENDING = re.compile(r"\.(json|txt|model|tiktoken|bpe|zip|gguf)$")
_NEVER_COUNTED = {
    r"claude-?(v?[12](?!\d)|instant)": "The tokenizer of {} is not published. Claude can be counted from version 3 on.",
    r"gemini-?((flash-|pro-)?1\b|pro$|pro-vision|ultra|embedding)": (
        "Google's SDK names no tokenizer for {}. Gemini can be counted from version 2.0 on."
    ),
    r"grok-([3-9]|code|build|latest)|(amazon\.)?nova-": (
        "The tokenizer of {} is not published. Its maker's API reports the tokens that a request used."
    ),
}
"""The starts of the names of closed models whose tokenizer cannot even be assumed, each with the reason."""


def known(access: Access = OWNER) -> dict[str, catalog.Entry]:
    """Return the built-in tokenizers and those that the user kept, by lower-case name."""
    return {**catalog.entries(), **(registry.entries() if access.owner else {})}


def entry_for(spec: str, access: Access = OWNER) -> catalog.Entry | None:
    """Return the entry that a tokenizer's or a model's name stands for, or None."""
    match = _match(spec, access)
    return match.entry if match else None


def resolve(spec: str | os.PathLike[str], options: Options, access: Access = OWNER) -> Source:
    """Find a SPEC's files, and download them if necessary.

    The SPEC is tried as a tokenizer's name, a model's name, a path and a Hub id, in that order.
    """
    text = os.fspath(spec)
    if isinstance(spec, str) and (match := _match(spec, access)):
        return _named_source(match, spec.strip(), options, access)
    if path := _existing_path(text, access):
        return Source(text, unpacked(path, access.max_bytes) if is_zip(path) else path, options)
    api_name = parse_api_name(text) if isinstance(spec, str) and "/" in text else None
    if api_name and (api_name.is_routed or why_missing(text)):  # The Hub cannot have it.
        raise _unknown(api_name.model, is_path=False, access=access)
    if isinstance(spec, str) and (hub_id := _hub_id(text, access)):
        return _from_hub(text, hub_id, options, access)
    raise _unknown(text, is_path=not isinstance(spec, str), access=access)


def _existing_path(text: str, access: Access) -> Path | None:
    path = os.path.expanduser(text)
    return Path(path).absolute() if access.paths and text and os.path.exists(path) else None


def _match(spec: str, access: Access) -> Match | None:
    name = spec.strip()
    name = path_on_hub(name) or name  # The oldest repositories, such as gpt2, have no organization.
    # The user's registry comes first, because a later release may add the same name to the catalog.
    if entry := (registry.find(name) if access.owner else None) or catalog.entries().get(name.lower()):
        return Match(entry)
    # tiktoken matches models by prefix, so it would take a path such as gpt-4-ranks/my.tiktoken for GPT-4.
    if name.startswith(".") or _FILE_ENDING.search(name) or not (api_name := parse_api_name(name)):
        return None
    # A model's folder is usually named after the model, so an existing path wins over a loose match.
    if _existing_path(spec, access):
        return None if "/" in name else listed_model(name)
    match = match_model(name)
    return None if match and api_name.may_be_repository and not match.is_closed else match


def _named_source(match: Match, asked: str, options: Options, access: Access) -> Source:
    """Return the matched entry's source, with notices on how it may differ from what the user `asked` for."""
    entry, source = match.entry, match.entry.source()
    notices = []
    if isinstance(entry, registry.KeptEntry) and (hidden := match_model(asked)):
        notices.append(f"{asked} is the tokenizer that you kept under that name, not the built-in {hidden.entry.name}.")
    if (path := _existing_path(asked, access)) and path.is_dir() and any(map(is_tokenizer_file, os.listdir(path))):
        notices.append(f"{asked} was taken as a name. For the folder of that name, write ./{asked}.")
    if asked.lower() != entry.name.lower():
        source = replace(source, asked_for=asked)
    if chat := entry.model_chats.get(match.model):
        source = replace(source, options={**source.options, "chat": chat})
    if match.is_relative:
        special_notice = (
            f"{asked} shares the vocabulary of {entry.name}, but may have its own special tokens. "
            f"The special tokens here are those of {entry.name}."
        )
        source = replace(source, special_notice=special_notice)
        no_chat = (
            f"{asked} has no chat template in the catalog: it only shares the vocabulary of {entry.name}. "
            "If its maker publishes one, give its Hub id or folder."
        )
        source = source if chat and match.model in entry.relatives else replace(source, no_chat=no_chat)
    elif match.is_variant and entry.chat_files and not source.chat_notice:
        source = replace(source, chat_notice=f"This is the chat template of {entry.repo}. {asked} may have another.")
    options = {**source.options, **options}
    return replace(source, options=options, notices=(*source.notices, *notices), is_assumed=match.is_assumed)


def _hub_id(text: str, access: Access) -> HubId | None:
    """Parse a Hub id, unless the text looks more like a mistyped path."""
    hub_id = parse_hub_id(text)
    if hub_id is None or path_on_hub(text) is not None:
        return hub_id
    if hub_id.is_gguf:
        is_mistyped_path = bool(_existing_path(hub_id.repo, access))
    else:
        is_mistyped_path = bool(
            _FILE_ENDING.search(text) or (hub_id.path and _existing_path(text.split("/")[0], access))
        )
    return None if is_mistyped_path else hub_id


def _from_hub(text: str, hub_id: HubId, options: Options, access: Access) -> Source:
    """Fetch a repository's tokenizer. If the Hub does not give it, a name that an API spells so means that model."""
    try:
        path = (hub_gguf.fetch if hub_id.is_gguf else hub.fetch)(hub_id, access)
    except DownloadError as error:
        model, api_name = hub_id.repo.split("/")[1], parse_api_name(text)
        if hub_id.path or hub_id.tag or not (match := match_model(model)):
            raise
        if api_name and api_name.is_spelled_as_api and not hub_id.revision:
            source = _named_source(match, text, options, access)
            notice = f"The Hub did not give {text}, so the catalog's tokenizer for that model is used: {source.name}."
            return replace(source, notices=(*source.notices, notice))
        fix = UseTokenizer(f"The catalog has the vocabulary of {model} as {{}}.", [match.entry.name])
        raise DownloadError(error, fix) from error
    return Source(text if path_on_hub(text) is None else str(hub_id), path, options, hub_id=hub_id, access=access)


def why_missing(name: str) -> str:
    """Explain why a well-known closed model cannot be counted. Return "" for any other name."""
    api_name = parse_api_name(name.strip())
    for pattern, reason in _NEVER_COUNTED.items():
        if api_name and re.match(pattern, api_name.model) and not match_model(name.strip()):
            return reason.format(quoted(name))
    return ""


def _unknown(text: str, is_path: bool, access: Access) -> UserError:
    """Return the most helpful error for a SPEC that names nothing."""
    if not text.strip():
        return UserError("No tokenizer was named. Give a name such as llama-3, or a Hub id such as org/name.")
    if not is_path and (re.match(r"\s*https?://", text) or path_on_hub(text) is not None):
        return UnknownNameError(
            "This URL is not accepted: only a model's on the Hub is, such as https://huggingface.co/org/name. "
            "Download any other tokenizer first."
        )
    if is_path or "/" in text or "\\" in text or _FILE_ENDING.search(text):
        if access.paths:
            return UnknownNameError(f"There is no file or folder {quoted(text, 200)}. Check the path.")
        return UnknownNameError("Paths are not accepted here. Upload the file, or give a Hub id: org/name.")
    if reason := why_missing(text):
        return UnknownNameError(reason)
    if model := namesake(text):
        return UnknownNameError(
            f"There is no tokenizer {quoted(text)}. It is named after {model}, but may have another tokenizer. "
            "Check the spelling, or give the model's Hub id, such as org/name."
        )
    if is_next_version(text):
        return UnknownNameError(
            f"There is no tokenizer {quoted(text)}. It is newer than the catalog's models of its family, and may have "
            "another tokenizer. Give the model's Hub id, such as org/name."
        )
    owners = {name: entry.name for entry in known(access).values() for name in (entry.name, *entry.models)}
    near: dict[str, str] = {}
    for name in current_models(text) or closest(text, owners):
        near.setdefault(owners.get(name, name), name)
    return UnknownNameError(
        f"There is no tokenizer {quoted(text)}.",
        UseTokenizer("Did you mean {}?", list(near.values())) if near else None,
        "Give a listed name, or a Hub id such as org/name.",
        InTerminal("See `tokenloupe list`."),
    )
