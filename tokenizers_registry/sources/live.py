"""Save a tokenizer object of transformers, `tokenizers` or tiktoken as files, which worker processes can load."""

import base64
import hashlib
import pickle
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..errors import UserError, as_user_error
from ..system import atomic_write, scratch_folder
from .source import Options, Source

_until_exit = ExitStack()


class LiveTokenizer(Protocol):
    """A tokenizer of transformers, `tokenizers` or tiktoken."""

    def decode(self, ids: Any, /) -> Any: ...


class Snapshot(NamedTuple):
    """The content of a tokenizer object's files. It can be pickled, whereas its `Source` points to temporary files."""

    name: str
    files: dict[str, bytes]
    options: Options
    plain_special: bool = False

    @classmethod
    def of(cls, source: Source) -> "Snapshot":
        return cls(source.name, _files_in(source.path), source.options, source.plain_special)

    def source(self) -> Source:
        """Write the files to a temporary folder. Equal snapshots share a folder, so their tokenizer is built once."""
        folder = _own_folder() / hashlib.sha256(pickle.dumps(sorted(self.files.items()))).hexdigest()[:16]
        for name, content in self.files.items():
            if not (folder / name).exists():
                with atomic_write(folder / name) as partial:
                    partial.write_bytes(content)
        return Source(self.name, folder, self.options, is_live=True, plain_special=bool(self.plain_special))


def is_of_transformers(live: object) -> bool:
    return hasattr(live, "save_pretrained") and hasattr(live, "convert_ids_to_tokens")


def snapshot(live: Any) -> Snapshot:
    """Save a tokenizer object as it is now. Later changes to the object do not affect the snapshot."""
    kind = type(live).__name__
    if hasattr(live, "_mergeable_ranks"):
        ranks = sorted(live._mergeable_ranks.items(), key=lambda entry: entry[1])
        lines = b"".join(b"%s %d\n" % (base64.b64encode(token) or b"=", rank) for token, rank in ranks)
        options = {"format": "tiktoken", "pattern": live._pat_str, "special_tokens": dict(live._special_tokens)}
        return Snapshot(f"{live.name} (live)", {"ranks.tiktoken": lines}, options)
    if not (is_of_transformers(live) or hasattr(live, "to_str")):
        fix = (
            "Give its .tokenizer."
            if hasattr(live, "tokenizer")
            else "Give a name, a path, or a tokenizer of transformers, tokenizers or tiktoken."
        )
        raise UserError(f"A {kind} is no tokenizer that can be loaded. {fix}")
    with as_user_error(f"This {kind} cannot be saved ({{reason}}). Replace its parts that are written in Python."):
        files = _saved(live) if is_of_transformers(live) else {"tokenizer.json": live.to_str().encode()}
    name = f"{Path(getattr(live, 'name_or_path', '')).name or kind} (live)"
    is_plain = getattr(live, "split_special_tokens", False) or getattr(live, "encode_special_tokens", False)
    is_in_python = "tokenizer_config.json" in files and "tokenizer.json" not in files
    return Snapshot(name, files, {"format": "transformers"} if is_in_python else {}, bool(is_plain))


def _saved(live: Any) -> dict[str, bytes]:
    with scratch_folder() as folder:
        live.save_pretrained(folder)
        return _files_in(folder)


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".py")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@cache
def _own_folder() -> Path:
    """Return a temporary folder that lasts until this process ends."""
    return _until_exit.enter_context(scratch_folder())
