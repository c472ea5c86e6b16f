"""Keep a folder in the home for each download from the Hub, and fall back on it when the Hub is out of reach.

The library's cache may hold any part of a repository. A folder here holds exactly the files that were asked for,
so another program's download cannot change a tokenizer or a corpus. The layout is:

    downloads/hub/ORG--NAME/refs/REVISION         the commit that the revision last stood for
    downloads/hub/ORG--NAME/snapshots/COMMIT/     the files
"""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from ..system.downloads import download_path
from ..system.locations import atomic_write, size_of
from .access import OWNER, Access
from .hub_client import COMMIT, HubUnavailableError, is_offline

VISITORS_CACHE_BYTES = 2**30


def cache_folder(repo: str, access: Access = OWNER, subfolder: str = "") -> Path:
    """Return the folder for a repository's copies. Visitors have their own, so they never get the owner's files."""
    return download_path("hub" if access.owner else "hub-visitors") / "--".join(PurePosixPath(repo, subfolder).parts)


def last_snapshot(cache: Path, revision: str) -> Path:
    """Return the folder of the commit that the revision last stood for. The folder may not exist."""
    ref = cache / "refs" / quote(revision, safe="")
    commit = ref.read_text().strip() if ref.is_file() else revision
    return cache / "snapshots" / (commit if COMMIT.fullmatch(commit) else "unknown")


def remember_commit(cache: Path, revision: str, commit: str) -> None:
    if revision != commit:
        with atomic_write(cache / "refs" / quote(revision, safe="")) as scratch:
            scratch.write_text(commit)


def latest(revision: str, copy: Path | None, download: Callable[[], Path]) -> Path:
    """Return what `download` gives, or the earlier `copy` if the Hub is unavailable or the revision cannot change."""
    if copy and (COMMIT.fullmatch(revision) or is_offline()):
        return copy
    try:
        return download()
    except HubUnavailableError:
        if copy:
            return copy
        raise


def keep(files: Mapping[str, Path], folder: Path, place: Callable[[Path, Path], object] = shutil.copyfile) -> Path:
    """Copy files into the folder under the given names, and return it. A new folder appears with all of them at once.

    `place(source, target)` makes each copy.
    """
    if not folder.is_dir():
        try:
            with atomic_write(folder) as draft:
                draft.mkdir()
                for name, path in files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    place(path, draft / name)
            return folder
        except OSError:
            if not folder.is_dir():  # If it exists now, another process made it in the meantime.
                raise
    for name, path in files.items():
        with atomic_write(folder / name) as draft:
            place(path, draft)
    return folder


def make_room() -> None:
    """Delete the oldest of the visitors' downloads until the rest fit in `VISITORS_CACHE_BYTES`."""
    total = 0
    for folder in sorted(
        download_path("hub-visitors").glob("*/snapshots/[!.]*"), key=lambda path: path.stat().st_mtime, reverse=True
    ):
        total += size_of(folder)
        if total > VISITORS_CACHE_BYTES:
            shutil.rmtree(folder, ignore_errors=True)
