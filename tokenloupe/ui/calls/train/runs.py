"""Train or extend a tokenizer, store it with its report, and rank it on the held-out text."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.formats import corpora_file_of
from tokenizers_registry.sources import Source
from tokenizers_registry.system import scratch_folder, size_of

from ....api.marks import Text
from ....api.training import Built, extend, train
from ....corpora import Corpus, check_size
from ....training import TrainingRequest, check_request, held_out_of, stored_report
from ...server.context import TRAINED, UPLOAD, RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.run_input import CorpusNames, check_chosen, opened
from ...wording import for_the_page
from ..library import store_tokenizer
from .listing import WORDS_FILE
from .ranking import with_ranking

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
    tokens = special or []
    check_request(TrainingRequest(algorithm, vocab_size, special=tokens), context.limits.vocab_size)

    def build(job: Job, chosen: list[Corpus], folder: Path) -> Built:
        output = folder / (WORDS_FILE if algorithm == "words" else "tokenizer.json")
        options: dict[str, Any] = {"algorithm": algorithm, "pattern": pattern, "special": tokens}
        return train.run(context.caller(job), chosen, vocab_size, output, **options).result

    return _start(context, build, algorithm, tokens, corpora, text, download)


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
    """Start a job that extends and ranks. The base may have to be downloaded, so it is looked up in the job."""
    if not base:
        raise UserError("No tokenizer is chosen. Choose the one to extend.")
    tokens = special or []

    def build(job: Job, chosen: list[Corpus], folder: Path) -> Built:
        check_request(TrainingRequest("bpe", add, context.source(base), special=tokens), context.limits.vocab_size)
        options: dict[str, Any] = {"pattern": pattern, "special": tokens, "workers": context.jobs.workers}
        return extend.run(context.caller(job), base, chosen, add, folder / "extended", **options).result

    return _start(context, build, "bpe", tokens, corpora, text, download)


def _start(
    context: RequestContext,
    build: Callable[[Job, list[Corpus], Path], Built],
    algorithm: str,
    special: list[str],
    corpora: list[str],
    text: str,
    download: bool,
) -> dict[str, str]:
    """Start a job that calls `build` with a scratch folder, and then stores and ranks what it built."""
    check_chosen(corpora, text)

    def work(job: Job) -> dict[str, Any]:
        with opened(context, job, corpora, text) as chosen, scratch_folder() as scratch:
            if context.limits.corpus_bytes is not None:
                check_size(chosen, context.limits.corpus_bytes)
            built = build(job, chosen, scratch)
            context.workspaces.check_room(context.workspace, size_of(scratch))
            job.progress(None, "saving")
            tokenizer = Tokenizer(Source("trained", built.path))
            source = context.source(store_tokenizer(context, _name(built, algorithm), tokenizer))
            if not source.path.is_dir():  # A single file is stored without the record beside it.
                shutil.copyfile(corpora_file_of(built.path), corpora_file_of(source.path))
            # The same training gives the same entry. Its earlier report keeps its rank until this run has one.
            report, earlier = _report_to_store(built, special), stored_report.read(source.path)
            stored_report.write(source.path, earlier | {"time": report["time"]} if "places" in earlier else report)
            # The tokenizer is done. It shows at once, and stays if the ranking is stopped.
            job.result = outcome = {"name": source.name, "example": built.report["example"]}
            with held_out_of(chosen, job.progress) as corpus:
                if corpus:
                    stored_report.write(source.path, with_ranking(context, job, source, report, corpus, download))
            return outcome

    return context.jobs.start(context.workspace, work)


def _name(built: Built, algorithm: str) -> str:
    if not (extension := built.report["extension"]):
        return f"{TRAINED}{algorithm}-{built.vocab_size}"
    base = extension["base"].removeprefix(TRAINED).removeprefix(UPLOAD).partition("@")[0].rpartition("/")[2]
    return f"{TRAINED}{base[:60]}+{extension['added']}"


def _report_to_store(built: Built, special: list[str]) -> dict[str, Any]:
    own_corpora = [corpus for corpus in built.corpora if corpus.info.reading]
    return built.report | {
        "time": time.time(),
        "corpora": [corpus.name for corpus in built.corpora],
        "readings": [
            for_the_page(f"{corpus.name}:" if built.corpora[1:] else "", corpus.reading, *corpus.notices)
            for corpus in own_corpora
        ],
        "notices": list(map(for_the_page, built.report["notices"])),
        "special": special,
        # A visitor's own text is never stored, because it would outlast its corpus.
        "example": None if own_corpora else built.report["example"],
    }
