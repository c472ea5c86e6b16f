"""The command `train`, and the report that `extend` prints too."""

from typing import Annotated, Any

import typer

from ..api import training
from ..training import wording
from .corpus_options import with_read_flags
from .options import Corpora, Json, tokens_option
from .output import print_json, print_table, visible
from .terminal import Terminal

PATTERN_HELP = "How a BPE splits text into words: o200k, digits, cl100k, gpt2, a tokenizer's SPEC, or a regex."
_OUTPUT_HELP = "A .json file, a .tiktoken file for bpe, or a folder for transformers. End a new folder with a slash."
_SPECIAL_HELP = (
    "A special token. Repeat it for more. One spelt like <pad> or <bos> gets that role, and the first of the others "
    "becomes the end-of-text token."
)
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists and is not empty.")]


@with_read_flags
def train(
    corpora: Corpora,
    vocab_size: Annotated[int, tokens_option(help="The number of ids, special tokens included, such as 8k.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="FILE|DIR/", help=_OUTPUT_HELP)],
    algorithm: Annotated[str, typer.Option(metavar="NAME", help="bpe, wordpiece, unigram or words.")] = "bpe",
    pattern: Annotated[str | None, typer.Option(metavar="NAME|REGEX", help=f"{PATTERN_HELP} [default: o200k]")] = None,
    special: Annotated[list[str] | None, typer.Option(metavar="TOKEN", help=_SPECIAL_HELP)] = None,
    force: Force = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Train a tokenizer on nine tenths of a corpus, and evaluate it on the rest.

    \b
    Examples:
      tokenloupe train -c sample/en --algorithm bpe --vocab-size 400 -o mine.json
      tokenloupe train -c sample/hi --vocab-size 400 --special '<|endoftext|>' -o mine/
    """
    options = {"algorithm": algorithm, "pattern": pattern, "special": special or [], "force": force, **reading}
    with Terminal().showing_progress() as terminal:
        built, _ = training.train.run(terminal, corpora, vocab_size, output, **options)
    if as_json:
        print_json(built.to_dict())
    else:
        print_report(built)


def print_report(built: training.Built) -> None:
    report = built.report
    print(visible(f"Wrote {built.path}. Use it with -t {built.path}."))
    print(visible(wording.headline(report, "It", built.vocab_size)))
    title, header, rows = wording.smaller_sizes(report)
    if rows:
        print(f"\n{title}")
        print_table(header, rows, numeric=range(3))
    if report["extension"]:
        print("", *map(visible, filter(None, [wording.most_used(report), *wording.side_effects(report)])), sep="\n")
    print(end="", flush=True)  # In a pipe, the report must not wait for the ranking.
