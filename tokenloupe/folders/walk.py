"""Walk a folder, following its `.gitignore` files with no help from git."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .globs import Glob, is_matched


class _Rules(NamedTuple):
    folder: Path
    """The folder that the patterns are relative to."""
    patterns: list[Glob]


def files_below(
    root: Path,
    skipped: Counter[str],
    *,
    hidden: bool = False,
    inherit: bool = True,
    in_repository: Callable[[Path], Iterable[Path]] | None = None,
) -> Iterator[Path]:
    """Yield each folder's files by name, then those of its subfolders. `skipped` counts what is left out, by kind.

    Args:
        hidden: Include names that start with a dot, but never `.git`.
        inherit: Also follow the `.gitignore` files between the repository's top and `root`, unless they ignore `root`.
        in_repository: Lists the files of a repository that begins below `root`, in place of the walk.
    """
    real_root = root.resolve()
    pending = [(Path(), _inherited_rules(real_root) if inherit else [])]
    while pending:
        folder, rules = pending.pop()
        try:
            names = sorted(os.listdir(root / folder))
        except OSError:
            skipped["unreadable folder"] += 1
            continue
        if in_repository and folder.parts and ".git" in names:
            yield from in_repository(root / folder)
            continue
        rules = [] if ".git" in names else rules  # Another repository begins here.
        rules = [*rules, *_rules_in(real_root / folder)]
        folders = []
        for name in names:
            path = root / folder / name
            kind = "folder" if os.path.isdir(path) else "file"
            if name == ".git" or (name.startswith(".") and not hidden):
                skipped[f"hidden {kind}"] += 1
            elif _is_ignored(real_root / folder / name, kind == "folder", rules):
                skipped[f"git-ignored {kind}"] += 1
            elif kind == "folder" and path.is_symlink():
                skipped["linked folder"] += 1
            elif kind == "folder":
                folders.append((folder / name, rules))
            elif os.path.isfile(path):
                yield path
            else:
                skipped["unreadable file"] += 1
        pending += reversed(folders)


def _rules_in(folder: Path) -> Iterator[_Rules]:
    for file in filter(os.path.isfile, [folder / ".git" / "info" / "exclude", folder / ".gitignore"]):
        lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
        yield _Rules(folder, [glob for line in lines if not line.startswith("#") and (glob := Glob.parse(line))])


def _inherited_rules(root: Path) -> list[_Rules]:
    top = next((folder for folder in [root, *root.parents] if os.path.exists(folder / ".git")), root)
    above = [folder for folder in reversed(root.parents) if folder.is_relative_to(top)]
    rules = [rule for folder in above for rule in _rules_in(folder)]
    # Whoever names an ignored folder wants what is in it. The second test finds patterns such as `data/*`.
    return [] if _is_ignored(root, True, rules) or _is_ignored(root / "any name", False, rules) else rules


def _is_ignored(path: Path, is_folder: bool, rules: list[_Rules]) -> bool:
    """Tell whether a path is ignored. The nearest `.gitignore` with a matching pattern decides."""
    for folder, patterns in reversed(rules):
        verdict = is_matched(patterns, path.relative_to(folder).parts, is_folder)
        if verdict is not None:
            return verdict
    return False
