"""A model folder with no `tokenizer.json`, whose config tells transformers what to build."""

import json
import tempfile
from pathlib import Path
from typing import Any

from ..engines import Engine
from ..engines.base import library_load
from ..errors import quoted
from ..notices import Notice, TokenizerOption
from ..sources.source import COMPANIONS, Options, is_tokenizer_file
from ..sources.tokenizer_file import TokenizerFile
from . import classes, rank_file, sentence_piece
from .base import Contents

# A config could otherwise point the library at any file or code on this machine.
_POINTERS = ("file", "files", "path", "auto_map", "vocab", "merges", "spm", "dict")


def recognises(file: TokenizerFile) -> bool:
    return file.name in classes.CONFIGS and bool(classes.name_in(file))


def read(file: TokenizerFile, options: Options) -> Contents:
    from ..chat.template import Template
    from ..engines.hugging_face import HuggingFaceEngine
    from ..engines.python_tokenizer import PythonTokenizerEngine

    names = [path.name for path in sorted(file.path.parent.iterdir()) if is_tokenizer_file(path.name)]
    partners = (file.partner(name, shapes_tokens=name != "chat_template.json") for name in names if name != file.name)
    parts = [file, *filter(None, partners)]
    transformers = classes.quiet_transformers()
    if all(part.name in COMPANIONS for part in parts) and not classes.built_in_class(name := classes.name_in(file)):
        raise file.error(
            f"names {quoted(name)}, whose code is never run, and has no vocabulary beside it. Add that file."
        )
    tokenizer = auto_tokenizer(parts)
    # With its vocabulary missing, transformers quietly builds a tokenizer of special tokens alone.
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise file.error(
            f"describes a {type(tokenizer).__name__}, but the vocabulary file that it reads is missing. "
            "Add that file, or the model's tokenizer.json."
        )
    engine: Engine
    derived = []
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        if isinstance(tokenizer, transformers.CLIPTokenizer):
            _decode_word_ends(backend)
            derived.append("word ends are decoded")
        engine = HuggingFaceEngine(backend, json.loads(backend.model.__getstate__()).get("unk_id"))
    else:
        engine = PythonTokenizerEngine(tokenizer)
    objection = ""
    if rank := next((part for part in parts if rank_file.recognises(part)), None):
        objection = Notice(
            f"{rank.name} is a rank file, for which transformers guesses a split pattern, so the ids may be wrong.",
            TokenizerOption("Name that file, and set {} to the model's own regex.", "pattern"),
        )
    notices = [
        f"transformers rebuilds {part.name} as {type(tokenizer).__name__}, so odd white space may get other ids than "
        "from sentencepiece. If the model has a tokenizer.json, use that instead."
        for part in parts
        if backend and sentence_piece.recognises(part)
    ]
    return Contents(engine, Template.beside(file), notices, derived=derived, objection=objection)


def auto_tokenizer(parts: list[TokenizerFile]) -> Any:
    """Load a tokenizer in transformers from copies of these files, cleaned of pointers to code or other files."""
    transformers = classes.quiet_transformers()
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            Path(folder, part.name).write_bytes(_cleaned(part))
        with library_load():
            return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False, local_files_only=True)


def clip(vocabulary: dict[str, int], merges: list[tuple[str, str]]) -> Any:
    """Build CLIP's tokenizer from a vocabulary that comes with no config."""
    transformers = classes.quiet_transformers()
    with library_load():
        backend = transformers.CLIPTokenizer(vocabulary, merges).backend_tokenizer
    _decode_word_ends(backend)
    return backend


def _decode_word_ends(backend: Any) -> None:
    """Make CLIP's decoder turn `</w>` into a space. transformers does this in Python, outside the pipeline."""
    from tokenizers import Regex, decoders

    to_spaces = decoders.Replace(backend.model.end_of_word_suffix, " ")
    backend.decoder = decoders.Sequence([decoders.ByteLevel(), to_spaces, decoders.Replace(Regex(r" \z"), "")])


def _cleaned(file: TokenizerFile) -> bytes:
    if file.name in {*classes.CONFIGS, "special_tokens_map.json"}:
        return json.dumps({key: value for key, value in file.json.items() if not key.endswith(_POINTERS)}).encode()
    return file.text.encode() if file.name.endswith((".json", ".txt")) else file.data
