"""Find or download a catalog entry's files, and check them against the hashes that the catalog pins."""

import hashlib
import importlib.util
import os
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from ..errors import DownloadError, UserError
from ..notices import InEnvironment, InTerminal
from ..system.downloads import damage, download, download_path, find_downloaded, sha256_of
from ..system.locations import atomic_write, mirrored
from .hub_client import COMMIT, MissingFileError, Repository, standard_folder
from .hub_copies import cache_folder, keep
from .source import is_tokenizer_file

_LARGEST_FILE = 100 * 2**20


@dataclass(frozen=True)
class PinnedFile:
    """A tokenizer that is one file, which comes with an installed package or is downloaded from `url`."""

    name: str
    file: str
    sha256: str
    url: str = ""
    package: str = ""

    def find(self) -> Path | None:
        """Return the file's path if it is on this machine. Its hash is not checked."""
        if self.package:
            spec = importlib.util.find_spec(self.package)
            return Path(spec.origin).parent / self.file if spec and spec.origin else None
        folder = os.environ.get("TIKTOKEN_CACHE_DIR")
        tiktoken_copy = Path(folder, hashlib.sha1(self.url.encode()).hexdigest()) if folder else None
        return find_downloaded(self.file) or (tiktoken_copy if tiktoken_copy and tiktoken_copy.is_file() else None)

    def fetch(self) -> Path:
        """Return the path of a copy with the pinned hash, after downloading it if necessary."""
        path = self.find()
        if path and _matches(path, self.sha256):
            return path
        if path and path != download_path(self.file):
            raise _wrong_copy(self.name, self.file, "the mirror, TIKTOKEN_CACHE_DIR or its package")
        if self.package:
            raise DownloadError(f"{self.name} comes with the package {self.package}. Install tokenloupe again.")
        try:
            return download(self.url, download_path(self.file), sha256=self.sha256)
        except DownloadError as error:
            raise DownloadError(f"{self.name} could not be downloaded.", error, _by_hand(self.name)) from error

    def supply(self, given: Path) -> None:
        """Find the pinned file in the user's file or folder, and keep it as if it had been downloaded."""
        if self.package:
            raise UserError(f"{self.name} is a built-in tokenizer, and needs no files. Choose another name.")
        if not (path := _by_hash(given).get(self.sha256)):
            raise _not_its_files(self.name, given, f"file {self.url}")
        with atomic_write(download_path(self.file)) as scratch:
            shutil.copyfile(path, scratch)


