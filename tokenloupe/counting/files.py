"""Decide which files `count` reads for the paths that it is given."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument, counted

from ..folders import GitError, Glob, files_below, is_ignored_by_git, is_matched, listed_by_git

_MOST_NAMED = 5


class Listing:
    """Finds the files of some paths, and keeps `notices` of what it left out.

    Args:
        exclude: Patterns as in a `.gitignore`. Each is tried on a file's path from the folder that was named,
            and on its path from `base`.
        may_read: Tells whether a file that was found in a folder may be opened.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        exclude: Sequence[str] = (),
        base: Path = Path(),
        may_read: Callable[[Path], bool] = lambda _: True,
    ) -> None:
        self.paths, self._base, self._may_read = paths, os.path.abspath(base), may_read
        self._globs = {pattern: _glob(pattern) for pattern in exclude}
        self._unused = dict(self._globs)
        self._notices: list[str] = []
        self._skipped: dict[str, dict[Path, None]] = {}
        distinct: dict[str, Path] = {}
        for file in sorted((file for path in paths for file in self._files(path)), key=os.path.islink):
            first = distinct.setdefault(os.path.realpath(file), file)
            if file.is_symlink() and os.path.abspath(file) != os.path.abspath(first):
                self.skip("duplicate link", file)
        self.files = list(distinct.values())
        """The files to count. Each is listed once, however many names or links lead to it."""

    @property
    def notices(self) -> list[str]:
        skipped = [
            f"Skipped {counted({kind: len(paths)})}: {', '.join(map(str, islice(paths, _MOST_NAMED)))}"
            + (", …" if len(paths) > _MOST_NAMED else "")
            for kind, paths in self._skipped.items()
        ]
        unused = [f"No file matches {quoted(pattern)}, so it excludes nothing." for pattern in self._unused]
        return [*self._notices, *skipped, *unused]

    def skip(self, kind: str, path: Path) -> None:
        self._skipped.setdefault(kind, {})[path] = None

    def _files(self, path: Path) -> Iterator[Path]:
        if not os.path.exists(path):
            fix = Argument("To count a text, give it with {}.", "text")
            raise UserError(f"There is no file or folder {quoted(path, 200)}.", fix)
        if not path.is_dir():
            yield from [] if self._is_excluded(path, path.parent) else [path]
            return
        for file in self._listed(path):
            if self._is_excluded(file, path):
                continue
            if kind := self._fault_of(file):
                self.skip(kind, file)
            else:
                yield file

    def _fault_of(self, file: Path) -> str:
        if not self._may_read(file):
            return "outward link"
        if os.path.isdir(file):
            return "linked folder" if file.is_symlink() else "submodule"
        return "" if os.path.isfile(file) else "unreadable file" if os.path.lexists(file) else "deleted file"

    def _listed(self, folder: Path) -> Iterator[Path]:
        try:
            listed = listed_by_git(folder)
        except GitError as error:
            self._notices.append(f"git could not list {folder} ({error}), so only .gitignore files were followed.")
            listed = None
        if listed is None:
            yield from self._walked(folder, inherit=True)
        elif listed:
            yield from listed
        elif is_ignored_by_git(folder):
            self._notices.append(f"git ignores {folder}. It is counted because it was named.")
            yield from self._walked(folder, inherit=False)
        elif set(os.listdir(folder)) - {".git"}:
            self._notices.append(f"git ignores every file in {folder}. To count some, name them.")

    def _walked(self, folder: Path, inherit: bool) -> Iterator[Path]:
        skipped: Counter[str] = Counter()
        yield from files_below(folder, skipped, hidden=True, inherit=inherit, in_repository=self._listed)
        # What git ignores, and git's own folder, are left out by design.
        if lost := {kind: count for kind, count in skipped.items() if not kind.startswith(("hidden", "git-ignored"))}:
            self._notices.append(f"Skipped {counted(lost)}.")

    def _is_excluded(self, file: Path, folder: Path) -> bool:
        if not self._globs:
            return False
        whole, is_folder = Path(os.path.abspath(file)), os.path.isdir(file)
        ways = {file.relative_to(folder).parts}
        ways |= {whole.relative_to(self._base).parts} if whole.is_relative_to(self._base) else set()
        # As in git, what is in an excluded folder is excluded.
        steps = [(way[:end], is_folder or end < len(way)) for way in ways for end in range(1, len(way) + 1)]
        self._unused = {
            pattern: glob for pattern, glob in self._unused.items() if not any(glob.matches(*step) for step in steps)
        }
        return any(is_matched(list(self._globs.values()), *step) for step in steps)


def _glob(pattern: str) -> Glob:
    if glob := Glob.parse(pattern[1:] if pattern.startswith("./") else pattern):
        return glob
    raise UserError(
        f"{quoted(pattern)} is not a valid pattern of files to exclude.",
        "Write it as in a .gitignore, such as '*.lock' or 'tests/'.",
    )
