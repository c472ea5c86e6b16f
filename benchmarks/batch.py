"""Time `encode_batch` beside each publisher's own batch call, on web text in four languages.

Both give lists of ids, and both have seen the texts once before they are timed.
"""

import sys
import time
from collections.abc import Callable
from itertools import islice

import sentencepiece
import tiktoken
import tokenizers

from tokenizers_registry import Tokenizer, load
from tokenloupe.corpora import open_corpus

from .timing import report

Encode = Callable[[list[str]], list[list[int]]]


def publishers_call(tokenizer: Tokenizer) -> Encode:
    path, engine = str(tokenizer.files[0]), vars(tokenizer.engine)
    if tokenizer.format == "sentencepiece":
        return sentencepiece.SentencePieceProcessor(path).encode
    if tokenizer.format == "tiktoken":
        own = tiktoken.Encoding("", pat_str=engine["pattern"], mergeable_ranks=engine["ranks"], special_tokens={})
        return own.encode_ordinary_batch
    library = tokenizers.Tokenizer.from_file(path)
    return lambda texts: [encoding.ids for encoding in library.encode_batch_fast(texts, add_special_tokens=False)]


def milliseconds(encode: Encode, batches: list[list[str]]) -> float:
    start = time.perf_counter()
    for batch in batches:
        encode(batch)
    return 1000 * (time.perf_counter() - start)


def main(*names: str) -> None:
    corpora = [list(islice(open_corpus(f"cc100/{code}").documents(), 4000)) for code in ("de", "it", "ru", "zh-Hans")]
    shapes = {
        "lines, 1,000 a call": [lines[at : at + 1000] for lines in corpora for at in range(0, len(lines), 1000)],
        "pages, in one call": [
            ["\n".join(lines[at : at + 40]) for lines in corpora for at in range(0, len(lines), 40)]
        ],
    }
    for name in names or ("o200k_base", "qwen3", "gpt2", "bert-base-cased", "xlm-roberta", "mistral-v3"):
        tokenizer = load(name)
        theirs = publishers_call(tokenizer)
        for shape, batches in shapes.items():
            assert list(map(tokenizer.encode_batch, batches)) == list(map(theirs, batches))
            runs = [(milliseconds(tokenizer.encode_batch, batches), milliseconds(theirs, batches)) for _ in range(3)]
            report(f"{name}, {shape}", *zip(*runs, strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
