import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from tokenizers_registry.notices import counted

from ..api.check import check as check_command
from ..checking import CheckReport, first_places, model
from .corpus_options import Workers, with_read_flags
from .failures import VERDICT
from .options import Json, OptionalCorpora, Settings, Spec, tokens_option
from .output import print_json, print_table, visible, worded
from .terminal import Terminal

_SUSPECTS_SHOWN = 20
_PARAGRAPH = textwrap.TextWrapper(110, "  ", "  ", break_long_words=False, break_on_hyphens=False)


@with_read_flags
def check(
    spec: Spec,
    corpora: OptionalCorpora = None,
    limit: Annotated[int | None, tokens_option(help="The most tokens that a record may have, such as 8k.")] = None,
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Also read the model's embeddings, to find under-trained tokens.")
    ] = False,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Treat a kind of finding, such as duplicate, as a warning.")
    ] = None,
    keep: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the records that have no error.")] = None,
    rejects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the records that have an error, each with its faults.")
    ] = None,
    workers: Workers = None,
    settings: Settings = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Check a tokenizer, and the records that a model is to be trained on.

    The exit status is 0 if no error is found, 1 if one is, and 2 for bad input.

    \b
    Examples:
      tokenloupe check -t qwen3 -c train.jsonl --limit 4096 --keep clean.jsonl
      tokenloupe check -t path/to/model --embeddings
    """
    with Terminal(settings).showing_progress() as terminal:
        report, _ = check_command.run(
            terminal,
            spec,
            corpora or (),
            limit=limit,
            embeddings=embeddings,
            allow=allow or (),
            keep=keep,
            rejects=rejects,
            workers=workers,
            **reading,
        )
    if as_json:
        findings = [finding._replace(message=worded(finding.message)).to_dict() for finding in report.findings]
        print_json(report.to_dict() | {"findings": findings, "unchecked": list(map(worded, report.unchecked))})
    else:
        _print(report, keep, rejects)
    raise typer.Exit(0 if report.ok else VERDICT)


def _print(report: CheckReport, keep: Path | None, rejects: Path | None) -> None:
    print(visible(report.verdict))
    only_named = []
    for finding in report.findings:
        # Someone who checks records cannot act on the tokenizer's own warnings, so those take one line at the end.
        if report.records and finding.severity == "warning" and finding.kind in model.KINDS:
            only_named.append(finding.kind)
            continue
        print(f"\n{finding.severity}: {finding.kind}")
        for text in filter(None, [worded(finding.message), first_places(finding.where, finding.occurrences)]):
            print(_PARAGRAPH.fill(visible(text)))
    if suspects := sorted(report.own.untrained, key=model.is_one_byte)[:_SUSPECTS_SHOWN]:
        print()
        rows = [[str(suspect["id"]), repr(suspect["piece"]), f"{suspect['score']:.4f}"] for suspect in suspects]
        print_table(["id", "suspect", "score"], rows, [0, 2])
    ending = list(map(worded, report.unchecked))
    if only_named:
        kinds = model.in_users_words(only_named)
        ending.insert(0, f"The tokenizer itself has warnings about {kinds}. Check it alone to read them.")
    if checked := report.records:
        rejected = checked.records - checked.kept
        ending += [f"Wrote {counted({'record': checked.kept})} to {keep}."] if keep and checked.kept else []
        ending += [f"Wrote {counted({'record': rejected})} to {rejects}."] if rejects else []
        if rejected and not (keep or rejects):
            ending.append("To write the good records, add --keep FILE. For the others, add --rejects FILE.")
    if ending:
        print("", *map(visible, ending), sep="\n")
