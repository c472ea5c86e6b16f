from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .corpus_options import open_corpora, say_totals, with_read_flags
from .options import Corpora, Json
from .output import print_json, print_table, progress_bar, warn

if TYPE_CHECKING:
    from ..corpora import Corpus
    from ..training import Trained, TrainingRequest

PATTERN_HELP = "How a BPE splits text into words: o200k, digits, cl100k, gpt2, a tokenizer's SPEC, or a regex."
_OUTPUT_HELP = "A .json file, a .tiktoken file for bpe, or with a slash at its end a folder for transformers."
_SPECIAL_HELP = "A special token. May repeat; the first ends a text."
Force = Annotated[bool, typer.Option("--force", help="Replace an output that exists.")]


@with_read_flags
def train(
    corpora: Corpora,
    vocab_size: Annotated[int, typer.Option(metavar="N", help="The number of ids, special tokens included.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="FILE|DIR/", help=_OUTPUT_HELP)],
    algorithm: Annotated[str, typer.Option(metavar="bpe|wordpiece|unigram|words")] = "bpe",
    pattern: Annotated[str | None, typer.Option(metavar="NAME|REGEX", help=f"{PATTERN_HELP} [default: o200k]")] = None,
    special: Annotated[list[str] | None, typer.Option(metavar="TOKEN", help=_SPECIAL_HELP)] = None,
    force: Force = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Train a tokenizer on nine tenths of a corpus, and try it on the rest.

    \b
    Examples:
      tokenloupe train -c sample/en --algorithm bpe --vocab-size 400 -o mine.json
      tokenloupe train -c sample/hi --vocab-size 400 --special '<|endoftext|>' -o mine/
    """
    from .. import training

    request = training.TrainingRequest(algorithm, vocab_size, None, training.find_pattern(pattern), special or [])
    trained = run(request, open_corpora(corpora, **reading), output, force=force)
    if as_json:
        print_json(trained.to_dict(str(Path(output))))
        return
    print(f"Wrote {output}: {trained.vocab_size:,} ids. Use it with -t {output}.")
    if (result := trained.held_out) and result.tokens:
        print(
            f"On the {result.documents:,} held-out documents: {result.bytes / result.tokens:.2f} bytes a token, "
            f"{result.oov_chars / result.chars:.2%} of the characters out of vocabulary."
        )
        if changed := result.documents - result.lossless_documents:
            print(f"It is lossy: it changes {changed:,} of those documents.")
        if points := training.few_points(trained.curve):
            print("\nThe same run, stopped at each size:")
            rows = [[f"{size:,}", f"{tokens:,}", f"{result.bytes / tokens:.2f}"] for size, tokens in points]
            print_table(["ids", "tokens", "bytes a token"], rows, numeric=range(3))


def run(request: "TrainingRequest", corpora: Sequence["Corpus"], output: str, **options: Any) -> "Trained":
    """Train with a progress bar, and say what was read and what was noticed."""
    from .. import training

    try:
        with progress_bar() as progress:
            trained = training.train(request, corpora, output, progress=progress, **options)
    except KeyboardInterrupt:
        warn("Stopped. No file was written.")
        raise typer.Exit(130) from None
    for corpus, (documents, skipped) in zip(corpora, trained.read, strict=True):
        say_totals(corpus, documents, skipped)
    for notice in trained.notices:
        warn(notice)
    return trained
