"""The command `extend`."""

from typing import Annotated, Any

import typer

from ..api import training
from ..training import wording
from .corpus_options import Workers, with_read_flags
from .options import Corpora, Json, Settings, Spec, tokens_option
from .output import print_json, print_table, warn
from .terminal import Terminal
from .train import PATTERN_HELP, Force, print_report

_RANK_HELP = "Rank the result among the downloaded tokenizers, at about a second each. [default: on, unless --json]"


@with_read_flags
def extend(
    spec: Spec,
    corpora: Corpora,
    add: Annotated[int, tokens_option(help="How many tokens to learn, such as 4k.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="DIR", help="The folder to write for transformers.")],
    pattern: Annotated[
        str | None, typer.Option(metavar="NAME|REGEX", help=f"{PATTERN_HELP} [default: the base's]")
    ] = None,
    special: Annotated[list[str] | None, typer.Option(metavar="TOKEN", help="A new special token. May repeat.")] = None,
    rank: Annotated[bool | None, typer.Option("--rank/--no-rank", help=_RANK_HELP, show_default=False)] = None,
    force: Force = False,
    workers: Workers = None,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Add tokens for your language or field to a model's tokenizer, by continuing its merges on a corpus.

    Every existing id keeps its meaning. A tenth of the corpus is held out, and the gain is measured on that.

    \b
    Example:
      tokenloupe extend -t qwen3 -c cc100/el --add 4000 -o qwen3-greek
    """
    options = {"pattern": pattern, "special": special or [], "force": force, "workers": workers, **reading}
    with Terminal(settings).showing_progress() as terminal:
        built, _ = training.extend.run(terminal, spec, corpora, add, output, **options)
    if not as_json:
        print_report(built)
    if not as_json if rank is None else rank:
        try:
            with terminal.showing_progress():
                built.add_rank(terminal)
        except KeyboardInterrupt:
            warn(f"The ranking was stopped. {output} is written.")
            raise
    if as_json:
        print_json(built.to_dict())
    elif "places" in built.report:
        _print_ranking(built.report)


def _print_ranking(report: dict[str, Any]) -> None:
    print(f"\n{wording.ranking(report)}")
    title, header, rows = wording.leaders(report)
    print(title)
    print_table(header, rows, numeric=[0, 2])
