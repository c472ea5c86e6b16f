"""Time `diff` on two tokenizers of about 150,000 entries, beside just loading both. Each round is a new process."""

import json
import sys
import tempfile
from pathlib import Path

from tokenizers_registry import load

from .timing import report, timed

ROUNDS = 3
_CONVERT = """import pathlib, sys
from tests.gguf_format.writing import from_tokenizer_json, write
write(sys.argv[2], **from_tokenizer_json(pathlib.Path(sys.argv[1]), "qwen2"))"""
_RUN = """import sys, time, tokenizers_registry, tokenloupe
start = time.perf_counter()
pair = [tokenizers_registry.load(spec) for spec in sys.argv[1:]]
loaded = time.perf_counter()
tokenloupe.diff(*pair)
print([1000 * (time.perf_counter() - start), 1000 * (loaded - start)])"""


def main() -> None:
    original = load("qwen3").files[0]
    with tempfile.TemporaryDirectory() as folder:
        converted, damaged = Path(folder, "qwen3.gguf"), Path(folder, "lost-merge.json")
        timed([sys.executable, "-c", _CONVERT, str(original), str(converted)])
        data = json.loads(original.read_bytes())
        del data["model"]["merges"][5000]
        damaged.write_text(json.dumps(data))
        pairs = {
            "qwen3 and a copy that lost a merge": ["qwen3", str(damaged)],
            "qwen3 and its GGUF": ["qwen3", str(converted)],
            "qwen3 and qwen, a rank file": ["qwen3", "qwen"],
            "qwen3 and glm-4.5, which are unrelated": ["qwen3", "glm-4.5"],
        }
        for title, specs in pairs.items():
            rounds = [json.loads(timed([sys.executable, "-c", _RUN, *specs])[1]) for _ in range(ROUNDS)]
            report(title, *zip(*rounds, strict=True))


if __name__ == "__main__":
    main()
