"""List the built-in corpora from `compression/corpora.toml`, without downloading any."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from .. import shipped
from .description import totals


@dataclass(frozen=True)
class CorpusInfo:
    """The facts about a corpus that are stored with its results and shown on the leaderboard."""

    name: str
    title: str
    key: str | None
    """A hash of its content and of how it is read. None for a built-in corpus that is not pinned."""
    is_code: bool = False
    has_spaces: bool | None = None
    """Whether its script puts spaces between words. None if that must be judged from the counts."""
    english: str = ""
    """The name of the corpus with the same text in English, if this is one side of a parallel corpus."""
    reading: str = ""
    """How a user's corpus is read, in sentences. Empty for a built-in one, and where it was not recorded."""
    stamp: str = field(default="", compare=False)
    """For a user's corpus, the value of `CorpusSource.stamp` when `key` was computed."""
    path: str = field(default="", compare=False)
    """The absolute path of a user's corpus, so that it can be checked for changes from any folder."""
    options: dict[str, Any] = field(default_factory=dict, compare=False)
    """The reading options that the user gave for it."""

    def summary(self, documents: int, skipped: Mapping[str, int]) -> str:
        """Describe in sentences how the corpus was read, how many documents it has, and what was left out."""
        unknown = "" if self.name.lower() in corpus_entries() else "How it was read was not recorded: measure it again."
        return f"{self.reading or unknown} {totals(documents, skipped)}".lstrip()


@dataclass(frozen=True)
class CorpusEntry:
    """A built-in corpus. `corpora.toml` explains the fields."""

    name: str
    title: str
    credit: str
    file: str
    url: str = ""
    archive: str = ""
    sha256: str = ""
    lines: int = 0
    document: str = ""
    is_code: bool = False
    has_spaces: bool = True
    english: str = ""

    def key_for(self, content_hash: str) -> str:
        return key_of([content_hash, self.document])

    @cached_property
    def info(self) -> CorpusInfo:
        content_hash = (
            self.sha256 if self.url else hashlib.sha256((shipped.SAMPLE / self.file).read_bytes()).hexdigest()
        )
        key = self.key_for(content_hash) if content_hash else None
        return CorpusInfo(self.name, self.title, key, self.is_code, self.has_spaces, self.english)


def key_of(description: object) -> str:
    """Return a short hash of any value that can be written as JSON."""
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:16]


@cache
def _definition() -> dict[str, Any]:
    return tomllib.loads(shipped.CORPORA.read_text(encoding="utf-8"))


@cache
def corpus_entries() -> dict[str, CorpusEntry]:
    """Return the built-in corpora by lower-case name."""
    found = {}
    for name, own in _definition()["corpora"].items():
        family, code = name.split("/")
        fields = {**_definition()["families"].get(family, {}), **own}
        fields |= {key: fields[key].replace("{code}", code) for key in ("file", "url") if key in fields}
        found[name.lower()] = CorpusEntry(name, **fields)
    return found


@cache
def presets() -> dict[str, list[str]]:
    """Return the named selections of corpora. In the file, `family/*` stands for all the corpora of a family."""
    names = [entry.name for entry in corpus_entries().values()]
    return {
        title: [name for entry in entries for name in names if entry in {name, name.split("/")[0] + "/*"}]
        for title, entries in _definition()["presets"].items()
    }
