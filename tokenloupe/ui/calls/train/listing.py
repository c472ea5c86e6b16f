"""List the tokenizers that were trained on the page, and download their files."""

import io
import zipfile
from pathlib import Path
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.formats import corpora_record, learnt_from

from ....training import stored_report, wording
from ....training.folder import as_word_level, folder_files
from ....training.output import CORPORA, FOLDER_FILES, TOKENIZER
from ...server.context import TRAINED, RequestContext
from ...server.declaring import call
from ..library import list_tokenizers
from .bases import with_base_named, with_present_base

WORDS_FILE = "words.json"


@call("loading")
def list_trained(context: RequestContext) -> list[dict[str, Any]]:
    """List the trained tokenizers with their reports, newest first. A kept one is listed under its new name."""
    paths = _trained_paths(context)
    found = [_with_report(context, row, paths[row["name"]]) for row in list_tokenizers(context) if row["name"] in paths]
    return sorted(found, key=lambda row: row.get("time", 0), reverse=True)


def _with_report(context: RequestContext, row: dict[str, Any], path: Path) -> dict[str, Any]:
    report, is_base_gone = with_present_base(context, stored_report.read(path), row["vocab_size"])
    if is_base_gone:
        report = with_base_named(report, f"the former {report['extension']['base']}")
    return {
        **row,
        **report,
        "is_base_gone": is_base_gone,
        "is_word_dictionary": path.name == WORDS_FILE,
        "headline": f"{wording.headline(report, row['name'], row['vocab_size'])} {wording.ranking(report)}".strip(),
        "rank": wording.rank(report),
        "side_effects": " ".join(wording.side_effects(report)),
    }


def _trained_paths(context: RequestContext) -> dict[str, Path]:
    paths = {item.name: item.path for item in context.workspace.tokenizers.items() if item.name.startswith(TRAINED)}
    return paths | {kept.name: kept.local_path() for kept in context.kept() if stored_report.read(kept.local_path())}


def trained_path(context: RequestContext, name: str) -> Path:
    if path := _trained_paths(context).get(name):
        return path
    raise UserError("That tokenizer was removed, or has expired. Train it again.")


@call("bulk")
def trained_file(context: RequestContext, name: str, word_level: bool = False) -> dict[str, str]:
    """Return the file of a tokenizer trained from scratch. `word_level` turns a word list into a `tokenizer.json`."""
    if (path := trained_path(context, name)).is_dir():
        raise UserError(f"{name} is a folder. Download it as a zip.")
    content = path.read_text(encoding="utf-8")
    if word_level and path.name == WORDS_FILE:
        return {"file": "tokenizer.json", "content": as_word_level(content)}
    return {"file": path.name, "content": content}


@call("bulk")
def trained_folder(context: RequestContext, name: str) -> bytes:
    """Return a zip of the files that `AutoTokenizer` loads."""
    path = trained_path(context, name)
    report = stored_report.read(path)
    if path.is_dir() or report.get("extension"):
        folder = path if path.is_dir() else path.parent
        files = {file: (folder / file).read_bytes() for file in FOLDER_FILES if (folder / file).exists()}
    else:
        algorithm = next(row["algorithm"] for row in list_tokenizers(context) if row["name"] == name).lower()
        content, special = path.read_text(encoding="utf-8"), report.get("special", [])
        texts = folder_files(content, "words" if path.name == WORDS_FILE else algorithm, special)
        files = {file: text.encode() for file, text in texts.items()}
        files[CORPORA] = corpora_record(files[TOKENIZER], learnt_from(context.source(name)))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file, data in files.items():
            archive.writestr(file, data)
    return packed.getvalue()
