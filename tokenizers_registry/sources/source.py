"""Describe a tokenizer that is not loaded yet, by its files and options."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .access import OWNER, Access
from .hub_id import HubId

Options = dict[str, Any]

COMPANIONS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    "chat_template.json",
    "config.json",
)
"""The files that configure a tokenizer, but hold no vocabulary."""
MODEL_CONFIGS = ("generation_config.json", "config.json")
MORE_TEMPLATES = "additional_chat_templates"
"""The folder in which transformers saves a model's other chat templates."""

_VOCABULARY_FILE = re.compile(
    r"(tokenizer|tekken|encoder|[\w-]*vocab[\w-]*)\.json|[\w-]*(vocab|merges|dict)[\w-]*\.(txt|bpe)"
    r"|[\w.-]+\.(model(\.v\w+)?|spm|tiktoken)|bpe\.codes",
    re.ASCII,
)


def is_tokenizer_file(name: str) -> bool:
    """Tell from its name whether a file in a model's folder belongs to the tokenizer. Weights and code never do."""
    return name in COMPANIONS or bool(_VOCABULARY_FILE.fullmatch(name))


@dataclass(frozen=True)
class Source:
    """Everything that is needed to build a tokenizer. It is small, so it can be sent to other processes."""

    name: str
    path: Path
    options: Options = field(default_factory=dict, hash=False)
    notices: tuple[str, ...] = ()
    """Notices for the user, in addition to those that arise when the files are read."""
    stored: bool = False
    """Whether it was kept or uploaded. Such a tokenizer must still open, even if today's checks would refuse it."""
    settings: str = ""
    """The options that were set for this use, as `KEY=VALUE`."""
    asked_for: str = ""
    """The model's name that the user gave, if it is not the tokenizer's own name."""
    no_chat: str = ""
    """If not empty, chats are refused with this message, even if the files have a template."""
    chat_notice: str = ""
    """A notice that is shown whenever the chat template is used."""
    special_notice: str = ""
    """A notice that is shown only where special tokens are used or listed, because the model's own may differ."""
    built_in: bool = False
    """Whether it is a catalog entry, which has the tokenizer's files but not the rest of the model's."""
    hub_id: HubId | None = None
    """The Hub repository that the files come from, if any."""
    access: Access = OWNER
    """The caller's permissions, which also apply when more of the model's files are fetched."""
    is_unofficial: bool = False
    """Whether it is a third party's reconstruction of a tokenizer that is not published."""
    is_assumed: bool = False
    """Whether the model is newer than any whose tokenizer is known, so that its family's latest is used."""
    is_live: bool = False
    """Whether the files were saved from an object in memory. They are deleted when this process ends."""
    plain_special: bool = False
    """Whether that object treats text that spells a special token as ordinary text. Its copy then does the same."""

    @property
    def label(self) -> str:
        """Return the name with any options that were set, which tells apart two uses of the same file."""
        return f"{self.name} ({self.settings})" if self.settings else self.name

    @property
    def labels(self) -> dict[str, bool]:
        """The labels that must go with its counts: `unofficial` for a reconstruction, and `assumed` for a guess."""
        applies = {"unofficial": self.is_unofficial, "assumed": self.is_assumed}
        return {label: True for label in applies if applies[label]}

    @property
    def key(self) -> str:
        """Return a cache key that changes when a file's size or time does. All names of one tokenizer share it."""
        folder = self.path if self.path.is_dir() else self.path.parent
        names = [path.name for path in folder.iterdir() if is_tokenizer_file(path.name)]
        paths = [self.path, *(folder / name for name in sorted(names)), folder / MORE_TEMPLATES / "tool_use.jinja"]
        stamps = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.is_file()]
        options = {key: value for key, value in self.options.items() if key != "chat"}
        return json.dumps(
            [self.label, str(self.path), stamps, options, self.stored, self.plain_special], sort_keys=True
        )
