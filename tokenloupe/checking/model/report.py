"""Run every check that needs only the tokenizer, and no records."""

import warnings
from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from tokenizers_registry import Tokenizer
from tokenizers_registry.notices import in_words

from ...parallel import Progress
from ..finding import Finding
from . import behaviour, files, template, turns, untrained
from .subject import NotCheckedError, Subject
from .untrained import Suspect
from .weights import Embeddings

_CHECKS = (
    template.stop_token,
    template.template_token_split,
    turns.end_not_trained,
    turns.generation_prompt,
    files.ids_beyond_embeddings,
    behaviour.round_trip,
    template.template_fails,
    files.pad_is_eos,
    template.double_bos,
    files.stored_limits,
    behaviour.transformers_differs,
)
"""Each function is named after the kind of finding that it yields."""
KINDS = {
    "stop_token": "the stop token",
    "template_token_split": "the template's control tokens",
    "end_not_trained": "the end of the last answer",
    "generation_prompt": "the assistant's header",
    "ids_beyond_embeddings": "the range of ids",
    "round_trip": "decoding",
    "template_fails": "the chat template",
    "pad_is_eos": "the pad token",
    "double_bos": "the start token",
    "stored_limits": "the stored truncation, padding or dropout",
    "transformers_differs": "the agreement with transformers",
    "stop_token_unlisted": "the list of stop tokens",
    "space_inserted": "the encoding of spaces",
    "untrained": "the training of the embeddings",
}
"""Each kind of finding, with what it is about in a user's words."""


class ModelReport(NamedTuple):
    findings: list[Finding]
    """The findings, with the errors first."""
    unchecked: list[str]
    """Sentences on what could not be checked, and why."""
    untrained: list[Suspect]
    """The tokens that may be under-trained, the most suspect first."""


def check_model(
    tokenizer: Tokenizer,
    *,
    embeddings: bool = False,
    used_ids: Set[int] = frozenset(),
    is_for_training: bool = False,
    progress: Progress = lambda share, name: None,
    announce: Callable[[str], None] = warnings.warn,
) -> ModelReport:
    """Look for the faults that re-saving, converting and fine-tuning introduce into a tokenizer.

    Args:
        tokenizer: What to check.
        embeddings: Also read the model's embeddings. If that cannot be done, a `UserError` says why.
        used_ids: The ids that a corpus uses.
        is_for_training: Whether the corpus has conversations to train on.
        progress: Called with how much of the embeddings has been read.
        announce: Called with a sentence on the size of a download, before it starts.
    """
    subject = Subject(tokenizer, is_for_training)
    findings, unchecked, suspects = (
        _untrained(subject, used_ids, progress, announce) if embeddings else ModelReport([], [], [])
    )
    skipped: dict[str, list[str]] = {}
    for check in _CHECKS:
        try:
            findings += check(subject)
        except NotCheckedError as reason:
            skipped.setdefault(str(reason), []).append(check.__name__)
    unchecked += [_not_checked(kinds, reason) for reason, kinds in skipped.items()]
    return ModelReport(sorted(findings, key=lambda finding: finding.severity != "error"), unchecked, suspects)


def in_users_words(kinds: Sequence[str]) -> str:
    """Name kinds of finding both in plain words and as `--allow` takes them.

    >>> in_users_words(["round_trip", "pad_is_eos"])
    'decoding (round_trip) and the pad token (pad_is_eos)'
    """
    return in_words([f"{KINDS[kind]} ({kind})" for kind in kinds])


def _not_checked(kinds: Sequence[str], reason: object) -> str:
    subject = in_users_words(kinds)
    return f"{subject[0].upper()}{subject[1:]} {'were' if kinds[1:] else 'was'} not checked: {reason}."


def find_untrained(tokenizer: Tokenizer, progress: Progress) -> ModelReport:
    """Check only the embeddings. The caller must have told the user about any download already."""
    return _untrained(Subject(tokenizer), frozenset(), progress, lambda message: None)


def _untrained(
    subject: Subject, used_ids: Set[int], progress: Progress, announce: Callable[[str], None]
) -> ModelReport:
    weights = Embeddings(subject.tokenizer)
    if subject.rows is None or weights.input.rows < subject.rows[0]:
        subject.rows = weights.input.rows, weights.input.file  # The matrix is more reliable than config.json.
    try:
        ranking = untrained.rank(subject, weights, progress, announce)
    except NotCheckedError as reason:
        return ModelReport([], [_not_checked(["untrained"], reason)], [])
    return ModelReport([*untrained.untrained(subject, ranking, used_ids, weights.input.file)], [], ranking.suspects)
