"""Run a command for the person at a terminal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tokenizers_registry import Spec, UserError, options
from tokenizers_registry.formats import with_options
from tokenizers_registry.sources import Source, entry_for

from ..api.caller import Caller
from .output import progress_bar, warn


class Terminal(Caller):
    """Prints notices to standard error as they come, and applies the `--set` options to the tokenizers."""

    def __init__(self, settings: Sequence[str] | None = None) -> None:
        super().__init__()
        self._settings = list(settings or ())

    def show(self, message: str) -> None:
        warn(message)

    @contextmanager
    def showing_progress(self) -> Iterator["Terminal"]:
        """Draw a progress bar while the block runs a long command."""
        with progress_bar() as bar:
            self.progress = bar  # type: ignore[assignment,method-assign]
            yield self

    def _with_settings(self, specs: list[Spec], sources: list[Source | UserError]) -> list[Source | UserError]:
        settings = options.pairs(self._settings)
        found = [source for source in sources if not isinstance(source, UserError)]
        if len(found) < len(sources):
            if settings:  # Nobody can tell whether a setting was meant for the missing tokenizer.
                raise next(source for source in sources if isinstance(source, UserError))
            return sources
        named = [place for place, spec in enumerate(specs) if isinstance(spec, str) and entry_for(spec)]
        return list(with_options(found, settings, named))
