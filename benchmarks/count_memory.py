"""Measure the peak memory of `count` and `cut` on a CSV with no spaces. The aim is at most 2.5 times that on "hello".

python -m benchmarks.count_memory [SPEC] [MEGABYTES…]
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path


def write_csv(path: Path, size: int) -> None:
    """Write a CSV file of about `size` bytes, whose rows never repeat."""
    draw = random.Random(0)
    with path.open("w") as file:
        while size > 0:
            name = "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=draw.randint(3, 9)))
            size -= file.write(f"{draw.getrandbits(24)},{name},{draw.random():.5f},{draw.getrandbits(48):x}\n")


def peak(*arguments: str | Path) -> float:
    """Run one command, and return its peak memory in megabytes."""
    process = subprocess.Popen([sys.executable, "-m", "tokenloupe", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(spec: str = "qwen3", *megabytes: str) -> None:
    commands = [["count"], ["cut", "-n", "100", "--file"], ["cut", "-n", "100", "--tail", "--file"]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        path.write_text("hello")
        baselines = [peak(*command, path, "-t", spec) for command in commands]
        for size in megabytes or ("4", "40"):
            write_csv(path, int(float(size) * 10**6))
            for command, baseline in zip(commands, baselines, strict=True):
                what, ours = (
                    f"{' '.join(command[:4]).removesuffix(' --file')}, {size} MB",
                    peak(*command, path, "-t", spec),
                )
                print(f"{what:30}{ours:7,.0f} MB   hello {baseline:7,.0f} MB   {ours / baseline:.2f} times", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
