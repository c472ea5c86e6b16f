"""Find where transformers' `AutoTokenizer` gives other ids than a folder's `tokenizer.json`, which it may rebuild."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FormatError, UserError
from ..sources.model_files import ModelFiles
from ..sources.source import is_tokenizer_file
from ..sources.tokenizer_file import TokenizerFile
from ..system.worker import Worker
from . import classes, transformers_folder

_SECONDS, _MEMORY = 120, 6 * 2**30
_REBUILT_BYTE_LEVEL = {"gpt2", "roberta", "bart", "gptneox", "qwen2"}


class TransformersIds(NamedTuple):
    class_name: str
    plain: list[list[int]]
    """The ids of each text, with no special tokens added."""
    framed: list[int]
    """The ids of the first text, with special tokens added."""


def ids_in_transformers(files: ModelFiles, texts: list[str]) -> TransformersIds | None:
    """Return `AutoTokenizer`'s ids for the texts, or None if it is sure to run the `tokenizer.json` unchanged."""
    paths = {path.name: path for path in files.folder.iterdir() if is_tokenizer_file(path.name) and path.is_file()}
    if config := files.config("config.json"):
        paths[config.name] = config.path
    settings = TokenizerFile(path).json if (path := paths.get("tokenizer_config.json")) else {}
    is_generic = classes.is_generic(str(settings.get("tokenizer_class"))) and not settings.get("split_special_tokens")
    if is_generic and paths.keys() & {"tokenizer.json", "tekken.json", "config.json"} == {"tokenizer.json"}:
        return None
    if "AutoTokenizer" in str(settings.get("auto_map")):
        raise UserError("its config names code of its own, which is never run")
    # A worker limits the time of an untrusted regex, and frees transformers' memory when it ends.
    with closing(Worker("it was stopped after {seconds} seconds", memory=_MEMORY)) as worker:
        return worker.call(_encode, list(paths.values()), texts, seconds=_SECONDS)


def _encode(paths: list[Path], texts: list[str]) -> TransformersIds:
    from ..engines.base import library_call

    tokenizer = transformers_folder.auto_tokenizer(list(map(TokenizerFile, paths)))
    with library_call():
        plain = tokenizer(texts, add_special_tokens=False)["input_ids"]
        return TransformersIds(type(tokenizer).__name__, plain, tokenizer(texts[0])["input_ids"])


def notices_of(file: TokenizerFile, normalizers: list[dict[str, Any]], splitters: list[dict[str, Any]]) -> list[str]:
    """Return a notice if the config alone shows that transformers gives other ids than the file."""
    config = file.config()
    causes = ["split_special_tokens: true"] if config.get("split_special_tokens") is True else []
    family = classes.family(str(config.get("tokenizer_class")))
    stages = {stage["type"]: stage for stage in normalizers + splitters}
    adds_space = config.get("add_prefix_space")
    if "ByteLevel" in stages:
        in_file = stages["ByteLevel"].get("add_prefix_space")
        if family in _REBUILT_BYTE_LEVEL and isinstance(adds_space, bool) and adds_space != in_file:
            causes.append(f"add_prefix_space: {str(adds_space).lower()}")
    elif family == "llama" and _model_type(file) in {None, "llama"}:
        in_file = "always" if "Prepend" in stages else stages.get("Metaspace", {}).get("prepend_scheme", "never")
        if adds_space is False and in_file != "never":
            causes.append("add_prefix_space: false")
        elif adds_space and in_file == "never":
            causes.append("add_prefix_space: true")
        elif in_file == "always" and not config.get("legacy"):
            causes.append("legacy: false" if "legacy" in config else "no legacy: true")
    if not causes:
        return []
    return [
        f"transformers gives other ids than these, which are {file.name}'s own: tokenizer_config.json has "
        f"{' and '.join(causes)}, and {file.name} does not follow that. Make the two files agree."
    ]


def _model_type(file: TokenizerFile) -> object:
    """Return the model's type. For most types but Llama's, transformers ignores the class and runs the file."""
    with suppress(FormatError):
        return TokenizerFile(file.path.with_name("config.json")).json.get("model_type")
    return None
