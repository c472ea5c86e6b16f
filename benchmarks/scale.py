"""Measure time and peak memory on ten times the corpus. The text repeats, but no cache lasts long enough to gain."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .measuring import joined_corpus, measure_command
from .timing import memory


def run(command: list[str]) -> tuple[float, int, int]:
    """Run a command. Return its seconds, and the peak memory of all its processes together and of the largest."""
    start, total, largest = time.perf_counter(), 0, 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            sizes = memory(process.pid)
            total, largest = max(total, sum(sizes)), max([largest, *sizes])
            time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - start, total, largest


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            once = joined_corpus(name, Path(scratch))
            (tenfold := Path(scratch, "tenfold.txt")).write_bytes(once.read_bytes() * 10)
            small, large = (run(measure_command(name, path, Path(scratch, name))) for path in (once, tenfold))
            print(
                f"{name}: {large[0] / small[0]:.1f} times the time and {large[1] / small[1]:.2f} times the memory; "
                f"{tenfold.stat().st_size / 1e6 / large[0]:.1f} MB/s; largest process {large[2] / 1e6:.0f} MB"
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ["qwen3", "xlm-roberta"])
