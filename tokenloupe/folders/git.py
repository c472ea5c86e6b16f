"""Ask git which files a folder holds, without letting the repository's config run anything."""

import os
import subprocess
from pathlib import Path

_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
"""A git hook sets these variables for its own repository, so they must not reach our call to git."""
_SETTINGS = {"LC_ALL": "C", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
"""These stop a partial clone from fetching missing objects, which could run a command from its config."""


class GitError(Exception):
    """The folder is in a repository, but git is missing or refuses it. The message is the bare reason."""


def listed_by_git(folder: Path) -> list[Path] | None:
    """List the tracked files and the untracked ones that are not ignored. Return None outside a git work tree.

    A tracked file may be gone from the disk. A submodule or another repository is listed as one folder.
    """
    real = folder.resolve()
    if not any(os.path.exists(parent / ".git") for parent in [real, *real.parents]):
        return None
    inside = _git(folder, "rev-parse", "--is-inside-work-tree")
    if inside.stdout.strip() == b"false" or b"not a git repository" in inside.stderr:
        return None
    listing = _git(folder, "ls-files", "-z", "-co", "--exclude-standard")
    if listing.returncode:
        raise GitError(os.fsdecode(listing.stderr).strip().partition("\n")[0].removeprefix("fatal: "))
    return [folder / name for name in sorted({*os.fsdecode(listing.stdout).split("\0")} - {""})]


def is_ignored_by_git(folder: Path) -> bool:
    return _git(folder, "check-ignore", "-q", ".").returncode == 0


def _git(folder: Path, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    # Turn fsmonitor off with an empty value, because git before 2.36 would run `false` as a program.
    command = ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=", *arguments]
    try:
        return subprocess.run(command, env=environment | _SETTINGS, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise GitError("it is not installed" if isinstance(error, FileNotFoundError) else str(error)) from error
