"""Read what a tokenizer's files state besides its ids: the roles of special tokens, where to stop, and limits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..engines import Engine
from ..errors import DownloadError, FormatError, quoted
from ..sources.gguf_header import is_gguf
from ..sources.model_files import ModelFiles
from ..sources.source import COMPANIONS, MODEL_CONFIGS, Source
from ..sources.tokenizer_file import TokenizerFile
from ..text.pieces import WORD_MARKER
from . import classes, side_files

_ROLES = ("bos", "eos", "pad", "unk", "sep", "cls", "mask")
STORED_LIMITS = ("truncation", "padding", "dropout")
_CONFIG = "tokenizer_config.json"
CONFIG_SETTINGS = ("model_max_length", "padding_side", "truncation_side", "clean_up_tokenization_spaces")
_NO_LENGTH = 10**20
_ADDED_ROWS = {"mllama": 8, "mllama_text_model": 8, "molmo2": 128, "molmo2_text": 128, "moshi": 1}
_TEXT_MODELS = ("text_config", "llm_config", "language_config", "decoder")


class Declarations(NamedTuple):
    """What a tokenizer's files state besides its ids. A field is empty or None if they do not say."""

    roles: Mapping[str, int] = {}
    """The id for each role that has one, such as `eos`."""
    roles_file: str = ""
    """Where the roles are listed: `tokenizer_config.json`, `the GGUF header` or `the SentencePiece model`."""
    stops: Mapping[str, tuple[int, ...]] = {}
    """The ids that end a reply, by the file that gives them. Generation goes by the first file."""
    implied_stops: frozenset[int] = frozenset()
    """The further ids at which llama.cpp stops, which it recognises by their spelling."""
    settings: Mapping[str, str] = {}
    """The `STORED_LIMITS` and `CONFIG_SETTINGS` that the files hold, with their values as text."""
    rows: int | None = None
    """How many ids the model has embeddings for, which is usually its `vocab_size`."""
    problem: str = ""
    """Why the model's configs could not be downloaded or read."""


def stored_limits(tokenizer: Any) -> dict[str, str]:
    """Describe a `tokenizers` object's truncation, padding and dropout. Call this before an engine turns them off."""

    def described(settings: dict[str, Any] | None) -> str:
        return ", ".join(f"{key}={value}" for key, value in (settings or {}).items() if value is not None) or "none"

    dropout = getattr(tokenizer.model, "dropout", None)
    values = described(tokenizer.truncation), described(tokenizer.padding), f"{dropout:.6g}" if dropout else "none"
    return dict(zip(STORED_LIMITS, values, strict=True))


def declared(own: Declarations, source: Source, files: list[Path], engine: Engine) -> Declarations:
    """Add to the main file's `own` declarations those of the side files and of the model's configs."""
    has_side_files = source.path.is_dir() or any(path.name in COMPANIONS for path in files)
    if is_gguf(files[0]) or not (has_side_files or (files[0].name == "tokenizer.json" and not source.options)):
        return own
    return _with_model_configs(_with_side_files(own, TokenizerFile(files[0]), engine), ModelFiles(source), engine)


def _with_side_files(own: Declarations, file: TokenizerFile, engine: Engine) -> Declarations:
    """Add what `tokenizer_config.json` and `special_tokens_map.json` say to what the vocabulary's own file does."""
    named = side_files.named_tokens(file)
    found = {role: _id_of(token.content, engine) for role in _ROLES if (token := named.get(f"{role}_token"))}
    roles = {role: id for role, id in found.items() if id is not None}
    config = file.config(shapes_tokens=False)
    settings = {key: _spelled(config[key]) for key in CONFIG_SETTINGS if config.get(key) is not None}
    # If a config names no token, its class supplies them. A generic class has none, so the list is then complete.
    lists_roles = roles or "eos_token" in config or classes.is_generic(str(config.get("tokenizer_class")))
    return own._replace(
        roles={**own.roles, **roles},
        roles_file=_CONFIG if lists_roles else own.roles_file,
        settings={**own.settings, **settings},
    )


def _id_of(spelling: str, engine: Engine) -> int | None:
    """Find a token's id. Encoding alone will not do: some formats never give a control token, or add a space."""
    ids = [*engine.special_ids, *engine.encode(spelling, False).tolist()]
    spellings = {spelling.encode(), spelling.replace(WORD_MARKER, " ").encode()}
    return next((id for id in ids if engine.piece(id) in spellings), None)


def _spelled(value: object) -> str:
    return "none" if isinstance(value, int | float) and value >= _NO_LENGTH else json.dumps(value).strip('"')


def _with_model_configs(own: Declarations, files: ModelFiles, engine: Engine) -> Declarations:
    """Add what `generation_config.json` and `config.json` say. A Hub repository's are downloaded on first use."""
    try:
        generation, model = (_text_model(files.config(name)) for name in MODEL_CONFIGS)
    except (DownloadError, FormatError) as error:
        return own._replace(problem=error.args[0])
    stops = {}
    for name, config in zip(MODEL_CONFIGS, (generation, model), strict=True):
        if config is None:
            continue
        given = config.get("eos_token_id")
        ids = given if isinstance(given, list) else [] if given is None else [given]
        if any(type(id) is not int for id in ids):
            return own._replace(problem=f"{name} has {quoted(given)} for eos_token_id. Give an id, or a list of ids.")
        strings = config.get("stop_strings")
        texts = [text for text in (strings if isinstance(strings, list) else [strings]) if isinstance(text, str)]
        encoded = [engine.encode(text, False).tolist() for text in texts]
        if ids := ids + [stop_ids[0] for stop_ids in encoded if len(stop_ids) == 1]:
            stops[name] = tuple(ids)
    return own._replace(stops=stops, rows=_rows(model or {}))


def _rows(config: dict[str, Any]) -> int | None:
    """Return how many ids a model has embeddings for. Some models add rows to `vocab_size`, as for an image token."""
    size = config.get("vocab_size")
    added = config.get("additional_vocab_size", _ADDED_ROWS.get(str(config.get("model_type")), 0))
    return size + (added if type(added) is int else 0) if type(size) is int else None


def _text_model(file: TokenizerFile | None) -> dict[str, Any] | None:
    """Return a config's language model settings, which a multimodal model keeps one level down."""
    if file is None:
        return None
    inner: dict[str, Any] = next((file.json[key] for key in _TEXT_MODELS if isinstance(file.json.get(key), dict)), {})
    outer = {key: value for key, value in file.json.items() if value is not None}
    return inner | outer | ({"vocab_size": inner["vocab_size"]} if "vocab_size" in inner else {})
