"""Read the catalog of built-in tokenizers. Reading it neither loads nor downloads any of them."""

import hashlib
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ..errors import UserError
from .hub_id import HubId
from .pins import PinnedFile, PinnedRepository
from .source import Options, Source

KINDS = ("chat", "base", "encoder")


@dataclass(frozen=True)
class Entry:
    """A named tokenizer. `catalog.toml` explains the fields."""

    name: str
    organization: str
    algorithm: str
    vocab_size: int | None = None
    kind: str | None = None
    """One of `KINDS`, or None for a tokenizer that the user kept."""
    unofficial: bool = False
    licence: str = ""
    link: str = ""
    models: list[str] = field(default_factory=list)
    """The models that use this tokenizer, with the best known first and the `relatives` last."""
    relatives: list[str] = field(default_factory=list)
    excludes: list[str] = field(default_factory=list)
    agrees_with: str = ""
    same_tables: bool = False
    model_chats: dict[str, str] = field(default_factory=dict)
    package: str = ""
    needs: str = ""
    url: str = ""
    file: str = ""
    sha256: str = ""
    repo: str = ""
    revision: str = ""
    files: dict[str, str] = field(default_factory=dict)
    optional_files: list[str] = field(default_factory=list)
    chat_files: list[str] = field(default_factory=list)
    chat_notice: str = ""
    download_bytes: int = 0
    options: Options = field(default_factory=dict)

    @property
    def is_tried(self) -> bool:
        """Tell whether the entry has ever been loaded. An untried one has no test and no shipped results."""
        return self.vocab_size is not None or self.unofficial

    @property
    def homepage(self) -> str:
        return self.link or (f"https://huggingface.co/{self.repo}" if self.repo else "")

    @property
    def _pin(self) -> PinnedFile | PinnedRepository:
        if self.repo:
            return PinnedRepository(self.name, self.repo, self.revision, self.files, self.optional_files)
        return PinnedFile(self.name, self.file, self.sha256, self.url, self.package)

    def local_path(self) -> Path | None:
        """Return the path of the entry's files, or None if they must be downloaded first."""
        return self._pin.find()

    def source(self) -> Source:
        """Find or download the entry's files. Files with another hash are refused if the entry pins a commit."""
        pin = self._pin
        if self.needs and not ((found := pin.find()) and found.exists()):
            raise UserError(f"Counting with {self.name} needs {self.needs}")
        path = pin.fetch()
        source = Source(self.name, path, self.options, no_chat=self._why_no_chat(path), chat_notice=self.chat_notice)
        source = replace(source, built_in=True, hub_id=HubId(self.repo, "", self.revision) if self.repo else None)
        source = replace(source, is_unofficial=self.unofficial)
        if isinstance(pin, PinnedRepository) and pin.differing(path):
            notice = (
                f"The file of {self.name} in {self.repo} has changed since the catalog recorded it: its SHA-256 "
                "differs. The changed file is used, and its results are kept apart from the shipped ones."
            )
            return replace(source, notices=(notice,), settings="changed file")
        return source

    def supply(self, given: Path) -> None:
        """Take the entry's files from the user's file or folder instead of a download. Their hashes must match."""
        self._pin.supply(given)

    def _why_no_chat(self, folder: Path) -> str:
        """Explain why chats are refused for this copy of the entry, or return "" if they are not."""
        if missing := [name for name in self.chat_files if not (folder / name).is_file()]:
            return (
                f"{self.name} has no chat template here: its copy lacks {' and '.join(missing)} of {self.repo}. "
                "Add what is missing to the copy, or give the model's own folder as the tokenizer."
            )
        if self.kind == "chat" and not (self.chat_files or "chat" in self.options):
            return (
                f"{self.name} has no chat template in the catalog, which has its vocabulary alone. "
                "Give the Hub id or the folder of a model that has one."
            )
        return ""


@cache
def entries() -> dict[str, Entry]:
    """Return the built-in tokenizers by name."""
    tables = tomllib.loads(Path(__file__).with_name("catalog.toml").read_text(encoding="utf-8"))
    for table in tables.values():
        table["models"] += table.get("relatives", [])
        options = table.get("options", {})
        if lender := tables.get(options.get("pattern")):  # The pattern is given as the name of another entry.
            options["pattern"] = lender["options"]["pattern"]
    return {name: Entry(name, **table) for name, table in tables.items()}


def options_for_content(data: bytes) -> Options:
    """Return the options of the first entry that has a file with exactly this content, or no options."""
    entry = entry_with_file(hashlib.sha256(data).hexdigest())
    return entry.options if entry else {}


def entry_with_file(sha256: str) -> Entry | None:
    """Return the first entry that pins a file with this hash."""
    return next((entry for entry in entries().values() if sha256 in [entry.sha256, *entry.files.values()]), None)
