"""The user's own registry: a folder for each tokenizer, with copies of its files and an `entry.json`."""

import json
import re
import shutil
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import catalog
from .errors import UnknownNameError, UserError, nearest, quoted
from .locations import home, written_whole
from .source import Source

if TYPE_CHECKING:
    from .tokenizer import Tokenizer

VERSION = 1
NAME = re.compile(r"[^\W_][\w.+-]{0,63}")


@dataclass(frozen=True)
class KeptEntry(catalog.Entry):
    def local_path(self) -> Path:
        return _folder(self.name) / "files" / self.file

    def source(self) -> Source:
        return Source(self.name, self.local_path(), self.options)


def entries() -> dict[str, KeptEntry]:
    """By lower-case name. One that cannot be read is left alone, with a warning."""
    found = {}
    for path in sorted((home() / "registry").glob("[!.]*/entry.json")):
        try:
            fields = json.loads(path.read_text(encoding="utf-8"))
            if fields.pop("version") > VERSION:
                raise ValueError("a newer tokenloupe wrote it")
            found[path.parent.name] = KeptEntry(**fields)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            warnings.warn(f"The kept tokenizer {path.parent.name} is skipped: {error}.", stacklevel=1)
    return found


def check_free(name: str) -> None:
    if not NAME.fullmatch(name):
        raise UserError(f"{quoted(name)} cannot be a name. Use up to 64 letters, digits and . _ + -, as in my-bpe.")
    if name.lower() in catalog.entries():
        raise UserError(f"{name} is a built-in tokenizer. Choose another name.")
    if _folder(name).exists():
        raise UserError(f"{name} is in your registry already. Choose another name, or run `tokenloupe remove {name}`.")


def keep(name: str, tokenizer: "Tokenizer") -> KeptEntry:
    """Copy a loaded tokenizer into the registry, whole or not at all."""
    check_free(name)
    options = tokenizer.source.options
    fields = {
        "name": name,
        "organization": options.get("organization", "yours"),
        "algorithm": tokenizer.algorithm,
        "vocab_size": tokenizer.vocab_size,
        "file": tokenizer.files[0].name,
        "options": options,
    }
    with written_whole(_folder(name)) as scratch:
        (scratch / "files").mkdir(parents=True)
        for path in tokenizer.files:
            shutil.copyfile(path, scratch / "files" / path.name)
        (scratch / "entry.json").write_text(json.dumps({"version": VERSION, **fields}, indent=2), encoding="utf-8")
    return KeptEntry(**fields)


def remove(name: str) -> None:
    """Take a tokenizer out of the user's registry."""
    if name.lower() in catalog.entries():
        raise UserError(f"{name} is built in. Only tokenizers that you added can be removed.")
    if not (NAME.fullmatch(name) and _folder(name).is_dir()):
        raise UnknownNameError(f"Your registry has no {quoted(name)}.{nearest(name, entries())} See `tokenloupe list`.")
    shutil.rmtree(_folder(name))


def _folder(name: str) -> Path:
    return home() / "registry" / name.lower()
