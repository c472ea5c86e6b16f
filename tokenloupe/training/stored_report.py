"""What a training run found. It is stored in its tokenizer's entry, so it lasts as long as the tokenizer does."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokenizers_registry.system import atomic_write

from .output import NEW_TOKENS

VERSION = 1


def _path(tokenizer: Path) -> Path:
    return tokenizer.parent.with_name("training.json")


def read(tokenizer: Path) -> dict[str, Any]:
    """`tokenizer` is the file of an upload or of a kept tokenizer. Empty if it has no report that can be read."""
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
    """Give a tokenizer that is being kept its report, and an extension's list of new tokens. Loading reads neither."""
    write(kept, read(upload))
    if (upload / NEW_TOKENS).is_file():
        shutil.copyfile(upload / NEW_TOKENS, kept.with_name(NEW_TOKENS))
