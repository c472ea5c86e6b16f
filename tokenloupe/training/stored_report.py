"""Store a training run's report in its tokenizer's entry, so that it lasts as long as the tokenizer does."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokenizers_registry.system import atomic_write

VERSION = 1


def _path(tokenizer: Path) -> Path:
    return tokenizer.parent.with_name("training.json")


def read(tokenizer: Path) -> dict[str, Any]:
    """Return the report of an uploaded or kept tokenizer's file, or an empty dict if there is no readable one."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        stored = json.loads(_path(tokenizer).read_bytes())
        if stored["version"] == VERSION:
            return dict(stored["report"])
    return {}


def write(tokenizer: Path, report: dict[str, Any]) -> None:
    if report and tokenizer.exists():  # It may have been removed while it was being ranked.
        with atomic_write(_path(tokenizer)) as scratch:
            scratch.write_text(json.dumps({"version": VERSION, "report": report}))


def carry_over(upload: Path, kept: Path) -> None:
    """Copy an upload's report to the tokenizer that is kept from it."""
    write(kept, read(upload))
