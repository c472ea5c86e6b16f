"""The tokenizers that were trained here, with their reports and their files."""

import io
import zipfile
from pathlib import Path
from typing import Any

from tokenizers_registry import UserError

from ....training import stored_report
from ....training.fitting import folder_files
from ....training.output import FOLDER_FILES
from ....training.word_level import as_word_level
from ...server.context import TRAINED, RequestContext
from ...server.declaring import call
from ..library import list_tokenizers

WORDS_FILE = "words.json"


@call()
def list_trained(context: RequestContext) -> list[dict[str, Any]]:
    """The trained tokenizers, newest first. A kept one stays in the list, under its new name."""
    paths = _trained_paths(context)
    found = [
        {**each, "is_word_dictionary": path.name == WORDS_FILE, **stored_report.read(path)}
        for each in list_tokenizers(context)
        if (path := paths.get(each["name"]))
    ]
    return sorted(found, key=lambda each: each.get("time", 0), reverse=True)


def _trained_paths(context: RequestContext) -> dict[str, Path]:
    paths = {item.name: item.path for item in context.workspace.tokenizers.items() if item.name.startswith(TRAINED)}
    return paths | {each.name: each.local_path() for each in context.kept() if stored_report.read(each.local_path())}


def trained_path(context: RequestContext, name: str) -> Path:
    if path := _trained_paths(context).get(name):
        return path
    raise UserError("That tokenizer was removed, or has expired. Train it again.")


@call("bulk")
def trained_file(context: RequestContext, name: str, word_level: bool = False) -> dict[str, str]:
    """The file of one that was trained from scratch. With `word_level`, a word dictionary is a `tokenizer.json`."""
    if (path := trained_path(context, name)).is_dir():
        raise UserError(f"{name} is a folder. Download it as a zip.")
    content = path.read_text(encoding="utf-8")
    if word_level and path.name == WORDS_FILE:
        return {"file": "tokenizer.json", "content": as_word_level(content)}
    return {"file": path.name, "content": content}


@call("bulk")
def trained_folder(context: RequestContext, name: str) -> bytes:
    """The files of a folder that `AutoTokenizer` loads, as a zip."""
    path = trained_path(context, name)
    report = stored_report.read(path)
    if path.is_dir() or report.get("extension"):
        folder = path if path.is_dir() else path.parent
        files = {each: (folder / each).read_bytes() for each in FOLDER_FILES if (folder / each).exists()}
    else:
        algorithm = next(each["algorithm"] for each in list_tokenizers(context) if each["name"] == name).lower()
        content, special = path.read_text(encoding="utf-8"), report.get("special", [])
        texts = folder_files(content, "words" if path.name == WORDS_FILE else algorithm, special)
        files = {each: text.encode() for each, text in texts.items()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for each, data in files.items():
            archive.writestr(each, data)
    return packed.getvalue()
