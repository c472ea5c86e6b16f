"""Measure `check --embeddings` on a matrix of 1.2 GB, beside `check` without it. Each runs as its own process."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from tokenizers_registry import load

from .timing import report, timed

ROWS, WIDTH = 151_936, 4096
"""The shape of Qwen3-8B's embedding matrix, which is stored in bfloat16."""
_RUN = """import resource, sys, tokenloupe
tokenloupe.check(sys.argv[1], embeddings=len(sys.argv) > 2)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))"""


def _write_weights(path: Path) -> None:
    tensor = {"dtype": "BF16", "shape": [ROWS, WIDTH], "data_offsets": [0, 2 * ROWS * WIDTH]}
    header = json.dumps({"model.embed_tokens.weight": tensor}).encode()
    rows = (np.random.default_rng(0).normal(size=(ROWS // 128, WIDTH)).astype(np.float32).view(np.uint32) >> 16).astype(
        "<u2"
    )
    with path.open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.writelines(rows.tobytes() for _ in range(128))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in load("qwen3").files:
            shutil.copy(path, folder)
        _write_weights(Path(folder, "model.safetensors"))
        (time, memory), (plain_time, plain_memory) = (
            timed([sys.executable, "-c", _RUN, folder, *flag]) for flag in (["embeddings"], [])
        )
    report("check with 1.2 GB of embeddings", [time], [plain_time])
    print(f"peak memory: {float(memory):,.0f} MB, and {float(plain_memory):,.0f} MB without them")


if __name__ == "__main__":
    main()
