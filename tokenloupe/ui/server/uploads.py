"""Store the tokenizers and corpora that a visitor uploaded or trained. Their names may hold any character."""

import hashlib
import json
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry.errors import UnknownNameError, quoted
from tokenizers_registry.system import EntryStore, sha256_of

_lock = threading.Lock()


class Upload(NamedTuple):
    name: str
    path: Path
    fields: dict[str, Any]
    content: str
    """A hash of the upload's files and fields."""


class UploadStore:
    def __init__(self, folder: Path, required: Sequence[str] = ()) -> None:
        """Open the store in a folder. An entry counts as damaged if its fields lack one of the `required` keys."""
        self._required = required
        self._entries: EntryStore[Upload] = EntryStore(folder, _folder_name, self._parse)

    def _parse(self, entry: dict[str, Any]) -> Upload:
        if not all(isinstance(entry["fields"][key], dict) for key in self._required):
            raise ValueError("its fields are damaged")
        path = self._entries.files(entry["name"]) / entry["file"]
        return Upload(entry["name"], path, entry["fields"], entry.get("content", ""))

    def items(self) -> list[Upload]:
        return sorted(self._entries, key=lambda upload: upload.name)

    def get(self, name: str) -> Upload:
        if upload := self._entries.get(name):
            return upload
        raise UnknownNameError(
            f"There is no {quoted(name)} here: uploads are private to one browser, and may expire. Upload it again."
        )

    def put(self, name: str, path: Path, fields: dict[str, Any]) -> Upload:
        """Move a file or folder into the store. If a different upload has the name already, add a number to it."""
        content = _content(path, fields)
        candidate, number = name, 1
        with _lock:
            while candidate in self._entries:
                if (upload := self._entries.get(candidate)) and upload.content == content:
                    return upload
                number += 1
                candidate = f"{name} ({number})"
            with self._entries.adding(candidate, {"file": path.name, "fields": fields, "content": content}) as folder:
                shutil.move(path, folder / path.name)
            return self.get(candidate)

    def update(self, name: str, fields: dict[str, Any]) -> None:
        path = self.get(name).path
        self._entries.update(name, {"file": path.name, "fields": fields, "content": _content(path, fields)})

    def remove(self, name: str) -> None:
        self._entries.remove(name)


def _content(path: Path, fields: dict[str, Any]) -> str:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return hashlib.sha256(json.dumps([[*map(sha256_of, files)], fields]).encode()).hexdigest()


def _folder_name(name: str) -> str:
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:16]
