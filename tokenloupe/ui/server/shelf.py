"""Uploaded or trained things: a folder for each, with its files and an `entry.json`."""

import hashlib
import itertools
import json
import shutil
import threading
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry.download import sha256_of
from tokenizers_registry.errors import UnknownNameError, quoted
from tokenizers_registry.locations import written_whole

VERSION = 1
_lock = threading.Lock()


class Item(NamedTuple):
    name: str
    path: Path
    fields: dict[str, Any]


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def items(self) -> list[Item]:
        found = map(self._read, self._folder.glob("[!.]*"))
        return sorted((item for item in found if item), key=lambda item: item.name)

    def get(self, name: str) -> Item:
        if item := self._read(self._place(name)):
            return item
        raise UnknownNameError(
            f"There is no {quoted(name)} here: uploads are private to one browser, and may expire. Upload it again."
        )

    def put(self, name: str, path: Path, fields: dict[str, Any]) -> Item:
        """Move a file or folder in. If the name stands for something else already, a number is added to it."""
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        content = hashlib.sha256(json.dumps([[*map(sha256_of, files)], fields]).encode()).hexdigest()
        with _lock:
            for free in itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2))):
                if not self._place(free).exists():
                    entry = {"version": VERSION, "name": free, "file": path.name, "fields": fields}
                    with written_whole(self._place(free)) as scratch:
                        (scratch / "files").mkdir(parents=True)
                        shutil.move(path, scratch / "files" / path.name)
                        (scratch / "entry.json").write_text(json.dumps({**entry, "content": content}))
                if self._entry(self._place(free)).get("content") == content:
                    break
        return self.get(free)

    def remove(self, name: str) -> None:
        shutil.rmtree(self._place(name), ignore_errors=True)

    def _place(self, name: str) -> Path:
        return self._folder / hashlib.sha256(ascii(name).encode()).hexdigest()[:16]

    def _read(self, place: Path) -> Item | None:
        entry = self._entry(place)
        return Item(entry["name"], place / "files" / entry["file"], entry["fields"]) if entry else None

    @staticmethod
    def _entry(place: Path) -> dict[str, Any]:
        """Empty if it is missing, damaged or from a newer release."""
        try:
            entry = json.loads((place / "entry.json").read_text())
            return dict(entry) if entry["version"] <= VERSION else {}
        except (OSError, ValueError, KeyError, TypeError):
            return {}
