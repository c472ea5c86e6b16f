"""Find tokenizers and corpora for one visitor. A visitor gives only names, and never a path or a URL."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.loading import loaded
from tokenizers_registry.sources import Access, Source, entry_for, parse_hub_id, registry, resolve
from tokenizers_registry.system import check_time_left

from ...api.arguments import Name
from ...api.caller import Caller
from ...corpora import Corpus, CorpusSource, find_corpus, open_upload
from ...measuring.results import Results
from ...read_options import ReadOptions
from ...vocabulary.size_limit import try_loading
from . import made_from
from .jobs import Job, Jobs
from .limits import Limits
from .workspace import Workspace, Workspaces, corpus_source_of, source_of

UPLOAD, TRAINED = "upload:", "trained:"
LONGEST_NAME = 400
_FAILURE_SECONDS, _BRANCH_SECONDS = 2, 3600


@dataclass
class _Resolved:
    """A name's remembered source or error. Resolving hashes a file or asks the Hub: too slow for every keystroke."""

    source: Source | None = None
    problem: UserError | None = None
    until: float = 0

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() < self.until and (self.source is None or self.source.path.exists())


@lru_cache(256)
def _resolved(spec: str, access: Access) -> _Resolved:
    return _Resolved()


@dataclass(frozen=True)
class RequestContext:
    """Everything that a call may reach on behalf of one visitor."""

    limits: Limits
    workspace: Workspace
    workspaces: Workspaces
    jobs: Jobs

    def caller(self, job: Job | None = None) -> Caller:
        """Make the `Caller` with which to run a command for this visitor. Its progress goes to `job`."""
        return _Visitor(self, job)

    def is_ready(self, spec: str) -> bool:
        """Tell whether `tokenizer(spec)` would return at once, with nothing to download or load."""
        try:
            source = self._known_source(spec)
        except UserError:
            return True
        return source is not None and source in loaded

    def tokenizer(self, spec: str) -> Tokenizer:
        source = self.source(spec)
        with self._remembering_failure(spec):
            return loaded.get(source)

    def prepared(self, spec: str) -> Tokenizer:
        """Load a tokenizer, and also build the tables that its engine would otherwise build on first use."""
        tokenizer = self.tokenizer(spec)
        if not tokenizer.engine.may_hang:
            with suppress(UserError):  # If the engine fails, report that when the visitor's own text is tokenized.
                tokenizer.tokenize("warm up é")
        return tokenizer

    def source(self, spec: str) -> Source:
        if source := self._known_source(spec):
            if source.stored:
                made_from.note("tokenizer", source.name)
            return source
        with self._remembering_failure(spec):
            source = resolve(spec, {}, self.limits.access)
            if self.limits.public and not source.built_in:  # Anyone can put a tokenizer on the Hub.
                try_loading(source)
        resolved = _resolved(spec, self.limits.access)
        resolved.source, resolved.problem, resolved.until = source, None, time.monotonic() + _BRANCH_SECONDS
        return source

    def _known_source(self, spec: str) -> Source | None:
        if len(spec) > LONGEST_NAME:
            raise UserError(f"{quoted(spec)} is too long to name a tokenizer. Choose one from the list.")
        if spec.startswith((UPLOAD, TRAINED)):
            return source_of(self.workspace.tokenizers.get(spec))
        resolved = _resolved(spec, self.limits.access)
        if resolved.is_fresh and resolved.source is None:
            raise UserError(resolved.problem)
        if resolved.is_fresh:
            return resolved.source
        # The command line may change a kept tokenizer at any time, so it is looked up afresh.
        entry = entry_for(spec, self.limits.access)
        return entry.source() if isinstance(entry, registry.KeptEntry) else None

    @contextmanager
    def _remembering_failure(self, spec: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if parse_hub_id(spec) or entry_for(spec, Access(owner=False)):
                resolved = _resolved(spec, self.limits.access)
                resolved.source, resolved.problem = None, UserError(error)
                resolved.until = time.monotonic() + _FAILURE_SECONDS
            raise

    def kept(self) -> list[registry.KeptEntry]:
        """List the tokenizers in the owner's registry. A public server shows none of them."""
        return [] if self.limits.public else list(registry.entries().values())

    def corpus(self, name: str, reading: Callable[[ReadOptions], ReadOptions] | None = None) -> Corpus:
        """Open an uploaded corpus, or a built-in one, which may be downloaded. `reading` changes how it is read."""
        source = find_corpus(name, upload_named=self._upload_named)
        if not reading:
            return source.open()
        source = source._replace(options=reading(source.options))
        # This may read other columns than those whose size was counted at the upload.
        return open_upload(source, self.limits.corpus_bytes)[0] if self.limits.public and source.path else source.open()

    def _upload_named(self, name: str) -> CorpusSource | None:
        if name.startswith(UPLOAD):
            made_from.note("corpus", name)
            return corpus_source_of(self.workspace.corpora.get(name))
        if any(info.name == name for info in self.workspace.results.own_corpora()):
            raise UserError(f"The page has the results for {quoted(name)}, but not its text. Upload or paste it again.")
        return None


class _Visitor(Caller):
    """Runs a command for a visitor of the server, who reaches their own uploads but none of the server's files."""

    in_background = True
    names_any_path = False

    def __init__(self, context: RequestContext, job: Job | None) -> None:
        super().__init__()
        self._context, self._job = context, job
        self._specs: dict[Source, str] = {}

    def progress(self, share: float, label: str) -> None:
        if self._job:
            self._job.progress(share, label)
        else:
            check_time_left()

    def find(self, spec: Name) -> Source:
        if self._job:
            self._job.progress(None, f"fetching {spec}")
        source = self._context.source(os.fspath(spec))
        self._specs[source] = os.fspath(spec)
        return source

    def _load(self, source: Source) -> Tokenizer:
        return self._context.tokenizer(self._specs[source])

    def path(self, name: Name) -> NoReturn:
        raise UserError("A server reads no files by their paths. Send the text itself.")

    def results(self) -> Results:
        return self._context.workspace.results

    def _open(self, name: str, options: ReadOptions) -> Corpus:
        return self._context.corpus(name)
