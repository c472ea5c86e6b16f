"""Measure the time and peak memory of loading a 5 GB GGUF file, beside loading a file of its header alone.

The file is sparse, so it takes no room on the disk. Its tokenizer is Llama 3's.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from .timing import report, timed

SIZE = 5 * 2**30
ROUNDS = 5
_WRITE = """import sys, numpy, tokenizers_registry
from tests.gguf_format.writing import from_ranks, write
values = from_ranks(tokenizers_registry.load("llama-3").engine, "llama-bpe")
write(sys.argv[1], **values)
write(sys.argv[2], tensor=numpy.zeros(8, numpy.float32), **values)"""
_LOAD = """import resource, sys, tokenizers_registry
assert tokenizers_registry.load(sys.argv[1]).encode("hello world") == [15339, 1917]
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header, model = Path(folder, "header.gguf"), Path(folder, "sha256-model")
        timed([sys.executable, "-c", _WRITE, str(header), str(model)])
        with model.open("r+b") as file:
            file.truncate(SIZE)
        rounds = [[timed([sys.executable, "-c", _LOAD, str(path)]) for path in (model, header)] for _ in range(ROUNDS)]
    report("load a 5 GB file, beside its header", *([pair[side][0] for pair in rounds] for side in (0, 1)))
    ours, baseline = (median(int(pair[side][1]) for pair in rounds) / 1024 for side in (0, 1))
    print(f"{'peak memory':46}{ours:10,.0f} MB   baseline {baseline:10,.0f} MB   {ours / baseline:.2f} times as much")


if __name__ == "__main__":
    main()
