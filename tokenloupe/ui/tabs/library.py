"""What every tab draws on: the tokenizers and corpora to choose from, uploads, and the progress of jobs."""

import shlex
from typing import Any

from tokenizers_registry import Tokenizer, UserError, archive, kept, options
from tokenizers_registry.errors import blamed_on
from tokenizers_registry.resolve import known
from tokenizers_registry.source import Source

from ...compression import measures
from ...compression.corpora import open_path
from ...compression.corpus_catalog import listings, presets
from ...compression.fetching import is_at_hand
from ...compression.readers import Reading
from ..server.calls import call
from ..server.staging import staged
from ..server.visit import TRAINED, UPLOAD, Visit
from ..server.workspace import size_of


@call()
def list_tokenizers(visit: Visit) -> list[dict[str, Any]]:
    uploads = [
        {"name": item.name, "organization": "yours", "models": [], "at_hand": True, "own": True, **item.fields["facts"]}
        for item in visit.workspace.tokenizers.items()
    ]
    return uploads + [
        {
            "name": entry.name,
            "organization": entry.organization,
            "models": entry.models,
            "at_hand": entry.local_path() is not None,
            "own": isinstance(entry, kept.KeptEntry),
            "algorithm": entry.algorithm,
            "vocab_size": entry.vocab_size,
        }
        for entry in known(visit.limits.access).values()
    ]


@call()
def list_corpora(visit: Visit) -> dict[str, Any]:
    uploaded = [item.name for item in visit.workspace.corpora.items()]
    own = dict.fromkeys([*uploaded, *(info.name for info in visit.workspace.results.own_corpora())])
    corpora = [{"name": name, "title": name, "own": True, "at_hand": name in uploaded} for name in own]
    corpora += [
        {"name": each.name, "title": each.title, "at_hand": is_at_hand(each), "shipped": bool(each.info.key)}
        for each in listings().values()
    ]
    described = [{"name": each.name, "description": each.description} for each in measures.MEASURES.values()]
    return {"corpora": corpora, "presets": presets(), "measures": described}


@call("loading")
def add_tokenizer(visit: Visit, batch: str, settings: str = "") -> dict[str, str]:
    """`settings` is as for `--set`: `KEY=VALUE`, with spaces between."""
    with staged(visit, batch) as path:
        with blamed_on("The options cannot be read: {reason}. Write them as KEY=VALUE, with quotes around spaces."):
            words = shlex.shlex(settings, posix=True)
            words.whitespace_split, words.escape, words.commenters = True, "", ""  # A regex keeps its \ and #.
            chosen = options.parse(list(words))
        name = path.name if path.is_file() else ""
        if archive.is_zip(path):
            archive.unpack(path, unpacked := path.parent / ".unpacked" / path.stem, visit.limits.tokenizer_bytes)
            visit.workspaces.check_room(visit.workspace, size_of(unpacked))
            path = unpacked
        tokenizer = Tokenizer(Source("the upload", path, chosen))
        return {"name": shelve(visit, UPLOAD + (name or tokenizer.files[0].name), tokenizer)}


def shelve(visit: Visit, name: str, tokenizer: Tokenizer) -> str:
    """Move its files into the visitor's workspace, and give the name that it has there."""
    facts = {"algorithm": tokenizer.algorithm, "vocab_size": tokenizer.vocab_size}
    fields = {"options": tokenizer.source.options, "facts": facts}
    return visit.workspace.tokenizers.put(name, tokenizer.source.path, fields).name


@call("loading")
def keep_tokenizer(visit: Visit, tokenizer: str, name: str) -> dict[str, str]:
    if visit.limits.public:
        raise UserError("A public server keeps no tokenizers. Run tokenloupe on your own machine for that.")
    return {"name": kept.keep(name.strip(), visit.tokenizer(tokenizer)).name}


@call()
def remove_tokenizer(visit: Visit, name: str) -> None:
    if visit.limits.public or name.startswith((UPLOAD, TRAINED)):
        visit.workspace.tokenizers.remove(name)
    else:
        kept.remove(name)
    visit.workspace.results.store.forget("tokenizers", name)


@call("loading")
def add_corpus(visit: Visit, batch: str, column: str = "", split: str = "", encoding: str = "") -> dict[str, Any]:
    reading = Reading(column or None, split or None, encoding or None)
    with staged(visit, batch) as path:
        name = path.name
        if path.is_dir():
            first, *others = sorted(each.name for each in path.iterdir())
            name = f"{first} and {len(others)} more"
        corpus = open_path(path, name, reading, visit.limits.corpus_bytes)
        if next(corpus.documents(), None) is None:
            raise corpus.empty_error()
        item = visit.workspace.corpora.put(UPLOAD + name, path, {"reading": reading._asdict()})
    return {"name": item.name}


@call()
def remove_corpus(visit: Visit, name: str) -> None:
    visit.workspace.corpora.remove(name)
    visit.workspace.results.store.forget("corpora", name)


@call()
def job_state(visit: Visit, job: str, cancel: bool = False) -> dict[str, Any]:
    return visit.jobs.state(visit.workspace, job, cancel)
