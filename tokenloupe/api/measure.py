"""The command `measure`."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

from tokenizers_registry import UserError
from tokenizers_registry.system import scratch_folder

from .. import measuring
from ..corpora import Corpus
from ..measuring.results import Result, Results
from ..read_options import ReadOptions, with_read_options
from .arguments import Names, Records, Specs, frame_of, specs_of
from .caller import Caller
from .command import command

if TYPE_CHECKING:
    import pandas


class Measured(NamedTuple):
    corpora: list[Corpus]
    results: list[Result]
    """For each tokenizer in turn, its result on each corpus."""
    labels: dict[str, dict[str, bool]]
    """The labels that must go with each tokenizer's counts, by its name."""

    def rows(self) -> list[dict[str, Any]]:
        return [result.to_dict() | self.labels.get(result.tokenizer, {}) for result in self.results]

    def as_frame(self) -> "pandas.DataFrame":
        return frame_of(self.rows(), self.corpora, [(result.documents, result.skipped) for result in self.results])


@command(for_python=Measured.as_frame)
@with_read_options
def measure(
    caller: Caller,
    /,
    tokenizers: Specs,
    corpora: Names | Sequence[Corpus] = (),
    *,
    records: Records | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    **reading: Any,
) -> Measured:
    """Count the tokens of corpora, and store the counts for the leaderboard.

    Returns a DataFrame with a row for each tokenizer and corpus. Its `attrs["read"]` says what was read of each corpus.

    Args:
        tokenizers: One or more, each a `Tokenizer` or what `load` takes.
        corpora: One or more, each a built-in name such as `cc100/en`, or a file or folder.
        records: Data in memory, in place of a corpus: any iterable of strings, dicts or lists of messages, a DataFrame
            or a `datasets.Dataset`. No copy of it stays on disk, and the results are not kept.
        workers: How many processes to count in. By default, one for each usable core.
        scheduler: The address of a Dask cluster to count on instead.
        force: Count again even if the result is stored already.
        **reading: How a file is read.

    >>> measure("llama-3", "sample/en").lossless_documents.tolist()
    [20]
    """
    specs, sources = specs_of(tokenizers), []
    for spec, source in zip(specs, caller.sources_or_errors(specs), strict=True):
        if isinstance(source, UserError):
            caller.refuse("tokenizer", str(spec), source)
        else:
            sources.append(source)
    if specs and not sources:
        return Measured([], [], {})
    with caller.corpora(corpora, records, ReadOptions(**reading)) as opened, ExitStack() as stack:
        results = measuring.measure(
            sources,
            opened,
            results=caller.results() if records is None else Results(stack.enter_context(scratch_folder())),
            workers=workers,
            scheduler=scheduler,
            force=force,
            with_oov=caller.wants_details,
            background=caller.in_background,
            progress=caller.progress,
            notify=caller.notify,
            on_failure=lambda source, error: caller.refuse("tokenizer", source.name, error),
        )
    for corpus, result in zip(opened, results, strict=False):
        caller.show_totals(corpus, result.documents, result.skipped)
    return Measured(opened, results, {source.name: source.labels for source in sources})
