"""Rewrite a byte-level BPE from a rank file or a GGUF file as a `tokenizer.json`."""

import re

from ..engines.llama_cpp.splitting import PreTokenizer
from ..engines.ranks import RankEngine
from ..explain.bpe import every_merge
from ..text.pieces import to_alphabet
from .stages import BYTE_LEVEL, Json, added_token, bpe_file, byte_level_splitter


def from_ranks(engine: RankEngine) -> Json:
    ranked = {to_alphabet(piece): id for piece, id in sorted(engine.ranks.items(), key=lambda entry: entry[1])}
    spellings = [""] * engine.size
    for spelling, id in ranked.items():
        spellings[id] = spelling
    # minbpe's files may hold entries that no text encodes to. `ignore_merges` would wrongly make them reachable.
    unreachable = [id for id in range(engine.size) if not (spellings[id] or id in engine.special_ids)]
    unreachable = [id for id in unreachable if engine.piece(id) and engine.piece(id) not in engine.ranks]
    for id, piece in zip(unreachable, engine.pieces(unreachable), strict=True):
        spellings[id] = to_alphabet(piece)
    special = sorted(engine.special_ids)
    return bpe_file(spellings, every_merge(ranked, ranked), ignore_merges=not unreachable) | {
        "added_tokens": [
            added_token(piece.decode(), id) for id, piece in zip(special, engine.pieces(special), strict=True)
        ],
        "normalizer": {"type": "NFC"} if engine.facts.normalizer else None,
        "pre_tokenizer": byte_level_splitter(engine.pattern),
        "decoder": BYTE_LEVEL,
    }


def from_gguf(spellings: list[str], merges: list[tuple[str, str]], rules: PreTokenizer) -> Json:
    return bpe_file(spellings, merges, ignore_merges=bool(rules.whole_words)) | {
        "pre_tokenizer": byte_level_splitter(*map(_for_oniguruma, rules.patterns)),
        "decoder": BYTE_LEVEL,
    }


def _for_oniguruma(pattern: str) -> str:
    r"""Translate a pattern of the `regex` module into the dialect that `tokenizers` reads.

    >>> print(_for_oniguruma(r"[\p{L}--a-z]\xb5\Z"))
    [\p{L}&&[^a-z]]\x{b5}\z
    """
    pattern = re.sub(r"--(\[[^\]]*\]|[^\]]+)\]", r"&&[^\1]]", pattern).replace(r"\Z", r"\z")
    return re.sub(r"\\(?:U([0-9a-f]{8})|x([0-9a-f]{2}))", r"\\x{\1\2}", pattern)
