"""The `check` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenizers_registry import Spec, UserError

from ..checking import CheckedRecords, CheckReport, check_options, for_checking, model, write_split
from ..checking.records import check_outputs, check_records
from ..corpora import Corpus
from ..read_options import ReadOptions, with_read_options
from .arguments import Name, Names, Records, TokenCount, listed, token_count
from .caller import Caller
from .command import command
from .reports import CheckResult


def _as_dict(report: CheckReport) -> CheckResult:
    return CheckResult(report.to_dict())


@command(for_python=_as_dict)
@with_read_options
def check(
    caller: Caller,
    /,
    tokenizer: Spec,
    corpora: Names | Sequence[Corpus] = (),
    *,
    records: Records | None = None,
    limit: TokenCount | None = None,
    embeddings: bool = False,
    allow: str | Sequence[str] = (),
    keep: Name | None = None,
    rejects: Name | None = None,
    workers: int | None = None,
    **reading: Any,
) -> CheckReport:
    """Check a tokenizer, and the records that a model is to be trained on. Returns the dict that `check --json` prints.

    Args:
        tokenizer: A `Tokenizer`, or anything that `load` takes.
        corpora: Files or folders of records. Conversations in them are recognised.
        records: Data in memory, as for `measure`. The first is called `records:1`, and `keep` is written as JSON Lines.
        limit: The most tokens that a record may have, such as 4096 or "8k".
        embeddings: Also read the model's embeddings, and rank its under-trained tokens.
        allow: Kinds of finding that count as warnings, so that their records are kept.
        keep: A file for the records that have no error, in their own format. It is not written if there are none.
        rejects: A file for the records that have an error, as JSON Lines of `{where, kinds, tokens, record}`.
        workers: How many processes count. By default, one for each core.
        **reading: How a file is read.

    >>> report = check("llama-3", "sample/en", limit=12)
    >>> report["ok"], report["records"], [finding["kind"] for finding in report["findings"]]
    (False, 20, ['too_long'])
    """
    most, allowed = None if limit is None else token_count(limit), listed(allow)
    check_options(most, allowed)
    clean_file, rejects_file = (Path(name) if name else None for name in (keep, rejects))
    loaded, options = caller.tokenizer(tokenizer), for_checking(ReadOptions(**reading))
    caller.notify(loaded.source.special_notice)
    with caller.corpora(corpora, records, options, for_copying=bool(keep or rejects)) as opened:
        check_outputs(opened, clean_file, rejects_file, loaded.files)
        if most is not None and not opened:
            raise UserError("A limit applies to records, and there are none. Give a corpus.")
        if embeddings:
            model.Embeddings(loaded)  # This refuses unreadable weights now, and not after a long pass over the records.
        checked = None
        if opened:
            checked = check_records(
                loaded.source, opened, most, allowed, workers, caller.in_background, caller.progress
            )
        used_ids = checked.totals.special_ids if checked else set()
        own = model.check_model(
            loaded,
            embeddings=embeddings,
            used_ids=used_ids,
            is_for_training=bool(checked and checked.totals.has_answers),
            progress=caller.progress,
            announce=caller.notify,
        )
        if checked:
            _write_outputs(caller, checked, clean_file, rejects_file)
    report = CheckReport(loaded.asked_for, own, checked, allowed)
    caller.notify(*report.notices)
    return report


def _write_outputs(caller: Caller, checked: CheckedRecords, keep: Path | None, rejects: Path | None) -> None:
    """Write the files that were asked for. An empty clean file is of no use, so it never replaces an earlier one."""
    write_split(checked, keep if checked.kept else None, rejects)
    if keep and not checked.kept:
        outcome = "still has its earlier content" if keep.exists() else "was not written"
        caller.notify(f"Every record has an error, so {keep} {outcome}.")
