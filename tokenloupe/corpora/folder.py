"""Decide which files of a folder belong to its corpus, and which of them are data sets."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tokenizers_registry.errors import FormatError

from ..folders import files_below
from ..read_options import ReadOptions
from . import readers
from .readers import BinaryFileError, CorpusFile, json_records, text
from .readers.suffixes import JSON, MARKUP, PROGRAMS, TABLES, WORKBOOKS, suffix_of

_LARGEST_STRAY_FILE = 2**20
"""In a project, a data file counts as a data set if it is larger than both this and all the source files together."""


def paths_in(root: Path, skipped: Counter[str]) -> list[Path]:
    """List the files of the corpus at `root`, which may itself be a file."""
    if not root.is_dir():
        return [root]
    # A repository often ignores all its data, as with `*.jsonl`. Whoever names the folder that holds it wants it read.
    for inherit in (True, False):
        left_out: Counter[str] = Counter()
        paths = list(files_below(root, left_out, inherit=inherit))
        if not all(map(_is_readme, paths)):
            break
    skipped.update(left_out)
    saved = {path.parent for path in paths if path.suffix == ".arrow" and path.with_name("dataset_info.json").exists()}
    kept = [path for path in paths if not _is_bookkeeping(path, saved)]
    skipped += Counter({"`datasets` bookkeeping file": len(paths) - len(kept)})
    return kept


def _is_readme(path: Path) -> bool:
    return path.stem.lower() == "readme"


def _is_source(path: Path) -> bool:
    """Tell whether a file is a project's code or documentation. A `.jl` file may be Julia, or JSON Lines."""
    if suffix_of(path) == ".jl":
        with suppress(FormatError, OSError):
            return not json_records.looks_like_lines(text.inspect(CorpusFile(path, path.name), None))
    return suffix_of(path) in PROGRAMS | MARKUP and not _is_readme(path)


def _is_bookkeeping(path: Path, saved: set[Path]) -> bool:
    """Tell whether a file is the metadata of a folder that `datasets` saved, or a copy that `map` cached there."""
    if path.name == "dataset_dict.json":
        return bool(saved)
    return path.parent in saved and (path.name in {"dataset_info.json", "state.json"} or path.match("cache-*.arrow"))


def inspect_all(root: Path, paths: list[Path], options: ReadOptions, skipped: Counter[str]) -> Iterator[CorpusFile]:
    own = [path.stat().st_size for path in paths if _is_source(path)]
    largest_stray = max(sum(own), _LARGEST_STRAY_FILE) if own else -1
    for path in paths:
        try:
            yield from _inspect(path, path.relative_to(root).as_posix(), options, path.stat().st_size <= largest_stray)
        except BinaryFileError:
            skipped["binary file"] += 1
        except OSError:
            skipped["unreadable file"] += 1


def _inspect(path: Path, name: str, options: ReadOptions, may_be_stray: bool) -> list[CorpusFile]:
    """Decide how a folder's file is read. In a project, JSON or CSV counts as source unless it is clearly data."""
    suffix = suffix_of(path)
    if suffix in WORKBOOKS and (may_be_stray or path.name.startswith("~$")):  # Excel's lock files start with "~$".
        with suppress(FormatError):
            if sheets := [file for file in readers.inspect(path, name, options) if not file.is_guessed]:
                return sheets
        raise BinaryFileError(name)
    if suffix not in JSON | TABLES or options.split == "files":
        return readers.inspect(path, name, options)
    whole = replace(text.inspect(CorpusFile(path, name), options.encoding), format="file")
    is_settings = suffix == ".json" and not options.columns and json_records.is_one_record(whole)
    try:
        (file,) = readers.inspect(path, name, options)
    except FormatError:
        if may_be_stray or is_settings:
            return [whole]
        raise
    is_unclear = (file.is_guessed and file.format != "jsonl") or (is_settings and not file.conversations)
    return [whole if may_be_stray and is_unclear else file]
