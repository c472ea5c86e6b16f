"""Manage a visitor's own tokenizers and corpora: add or remove one, and keep a tokenizer or change its options."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers_registry import Tokenizer, UserError, formats
from tokenizers_registry.loading import keep
from tokenizers_registry.notices import first_few
from tokenizers_registry.options import FORMATS, OPTIONS, checked
from tokenizers_registry.sources import Source, is_zip, registry, unpack
from tokenizers_registry.system import size_of

from ....api.marks import TokenizerName
from ....corpora import CorpusSource, open_upload
from ....read_options import ReadOptions
from ....training import stored_report
from ....vocabulary.size_limit import try_loading
from ...server.context import TRAINED, UPLOAD, RequestContext
from ...server.declaring import call
from ...server.staging import staged
from ...wording import for_the_page

_MOST_COLUMNS = 100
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


@call("loading")
def add_corpus(context: RequestContext, batch: str, reading: ReadOptions | None = None) -> dict[str, str]:
    """Store an uploaded corpus. Its name includes how it is read, so one file read in two ways gives two corpora."""
    options = replace(reading or ReadOptions(), chat=None)
    with staged(context, batch) as path:
        if len(options.columns) > _MOST_COLUMNS:
            raise UserError(f"The limit is {_MOST_COLUMNS} columns. Choose fewer.")
        name = first_few(sorted(file.name for file in path.iterdir()), 1) if path.is_dir() else path.name
        corpus, contents = open_upload(CorpusSource(name, path, options), context.limits.corpus_bytes)
        summary = for_the_page(corpus.summary(contents.documents, contents.skipped))
        name = UPLOAD + name + (f" ({corpus.label})" if corpus.label else "")
        return {
            "name": context.workspace.corpora.put(name, path, {"reading": options.given(), "summary": summary}).name
        }


@call("bulk")
def remove_corpus(context: RequestContext, name: str) -> None:
    """Delete an uploaded corpus and its results. Any run that reads it is stopped, or it would store results again."""
    context.jobs.cancel_reading(context.workspace, name)
    context.workspace.corpora.remove(name)
    context.workspace.results.store.erase_corpus(name)
