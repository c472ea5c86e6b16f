"""`train` and `extend`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..read_options import ReadOptions, with_read_options
from .arguments import Name, Names, Records, listed, open_corpora, sources_of, warn_of
from .reports import ExtendResult

if TYPE_CHECKING:
    from ..training import Trained
    from .arguments import Spec


@with_read_options
def train(
    corpora: Names = (),
    vocab_size: int | None = None,
    output: Name | None = None,
    *,
    records: Records | None = None,
    algorithm: str = "bpe",
    pattern: str | None = None,
    special: str | Sequence[str] = (),
    force: bool = False,
    **reading: Any,
) -> dict[str, Any]:
    """Train a tokenizer on nine tenths of the corpora, and try it on the rest. Gives what `train --json` prints.

    Args:
        corpora: As for `measure`.
        vocab_size: The number of ids, special tokens included.
        output: A `.json` file, or a `.tiktoken` file for a BPE. A string that ends with a slash is a folder that
            `AutoTokenizer` loads.
        records: Data in memory, as for `measure`.
        algorithm: `bpe`, `wordpiece`, `unigram` or `words`.
        pattern: How a BPE splits text into words: `o200k`, `digits`, `cl100k`, `gpt2`, a tokenizer or a regex.
            The default is `o200k`.
        special: Special tokens. The first ends a text.
        force: Replace an output that exists.
        **reading: How a file is read.
    """
    from tokenizers_registry import UserError

    from .. import training

    if vocab_size is None or output is None:
        raise UserError('train needs vocab_size and output, as in vocab_size=8000, output="mine.json".')
    request = training.TrainingRequest(algorithm, vocab_size, None, training.find_pattern(pattern), listed(special))
    with open_corpora(corpora, records, ReadOptions(**reading)) as opened:
        return _reported(training.train(request, opened, output, force=force), output)


@with_read_options
def extend(
    tokenizer: "Spec",
    corpora: Names = (),
    add: int | None = None,
    output: Name | None = None,
    *,
    records: Records | None = None,
    pattern: str | None = None,
    special: str | Sequence[str] = (),
    force: bool = False,
    rank: bool = False,
    workers: int | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """Continue a BPE's merges on the corpora, into a folder for `AutoTokenizer`. Gives what `extend --json` prints.

    Args:
        tokenizer: The base: a byte-level or SentencePiece BPE. Each of its ids keeps its meaning.
        corpora: As for `measure`. A tenth of their documents is held out, and the figures are of those.
        add: How many tokens to learn.
        output: A new or empty folder, or one that an earlier run wrote.
        records: Data in memory, as for `measure`.
        pattern: As for `train`, in place of the base's.
        special: New special tokens. They come after the learnt ones.
        rank: Rank it among the downloaded tokenizers too, which takes about a second for each.
        workers: How many processes count words. By default, one for each core.
        force: Replace an output that exists.
        **reading: How a file is read.
    """
    from tokenizers_registry import UserError
    from tokenizers_registry.sources import Source
    from tokenizers_registry.system import scratch_folder

    from .. import training
    from ..training.ranking import rank_in_catalog

    if add is None or output is None:
        raise UserError('extend needs add and output, as in add=4000, output="extended".')
    (base,) = sources_of([tokenizer])
    request = training.TrainingRequest("bpe", add, base, training.find_pattern(pattern), listed(special))
    with open_corpora(corpora, records, ReadOptions(**reading)) as opened, scratch_folder() as scratch:
        held_out = scratch / "held-out.jsonl"
        result = _reported(
            training.train(request, opened, output, force=force, held_out=held_out, workers=workers), output
        )
        if rank and (corpus := training.open_held_out(held_out, opened)):
            extended = Source(training.EXTENDED, Path(output).absolute())
            result |= rank_in_catalog(extended, corpus, lambda share, name: None).to_dict()
    return ExtendResult(result)


def _reported(trained: "Trained", output: Name) -> dict[str, Any]:
    warn_of(trained.notices)
    return trained.to_dict(str(Path(output)))
