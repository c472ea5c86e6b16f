"""Store what users keep. Each entry is a folder, with its `files/` and an `entry.json` that describes them."""

import json
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from .locations import atomic_write

T = TypeVar("T")
VERSION = 1


class EntryStore(Generic[T]):
    """A folder of named entries. The user's registry is one such store, and the page's uploads are others."""

    def __init__(self, root: Path, folder_name: Callable[[str], str], parse: Callable[[dict[str, Any]], T]) -> None:
        """`folder_name` maps an entry's name to a safe folder name. `parse` builds an entry from its stored fields."""
        self._root, self._folder_name, self._parse = root, folder_name, parse

    def __contains__(self, name: str) -> bool:
        """Tell whether the name is taken. A damaged entry counts, so that it is never overwritten."""
        return self._folder(name).is_dir()

    def __iter__(self) -> Iterator[T]:
        found = map(self._read, sorted(self._root.glob("[!.]*/entry.json")))
        return (entry for entry in found if entry is not None)

    def get(self, name: str) -> T | None:
        return self._read(self._folder(name) / "entry.json")

    def files(self, name: str) -> Path:
        return self._folder(name) / "files"

    @contextmanager
    def adding(self, name: str, fields: dict[str, Any]) -> Iterator[Path]:
        """Yield a folder to put the entry's files in. The entry appears whole when the block ends, or not at all."""
        with atomic_write(self._folder(name)) as scratch:
            (scratch / "files").mkdir(parents=True)
            _write(scratch / "entry.json", name, fields)
            yield scratch / "files"

    def update(self, name: str, fields: dict[str, Any]) -> None:
        """Replace an entry's fields. Its files stay."""
        with atomic_write(self._folder(name) / "entry.json") as scratch:
            _write(scratch, name, fields)

    def remove(self, name: str) -> None:
        if name in self:
            shutil.rmtree(self._folder(name))

    def _folder(self, name: str) -> Path:
        return self._root / self._folder_name(name)

    def _read(self, path: Path) -> T | None:
        """Read an entry. A damaged one is skipped with a warning, so that the others can still be listed."""
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("version") > VERSION:
                raise ValueError("a newer tokenloupe wrote it")
            if not (isinstance(fields["name"], str) and isinstance(fields["file"], str)):
                raise ValueError("its name or its file is not text")
            return self._parse(fields)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            warnings.warn(f"{path} is skipped ({error}). Remove its folder, and add it again.", stacklevel=1)
            return None


def _write(path: Path, name: str, fields: dict[str, Any]) -> None:
    path.write_text(json.dumps({"version": VERSION, "name": name, **fields}, indent=2))
