"""Add and delete the corpora that a visitor uploads."""

from dataclasses import replace

from tokenizers_registry import UserError
from tokenizers_registry.notices import first_few

from ....corpora import CorpusSource, open_upload
from ....read_options import ReadOptions
from ...server.context import UPLOAD, RequestContext
from ...server.declaring import call
from ...server.staging import staged
from ...wording import for_the_page

_MOST_COLUMNS = 100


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
