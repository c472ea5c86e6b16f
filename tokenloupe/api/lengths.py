"""The `lengths` command."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ..corpora import Corpus
from ..document_lengths import Lengths, NoChatFormatError, counted_apart, measure_lengths
from ..read_options import ReadOptions, with_read_options
from .arguments import Names, Records, Specs, TokenCount, frame_of, token_count
from .caller import Caller
from .command import command

if TYPE_CHECKING:
    import pandas


_REFUSALS_SHOWN = 5


class LengthsTable(NamedTuple):
    """The lengths under each tokenizer, corpus by corpus, and the limit that they are compared with."""

    lengths: list[Lengths]
    corpora: list[Corpus]
    limit: int | None

    def rows(self) -> list[dict[str, Any]]:
        return [tally.to_dict(self.limit) for tally in self.lengths]

    def frame(self) -> "pandas.DataFrame":
        return frame_of(self.rows(), self.corpora, [(tally.read, tally.skipped) for tally in self.lengths])


@command(for_python=LengthsTable.frame)
@with_read_options
def lengths(
    caller: Caller,
    /,
    tokenizers: Specs,
    corpora: Names = (),
    *,
    records: Records | None = None,
    chat: bool | None = None,
    limit: TokenCount | None = None,
    workers: int | None = None,
    **reading: Any,
) -> LengthsTable:
    """Find how many tokens the documents of corpora have. Returns a DataFrame of the rows that `lengths --json` prints.

    Args:
        chat: Whether a document is a whole conversation, laid out by the tokenizer's chat format as for training.
            By default it is, in the files that hold conversations. With False, each message is counted alone.
        limit: A number of tokens, such as 4096 or "8k". Longer documents are counted in `over`, and named in `longest`.
        **reading: How a file is read.

    The other arguments, and `attrs["read"]`, are as for `measure`.

    >>> lengths("llama-3", "sample/en", limit=10)[["documents", "tokens"]].values.tolist()
    [[20, 187]]
    """
    most = None if limit is None else token_count(limit)
    sources = caller.sources(tokenizers)
    measure = partial(measure_lengths, workers=workers, background=caller.in_background, progress=caller.progress)
    with caller.corpora(corpora, records, ReadOptions(chat="auto" if chat is None else chat, **reading)) as opened:
        try:
            tallies = measure(sources, opened)
        except NoChatFormatError as error:
            if chat:
                raise
            caller.notify(error.args[0].cause)
            opened = [corpus.by_message() for corpus in opened]
            tallies = measure(sources, opened)
    for corpus, tally in zip(opened, tallies, strict=False):
        caller.show_totals(corpus, tally.read, tally.skipped)
        caller.notify(*counted_apart(corpus), about=corpus.name)
    for tally in tallies:
        caller.notify(*tally.all_notices, about=tally.tokenizer)
        _report_refusals(caller, tally)
    return LengthsTable(tallies, opened, most)


def _report_refusals(caller: Caller, tally: Lengths) -> None:
    if tally.refused:
        share = f"{tally.refused:,} of the {tally.read:,} conversations"
        caller.notify(f"{tally.tokenizer} refused {share} in {tally.corpus}.")
    for reason, place in tally.refusals[:_REFUSALS_SHOWN]:
        caller.show(f"  {place.where}: {reason}")
