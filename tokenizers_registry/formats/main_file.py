"""Choose the file that a source is read from, and its format."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import FormatError
from ..options import OPTIONS
from ..sources.gguf_header import is_gguf
from ..sources.source import COMPANIONS, Source
from ..sources.tokenizer_file import TokenizerFile
from . import classes, rank_file, tokenizer_json
from .recognition import recognise, refuse_stand_ins

COMPLETE_FILES = ("tekken.json", "tokenizer.json")
"""Files that describe a whole tokenizer, in order of preference. Mistral's `tokenizer.json` can have a wrong regex."""
PARTS_OF_A_MODEL = (
    *("tokenizer.json", "vocab.json", "merges.txt", "vocab.txt"),
    *("tokenizer.model", "spiece.model", "spm.model", "sentencepiece.bpe.model", "source.spm"),
)
_PREFERRED_FILES = (*COMPLETE_FILES, "vocab.json", "encoder.json", "vocab.txt", "tokenizer.model")
_MOST_FILES_TRIED = 40
_LARGEST_FILE_TRIED = 200 * 2**20


class Choice(NamedTuple):
    file: TokenizerFile
    format: str | None


def choose(source: Source) -> Choice:
    """Choose the file to read and its format. That is the model's config if only its class can read the vocabulary."""
    vocabulary = vocabulary_of(source)
    file, name = vocabulary
    if "format" in source.options or file.alone or name in {"tokenizer.json", "tekken", "gguf"}:
        return vocabulary
    is_file_named = source.path == file.path
    config = classes.config_in(file.path.parent) if not is_file_named or _owns_side_files(file.path) else None
    if config is None or any(name in OPTIONS[key].formats for key in source.options.keys() & OPTIONS.keys()):
        return vocabulary
    if name == "tiktoken":
        # transformers would guess a split pattern. That is allowed only for a stored tokenizer that has no other.
        needs_class = source.stored and not rank_file.has_pattern(file, source.options)
    else:
        needs_class = classes.is_needed(config, name, is_file_named)
    return Choice(config, "transformers") if needs_class else vocabulary


def identify(source: Source) -> str | None:
    """Return the format of a source's vocabulary, or None if it is not recognised. Nothing is loaded."""
    with suppress(FormatError):
        return vocabulary_of(source).format
    return None


def vocabulary_of(source: Source) -> Choice:
    path, name = source.path, source.options.get("format")
    if path.is_dir() or (path.name in COMPANIONS and name in {None, "transformers"}):
        return _in_folder(path if path.is_dir() else path.parent, name)
    file = TokenizerFile(path, alone=name is not None and name != "transformers" and not source.stored)
    if name is None:
        name = _recognised(file)
        # If the side files describe another vocabulary, these formats would take wrong ids from them.
        file.alone = name in {"sentencepiece", "tiktoken", "minbpe", "words"} and not _owns_side_files(path)
    return Choice(file, name)


def _recognised(file: TokenizerFile) -> str | None:
    """Recognise the chosen file's format. For speed, a `tokenizer.json` is known by its opening and checked later."""
    refuse_stand_ins(file)
    return "tokenizer.json" if tokenizer_json.opens_as_the_library_writes(file) else recognise(file)


def _owns_side_files(path: Path) -> bool:
    """Tell whether the configs in a file's folder describe this file, and not another vocabulary there."""
    if any(path.with_name(name).is_file() for name in COMPLETE_FILES):
        return False
    with suppress(FormatError):
        if any(path.with_name(name).is_file() for name in COMPANIONS):
            return path.name in PARTS_OF_A_MODEL or _in_folder(path.parent, None).file.path == path
    return False


def _in_folder(folder: Path, name: str | None) -> Choice:
    files = {path.name: path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith(".")}
    if name == "transformers":
        if config := next((config for config in classes.CONFIGS if config in files), None):
            return Choice(TokenizerFile(files[config]), name)
        raise FormatError(f"The folder {folder.name} has no tokenizer_config.json, which transformers needs.")
    for file in (TokenizerFile(files[preferred]) for preferred in _PREFERRED_FILES if preferred in files):
        if name is None:
            return Choice(file, _recognised(file))
        with suppress(FormatError):
            if recognise(file) == name:
                return Choice(file, name)
    others = [
        path
        for path in files.values()
        if path.name not in COMPANIONS and (path.stat().st_size < _LARGEST_FILE_TRIED or is_gguf(path))
    ]
    found = _tokenizers_among(others[:_MOST_FILES_TRIED], name)
    if len(found) == 1:
        return found[0]
    if name is None and (described := classes.config_in(folder)):
        return Choice(described, "transformers")
    if len(others) == 1:
        return Choice(file := TokenizerFile(others[0]), name or _recognised(file))
    if found:
        raise FormatError(
            f"There are several tokenizers: {', '.join(choice.file.name for choice in found)}. Give just one."
        )
    held = f" (it holds {', '.join(list(files)[:6])})" if files else ""
    raise FormatError(f"The folder {folder.name} has no tokenizer{held}. Give a tokenizer.json or a vocabulary file.")


def _tokenizers_among(paths: list[Path], wanted: str | None) -> list[Choice]:
    found: list[Choice] = []
    for file in map(TokenizerFile, paths):
        with suppress(FormatError):
            name = recognise(file)
            is_other_half = name == "gpt2" and any(choice.format == name for choice in found)
            if name and wanted in {None, name} and not is_other_half:
                found.append(Choice(file, name))
    return found
