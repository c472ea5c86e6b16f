"""Pickle a tokenizer as its source, so that each process builds it once.

A tokenizer that was copied from a Python object has no lasting files, so its pickle includes them.
"""

import copyreg
from typing import Any

from .errors import UserError
from .loading import loaded
from .sources import Source, resolve
from .sources.live import Snapshot
from .tokenizer import Tokenizer


def _reduced(tokenizer: Tokenizer) -> tuple[Any, ...]:
    source = tokenizer.source
    return restore, (Snapshot.of(source) if source.is_live else source, tokenizer.fingerprint)


def restore(saved: Source | Snapshot, fingerprint: str) -> Tokenizer:
    """Load a pickled tokenizer again, and check that its files have not changed."""
    source = saved.source() if isinstance(saved, Snapshot) else saved
    if not source.path.exists():  # It was pickled on another machine.
        source = resolve(source.asked_for or source.name, source.options, source.access)
    tokenizer = loaded.get(source)
    if tokenizer.fingerprint != fingerprint:
        raise UserError(f"The files of {source.name} have changed since it was loaded and pickled. Load it again.")
    return tokenizer


copyreg.pickle(Tokenizer, _reduced)
