"""Measure how the time and memory of `lengths` grow with ten times the rows, for texts and for conversations."""

import json
import random
import sys
import tempfile
from pathlib import Path

from .scale import run
from .timing import english


def write_rows(path: Path, lines: list[str], rows: int, chat: bool) -> None:
    """Write rows that each join random lines, so that no two are alike."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(rows):
            texts = chance.choices(lines, k=2 * chance.randint(1, 4))
            messages = [{"role": ("user", "assistant")[turn % 2], "content": text} for turn, text in enumerate(texts)]
            print(json.dumps({"messages": messages} if chat else {"text": " ".join(texts)}), file=file)


def main(rows: int) -> None:
    lines = english().split("\n")
    with tempfile.TemporaryDirectory() as scratch:
        for name, chat, fewer in [("llama-3", False, 1), ("llama-3", True, 10), ("qwen3", True, 10)]:
            runs = []
            for count in (rows // fewer, 10 * rows // fewer):
                write_rows(path := Path(scratch, "rows.jsonl"), lines, count, chat)
                command = [sys.executable, "-m", "tokenloupe", "lengths", "-t", name, "-c", str(path)]
                runs.append(run(command + ["--chat"] * chat))
            (seconds, memory, _), (more_seconds, more_memory, _) = runs
            print(
                f"{name}{' --chat' * chat}, {rows // fewer:,} rows and {count:,}: {more_seconds / seconds:.1f} times "
                f"the time and {more_memory / memory:.2f} times the memory; {count / more_seconds:,.0f} rows/s"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
