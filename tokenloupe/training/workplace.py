"""A training run's scratch folder and worker process, and how the worker's progress reaches the caller."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..measuring import Run
from ..parallel import LocalPool, Progress, finished

T = TypeVar("T")


class Scratch(NamedTuple):
    """What a function in the worker is given: the scratch folder and the loaded tokenizers."""

    folder: Path
    run: Run
    """Keeps the worker's tokenizers loaded from one call to the next."""

    @property
    def held_out(self) -> Path:
        return self.folder / "held-out.jsonl"

    @property
    def result(self) -> Path:
        """The folder in which the tokenizer's files are made."""
        return self.folder / "result"

    @property
    def progress_file(self) -> Path:
        return self.folder / "progress.json"

    def progress(self, share: float, label: str) -> None:
        """Report progress through a file, because a call to the worker has only one reply."""
        with suppress(OSError):
            self.progress_file.write_text(json.dumps([share, label]))


@dataclass
class Workplace:
    scratch: Scratch
    pool: LocalPool
    progress: Progress
    _latest: tuple[float, str] = field(default=(0, ""), init=False)

    def call(self, share: float, label: str, function: Callable[..., T], *arguments: Any) -> T:
        """Run `function(scratch, *arguments)` in the worker. Show `share` and `label` until it reports progress."""
        self.scratch.progress_file.unlink(missing_ok=True)
        self._latest = share, label
        return finished(self.pool.submit(function, self.scratch, *arguments), self._tick).result()

    def _tick(self) -> None:
        with suppress(OSError, ValueError):  # The worker may be in the middle of writing the file.
            self._latest = tuple(json.loads(self.scratch.progress_file.read_bytes()))
        self.progress(*self._latest)
