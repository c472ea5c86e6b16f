"""Run every check of a tokenizer alone."""

import warnings
from collections.abc import Callable, Set
from typing import NamedTuple

from tokenizers_registry import Tokenizer
from tokenizers_registry.notices import in_words

from ...parallel import Progress
from ..finding import Finding
from . import behaviour, files, template, untrained
from .subject import NotCheckedError, Subject
from .untrained import Suspect
from .weights import Embeddings

_CHECKS = (
    template.stop_token,
    template.template_token_split,
    files.ids_beyond_embeddings,
    behaviour.round_trip,
    template.template_fails,
    files.pad_is_eos,
    template.double_bos,
    files.stored_limits,
    behaviour.transformers_differs,
)
"""Each is named after the kind of finding that it gives."""
KINDS = (*(check.__name__ for check in _CHECKS), "stop_token_unlisted", "space_inserted", "untrained")


class ModelReport(NamedTuple):
    findings: list[Finding]
    """The errors come first."""
    unchecked: list[str]
    """Sentences on what could not be checked, and why."""
    untrained: list[Suspect]
    """The most suspect first."""


def check_model(
    tokenizer: Tokenizer,
    *,
    embeddings: bool = False,
    used_ids: Set[int] = frozenset(),
    progress: Progress = lambda share, name: None,
    announce: Callable[[str], None] = warnings.warn,
) -> ModelReport:
    """Look for the faults that re-saving, converting and tuning bring in.

    Args:
        tokenizer: What to check.
        embeddings: Also read the model's embeddings. If that cannot be done, a `UserError` says why.
        used_ids: The ids that a corpus uses.
        progress: Is told how much of the embeddings has been read.
        announce: Is told the size of a download before it starts.
    """
    subject = Subject(tokenizer)
    findings, unchecked, suspects = (
        _untrained(subject, used_ids, progress, announce) if embeddings else ModelReport([], [], [])
    )
    skipped: dict[str, list[str]] = {}
    for check in _CHECKS:
        try:
            findings += check(subject)
        except NotCheckedError as reason:
            skipped.setdefault(str(reason), []).append(check.__name__)
    unchecked += [
        f"{in_words(kinds)} {'was' if len(kinds) == 1 else 'were'} not checked: {reason}."
        for reason, kinds in skipped.items()
    ]
    return ModelReport(sorted(findings, key=lambda finding: finding.severity != "error"), unchecked, suspects)


def find_untrained(tokenizer: Tokenizer, progress: Progress) -> ModelReport:
    """The check of the embeddings alone, for a caller that has told its user what it reads."""
    return _untrained(Subject(tokenizer), frozenset(), progress, lambda message: None)


def _untrained(
    subject: Subject, used_ids: Set[int], progress: Progress, announce: Callable[[str], None]
) -> ModelReport:
    weights = Embeddings(subject.tokenizer)
    if subject.rows is None or weights.input.rows < subject.rows[0]:
        subject.rows = weights.input.rows, weights.input.file  # The matrix is surer than a config.
    try:
        ranking = untrained.rank(subject, weights, progress, announce)
    except NotCheckedError as reason:
        return ModelReport([], [f"untrained was not checked: {reason}."], [])
    return ModelReport([*untrained.untrained(subject, ranking, used_ids, weights.input.file)], [], ranking.suspects)
