"""Read a source's files into an engine, with its fingerprint and the notices for its user."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..engines import Engine
from ..engines.base import LoadError
from ..errors import FormatError
from ..notices import Notice, TokenizerOption
from ..sources.source import COMPANIONS, Source
from ..sources.tokenizer_file import TokenizerFile
from .base import Contents
from .main_file import COMPLETE_FILES, PARTS_OF_A_MODEL, choose, identify, vocabulary_of
from .recognition import module_of, refuse_stand_ins, unrecognised

_LEAST_SHARED = 0.95
_NOT_HASHED = {"organization", "chat", "hash_side_files"}


class Loaded(NamedTuple):
    contents: Contents
    files: list[Path]
    """The main file, then the partners that it needs."""
    fingerprint: str
    """A hash of the files' content and of the options."""


def read(source: Source) -> Loaded:
    """Build the engine for a file or folder in any format. Naming one of a model's files reads its whole folder."""
    loaded = _read(source)
    notice = ""
    if source.path.is_file() and not source.stored:
        loaded = _as_its_folder(source, loaded)
        notice = _files_used(source.path, loaded.files)
        if notice and source.path.name not in COMPANIONS and "format" not in source.options:
            notice = Notice(notice, TokenizerOption("To take the file alone, {}.", "format", identify(source)))
    elif loaded.files[0].name == "tekken.json" and (source.path / "tokenizer.json").is_file():
        fix = TokenizerOption("For the other file, {}.", "format", "tokenizer.json")
        notice = Notice("tekken.json is read, as by Mistral's own code.", fix)
    return _with_notice(loaded, notice)


def read_engine(source: Source) -> Engine:
    return read(source).contents.engine


def _files_used(named: Path, files: list[Path]) -> str:
    if named not in files:
        return f"{named.name} stands for its folder, which is read from {', '.join(file.name for file in files)}."
    others = [file.name for file in files if file != named and (file.name in COMPANIONS or named.name in COMPANIONS)]
    return f"{named.name} is read with {', '.join(others)} beside it." if others else ""


def _read(source: Source) -> Loaded:
    choice = choose(source)
    try:
        return _read_as(source, *choice)
    except FormatError as error:
        if choice.format != "transformers" or source.path.is_dir() or source.path.name in COMPANIONS:
            raise
        # The class may need a package that is not installed.
        if not source.stored:
            raise FormatError(
                error, TokenizerOption("To take the file alone, {}.", "format", identify(source))
            ) from error
        loaded = _read_as(source, *vocabulary_of(source))
        return _with_notice(loaded, Notice(f"{source.path.name} is read without its class, because", error))


def _with_notice(loaded: Loaded, notice: str) -> Loaded:
    notices = [*filter(None, [notice]), *loaded.contents.notices]
    return loaded._replace(contents=loaded.contents._replace(notices=notices))


def _read_as(source: Source, file: TokenizerFile, name: str | None) -> Loaded:
    refuse_stand_ins(file)
    if name is None:
        raise unrecognised(file)
    try:
        contents = module_of(name).read(file, source.options)
    except LoadError as error:
        raise file.error(f"cannot be read as {name}: {error}. Check that it is whole and unchanged.") from error
    if contents.objection and not source.stored:
        raise FormatError(contents.objection)
    contents = contents._replace(settings={"format": name, **contents.settings})
    files = [file, *sorted(file.partners, key=lambda partner: partner.name)]
    loaded = Loaded(contents, list(dict.fromkeys(part.path for part in files)), _fingerprint(source, files, contents))
    return _with_notice(loaded, contents.objection)


def _fingerprint(source: Source, files: list[TokenizerFile], contents: Contents) -> str:
    options = {key: value for key, value in source.options.items() if key not in _NOT_HASHED}
    derived = contents.derived
    if not source.options.get("hash_side_files", True):
        files, derived = files[:1], ()
    hashes = [file.sha256 for file in files if file.shapes_tokens]
    return hashlib.sha256(json.dumps([hashes, options, *derived], sort_keys=True).encode()).hexdigest()[:16]


def _as_its_folder(source: Source, own: Loaded) -> Loaded:
    """Prefer a complete file beside the named one, if both hold the same vocabulary.

    For example, a `vocab.json` does not say how to split text, but the `tokenizer.json` beside it does.
    """
    path = source.path
    complete = next((beside for beside in map(path.with_name, COMPLETE_FILES) if beside.is_file()), path)
    if complete == path or path.name not in PARTS_OF_A_MODEL or source.options.keys() - {"organization"}:
        return own
    try:
        whole = _read(replace(source, path=complete))
    except FormatError:
        return own
    # One folder may as well hold unrelated downloads.
    entries, others = _entries(own.contents.engine), _entries(whole.contents.engine)
    return whole if entries and len(entries & others) >= _LEAST_SHARED * len(entries) else own


def _entries(engine: Engine) -> set[bytes]:
    """Return the vocabulary's pieces, without the single bytes, which most vocabularies share."""
    ids = set(range(engine.size)) - engine.special_ids - {engine.unknown_id}
    meanings = map(engine.meaning, ids)
    return {meaning for meaning in meanings if meaning and len(meaning) > 1}
