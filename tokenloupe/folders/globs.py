"""Match paths against the patterns of a `.gitignore` file.

pathspec translates each part between slashes separately. Given a whole pattern that matches a folder, it would also
match the files in that folder, so that `!*/` would bring back every ignored file.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ANY_FOLDERS = None


class Glob(NamedTuple):
    parts: list[re.Pattern[str] | None]
    only_folders: bool
    is_negated: bool

    @classmethod
    def parse(cls, line: str) -> "Glob | None":
        """Parse one line of a `.gitignore`. Return None if it is not a valid pattern, which git skips too."""
        from pathspec import GitIgnoreSpec

        pattern = re.sub(r"(?<!\\) +$", "", line.removesuffix("\r")).removeprefix("!")
        names = pattern.removesuffix("/").split("/")
        names = ["**", *names] if len(names) == 1 else names[0 if names[0] else 1 :]
        names += ["*"] if names[-1] == "**" else []  # `a/**` is what is in `a`, and not `a` itself.
        parts: list[re.Pattern[str] | None] = []
        for name in names:
            try:
                regexes = [parsed.regex for parsed in GitIgnoreSpec.from_lines([f"/{name}"]).patterns]
            except (ValueError, re.error):
                return None
            if not (name and regexes and regexes[0]):
                return None
            parts.append(_ANY_FOLDERS if name == "**" else regexes[0])
        return cls(parts, pattern.endswith("/"), line.startswith("!"))

    def matches(self, names: Sequence[str], is_folder: bool) -> bool:
        """Tell whether the pattern matches this exact path. `names` are its parts below the `.gitignore`'s folder.

        >>> [Glob.parse(line).matches(["src", "a.py"], False) for line in ("*.py", "/*.py", "src/**", "src", "*/")]
        [True, False, True, False, False]
        """
        if self.only_folders and not is_folder:
            return False
        reached = {0}  # Every number of names that the parts so far can have matched.
        for part in self.parts:
            if part is _ANY_FOLDERS:
                reached = set(range(min(reached), len(names)))
            else:
                reached = {at + 1 for at in reached if at < len(names) and part.search(names[at])}
            if not reached:
                return False
        return len(names) in reached


def is_matched(globs: Sequence[Glob], names: Sequence[str], is_folder: bool) -> bool | None:
    """Return the verdict of the last pattern that matches: False if it is negated, and None if no pattern matches."""
    return next((not glob.is_negated for glob in reversed(globs) if glob.matches(names, is_folder)), None)