@dataclass(frozen=True)
class PinnedRepository:
    """A tokenizer that is some files of a Hub commit. Other files could change its ids, so they are kept apart."""

    name: str
    repo: str
    revision: str
    """A commit, or a branch if no commit is known. A branch's files are accepted even if they have changed."""
    files: Mapping[str, str]
    """The SHA-256 of each file, by name. A file with an empty hash is pinned by the commit alone."""
    optional: Collection[str] = ()

    @property
    def _may_change(self) -> bool:
        return not COMMIT.fullmatch(self.revision)

    @property
    def _own_folder(self) -> Path:
        return cache_folder(self.repo) / "pinned" / self.revision

    def find(self) -> Path | None:
        """Return a folder on this machine that has the files, perhaps among others."""
        if self._has_needed(self._own_folder):
            return self._own_folder
        if (mirror := mirrored(f"hub/{self.repo}")) and self._has_needed(mirror):
            return mirror
        for cache_of in (cache_folder, standard_folder):
            for folder in sorted(cache_of(self.repo).glob("snapshots/[!.]*")):
                if self._present(folder).keys() == self.files.keys() and not self.differing(folder):
                    return folder
        return None

    def fetch(self) -> Path:
        """Return a folder with the pinned files and no other tokenizer files, after downloading them if necessary."""
        folder = self.find()
        refused = self._refused(folder) if folder else []
        if folder is None or (refused and folder == self._own_folder):
            return self._download()
        if refused:
            raise _wrong_copy(self.name, f"hub/{self.repo}/{refused[0]}", "the mirror")
        others = [path for path in folder.iterdir() if is_tokenizer_file(path.name) and path.name not in self.files]
        return self._keep(self._present(folder)) if others else folder

    def supply(self, given: Path) -> None:
        """Find the pinned files in the user's file or folder, and keep them as if they had been downloaded."""
        by_hash = _by_hash(given)
        found = {name: by_hash[pin] for name, pin in self.files.items() if pin in by_hash}
        if missing := [name for name in self.files if name not in found and name not in self.optional]:
            raise _not_its_files(self.name, given, f"{missing[0]} of {self.repo} at {self.revision[:12]}")
        self._keep(found)

    def _present(self, folder: Path) -> dict[str, Path]:
        return {name: folder / name for name in self.files if (folder / name).is_file()}

    def _has_needed(self, folder: Path) -> bool:
        return all(name in self.optional or (folder / name).is_file() for name in self.files)

    def differing(self, folder: Path) -> list[str]:
        """Return the names of the folder's files that do not have their pinned hash."""
        return [name for name, path in self._present(folder).items() if not _matches(path, self.files[name])]

    def _refused(self, folder: Path) -> list[str]:
        return [name for name, path in self._present(folder).items() if self._problem(name, path)]

    def _problem(self, name: str, path: Path) -> str | None:
        """Say why the file at `path` cannot be used as the pinned file `name`, or return None if it can."""
        if _matches(path, self.files[name]):
            return None
        if self._may_change:
            return damage(path)
        return (
            f"Its {name} is not the file that the catalog pins for {self.name}: its SHA-256 differs. "
            f"Try another network, or give the Hub id {self.repo} to use the file as it is."
        )

    def _keep(self, files: Mapping[str, Path]) -> Path:
        """Copy the files into the entry's own folder, and delete any damaged optional file that is left there."""
        keep(files, self._own_folder)
        for name in self._refused(self._own_folder):
            (self._own_folder / name).unlink()
        return self._own_folder

    def _download(self) -> Path:
        remote, files = Repository(self.repo, self.revision), {}
        for name in reversed(list(self.files)):  # The main file comes last, for the same reason as in `hub.py`.
            try:
                commit = remote.locate(name)[0] if self._may_change else self.revision
                files[name] = remote.download(name, commit, partial(self._problem, name))
            except DownloadError as error:
                if not (name in self.optional and isinstance(error, MissingFileError)):
                    raise DownloadError(error, _by_hand(self.name)) from error
        return self._keep(files)


def _matches(path: Path, sha256: str) -> bool:
    return not sha256 or _remembered_hash(path, path.stat().st_mtime_ns, path.stat().st_size) == sha256


@cache
def _remembered_hash(path: Path, changed_at: int, size: int) -> str:
    """Hash a file once. The time and the size are arguments so that a changed file is hashed again."""
    return sha256_of(path)


def _by_hash(given: Path) -> dict[str, Path]:
    """Map SHA-256 to path, for the files in a folder, or for a file and the tokenizer files beside it.

    The files are found by hash because a browser may have renamed them.
    """
    beside = (path for path in given.parent.iterdir() if is_tokenizer_file(path.name))
    paths = given.iterdir() if given.is_dir() else [given, *beside]
    return {sha256_of(path): path for path in paths if path.is_file() and path.stat().st_size < _LARGEST_FILE}


def _by_hand(name: str) -> InTerminal:
    return InTerminal(f"If you have its files, run `tokenloupe add {name} FOLDER`.")


def _wrong_copy(name: str, file: str, where: str) -> DownloadError:
    return DownloadError(
        f"The copy of {name} ({file}) is not the publisher's: its SHA-256 differs.",
        InEnvironment(f"Delete or replace it in {where}."),
    )


def _not_its_files(name: str, given: Path, wanted: str) -> UserError:
    return UserError(
        f"{name} is a built-in tokenizer, and nothing in {given.name} has the SHA-256 of its {wanted}. "
        "Give exactly that file, or keep this tokenizer under another name."
    )
