"""Rewrite a loaded BPE as a `tokenizer.json` to which entries can be appended."""

import json
from typing import Any

from .. import formats
from ..engines import Engine
from ..engines.added_tokens import AddedTokensEngine
from ..errors import UserError, as_user_error
from ..sources.tokenizer_file import TokenizerFile
from ..tokenizer import Tokenizer
from .stages import Json, added_token


def is_byte_level(tokenizer: Tokenizer) -> bool:
    return tokenizer.engine.facts.byte_fallback == "byte-level"


def tokenizer_json_of(tokenizer: Tokenizer) -> Json:
    """Return the tokenizer as the content of a `tokenizer.json`.

    The model lists every id, or the library would renumber the added tokens. An unused id gets a placeholder that
    no text encodes to. Two libraries may disagree on unusual text, so compare the result with the tokenizer.
    """
    if not tokenizer.engine.has_ids:
        raise UserError("Its tokenizer is not published, so its vocabulary and ids are not known.")
    if tokenizer.algorithm != "BPE":
        raise UserError(f"It is a {tokenizer.algorithm} tokenizer, which has no merges.")
    # An engine that may hang lives in another process, so its tables have to be read again here.
    engine = formats.read_engine(tokenizer.source) if tokenizer.engine.may_hang else tokenizer.engine
    file = _rewritten(tokenizer, engine)
    file["added_tokens"].sort(key=lambda token: token["id"])
    file["post_processor"] = file.get("post_processor") or _post_processor(engine)
    spellings = {id: spelling for spelling, id in file["model"]["vocab"].items()}
    spellings |= {token["id"]: token["content"] for token in file["added_tokens"]}
    file["model"]["vocab"] = {spellings.get(id, f"<|unused {id}|>"): id for id in range(engine.size)}
    if len(file["model"]["vocab"]) < engine.size:
        raise UserError("Two of its ids have the same spelling, which a tokenizer.json cannot hold.")
    return file


def plain_runner(tokenizer: Tokenizer, file: Json) -> Any:
    """Return a `tokenizers` object that encodes plain text as `file` does. `file` is from `tokenizer_json_of`."""
    import tokenizers

    from ..engines.hugging_face import HuggingFaceEngine

    if isinstance(tokenizer.engine, HuggingFaceEngine):  # Building it again would take most of a second.
        return tokenizer.engine.pipeline.runner(plain=True)
    with as_user_error("It cannot be written as a tokenizer.json ({reason})."):
        runner = tokenizers.Tokenizer.from_str(json.dumps(file))
    runner.encode_special_tokens = True
    return runner


def _rewritten(tokenizer: Tokenizer, engine: Engine) -> Json:
    from ..engines.hugging_face import HuggingFaceEngine
    from ..engines.ranks import RankEngine
    from ..engines.sentence_piece import SentencePieceEngine
    from . import byte_level, word_markers

    match engine:
        case RankEngine():
            return byte_level.from_ranks(engine)
        case SentencePieceEngine():
            return word_markers.from_sentence_piece(engine)
        case AddedTokensEngine(first=SentencePieceEngine() as own):
            return word_markers.with_side_tokens(engine, own)
        case HuggingFaceEngine(pipeline=pipeline):
            if pipeline.prefix or pipeline.suffix or not (pipeline.is_byte_level or pipeline.marker):
                raise UserError("It is a BPE of an older kind, which drops the spaces between words.")
            is_own_file = tokenizer.format == "tokenizer.json"
            # The engine has no post-processor, and the file lacks the tokens of its side files.
            file = dict(
                TokenizerFile(tokenizer.files[0]).json if is_own_file else json.loads(engine.tokenizer.to_str())
            )
            file["added_tokens"] = [token.__getstate__() | {"id": id} for id, token in pipeline.added.items()]
            merges = [merge.split(" ") if isinstance(merge, str) else merge for merge in file["model"]["merges"]]
            return file | {
                "truncation": None,
                "padding": None,
                "model": file["model"] | {"dropout": None, "merges": merges},
            }
    if tokenizer.format == "gguf":
        return _from_gguf(tokenizer, engine)
    raise UserError("It is run by a Python class of transformers, whose rules a tokenizer.json cannot hold.")


def _from_gguf(tokenizer: Tokenizer, engine: Engine) -> Json:
    from ..engines.llama_cpp import PRE_TOKENIZERS, EntryType
    from ..formats.gguf_metadata import Metadata
    from . import byte_level, word_markers

    metadata = Metadata(TokenizerFile(tokenizer.files[0]))
    entries = metadata.entries()
    spellings = entries.spellings
    if is_byte_level(tokenizer):
        file = byte_level.from_gguf(spellings, metadata.merges(), PRE_TOKENIZERS[tokenizer.settings["pre"]])
    elif metadata.text("model") == "llama":
        merges = word_markers.merges_by_score(spellings, entries.types.tolist(), entries.scores)
        marks_first = metadata.flag("add_space_prefix", True)
        file = word_markers.marked_file(spellings, merges, engine.unknown_id, True, marks_first)
    else:
        file = word_markers.marked_file(spellings, metadata.merges(), engine.unknown_id, True, False)
    added = entries.of_type(EntryType.CONTROL, EntryType.UNKNOWN, EntryType.USER_DEFINED)
    return file | {"added_tokens": [added_token(spellings[id], id, id in engine.special_ids) for id in added]}


def _post_processor(engine: Engine) -> Json | None:
    """Return the post-processor that adds the engine's tokens around an input, or None if it adds none."""
    single, pair = engine.layout(1, True), engine.layout(2, True)
    names = {slot.id: engine.pieces([slot.id])[0].decode() for slot in single + pair if slot.id is not None}
    templates = [
        [
            {"Sequence": {"id": "AB"[sequence or 0], "type_id": type_id}}
            if id is None
            else {"SpecialToken": {"id": names[id], "type_id": type_id}}
            for type_id, id, sequence in slots
        ]
        for slots in (single, pair)
    ]
    tokens = {name: {"id": name, "ids": [id], "tokens": [name]} for id, name in names.items()}
    template = {"type": "TemplateProcessing", "single": templates[0], "pair": templates[1], "special_tokens": tokens}
    return template if names else None
