"""Fetch the files of a Hub data set that match a pattern, all from one commit.

The files live in `huggingface_hub`'s cache. The folder that is handed out holds a link to each, and nothing else.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from ..errors import DownloadError, UnknownNameError, quoted
from ..notices import first_few
from .hub_client import HubUnavailableError, Repository
from .hub_copies import cache_folder, keep, last_snapshot, latest, remember_commit

DATASET_PREFIX = "hf://datasets/"
_NAME = re.compile(
    r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>refs/\w+/[^/]+|[^/]+))?(?:/(?P<pattern>.*))?", re.ASCII
)


class Dataset(NamedTuple):
    folder: Path
    notice: str
    """Tells the user which commit is read."""


def fetch_dataset(name: str) -> Dataset:
    """Download the files that `hf://datasets/org/name[@revision]/PATTERN` names, or find them on this machine."""
    if not (match := _NAME.fullmatch(name.removeprefix(DATASET_PREFIX))) or ".." in name:
        raise UnknownNameError(f"{quoted(name, 200)} names no data set. Write {DATASET_PREFIX}org/name/PATTERN.")
    repo, revision, pattern = match["repo"], unquote(match["revision"] or "main"), (match["pattern"] or "").strip("/")
    cache = cache_folder(f"datasets/{repo}", subfolder=hashlib.sha256(pattern.encode()).hexdigest()[:12])
    earlier = last_snapshot(cache, revision)
    has_copy = _is_intact(earlier)
    remote = Repository(repo, revision, patient=not has_copy, repo_type="dataset")
    try:
        folder = latest(revision, earlier if _is_complete(earlier) else None, lambda: _download(remote, pattern, cache))
    except HubUnavailableError:
        if has_copy:
            doubt = "An earlier release made this copy, which may lack files. It is completed once the Hub is in reach."
            return Dataset(earlier, f"{name} is read at commit {earlier.name[:12]}. {doubt}")
        if not (found := _from_standard_cache(remote, pattern, cache)):
            raise
        folder = found
    return Dataset(folder, f"{name} is read at commit {folder.name[:12]}.")


def _download(remote: Repository, pattern: str, cache: Path) -> Path:
    folder = cache / "snapshots" / remote.commit
    if not _is_complete(folder):
        missing = [path for path in _matching(remote.files, pattern, remote.repo) if not (folder / path).is_file()]
        with remote.downloaded(missing) as files:
            _link_all(files, folder)
    remember_commit(cache, remote.revision, remote.commit)
    return folder


def _from_standard_cache(remote: Repository, pattern: str, cache: Path) -> Path | None:
    """Use another program's download, but only if its saved listing proves that no matching file is missing."""
    if not ((snapshot := remote.standard_snapshot()) and (listed := remote.saved_listing(snapshot.name))):
        return None
    files = {path: snapshot / path for path in _matching(listed, pattern, remote.repo)}
    return _link_all(files, cache / "snapshots" / snapshot.name) if all(map(Path.is_file, files.values())) else None


def _link_all(files: dict[str, Path], folder: Path) -> Path:
    """Add links to the files that the folder lacks, and mark it as complete."""
    keep({name: path for name, path in files.items() if not (folder / name).is_file()}, folder, _link)
    _mark_of(folder).touch()
    return folder


def _link(source: Path, target: Path) -> None:
    try:
        target.symlink_to(source)
    except OSError:  # Windows allows links only in developer mode.
        shutil.copyfile(source, target)


def _mark_of(folder: Path) -> Path:
    """Return the path of the empty file which records that the folder was compared with the whole listing.

    Releases before 0.3 worked from a listing that the Hub cuts short, and left no such mark.
    """
    return folder.with_suffix(".complete")


def _is_intact(folder: Path) -> bool:
    """Tell whether the folder exists and all its links still work. The user may have cleared the library's cache."""
    return folder.is_dir() and all(path.exists() for path in folder.rglob("*"))


def _is_complete(folder: Path) -> bool:
    return _mark_of(folder).exists() and _is_intact(folder)


def _matching(listed: Iterable[str], pattern: str, repo: str) -> list[str]:
    """Return the listed data files that match the pattern. If there are none, raise an error that shows the others."""
    paths = [path for path in listed if _is_data(PurePosixPath(path))]
    if not (wanted := [path for path in paths if _matches(path, pattern)]):
        problem = f"has no file that matches {quoted(pattern)}" if pattern else "needs a pattern after its name"
        raise DownloadError(f"The data set {repo} {problem}. Its files: {first_few(paths, 8) or 'none'}.")
    return wanted


def _is_data(path: PurePosixPath) -> bool:
    return not path.is_absolute() and not any(part.startswith(".") for part in path.parts) and path.name != "README.md"


def _matches(path: str, pattern: str) -> bool:
    """Tell whether the pattern names the file or a folder above it. Only `**` reaches across folders.

    >>> patterns = "data", "*/*/train-*", "**/*.parquet", "*.parquet"
    >>> [_matches("data/en/train-0.parquet", pattern) for pattern in patterns]
    [True, True, True, False]
    """

    def matches(names: list[str], wanted: list[str]) -> bool:
        if not (names and wanted):
            return not wanted
        if wanted[0] == "**":
            return matches(names, wanted[1:]) or matches(names[1:], wanted)
        return fnmatchcase(names[0], wanted[0]) and matches(names[1:], wanted[1:])

    return bool(pattern) and matches(path.split("/"), pattern.split("/"))
