"""Train a tokenizer, then rank it against the catalog on the text that it never saw."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers_registry import Tokenizer, UserError, catalog
from tokenizers_registry.download import megabytes
from tokenizers_registry.source import Source

from ... import training
from ...compression import measures, measuring, ranking
from ...compression.corpora import Corpus, open_path
from ...compression.readers import Reading
from ...compression.results import Results
from ...compression.shards import estimated_size
from ..server.calls import call, message_for
from ..server.jobs import Job
from ..server.visit import TRAINED, Visit
from .leaderboard import drawable
from .library import shelve
from .own_corpus import CorpusNames, check_chosen, opened


@call()
def start_training(
    visit: Visit, corpora: CorpusNames, algorithm: str, vocab_size: int, text: str = "", download: bool = False
) -> dict[str, str]:
    """With `download`, catalog tokenizers that are not at hand are fetched for the ranking."""
    check_chosen(corpora, text)
    training.check_request(algorithm, vocab_size, visit.limits.vocab_size)

    def work(job: Job) -> dict[str, Any]:
        with opened(visit, job, corpora, text) as chosen, tempfile.TemporaryDirectory(prefix="tokenloupe-") as scratch:
            _check_size(visit, chosen)
            file = Path(scratch, "words.json" if algorithm == "words" else "tokenizer.json")
            held_out = Path(scratch, "held-out.jsonl")
            trained = training.train(
                chosen,
                algorithm,
                vocab_size,
                file,
                held_out=held_out,
                limit=visit.limits.vocab_size,
                background=True,
                progress=lambda _, label: job.progress(None, label),
            )
            visit.workspaces.check_room(visit.workspace, file.stat().st_size)
            job.progress(None, "saving")
            name = shelve(visit, f"{TRAINED}{algorithm}-{trained.vocab_size}", Tokenizer(Source("trained", file)))
            # The tokenizer is done. It shows at once, and stays if the ranking is stopped.
            job.result = outcome = {
                "name": name,
                "vocab_size": trained.vocab_size,
                "held_out": trained.held_out and trained.held_out.to_dict(),
                "curve": trained.curve,
                "notices": [*(notice for each in chosen for notice in each.notices), *trained.notices],
            }
            if not trained.held_out:
                return outcome
            corpus = open_path(held_out, "held-out", Reading())
            corpus = replace(corpus, info=replace(corpus.info, is_code=any(each.info.is_code for each in chosen)))
            return outcome | _ranked(visit, job, name, corpus, Results(Path(scratch)), download)

    return visit.jobs.start(visit.workspace, work)


def _check_size(visit: Visit, corpora: list[Corpus]) -> None:
    """Each upload is within the limit already; several corpora together may not be."""
    size = sum(estimated_size(part) for corpus in corpora for part in corpus.parts)
    if len(corpora) > 1 and size > visit.limits.corpus_bytes:
        raise UserError(f"Together the corpora pass the limit of {megabytes(visit.limits.corpus_bytes)}. Choose fewer.")


def _ranked(visit: Visit, job: Job, name: str, corpus: Corpus, results: Results, download: bool) -> dict[str, Any]:
    sources, left_out = [visit.source(name)], {}
    for entry in catalog.entries().values():
        job.progress(None, f"fetching {entry.name}")
        try:
            if not (download or entry.local_path()):
                raise UserError("It is not downloaded.")
            sources.append(visit.source(entry.name))
        except UserError as error:
            left_out[entry.name] = message_for(error)
    measuring.measure(
        sources,
        [corpus],
        results=results,
        workers=visit.jobs.workers,
        background=True,
        progress=lambda *_: job.progress(None, "ranking it against the catalog"),
    )
    return {
        "board": drawable(ranking.rank([corpus.info], measures.named("bytes/token"), results)),
        "left_out": left_out,
    }


@call("bulk")
def trained_file(visit: Visit, name: str) -> dict[str, str]:
    if not name.startswith(TRAINED):
        raise UserError("Only a tokenizer that was trained here can be downloaded.")
    path = visit.workspace.tokenizers.get(name).path
    return {"file": path.name, "content": path.read_text(encoding="utf-8")}
