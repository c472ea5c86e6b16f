"""Add up the tokens of files by folder, as `du` adds up their sizes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry import UserError


class Levels(NamedTuple):
    """The files and folders down to `depth` levels below the paths that were named."""

    named: Sequence[Path]
    depth: int

    @classmethod
    def of(cls, named: Sequence[Path], depth: int | None) -> "Levels | None":
        if depth is not None and depth < 0:
            raise UserError(f"The depth cannot be {depth}. Give 0 or more.")
        if depth is not None and not named:
            raise UserError("A depth applies to folders, and none was given. Give a folder, or no depth.")
        return None if depth is None else cls(named, depth)

    def rows(self, files: Mapping[str, int]) -> list[dict[str, Any]]:
        """Return a row `{path, tokens}` for each file and folder, the largest first. A folder's also has `files`.

        >>> rows = Levels([Path()], 1).rows({"a": 1, "src/b": 2, "src/lib/c": 4})
        >>> rows
        [{'path': 'src', 'tokens': 6, 'files': 2}, {'path': 'a', 'tokens': 1}]
        """
        tokens, sizes, named = Counter[str](), Counter[str](), set(self.named)
        for file, count in files.items():
            upwards = [Path(file), *Path(file).parents]
            inside = takewhile(lambda step: step[0].name != "..", pairwise(upwards))  # `../a` is not below `.`.
            tops = [height for height in range(len(list(inside)) + 1) if upwards[height] in named]
            # The row of the one named folder would only repeat the total.
            first = 1 if self.depth and len(named) == 1 and tops[0] else 0
            for height in {top - level for top in tops for level in range(first, min(self.depth, top) + 1)}:
                tokens[str(upwards[height])] += count
                sizes[str(upwards[height])] += 1
        return [
            {"path": path, "tokens": count, **({} if path in files else {"files": sizes[path]})}
            for path, count in sorted(tokens.items(), key=lambda row: (-row[1], row[0]))
        ]
