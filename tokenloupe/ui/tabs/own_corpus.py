"""Measure any tokenizers on built-in, uploaded or pasted text."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.tokenizer import well_formed

from ...compression import measuring
from ...compression.corpora import Corpus, open_path
from ...compression.readers import Reading
from ..server.calls import call
from ..server.jobs import Job
from ..server.visit import Visit

MOST_TOKENIZERS = 40
CorpusNames = Annotated[list[str], Field(max_length=500)]


@contextmanager
def opened(visit: Visit, job: Job, names: list[str], text: str) -> Iterator[list[Corpus]]:
    """The named corpora, or else the pasted text. That is on disk only while the block runs."""
    with tempfile.TemporaryDirectory(prefix="tokenloupe-") as scratch:
        corpora = []
        for name in dict.fromkeys(names):
            job.progress(None, f"opening {name}")
            corpora.append(visit.corpus(name))
        if not names:
            (path := Path(scratch, "pasted.txt")).write_bytes(well_formed(text, []).encode())
            pasted = open_path(path, "The pasted text", Reading(), visit.limits.corpus_bytes)
            name = f"pasted-{pasted.key[:4]}"
            corpora.append(replace(pasted, info=replace(pasted.info, name=name, title=name)))
        yield corpora


def check_chosen(corpora: list[str], text: str) -> None:
    if not (corpora or text.strip()):
        raise UserError("There is no text. Choose a corpus, upload files or paste some.")


@call()
def start_measuring(visit: Visit, tokenizers: list[str], corpora: CorpusNames, text: str = "") -> dict[str, str]:
    check_chosen(corpora, text)
    if not 1 <= len(tokenizers) <= MOST_TOKENIZERS:
        raise UserError(f"Choose from 1 to {MOST_TOKENIZERS} tokenizers.")

    def work(job: Job) -> dict[str, Any]:
        sources = []
        for spec in tokenizers:
            job.progress(None, f"fetching {spec}")
            sources.append(visit.source(spec))
        with opened(visit, job, corpora, text) as chosen:
            # A premium needs the English side too.
            sides = {each.info.english for each in chosen} - {"", *(each.name for each in chosen)}
            measuring.measure(
                sources,
                [*chosen, *map(visit.corpus, sides)],
                results=visit.workspace.results,
                workers=visit.jobs.workers,
                background=True,
                progress=job.progress,
            )
        return {"corpora": [each.name for each in chosen], "notices": [it for each in chosen for it in each.notices]}

    return visit.jobs.start(visit.workspace, work)
