"""The scripts that `building.py` times `train` and `extend` against. They import nothing of this project."""

import base64
import heapq
import json
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

O200K = (
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
    r"|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
Pair = tuple[str, str]


def on_rustbpe(corpus: str, size: str, output: str) -> None:
    """Train a BPE with rustbpe. Unlike `train`, this holds no text out and does not test its result."""
    import rustbpe

    trainer = rustbpe.Tokenizer()
    with open(corpus, encoding="utf-8") as lines:
        trainer.train_from_iterator((line.rstrip("\n") for line in lines), int(size), pattern=O200K)
    ranks = trainer.get_mergeable_ranks()
    Path(output).write_bytes(b"".join(b"%b %d\n" % (base64.b64encode(bytes(piece)), rank) for piece, rank in ranks))


def in_pure_python(corpus: str, size: str, output: str, base: str) -> None:
    """Extend a vocabulary in Python by the method of Purason et al. (2025), whose own package is on no registry.

    transformers loads the base and encodes every word, and a heap of pairs is merged in Python.
    """
    from transformers import AutoTokenizer

    backend = AutoTokenizer.from_pretrained(base).backend_tokenizer
    counts = Counter[tuple[str, ...]]()
    for line in Path(corpus).read_text(encoding="utf-8").splitlines():
        for word, _ in backend.pre_tokenizer.pre_tokenize_str(line):
            counts[tuple(token.value for token in backend.model.tokenize(word))] += 1
    file = json.loads(backend.to_str())
    ids = file["model"]["vocab"]
    ids |= {token["content"]: token["id"] for token in file["added_tokens"]}
    for pair in _merges(counts, int(size)):
        ids.setdefault("".join(pair), len(ids))
        file["model"]["merges"].append(pair)
    Path(output).mkdir()
    Path(output, "tokenizer.json").write_text(json.dumps(file), encoding="utf-8")


def _merges(counts: Counter[tuple[str, ...]], size: int) -> list[Pair]:
    words, times = [list(word) for word in counts], list(counts.values())
    pairs, places = Counter[Pair](), defaultdict[Pair, set[int]](set)
    for place, word in enumerate(words):
        for pair in pairwise(word):
            pairs[pair] += times[place]
            places[pair].add(place)
    heap = sorted((-count, pair) for pair, count in pairs.items())
    merges: list[Pair] = []
    while heap and len(merges) < size:
        count, best = heapq.heappop(heap)
        if pairs[best] != -count or not count:
            continue
        merges.append(best)
        changes = Counter[Pair]({best: count})
        for place in places.pop(best):
            word, at = words[place], 0
            while at < len(word) - 1:
                if (word[at], word[at + 1]) == best:
                    word[at : at + 2] = ["".join(best)]
                    before = [((word[at - 1], best[0]), (word[at - 1], word[at]))] if at else []
                    after = [((best[1], word[at + 1]), (word[at], word[at + 1]))] if word[at + 1 :] else []
                    for old, new in before + after:
                        changes[old] -= times[place]
                        changes[new] += times[place]
                        places[new].add(place)
                at += 1
        for pair, change in changes.items():
            pairs[pair] = 0 if pair == best else pairs[pair] + change
            heapq.heappush(heap, (-pairs[pair], pair))
    return merges


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    on_rustbpe(*arguments) if name == "rustbpe" else in_pure_python(*arguments)
