from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .corpus_options import Workers, open_corpora, with_read_flags
from .options import Corpora, Json, Settings, Spec, sources_of
from .output import print_json, print_table, progress_bar, visible, warn
from .train import PATTERN_HELP, Force, run

if TYPE_CHECKING:
    from ..training import Trained
    from ..training.ranking import CatalogRank

_RANK_HELP = "Rank it among the downloaded tokenizers, which takes about a second for each. [default: unless --json]"
_MOST_USED = 12


@with_read_flags
def extend(
    spec: Spec,
    corpora: Corpora,
    add: Annotated[int, typer.Option(metavar="N", help="How many tokens to learn.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="DIR", help="A folder for transformers.")],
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

    Every id of the base keeps its meaning. A tenth of the corpus is held out, and the report is on that.

    \b
    Example:
      tokenloupe extend -t qwen3 -c cc100/el --add 4000 -o qwen3-greek
    """
    from tokenizers_registry.sources import Source
    from tokenizers_registry.system import scratch_folder

    from .. import training
    from ..training.ranking import rank_in_catalog

    (base,) = sources_of([spec], settings)
    request = training.TrainingRequest("bpe", add, base, training.find_pattern(pattern), special or [])
    opened = open_corpora(corpora, **reading)
    with scratch_folder() as scratch:
        trained = run(request, opened, output, force=force, held_out=scratch / "held-out.jsonl", workers=workers)
        result = trained.to_dict(str(Path(output)))
        if not as_json:
            _print_report(trained, output)
        if (not as_json if rank is None else rank) and (
            corpus := training.open_held_out(scratch / "held-out.jsonl", opened)
        ):
            try:
                with progress_bar() as progress:
                    ranking = rank_in_catalog(Source(training.EXTENDED, Path(output).absolute()), corpus, progress)
            except KeyboardInterrupt:
                warn(f"Stopped before it was ranked. {output} is written.")
                raise typer.Exit(130) from None
            result |= ranking.to_dict()
            if not as_json:
                print(f"\n{_rank_in_words(ranking, base.name)}")
    if as_json:
        print_json(result)
    else:
        print(f"\nThe model needs further training before the new tokens help. {output} lists them in new_tokens.json.")


def _print_report(trained: "Trained", output: str) -> None:
    from ..training import few_points, percent

    extension, held_out = trained.extension, trained.held_out
    assert extension
    print(f"Wrote {output}: {extension.base} with {extension.added:,} new tokens, {trained.vocab_size:,} ids in all.")
    if held_out and (before := extension.before):
        change = _change(before, held_out.tokens)
        print(f"The {held_out.documents:,} held-out documents took {before:,} tokens, and now take {change}.")
        print("\nWith fewer new tokens:")
        rows = [
            [f"{size:,}", f"{tokens:,}", f"{1 - tokens / before:.1%}"] for size, tokens in few_points(trained.curve)
        ]
        print_table(["added", "tokens", "saved"], rows, numeric=range(3))
    print()
    for title, corpus, before, after, changed in extension.others:
        ids = f"{percent(changed)} of its documents get other ids" if changed else "no document gets other ids"
        print(f"{title.title()} ({corpus}): {before:,} tokens become {_change(before, after)}; {ids}.")
    if trained.most_used:
        used = ", ".join(f"“{piece}” {uses:,}" for piece, uses in trained.most_used[:_MOST_USED])
        print(visible(f"The most used new tokens: {used}."), flush=True)


def _change(before: int, after: int) -> str:
    from ..training import percent

    if after == before:
        return f"{after:,}, the same"
    return f"{after:,}, {percent(abs(1 - after / before))} {'fewer' if after < before else 'more'}"


def _rank_in_words(ranking: "CatalogRank", base: str) -> str:
    from ..training import EXTENDED

    rows = {row.name: row for row in ranking.rows}
    if not ((own := rows.get(EXTENDED)) and own.rank):
        return f"It is unranked: it {own.reason if own else 'could not be counted'}."
    ranked = [row for row in ranking.rows if row.rank]
    others = [f"{base} is {rows[base].rank}"] if base in rows and rows[base].rank else []
    if best := next((row for row in ranked if row is not own), None):
        others.append(f"the best of the catalog, {best.name}, fits {best.bytes_per_token:.2f}")
    return (
        f"It ranks {own.rank} of {len(ranked)} on the held-out text, with {own.bytes_per_token:.2f} bytes a token"
        + "".join(f"; {each}" for each in others)
        + (f". {ranking.left_out} that are not downloaded or do not load are left out." if ranking.left_out else ".")
    )
