"""Rank a trained tokenizer against the catalog, when it is trained or later."""

from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import in_words
from tokenizers_registry.sources import Source, catalog
from tokenizers_registry.system import scratch_folder

from .... import training
from ....corpora import Corpus
from ....training import stored_report
from ....training.holdout import training_documents
from ....training.ranking import rank_among
from ...server.context import RequestContext
from ...server.declaring import Text, call
from ...server.jobs import Job
from ...server.messages import message_for
from ...server.run_input import opened
from .listing import trained_path


@call()
def start_ranking(context: RequestContext, name: str, text: Text = "", download: bool = False) -> dict[str, str]:
    """Start a job that ranks. The held-out text is not stored, so it is taken from the corpus again.

    `text` is what is pasted now, which counts if the tokenizer was trained on pasted text.
    """
    report = stored_report.read(trained_path(context, name))
    if not report.get("held_out"):
        raise UserError(f"{name} has no held-out text to be ranked on. Train it again on more text.")
    was_pasted = report["corpora"][0].startswith("pasted-")
    fix = "Paste the same text above" if was_pasted else f"Give {in_words(report['corpora'])} as it was then"
    gone = UserError(f"The text that {name} was trained on is not kept, and ranking needs it. {fix}, or train again.")
    if was_pasted and not text.strip():
        raise gone

    def work(job: Job) -> dict[str, str]:
        with opened(context, job, [] if was_pasted else report["corpora"], text) as chosen, scratch_folder() as scratch:
            for _ in training_documents(chosen, path := scratch / "held-out.jsonl", []):
                job.progress(None, "reading")
            corpus = training.open_held_out(path, chosen)
            sizes = [len(document.encode()) for document in corpus.documents()] if corpus else []
            if not corpus or (len(sizes), sum(sizes)) != (report["held_out"]["documents"], report["held_out"]["bytes"]):
                raise gone
            source = context.source(name)
            stored_report.write(source.path, report | ranking_of(context, job, source, report, corpus, download))
        return {"name": name}

    return context.jobs.start(context.workspace, work)


def ranking_of(
    context: RequestContext, job: Job, trained: Source, report: dict[str, Any], corpus: Corpus, download: bool
) -> dict[str, Any]:
    """The fields that a ranking adds to a report. An extension's base takes part, wherever it is from."""
    entries = catalog.entries().values()
    # An entry of unknown size has never been within reach: it is gated.
    names = [entry.name for entry in entries if entry.local_path() or (download and entry.vocab_size)]
    base = [report["extension"]["base"]] if report.get("extension") else []
    sources, failures = [trained], {}
    for name in dict.fromkeys(names + base):
        job.progress(None, f"fetching {name}")
        try:
            sources.append(context.source(name))
        except (UserError, OSError) as error:
            failures[name] = message_for(error)

    def progress(share: float, name: str) -> None:
        job.progress(share, "ranking it" if name == trained.name else f"ranking it against {name}")

    known = context.workspace.held_out_counts.get(corpus.key, {})
    context.workspace.held_out_counts = {corpus.key: known}
    rows, failed = rank_among(sources, corpus, progress, known, context.jobs.workers, background=True)
    return {
        "places": [row._asdict() | {"is_trained": row.name == trained.name} for row in rows],
        "not_downloaded": [entry.name for entry in entries if entry.name not in names + base],
        "failures": failures | {name: message_for(error) for name, error in failed.items()},
    }
