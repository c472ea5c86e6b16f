"""Track which uploads a job's result was made from, and withdraw the result when one of them changes.

A visitor's own tokenizer or corpus can change while keeping its name: it may get other options, or be replaced by
another upload. So each one has a version. A job records the version of everything that it opens through its
`RequestContext`, and compares them later. `static/lib/made-from.js` does the same in the browser.
"""

import hashlib
from contextvars import ContextVar
from typing import Literal

from tokenizers_registry.errors import UnknownNameError, quoted
from tokenizers_registry.sources import registry

from .workspace import Workspace

Kind = Literal["tokenizer", "corpus"]
of_running_job: ContextVar["MadeFrom | None"] = ContextVar("of_running_job", default=None)


def version_of(workspace: Workspace, kind: Kind, name: str) -> str | None:
    """Return a hash of a tokenizer's or corpus's files and options, or None if it is built in or was removed."""
    if kind == "tokenizer" and (kept := registry.find(name)):
        return hashlib.sha256(kept.source().key.encode()).hexdigest()
    try:
        return (workspace.tokenizers if kind == "tokenizer" else workspace.corpora).get(name).content
    except UnknownNameError:
        return None


class MadeFrom:
    """The versions of the tokenizers and corpora that one job has opened."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._versions: dict[tuple[Kind, str], str | None] = {}

    def change(self) -> str:
        """Return a sentence that names the first input to have changed or gone, or "" if none has."""
        for (kind, name), version in list(self._versions.items()):
            if (present := version_of(self._workspace, kind, name)) != version:
                return f"{quoted(name)} {'was removed' if present is None else 'has changed'} since this run."
        return ""


def note(kind: Kind, name: str) -> None:
    """Record that the running job, if there is one, reads this tokenizer or corpus."""
    if made_from := of_running_job.get():
        made_from._versions.setdefault((kind, name), version_of(made_from._workspace, kind, name))
