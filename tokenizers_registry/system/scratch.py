"""Make temporary folders that never outlive their process, however it ends, because they may hold users' text.

The process holds a lock on a file beside the folder. The system releases that lock even after a kill. So any folder
whose lock can be taken is abandoned and may be deleted, while the folders of running processes are safe.
"""

import atexit
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_PREFIX = "tokenloupe-scratch-"
_owned: dict[Path, "BaseFileLock"] = {}
_also_swept: list[Path] = []


@contextmanager
def scratch_folder(parent: Path | None = None, hidden: bool = False) -> Iterator[Path]:
    """Yield a private folder, and delete it when the block ends. By default it is in the system's temporary folder."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    sweep_scratch(parent)
    folder = parent / f"{'.' if hidden else ''}{_PREFIX}{uuid.uuid4().hex}"
    _owned[folder] = _locked(folder)  # Lock first, or another process could delete the new folder.
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _remove_owned(folder)


def sweep_scratch(parent: Path | None = None) -> None:
    """Delete the folders that killed processes left."""
    for place in [parent] if parent else [Path(tempfile.gettempdir()), *_also_swept]:
        for folder in place.glob(f"*{_PREFIX}{'?' * 32}"):
            with suppress(OSError):  # The folder's process is still running, or belongs to another user.
                _remove(folder, _locked(folder))


def sweep_here_too(parent: Path) -> None:
    """Add a folder to those that this process sweeps by default, as a worker does when its parent has died."""
    _also_swept.append(parent)


@atexit.register
def remove_own_scratch() -> None:
    """Delete the folders of a process that is about to end, whatever its other threads are doing."""
    for folder in list(_owned):
        _remove_owned(folder)


def _locked(folder: Path) -> "BaseFileLock":
    from filelock import FileLock

    lock = FileLock(f"{folder}.lock", blocking=False, thread_local=False, mode=0o600)
    lock.acquire()
    return lock


def _remove_owned(folder: Path) -> None:
    if lock := _owned.pop(folder, None):
        _remove(folder, lock)


def _remove(folder: Path, lock: "BaseFileLock") -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
