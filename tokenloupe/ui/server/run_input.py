"""Open the text that a measuring or training run works on, whether it is built in, uploaded or pasted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.system import scratch_folder
from tokenizers_registry.text import well_formed

from ...corpora import Corpus, CorpusSource
from ...measuring.results import PRIVATE
from ...read_options import ReadOptions
from .context import RequestContext
from .jobs import Job

CorpusNames = Annotated[list[str], Field(max_length=500)]


@contextmanager
def opened(
    context: RequestContext,
    job: Job,
    names: list[str],
    text: str,
    reading: Callable[[ReadOptions], ReadOptions] | None = None,
) -> Iterator[list[Corpus]]:
    """Open the named corpora, or the pasted text if none is named. Pasted text is on disk only during the block."""
    with scratch_folder() as scratch:
        corpora = []
        job.corpora += names
        for name in dict.fromkeys(names):
            job.progress(None, f"opening {name}")
            corpora.append(context.corpus(name, reading))
        if not names:
            (path := scratch / "pasted.txt").write_bytes(well_formed(text, []).encode())
            pasted = CorpusSource("The pasted text", path).open()
            name = f"pasted-{pasted.key[:4]}"
            job.corpora.append(name)
            corpora.append(replace(pasted, info=replace(pasted.info, name=name, title=name, key=PRIVATE + pasted.key)))
        yield corpora


def check_chosen(corpora: list[str], text: str) -> None:
    if not (corpora or text.strip()):
        raise UserError("There is no text. Choose a corpus, upload files or paste some.")
