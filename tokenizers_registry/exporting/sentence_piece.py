"""Write a BPE that marks its words as a SentencePiece model, from which llama.cpp's converter takes the scores."""

import base64
import re
from typing import Any

from ..chat.template import spelling_of
from ..errors import as_user_error
from ..text.pieces import WORD_MARKER
from .stages import Json

_BYTE = re.compile(r"<0x[0-9A-F]{2}>")


def sentence_piece_of(file: Json, config: Json, runner: Any) -> Any:
    """Return a `SentencePieceProcessor` with the entries of a `tokenizer.json` whose model lists every id.

    sentencepiece has no list of merges. It joins the two neighbours that make the entry with the best score, so each
    entry is scored by its first merge. `runner` encodes as `file` does. Compare the two, since a `tokenizer.json` can
    describe more than a SentencePiece model can.
    """
    import sentencepiece
    from sentencepiece import sentencepiece_model_pb2

    model, proto = file["model"], sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    ids, entry = model["vocab"], proto.SentencePiece
    ranks = {made: rank for rank, made in enumerate(dict.fromkeys(map("".join, model["merges"])))}
    types = {
        token["content"]: entry.CONTROL if token["special"] else entry.USER_DEFINED for token in file["added_tokens"]
    }
    if model.get("byte_fallback"):
        types |= dict.fromkeys(filter(_BYTE.fullmatch, ids), entry.BYTE)
    types[model.get("unk_token")] = entry.UNKNOWN
    for spelling in sorted(ids, key=ids.get):
        proto.pieces.add(piece=spelling, score=-ranks.get(spelling, len(ranks)), type=types.get(spelling, entry.NORMAL))

    trainer = proto.trainer_spec
    trainer.model_type, trainer.vocab_size = trainer.BPE, len(ids)
    trainer.byte_fallback = bool(model.get("byte_fallback"))
    for role in ("unk", "bos", "eos", "pad"):
        spelling = model.get("unk_token") if role == "unk" else spelling_of(config.get(f"{role}_token"))
        setattr(trainer, f"{role}_id", ids.get(spelling, -1))
        if spelling in ids:
            setattr(trainer, f"{role}_piece", spelling)
    _describe_normalizer(proto.normalizer_spec, file.get("normalizer") or {}, runner)
    with as_user_error("sentencepiece refuses its entries ({reason})."):
        return sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())


def _describe_normalizer(spec: Any, normalizer: Json, runner: Any) -> None:
    """Fill in SentencePiece's settings. Files say in many ways how they treat spaces, so that is found by trying."""

    def spelt(text: str) -> str:
        return "".join(runner.encode(text, add_special_tokens=False).tokens)

    spec.name = "identity"
    spec.add_dummy_prefix = spelt("a").startswith(WORD_MARKER)
    spec.remove_extra_whitespaces = spelt("a  b") == spelt("a b")
    for step in normalizer.get("normalizers", [normalizer]):
        if table := step.get("precompiled_charsmap"):
            spec.name, spec.precompiled_charsmap = "user_defined", base64.b64decode(table)
