"""Whoever runs a command: which tokenizers and files they may reach, and how they hear of notices and progress."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tokenizers_registry import Spec, Tokenizer, UserError, load
from tokenizers_registry.loading import loaded
from tokenizers_registry.notices import Notice
from tokenizers_registry.sources import Source, resolve

from ..read_options import ReadOptions
from .arguments import Name, Names, Records, Specs, default_tokenizer, listed, specs_of

if TYPE_CHECKING:
    from ..corpora import Corpus
    from ..counting import Listing
    from ..measuring.results import Results

Problem = Literal["corpus", "tokenizer", "question", "unused"]
"""What a command can work around: a corpus or a tokenizer that it cannot use, a question with no useful answer, or an
option that would have no effect on the rows."""


class Caller:
    """The owner of this machine, calling from Python. The other interfaces override what differs for them.

    A caller serves one run of a command, and collects that run's `notices`.
    """

    in_background = False
    """Whether worker processes run at the lowest priority, so that a server stays responsive."""
    wants_details = True
    """Whether anyone will see details that take extra time to find, such as a request's parts or lost characters."""
    reads_findings = False
    """Whether someone will read the leaderboard's sentence, so that it is worth counting documents for close calls."""
    names_any_path = True
    """Whether a corpus on the leaderboard may be any path, or must be one that has been measured."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._told: set[tuple[str, str]] = set()
        self._tolerated: dict[Problem, dict[str, UserError]] = {}

    def tolerate(self, problem: Problem) -> dict[str, UserError]:
        """Let the command go on despite problems of this kind. The returned dict collects their errors, by name."""
        return self._tolerated.setdefault(problem, {})

    def refuse(self, problem: Problem, name: str, error: UserError) -> None:
        """Raise the error, unless the caller tolerates problems of this kind."""
        if problem not in self._tolerated:
            raise error
        self._tolerated[problem][name] = error

    def notify(self, *notices: str, about: str = "") -> None:
        """Tell the caller what was assumed or left out, once. `about` names the tokenizer or corpus concerned."""
        for notice in notices:
            if notice and (about, notice) not in self._told:
                self._told |= {(about, notice), ("", notice)}
                self.notices.append(Notice(f"{about}:", notice) if about else notice)
                self.show(self.notices[-1])

    def show(self, message: str) -> None:
        """Show a message at once to someone who is watching the run. Unlike a notice, it is not kept."""

    def progress(self, share: float, label: str) -> None:
        """Report the share of the work that is done, and what is being worked on. This may raise to stop the run."""

    def tokenizer(self, spec: Spec | None) -> Tokenizer:
        """Load a tokenizer, or the default one if `spec` is None."""
        return self.tokenizers(None if spec is None else [spec])[0]

    def tokenizers(self, specs: Specs | None) -> list[Tokenizer]:
        """Load several tokenizers. Any that cannot be loaded is an error."""
        tokenizers = self.tokenizers_or_errors(specs)
        for tokenizer in tokenizers:
            if isinstance(tokenizer, Exception):
                raise tokenizer
        return [tokenizer for tokenizer in tokenizers if not isinstance(tokenizer, Exception)]

    def tokenizers_or_errors(self, specs: Specs | None) -> list[Tokenizer | UserError]:
        """Load several tokenizers. One that cannot be loaded has its error in its place."""
        given = [default_tokenizer()] if specs is None else specs_of(specs)
        sources = iter(self.sources_or_errors([spec for spec in given if isinstance(spec, str | os.PathLike)]))
        tokenizers: list[Tokenizer | UserError] = []
        for spec in given:
            if not isinstance(spec, str | os.PathLike):
                tokenizers.append(load(spec))
                continue
            try:
                tokenizer = source if isinstance(source := next(sources), UserError) else self._load(source)
            except UserError as error:
                tokenizer = error
            if isinstance(tokenizer, Tokenizer):
                own = [notice for notice in tokenizer.notices if notice not in tokenizer.source.notices]
                self.notify(*own, about=tokenizer.name if given[1:] else "")
            tokenizers.append(tokenizer)
        return tokenizers

    def sources(self, specs: Specs) -> list[Source]:
        """Find the tokenizers' files without loading them, for commands whose worker processes load them."""
        sources = self.sources_or_errors(specs)
        for source in sources:
            if isinstance(source, Exception):
                raise source
        return [source for source in sources if not isinstance(source, Exception)]

    def sources_or_errors(self, specs: Specs) -> list[Source | UserError]:
        """Find the tokenizers' files. One that cannot be found has its error in its place."""
        given = specs_of(specs)
        sources: list[Source | UserError] = []
        for spec in given:
            try:
                sources.append(self.find(spec) if isinstance(spec, str | os.PathLike) else load(spec).source)
            except UserError as error:
                sources.append(error)
        sources = self._with_settings(given, sources)
        for spec, source in zip(given, sources, strict=True):
            if isinstance(spec, str | os.PathLike) and not isinstance(source, UserError):
                self.notify(*source.notices)
        return sources

    def find(self, spec: Name) -> Source:
        """Find one tokenizer's files, without any of the options that the caller set."""
        return resolve(spec, {})

    def _with_settings(self, specs: list[Spec], sources: list[Source | UserError]) -> list[Source | UserError]:
        return sources

    def _load(self, source: Source) -> Tokenizer:
        return loaded.get(source)

    def path(self, name: Name) -> Path:
        """Find a file or folder that the caller named."""
        return Path(name)

    def shown_path(self, path: str) -> str:
        """Write a file's path as the caller would name it."""
        return path

    def listing(self, paths: Names, exclude: Sequence[str]) -> "Listing":
        """List the files that some paths stand for."""
        from ..counting import Listing

        return Listing(list(map(self.path, listed(paths))), exclude)

    def results(self) -> "Results":
        """Open the shipped results together with the caller's own."""
        from ..measuring.results import Results

        return Results()

    @contextmanager
    def corpora(
        self, corpora: Any, records: Records | None, options: ReadOptions, for_copying: bool = False
    ) -> "Iterator[list[Corpus]]":
        """Open the named corpora and the records in memory, and say how each is read. An open one is passed on."""
        from ..corpora import Corpus, open_records

        given: Iterable[Any] = [corpora] if isinstance(corpora, str | os.PathLike) else list(corpora)
        if hasattr(corpora, "columns") or not all(isinstance(name, str | os.PathLike | Corpus) for name in given):
            raise UserError("corpora takes names and paths. Give data that is in memory as records=.")
        distinct = {id(name) if isinstance(name, Corpus) else os.fspath(name): name for name in given}.values()
        with ExitStack() as stack:
            opened = [name if isinstance(name, Corpus) else self._open(os.fspath(name), options) for name in distinct]
            if records is not None:
                opened.append(stack.enter_context(open_records(records, options, for_copying)))
            for corpus in opened:
                if corpus.reading:
                    self.show(f"{corpus.name}: {corpus.reading}")
                self.notify(*corpus.notices)
            yield opened

    def _open(self, name: str, options: ReadOptions) -> "Corpus":
        from ..corpora import open_corpus

        return open_corpus(name, options)

    def show_totals(self, corpus: "Corpus", documents: int, skipped: Mapping[str, int]) -> None:
        """Show how many documents were read from one of the user's own corpora, and what was skipped."""
        from ..corpora import totals

        if corpus.reading:
            self.show(f"{corpus.name}: {totals(documents, skipped)}")
