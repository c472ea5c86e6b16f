"""Find tokenloupe's folders on this machine, and write files in them safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .scratch import scratch_folder


def home() -> Path:
    """Return the folder for downloads, results and the user's own registry."""
    if chosen := os.environ.get("TOKENLOUPE_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("tokenloupe", appauthor=False)


def mirrored(relative: str) -> Path | None:
    """Return the path of a file or folder in `TOKENLOUPE_MIRROR`, or None if it is not there."""
    mirror = os.environ.get("TOKENLOUPE_MIRROR")
    path = Path(mirror).expanduser().absolute() / relative if mirror else None
    return path if path and path.exists() else None


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a path for a new file or folder, which becomes `target` only if the block succeeds.

    What a killed process left is deleted by the next write to the same folder. This function is for tokenloupe's own
    files. For a file that a user names as an output, use `write_output`.
    """
    with scratch_folder(target.parent, hidden=True) as folder:
        yield folder / "draft"
        (folder / "draft").replace(target)


def size_of(folder: Path) -> int:
    """Return the total size in bytes of the files below a folder."""
    try:
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    except FileNotFoundError:  # A file was moved or deleted while the folder was being read.
        return size_of(folder)
