"""Keep an agent within the folders that the user allowed it to read."""

import os
from collections.abc import Sequence
from pathlib import Path

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import in_words
from tokenizers_registry.sources import Access, Source, known, resolve

from ..api.arguments import Name, Names, default_tokenizer, listed
from ..api.caller import Caller
from ..counting import Listing

_NAMES_ONLY = Access(paths=False)


class AllowedFolders:
    """The folders that an agent may read. A path is judged by where it leads once every link is followed."""

    def __init__(self, given: Sequence[Path]) -> None:
        here = Path.cwd()
        # Desktop clients start servers at the top of the disk, which nobody means to offer.
        self.folders = [folder.expanduser().resolve() for folder in given] or ([] if here == here.parent else [here])
        for folder in self.folders:
            if not folder.is_dir():
                raise UserError(f"There is no folder {quoted(folder, 200)}. Give the folders that agents may read.")
        self.base = self.folders[0] if self.folders else here

    def __str__(self) -> str:
        if not self.folders:
            return "No folder is allowed. To allow some, start the server as: tokenloupe mcp FOLDER..."
        return f"Paths must be within {in_words(list(map(str, self.folders)), 'or')}, and start from {self.base}."

    def holds(self, path: Path) -> bool:
        return any(map(Path(os.path.realpath(path)).is_relative_to, self.folders))

    def shortened(self, message: str) -> str:
        """Rewrite the paths in a message as the agent would give them, relative to the first folder."""
        return message.replace(os.path.join(self.base, ""), "") if self.base != self.base.parent else message


class Agent(Caller):
    """Runs a command for an agent, which may read only the files in the allowed folders."""

    names_any_path = False

    def __init__(self, allowed: AllowedFolders) -> None:
        super().__init__()
        self._allowed = allowed

    def path(self, name: Name) -> Path:
        """Find an allowed file or folder. The refusal of any other does not reveal whether it exists."""
        path = self._located(name := os.fspath(name))
        if "\0" in name or not self._allowed.holds(path):
            raise UserError(f"{quoted(name, 200)} leads outside the allowed folders. {self._allowed}")
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise UserError(f"There is no file or folder {quoted(name, 200)}. {self._allowed}")
        return path

    def listing(self, paths: Names, exclude: Sequence[str]) -> Listing:
        return Listing(list(map(self.path, listed(paths))), exclude, self._allowed.base, self._allowed.holds)

    def shown_path(self, path: str) -> str:
        return self._allowed.shortened(os.path.join(path, "")).rstrip(os.sep) or "."

    def find(self, spec: Name) -> Source:
        """Find a tokenizer. Its files must be in the allowed folders too, unless it is the owner's default."""
        if (spec := os.fspath(spec)) == default_tokenizer():
            return resolve(spec, {})
        is_path = spec.startswith((".", "~")) or os.path.isabs(spec) or ".." in Path(spec).parts
        if not is_path and (spec.lower() in known() or not os.path.lexists(self._located(spec))):
            return resolve(spec, {}, _NAMES_ONLY)
        path = self.path(spec)
        # Side files are found by their names, in the tokenizer's folder and in those just below it.
        nearby = [*path.glob("*"), *path.glob("*/*")] if path.is_dir() else path.parent.glob("*")
        if outward := next((file for file in nearby if os.path.isfile(file) and not self._allowed.holds(file)), None):
            raise UserError(
                f"{outward} leads outside the allowed folders, and could be read with the tokenizer. "
                "Keep the tokenizer under a name with `tokenloupe add`, and give that name."
            )
        return resolve(path, {})

    def _located(self, name: str) -> Path:
        return self._allowed.base / os.path.expanduser(name.replace("\0", ""))
