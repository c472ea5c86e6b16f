"""Keep the user's own tokenizers by name. Each has a folder with copies of its files and an `entry.json`."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import UnknownNameError, UserError, nearest, quoted
from ..notices import InTerminal
from ..system.entries import EntryStore
from ..system.locations import home
from . import catalog
from .gguf_header import is_gguf, read_header
from .model_names import match_model
from .source import Source

NAME = re.compile(r"[^\W_][\w.+-]{0,63}")


@dataclass(frozen=True)
class KeptEntry(catalog.Entry):
    """A tokenizer that the user kept with `add`."""

    no_chat: str = ""

    def local_path(self) -> Path:
        return _store().files(self.name) / self.file

    def source(self) -> Source:
        return Source(self.name, self.local_path(), self.options, stored=True, no_chat=self.no_chat)


def _store() -> EntryStore[KeptEntry]:
    return EntryStore(home() / "registry", str.lower, lambda fields: KeptEntry(**fields))


def entries() -> dict[str, KeptEntry]:
    """Return the tokenizers that the user kept, by lower-case name."""
    return {entry.name.lower(): entry for entry in _store()}


def find(name: str) -> KeptEntry | None:
    return _store().get(name) if NAME.fullmatch(name) else None


def check_free(name: str) -> None:
    """Raise a `UserError` unless a new tokenizer may be kept under this name."""
    if not NAME.fullmatch(name):
        raise UserError(f"{quoted(name)} cannot be a name. Use up to 64 letters, digits and . _ + -, as in my-bpe.")
    if name.lower() in catalog.entries():
        raise UserError(f"{name} is a built-in tokenizer. Choose another name.")
    if name in _store():
        fix = InTerminal(f"Or run `tokenloupe remove {name}`.")
        raise UserError(f"{name} is in your registry already. Choose another name.", fix)
    if match := match_model(name):
        raise UserError(f"{name} is a model's name, which stands for {match.entry.name}. Choose another: my-{name}.")


def keep(name: str, files: Sequence[Path], source: Source, algorithm: str, vocab_size: int) -> KeptEntry:
    """Copy a tokenizer's files into the registry. The first of `files` is the one that is loaded."""
    check_free(name)
    fields: dict[str, Any] = {
        "organization": source.options.get("organization", "yours"),
        "algorithm": algorithm,
        "vocab_size": vocab_size,
        "file": files[0].name,
        "options": source.options,
    } | ({"no_chat": source.no_chat} if source.no_chat else {})
    with _store().adding(name, fields) as folder:
        for path in files:
            if is_gguf(path):
                (folder / path.name).write_bytes(read_header(path))
            else:
                shutil.copyfile(path, folder / path.name)
    return KeptEntry(name, **fields)


def remove(name: str) -> None:
    """Delete a tokenizer that `add` put in your registry, with its copied files. Letter case does not matter."""
    if not (NAME.fullmatch(name) and name in _store()):
        if name.lower() in catalog.entries():
            raise UserError(f"{name} is built in. Only tokenizers that you added can be removed.")
        fix = InTerminal("See `tokenloupe list`.")
        raise UnknownNameError(f"Your registry has no {quoted(name)}.{nearest(name, entries())}", fix)
    _store().remove(name)
