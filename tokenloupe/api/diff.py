"""The command `diff`."""

from collections.abc import Iterable
from typing import Any, cast

from tokenizers_registry import Spec

from ..comparison import Report, allowed_names, compare
from ..read_options import ReadOptions, with_read_options
from .arguments import Names, Records
from .caller import Caller
from .command import command
from .reports import DiffResult


def _for_notebooks(report: Report) -> Report:
    return cast("Report", DiffResult(report))


@command(for_python=_for_notebooks)
@with_read_options
def diff(
    caller: Caller,
    /,
    first: Spec,
    second: Spec,
    corpora: Names = (),
    *,
    records: Records | None = None,
    allow: str | Iterable[str] = (),
    **reading: Any,
) -> Report:
    """Find where two tokenizers differ, in their tables and on texts. Return what `diff --json` prints.

    Args:
        first: A `Tokenizer`, or anything that `load` takes.
        second: The tokenizer to compare it with.
        corpora: Corpora to try in addition to the built-in texts, named as for `measure`.
        records: Data in memory, as for `measure`.
        allow: Stages and settings whose differences are reported, but leave `same` true.
        **reading: How a file is read.

    >>> report = diff("mistral-v3", "mistral-v7")
    >>> report["same"], report["entries"]["other_id"]
    (False, 0)
    """
    allowed = allowed_names([allow] if isinstance(allow, str) else allow)
    one, other = caller.tokenizers([first, second])
    caller.notify(one.source.special_notice, other.source.special_notice)
    with caller.corpora(corpora, records, ReadOptions(**reading)) as opened:
        return compare(one, other, opened, caller.progress, allowed)
