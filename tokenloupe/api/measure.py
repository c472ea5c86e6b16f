"""`measure` and `lengths`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from ..read_options import ReadOptions, with_read_options
from .arguments import Names, Records, frame_of, open_corpora, sources_of, warn_of

if TYPE_CHECKING:
    import pandas

    from .arguments import Specs


@with_read_options
def measure(
    tokenizers: "Specs",
    corpora: Names = (),
    *,
    records: Records | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    **reading: Any,
) -> "pandas.DataFrame":
    """Count the tokens of corpora, and keep the results for the leaderboard. Gives a row for each pair.

    The frame's `attrs["read"]` says what was read of each corpus, and a warning says what was assumed.

    Args:
        tokenizers: One or more, each a `Tokenizer` or what `load` takes.
        corpora: One or more, each a built-in name such as `cc100/en`, or a file or folder.
        records: Data in memory, in place of a corpus: any iterable of strings, dicts or lists of messages, a DataFrame
            or a `datasets.Dataset`. No copy of it stays on disk, and the results are not kept.
        workers: How many processes count. By default, one for each core.
        scheduler: The address of a Dask cluster to count on instead.
        force: Measure again what is stored already.
        **reading: How a file is read.

    >>> measure("llama-3", "sample/en").lossless_documents.tolist()
    [20]
    """
    from tokenizers_registry.system import scratch_folder

    from .. import measuring
    from ..measuring.results import Results

    sources = sources_of(tokenizers)
    store = nullcontext() if records is None else scratch_folder()
    with open_corpora(corpora, records, ReadOptions(**reading)) as opened, store as folder:
        results = measuring.measure(
            sources, opened, results=Results(folder), workers=workers, scheduler=scheduler, force=force
        )
    return frame_of([each.to_dict() for each in results], opened, [(each.documents, each.skipped) for each in results])


@with_read_options
def lengths(
    tokenizers: "Specs",
    corpora: Names = (),
    *,
    records: Records | None = None,
    chat: bool = False,
    limit: int | None = None,
    workers: int | None = None,
    **reading: Any,
) -> "pandas.DataFrame":
    """Find how long the documents of corpora are. Gives the rows that `lengths --json` prints.

    Args:
        chat: A document is a whole finished conversation, laid out by the tokenizer's chat format.
        limit: Count the documents above this many tokens in `over`, and name them in `longest`.
        **reading: How a file is read.

    The other arguments, and `attrs["read"]`, are as for `measure`.

    >>> lengths("llama-3", "sample/en", limit=10)[["documents", "tokens"]].values.tolist()
    [[20, 187]]
    """
    from ..document_lengths import counted_apart, measure_lengths

    sources = sources_of(tokenizers)
    with open_corpora(corpora, records, ReadOptions(chat=chat, **reading)) as opened:
        results = measure_lengths(sources, opened, workers=workers)
    warn_of(f"{corpus.name}: {notice}" for corpus in opened for notice in counted_apart(corpus))
    for result in results:
        warn_of([*result.notices, result.refusal_summary] if result.refused else result.notices)
    return frame_of([each.to_dict(limit) for each in results], opened, [(each.read, each.skipped) for each in results])
