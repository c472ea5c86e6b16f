"""Manage a visitor's own tokenizers: add one, change its options, keep it in the registry, or remove it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers_registry import Tokenizer, UserError, formats
from tokenizers_registry.loading import keep
from tokenizers_registry.options import FORMATS, OPTIONS, checked
from tokenizers_registry.sources import Source, is_zip, registry, unpack
from tokenizers_registry.system import size_of

from ....api.marks import TokenizerName
from ....training import stored_report
from ....vocabulary.size_limit import try_loading
from ...server.context import TRAINED, UPLOAD, RequestContext
from ...server.declaring import call
from ...server.staging import staged
from ...wording import for_the_page

Typed = dict[str, str]
"""A tokenizer's options as they were typed into the page's fields, with every value still a string."""


@call()
def list_options(context: RequestContext) -> dict[str, Any]:
    options = [{**option._asdict(), "key": key, "type": option.type.__name__} for key, option in OPTIONS.items()]
    return {"formats": FORMATS, "options": options}


@call("loading")
def add_tokenizer(context: RequestContext, batch: str, options: Typed | None = None) -> dict[str, str]:
    """Store an uploaded tokenizer. If it fails to load, the error names its format, so the page can offer options."""
    with staged(context, batch) as path:
        name = path.name if path.is_file() else ""
        if is_zip(path):
            unpack(path, unpacked := path.parent / ".unpacked" / path.stem, context.limits.tokenizer_bytes)
            context.workspaces.check_room(context.workspace, size_of(unpacked))
            path = unpacked
        try:
            tokenizer = _loaded(context, path, options or {})
        except UserError as error:
            error.details = {"format": formats.identify(Source("the upload", path)) or ""}
            raise
        return {"name": store_tokenizer(context, UPLOAD + (name or tokenizer.files[0].name), tokenizer)}


def _loaded(context: RequestContext, path: Path, options: Typed) -> Tokenizer:
    (source,) = formats.with_options([Source("the upload", path)], checked(options).items())
    if context.limits.public:
        try_loading(source)
    return Tokenizer(source)


def _fields(tokenizer: Tokenizer) -> dict[str, Any]:
    facts = {"algorithm": tokenizer.algorithm, "vocab_size": tokenizer.vocab_size}
    return {"options": tokenizer.source.options, "facts": facts}


def store_tokenizer(context: RequestContext, name: str, tokenizer: Tokenizer) -> str:
    """Move a tokenizer's files into the visitor's workspace, and return the name that it has there."""
    return context.workspace.tokenizers.put(name, tokenizer.source.path, _fields(tokenizer)).name


@call()
def options_in_use(context: RequestContext, tokenizer: TokenizerName) -> dict[str, Any]:
    """Return a tokenizer's format, its notices, and the values of its options, including the defaults."""
    loaded = context.tokenizer(tokenizer)
    return {"format": loaded.format, "values": loaded.settings, "notices": [*map(for_the_page, loaded.notices)]}


@call("loading")
def change_options(context: RequestContext, name: str, options: Typed) -> None:
    """Change an upload's options. If its files cannot be read with the new options, nothing changes."""
    uploads = context.workspace.tokenizers
    uploads.update(name, _fields(_loaded(context, uploads.get(name).path, options)))
    context.workspace.results.store.forget("tokenizers", name)  # Its counts were made with the old options.


@call("loading")
def keep_tokenizer(context: RequestContext, tokenizer: TokenizerName, name: str) -> dict[str, str]:
    """Move an upload into the registry, with its results and its training report."""
    if context.limits.public:
        raise UserError("A public server keeps no tokenizers. To keep this one, run tokenloupe on your own machine.")
    upload, store = context.workspace.tokenizers.get(tokenizer), context.workspace.results.store
    kept = keep(name.strip(), context.tokenizer(tokenizer))
    stored_report.carry_over(upload.path, kept.source.path)
    rows = [row for row in store.tokenizers() if (row.name, row.key) == (tokenizer, kept.fingerprint)]
    store.save_names([replace(row, name=kept.name, is_kept=True) for row in rows], [])
    remove_tokenizer(context, tokenizer)
    return {"name": kept.name}


@call()
def remove_tokenizer(context: RequestContext, name: str) -> None:
    """Delete an uploaded, trained or kept tokenizer. For one from the Hub, only its leaderboard row is removed."""
    if name.startswith((UPLOAD, TRAINED)):
        context.workspace.tokenizers.remove(name)
    elif any(entry.name == name for entry in context.kept()):
        registry.remove(name)
    context.workspace.results.store.forget("tokenizers", name)
