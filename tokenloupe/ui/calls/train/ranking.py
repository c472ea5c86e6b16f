"""Rank a trained tokenizer against the catalog, when it is trained or later."""

from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import in_words
from tokenizers_registry.sources import Source

from ....api.marks import Text
from ....corpora import Corpus
from ....training import held_out_of, rank_in_catalog, stored_report
from ...server.context import RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.messages import message_for
from ...server.run_input import opened
from ..library import list_tokenizers
from .bases import with_present_base
from .listing import trained_path


@call()
def start_ranking(context: RequestContext, name: str, text: Text = "", download: bool = False) -> dict[str, str]:
    """Start a job that ranks a tokenizer. The held-out text is not stored, so it is read from the corpus again.

    `text` is the form's pasted text. It is used only if the tokenizer was trained on pasted text.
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
        with (
            opened(context, job, [] if was_pasted else report["corpora"], text) as chosen,
            held_out_of(chosen, job.progress) as corpus,
        ):
            sizes = [len(document.encode()) for document in corpus.documents()] if corpus else []
            if not corpus or (len(sizes), sum(sizes)) != (report["held_out"]["documents"], report["held_out"]["bytes"]):
                raise gone
            source = context.source(name)
            stored_report.write(source.path, with_ranking(context, job, source, report, corpus, download))
        return {"name": name}

    return context.jobs.start(context.workspace, work)


def with_ranking(
    context: RequestContext, job: Job, trained: Source, report: dict[str, Any], corpus: Corpus, download: bool
) -> dict[str, Any]:
    """Return the report with a new ranking, reusing this visitor's last counts on the same text."""
    size = next((row["vocab_size"] for row in list_tokenizers(context) if row["name"] == trained.name), 0)
    report, is_base_gone = with_present_base(context, report, size)

    def find(name: str) -> Source:
        if is_base_gone and name == report["extension"]["base"]:
            raise UserError("It was removed or changed after it was extended.")
        return context.source(name)

    known = context.workspace.held_out_counts.get(corpus.key, {})
    context.workspace.held_out_counts = {corpus.key: known}
    options: dict[str, Any] = {"download": download, "known": known, "workers": context.jobs.workers}
    ranking = rank_in_catalog(trained, report, corpus, find, job.progress, background=True, **options)
    return report | ranking | {"failures": {name: message_for(error) for name, error in ranking["failures"].items()}}
