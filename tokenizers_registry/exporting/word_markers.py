"""Rewrite a SentencePiece BPE, which spells entries in characters and marks the start of each word."""

import base64
import re
from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any

from ..engines.added_tokens import AddedTokensEngine
from ..engines.sentence_piece import CONTROL, NORMAL, UNKNOWN, USER_DEFINED, SentencePieceEngine
from ..explain.bpe import every_merge
from ..text.pieces import WORD_MARKER
from .stages import Json, added_token, bpe_file


def from_sentence_piece(engine: SentencePieceEngine) -> Json:
    proto = engine.proto
    spellings, types = [entry.piece for entry in proto.pieces], [entry.type for entry in proto.pieces]
    user_defined = {spellings[id]: id for id, kind in enumerate(types) if kind == USER_DEFINED}
    # As added tokens, runs of markers would not match runs of spaces. Merges that add one marker at a time do.
    runs = list(takewhile(user_defined.__contains__, (WORD_MARKER * length for length in count(2))))
    merges = [(run[:-1], WORD_MARKER) for run in reversed(runs)]
    merges += merges_by_score(spellings, types, [entry.score for entry in proto.pieces])
    marks_first = proto.normalizer_spec.add_dummy_prefix
    file = marked_file(spellings, merges, engine.unknown_id, proto.trainer_spec.byte_fallback, marks_first)

    symbols = {spelling: id for spelling, id in user_defined.items() if spelling not in runs}
    file["added_tokens"] = [
        *(added_token(spellings[id], id) for id, kind in enumerate(types) if kind in (CONTROL, UNKNOWN)),
        *(added_token(symbol, id, False, marks_first or WORD_MARKER in symbol) for symbol, id in symbols.items()),
    ]
    steps = file["normalizer"]["normalizers"]
    steps[:0] = _normalizers(proto.normalizer_spec)
    if marks_first and symbols:
        # The library normalizes an added token too, and would then find it only after a space.
        steps.append(_replace("Regex", rf"\A{WORD_MARKER}(?=(?:{'|'.join(map(re.escape, symbols))})\z)", ""))
    return file


def with_side_tokens(engine: AddedTokensEngine, own: SentencePieceEngine) -> Json:
    """Rewrite the model `own` with the tokens that its side files add, which may change where markers are put."""
    file = from_sentence_piece(own)
    listed = {token["id"]: token for token in file["added_tokens"]}
    listed |= {id: token._replace(normalized=False)._asdict() for id, token in engine.tokens.items()}
    file["added_tokens"] = list(listed.values())
    token = next(iter(engine.tokens.values()))
    if engine.encode(f"{token.content}a", False)[1:].tolist() != own.encode("a", True).tolist():
        # Follow transformers, which unlike sentencepiece adds no marker to a text that starts with a space.
        steps = _normalizers(own.proto.normalizer_spec)
        file["normalizer"] = {"type": "Sequence", "normalizers": steps} if steps else None
        file["pre_tokenizer"] = {
            "type": "Metaspace",
            "replacement": WORD_MARKER,
            "prepend_scheme": "first",
            "split": False,
        }
    return file


def merges_by_score(spellings: list[str], types: Sequence[int], scores: Sequence[float]) -> list[tuple[str, str]]:
    """Order the merges by score. In a tie the longer left part wins, because sentencepiece merges leftmost first."""
    score_of = {
        spelling: score for spelling, kind, score in zip(spellings, types, scores, strict=True) if kind == NORMAL
    }
    return sorted(every_merge(score_of, score_of), key=lambda pair: (-score_of[pair[0] + pair[1]], -len(pair[0])))


def marked_file(
    spellings: list[str], merges: list[tuple[str, str]], unknown_id: int | None, byte_fallback: bool, marks_first: bool
) -> Json:
    normalizers = [_replace("String", " ", WORD_MARKER)]
    decoders: list[Json] = [_replace("String", WORD_MARKER, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if marks_first:
        normalizers.insert(0, {"type": "Prepend", "prepend": WORD_MARKER})
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    unknown = None if unknown_id is None else spellings[unknown_id]
    return bpe_file(spellings, merges, unk_token=unknown, fuse_unk=True, byte_fallback=byte_fallback) | {
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "decoder": {"type": "Sequence", "decoders": decoders},
    }


def _normalizers(spec: Any) -> list[Json]:
    steps: list[Json] = []
    if spec.precompiled_charsmap:
        steps.append(
            {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(spec.precompiled_charsmap).decode()}
        )
    if spec.remove_extra_whitespaces:
        steps += [_replace("Regex", " {2,}", " "), _replace("Regex", r"\A | \z", "")]
    return steps


def _replace(kind: str, pattern: str, content: str) -> Json:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}
