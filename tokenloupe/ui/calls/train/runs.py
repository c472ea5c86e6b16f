"""Train or extend a tokenizer, store it with its report, and rank it on the text that it never saw."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import Source
from tokenizers_registry.system import scratch_folder, size_of

from .... import training
from ....corpora import Corpus
from ....training import stored_report
from ...server.context import TRAINED, UPLOAD, RequestContext
from ...server.declaring import Text, call
from ...server.jobs import Job
from ...server.run_input import CorpusNames, check_chosen, opened
from ...wording import for_the_page
from ..library import store_tokenizer
from .listing import WORDS_FILE
from .ranking import ranking_of

Pattern = Annotated[str, Field(max_length=2000)]
Special = Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=1000)]


@call()
def start_training(
    context: RequestContext,
    corpora: CorpusNames,
    algorithm: str,
    vocab_size: int,
    text: Text = "",
    pattern: Pattern = "",
    special: Special | None = None,
    download: bool = False,
) -> dict[str, str]:
    """Start a job that trains and ranks. With `download`, missing catalog tokenizers are fetched for the ranking."""
    request = training.TrainingRequest(algorithm, vocab_size, special=special or [], max_size=context.limits.vocab_size)
    training.check_request(request)
    return _start(context, lambda: request, pattern, corpora, text, download)


@call()
def start_extending(
    context: RequestContext,
    corpora: CorpusNames,
    base: str,
    add: int,
    text: Text = "",
    pattern: Pattern = "",
    special: Special | None = None,
    download: bool = False,
) -> dict[str, str]:
    """As `start_training`. The base may have to be downloaded, so the job finds it."""
    if not base:
        raise UserError("No tokenizer is chosen. Choose the one to extend.")

    def request() -> training.TrainingRequest:
        source = context.source(base)
        return training.TrainingRequest("bpe", add, source, special=special or [], max_size=context.limits.vocab_size)

    return _start(context, request, pattern, corpora, text, download)


def _start(
    context: RequestContext,
    asked: Callable[[], training.TrainingRequest],
    pattern: str,
    corpora: list[str],
    text: str,
    download: bool,
) -> dict[str, str]:
    check_chosen(corpora, text)

    def work(job: Job) -> dict[str, Any]:
        found = training.find_pattern(pattern, context.source)
        request = replace(asked(), pattern=found, max_bytes=context.limits.corpus_bytes)
        training.check_request(request)
        with opened(context, job, corpora, text) as chosen, scratch_folder() as scratch:
            made = scratch / (
                "extended" if request.base else WORDS_FILE if request.algorithm == "words" else "tokenizer.json"
            )
            held_out = scratch / "held-out.jsonl"
            trained = training.train(
                request,
                chosen,
                made,
                held_out=held_out,
                workers=context.jobs.workers,
                background=True,
                progress=job.progress,
            )
            context.workspaces.check_room(context.workspace, size_of(made) if made.is_dir() else made.stat().st_size)
            job.progress(None, "saving")
            source = context.source(
                store_tokenizer(context, _name(request, trained), Tokenizer(Source("trained", made)))
            )
            # The same training gives the same entry. An earlier report that has a rank stays until this one has.
            report, earlier = _report(request, trained, chosen), stored_report.read(source.path)
            stored_report.write(source.path, earlier | {"time": report["time"]} if "places" in earlier else report)
            # The tokenizer is done. It shows at once, and stays if the ranking is stopped.
            job.result = outcome = {"name": source.name, "example": _example(trained)}
            if corpus := training.open_held_out(held_out, chosen):
                stored_report.write(source.path, report | ranking_of(context, job, source, report, corpus, download))
            return outcome

    return context.jobs.start(context.workspace, work)


def _name(request: training.TrainingRequest, trained: training.Trained) -> str:
    if not (extension := trained.extension):
        return f"{TRAINED}{request.algorithm}-{trained.vocab_size}"
    base = extension.base.removeprefix(TRAINED).removeprefix(UPLOAD).partition("@")[0].rpartition("/")[2]
    return f"{TRAINED}{base[:60]}+{extension.added}"


def _example(trained: training.Trained) -> dict[str, Any] | None:
    return trained.example and trained.example._asdict()


def _report(request: training.TrainingRequest, trained: training.Trained, corpora: list[Corpus]) -> dict[str, Any]:
    counts, extension = trained.held_out, trained.extension
    return {
        "time": time.time(),
        "corpora": [each.name for each in corpora],
        "readings": [
            for_the_page(f"{each.name}:" if corpora[1:] else "", each.reading, *each.notices)
            for each in corpora
            if each.info.reading
        ],
        "held_out": counts and {"documents": counts.documents, "bytes": counts.bytes, "tokens": counts.tokens},
        "curve": trained.curve,
        "notices": [for_the_page(notice) for notice in trained.notices],
        "special": request.special,
        # A visitor's own text is not stored, as it would outlast its corpus. The job's result has it for now.
        "example": None if any(each.info.reading for each in corpora) else _example(trained),
        "most_used": trained.most_used,
        "extension": extension and asdict(extension) | {"others": [each._asdict() for each in extension.others]},
    }
