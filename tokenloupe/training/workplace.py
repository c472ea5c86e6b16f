"""A training run's scratch folder and worker process, and how the worker's progress reaches the caller."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..parallel import LocalPool, Progress, finished

T = TypeVar("T")


class Scratch(NamedTuple):
    """The folder that the worker shares with its caller."""

    folder: Path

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


class Workplace(NamedTuple):
    scratch: Scratch
    pool: LocalPool
    progress: Progress

    def call(self, share: float, label: str, function: Callable[..., T], *arguments: Any) -> T:
        """Run `function(*arguments)` in the worker. Show `share` and `label` until it reports progress."""

        def tick() -> None:
            nonlocal share, label
            with suppress(OSError, ValueError):  # The worker may be in the middle of writing the file.
                share, label = json.loads(self.scratch.progress_file.read_bytes())
            self.progress(share, label)

        self.scratch.progress_file.unlink(missing_ok=True)
        return finished(self.pool.submit(function, *arguments), tick).result()
