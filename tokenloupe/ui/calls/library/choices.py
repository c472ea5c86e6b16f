"""List the tokenizers and corpora that a visitor can choose from, download the missing tokenizers, and follow jobs."""

import threading
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.sources import (
    best_known_model,
    catalog,
    entry_for,
    known,
    parse_hub_id,
    prominence,
    registry,
    search,
    why_missing,
)

from ....corpora import corpus_entries, is_downloaded, presets
from ....ranking import upload_title
from ....survey import known_models
from ...server.context import LONGEST_NAME, RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.made_from import Kind, version_of
from ...server.messages import message_for

_is_fetching = threading.Event()


@call()
def list_tokenizers(context: RequestContext) -> list[dict[str, Any]]:
    yours = {"organization": "yours", "models": [], "at_hand": True, "own": True, "is_tried": True}
    uploads = [
        {"name": item.name, **yours, "options": item.fields["options"], **item.fields["facts"]}
        for item in context.workspace.tokenizers.items()
    ]
    in_short_table = set(known_models(context.limits.access).values())
    return uploads + [
        {
            "name": entry.name,
            "organization": entry.organization,
            "models": entry.models,
            "at_hand": entry.local_path() is not None,
            "download_bytes": entry.download_bytes,
            "is_tried": entry.is_tried,
            "best_known": best_known_model(entry),
            "in_short_table": entry.name in in_short_table,
            "is_offered": _is_offered(entry),
            "is_coming": _is_fetching.is_set() and _is_offered(entry),
            "own": isinstance(entry, registry.KeptEntry),
            "algorithm": entry.algorithm,
            "vocab_size": entry.vocab_size,
            "options": entry.options if isinstance(entry, registry.KeptEntry) else {},
        }
        for entry in sorted(known(context.limits.access).values(), key=lambda entry: prominence(entry.name))
    ]


@call()
def list_corpora(context: RequestContext) -> dict[str, Any]:
    uploaded = {item.name: item.fields.get("summary", "") for item in context.workspace.corpora.items()}
    own = dict.fromkeys([*uploaded, *(info.name for info in context.workspace.results.own_corpora())])
    corpora = [
        {
            "name": name,
            "title": upload_title(name),
            "own": True,
            "at_hand": name in uploaded,
            "summary": uploaded.get(name),
        }
        for name in own
    ]
    corpora += [
        {"name": entry.name, "title": entry.title, "at_hand": is_downloaded(entry), "shipped": bool(entry.info.key)}
        for entry in corpus_entries().values()
    ]
    return {"corpora": corpora, "presets": presets()}


@call()
def search_names(
    context: RequestContext,
    typed: Annotated[str, Field(max_length=LONGEST_NAME)],
    names: Annotated[dict[str, list[str]], Field(max_length=5000)],
) -> dict[str, Any]:
    """Find the names that match what was typed into a picker.

    `names` maps each name to the other words that it may be found by, such as its models. In the answer, `stands_for`
    is the tokenizer that the typed text names exactly, if there is one.
    """
    entry, found, is_hub_id = entry_for(typed, context.limits.access), search(typed, names), bool(parse_hub_id(typed))
    return {
        "found": found,
        "found_by": {name: search(typed, dict.fromkeys(names[name], ())) for name in found},
        "stands_for": entry and entry.name,
        "is_hub_id": is_hub_id,
        "why_missing": "" if entry or found or is_hub_id else why_missing(typed),
    }


@call()
def list_versions(context: RequestContext) -> list[dict[str, str | None]]:
    """List the versions of the visitor's own tokenizers and corpora, so that the page can see when one changes."""
    workspace = context.workspace
    own: list[tuple[Kind, str]] = [
        *(("tokenizer", upload.name) for upload in workspace.tokenizers.items()),
        *(("tokenizer", entry.name) for entry in context.kept()),
        *(("corpus", corpus.name) for corpus in workspace.corpora.items()),
    ]
    return [{"kind": kind, "name": name, "version": version_of(workspace, kind, name)} for kind, name in own]


@call()
def job_state(context: RequestContext, job: str, cancel: bool = False) -> dict[str, Any]:
    return context.jobs.state(context.workspace, job, cancel)


@call()
def start_downloading(context: RequestContext) -> dict[str, str]:
    """Start a job that downloads the missing tokenizers, except untested ones. One failure does not stop the rest."""

    def work(job: Job) -> dict[str, Any]:
        return {"failures": _download_missing(context, job.progress)}

    return context.jobs.start(context.workspace, work)


def fetch_catalog(context: RequestContext) -> None:
    """Download the missing tokenizers without being asked to. Meanwhile the page shows no button for that."""
    _is_fetching.set()
    try:
        _download_missing(context, lambda share, label: None)
    finally:
        _is_fetching.clear()


def _download_missing(context: RequestContext, progress: Callable[[float, str], None]) -> dict[str, str]:
    """Download the missing tokenizers, the best known first. Return the reason for each that failed."""
    missing = [name for name, entry in catalog.entries().items() if _is_offered(entry) and not entry.local_path()]
    failures: dict[str, str] = {}
    for done, name in enumerate(sorted(missing, key=prominence)):
        failed = f" ({len(failures)} failed so far)" if failures else ""
        progress(done / len(missing), f"fetching {name}{failed}")
        try:
            context.source(name)
        except (UserError, OSError) as error:
            failures[name] = message_for(error)
    return failures


def _is_offered(entry: catalog.Entry) -> bool:
    return entry.is_tried and not entry.package
