"""Compare how two tokenizers decode the same ids."""

from itertools import compress

from tokenizers_registry.errors import shortened
from tokenizers_registry.text import is_fragment

from .pair import Difference, NotCompared, Outcome, Pair

_PLAIN = ["Hello there", "the tide"]
_RUN = 200
_LONGEST = 60


def compare_decoding(pair: Pair, texts: list[str]) -> Outcome:
    """Compare the decoding of these texts' tokens, and of every entry that the two tokenizers share.

    Special tokens and stray bytes are left out: each format shows them in a way of its own, which no file can change.
    """
    if any(side.tokenizer.format == "gguf" and side.tokenizer.algorithm == "WordPiece" for side in pair.sides):
        return NotCompared("llama.cpp's clean-up of a WordPiece's spaces is not followed")
    special = {*pair.first.special.values(), *pair.second.special.values()}
    rows = enumerate(zip(pair.first.meanings, pair.second.meanings, strict=False))
    shared = {id: one for id, (one, other) in rows if one and one == other and id not in special}
    lists = [ids for ids in pair.first.encode_plain(_PLAIN + texts).lists() if ids and all(id in shared for id in ids)]
    whole = [id for id, meaning in shared.items() if meaning.isascii() or not is_fragment(meaning)]
    # The texts above already cover the start of a text, so each run of ids starts with an ordinary word.
    opening = [id for id in whole[:2000] if shared[id].strip().isalpha()][-1:]
    runs = [opening + whole[start : start + _RUN] for start in range(0, len(whole), _RUN)]
    if not lists + runs:
        return NotCompared("the two have no ids in common")
    found = _differing(pair, lists)[:1]
    if not found and (found := _differing(pair, runs)[:1]):
        found = _differing(pair, [[*opening, id] for id in found[0]])[:1] or found
    if not found:
        return None
    one, other = (repr(shortened(side.tokenizer.decode(found[0]), _LONGEST)) for side in pair.sides)
    return Difference(one, other, f"the ids {shortened(', '.join(map(str, found[0])), _LONGEST)}")


def _differing(pair: Pair, lists: list[list[int]]) -> list[list[int]]:
    one, other = (side.decode(lists) for side in pair.sides)
    return list(compress(lists, map(str.__ne__, one, other)))
