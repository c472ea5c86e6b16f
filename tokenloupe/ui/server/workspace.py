"""Keep each visitor's uploads and results in a workspace.

Local mode has one permanent workspace, in the home folder. Public mode gives each visitor a temporary one.
"""

import hashlib
import shutil
import threading
import time
from collections.abc import Container
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from tokenizers_registry.sources import Source
from tokenizers_registry.system import home, megabytes, scratch_folder, size_of, sweep_scratch
from tokenizers_registry.text import Mask

from ...corpora import CorpusSource
from ...measuring.results import Result, Results, TokenizerInfo, migrate
from ...read_options import ReadOptions
from .limits import Limits, TooLargeError
from .uploads import Upload, UploadStore

IDLE_SECONDS = 3600
ALL_VISITORS_BYTES = 8 * 2**30


def source_of(tokenizer: Upload) -> Source:
    return Source(tokenizer.name, tokenizer.path, tokenizer.fields["options"], stored=True)


def corpus_source_of(corpus: Upload) -> CorpusSource:
    return CorpusSource(corpus.name, corpus.path, ReadOptions(**corpus.fields["reading"]))


class Workspace:
    """One visitor's uploads and results. Nothing is written until they upload, measure or train."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tokenizers = UploadStore(folder / "uploads" / "tokenizers", ["options", "facts"])
        self.corpora = UploadStore(folder / "uploads" / "corpora", ["reading"])
        self.unused: dict[tuple[str, str], Mask] = {}
        """The entries that a corpus never uses, from the latest search, by tokenizer fingerprint and corpus name."""
        self.held_out_counts: dict[str, dict[tuple[str, str], tuple[TokenizerInfo, Result]]] = {}
        """The catalog's counts on the latest held-out text, by that text's key. The next training run reuses them."""
        self.used_at = time.monotonic()

    @cached_property
    def results(self) -> Results:
        results = Results(self.folder)
        migrate(results.store, map(source_of, self.tokenizers.items()), map(corpus_source_of, self.corpora.items()))
        return results


class Workspaces:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._home = home()
        self._by_visitor: dict[str, Workspace] = {}
        # In local mode, uploads arrive on the disk where they will stay, because the temporary folder may be small.
        self._scratch_parent = None if limits.public else self._home / "uploads" / "staging"
        self._scratch: Path | None = None
        self._closing, self._lock = ExitStack(), threading.Lock()

    def of(self, visitor: str) -> Workspace:
        """Return a visitor's workspace, and mark it as used just now."""
        # A visitor's id is their only password, so it is hashed before it goes into a path.
        name = hashlib.sha256(ascii(visitor).encode()).hexdigest()[:32] if self._limits.public else ""
        if name not in self._by_visitor:
            self._by_visitor[name] = Workspace(self._scratch_root() / name if name else self._home)
        self._by_visitor[name].used_at = time.monotonic()
        return self._by_visitor[name]

    def staging(self, workspace: Workspace) -> Path:
        """Return the folder that holds a workspace's files while they are being uploaded."""
        return workspace.folder / "staging" if self._limits.public else self._scratch_root()

    def _scratch_root(self) -> Path:
        with self._lock:
            self._scratch = self._scratch or self._closing.enter_context(scratch_folder(self._scratch_parent))
            return self._scratch

    def sweep(self) -> None:
        """Delete the temporary files that a killed server left behind."""
        sweep_scratch()
        sweep_scratch(staging := self._home / "uploads" / "staging")
        drop_stale_batches(staging)

    def expire(self, busy: Container[Workspace] = ()) -> list[Workspace]:
        """Delete the workspaces that have been idle for too long, and return them."""
        expired = []
        for name, workspace in list(self._by_visitor.items()):
            if name and workspace not in busy and time.monotonic() - workspace.used_at >= IDLE_SECONDS:
                expired.append(self._by_visitor.pop(name))
                shutil.rmtree(workspace.folder, ignore_errors=True)
        return expired

    def close(self) -> None:
        """Delete every visitor's files, and the owner's unfinished uploads."""
        self._closing.close()
        self._scratch, self._by_visitor = None, {}

    def check_room(self, workspace: Workspace, size: int) -> None:
        """Raise `TooLargeError` if `size` more bytes would pass the visitor's quota or the server's."""
        if (quota := self._limits.workspace_bytes) is None:
            return
        if size_of(workspace.folder) + size > quota:
            raise TooLargeError(f"Your uploads would pass the limit of {megabytes(quota)} in all. Remove some first.")
        if size_of(self._scratch_root()) + size > ALL_VISITORS_BYTES:
            raise TooLargeError("This server has no room for more uploads now. Try later, or run tokenloupe yourself.")


def drop_stale_batches(staging: Path) -> None:
    """Delete the uploads that a page began long ago and never finished."""
    for batch in staging.glob("[0-9a-f]" * 32):
        with suppress(OSError):
            if time.time() - batch.stat().st_mtime > IDLE_SECONDS:
                shutil.rmtree(batch)
