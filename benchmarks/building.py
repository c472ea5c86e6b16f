"""Time `train` beside rustbpe and `extend` beside a pure-Python method, and measure memory on ten times the text.

`python -m benchmarks.building [train|memory|extend] [LINES_OF_EACH_LANGUAGE]`
"""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from tokenizers_registry import load
from tokenizers_registry.sources import resolve
from tokenizers_registry.system import scratch_folder
from tokenloupe.corpora import open_corpus

from .timing import memory, report, timed

LANGUAGES = ("en", "de", "fr", "es", "ru", "hi", "el", "ar", "zh-Hans")
OURS = [sys.executable, "-m", "tokenloupe"]
BASELINES = [sys.executable, "-m", "benchmarks.building_baselines"]


def written(path: Path, languages: Sequence[str], lines: int, times: int = 1) -> str:
    documents = [text for code in languages for text in islice(open_corpus(f"cc100/{code}").documents(), lines)]
    path.write_text("".join(f"{document}\n" for document in documents) * times, encoding="utf-8")
    return str(path)


def training(corpus: str, folder: Path) -> list[str]:
    return [*OURS, "train", "-c", corpus, "--vocab-size", "32000", "-o", str(folder / "mine.json")]


def train(folder: Path, lines: int) -> None:
    corpus = written(folder / "corpus.txt", LANGUAGES, lines)
    script = [*BASELINES, "rustbpe", corpus, "32000", str(folder / "theirs.tiktoken")]
    ours, theirs = zip(*((timed(training(corpus, folder))[0], timed(script)[0]) for _ in range(3)), strict=True)
    report(f"train 32,000 ids on {Path(corpus).stat().st_size / 1e6:.1f} MB", ours, theirs)


def peak_memory(folder: Path, lines: int) -> None:
    """Compare peak memory on two corpora. The larger repeats the smaller, so their distinct words are the same."""
    for name in ("train", "extend"):
        peaks = []
        for times in (1, 10):
            corpus = written(folder / "corpus.txt", LANGUAGES[:4], lines, times)
            extending = [*OURS, "extend", "-t", "qwen3", "-c", corpus, "--add", "4000", "-o", str(folder / "out")]
            command = training(corpus, folder) if name == "train" else [*extending, "--workers", "1", "--no-rank"]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                peak = 0
                while process.poll() is None:
                    peak = max(peak, sum(memory(process.pid)))
                    time.sleep(0.05)
            assert process.returncode == 0
            peaks.append(peak)
            print(f"{name} on {Path(corpus).stat().st_size / 1e6:.0f} MB: at most {peak >> 20:,} MB", flush=True)
        print(f"{name}: {peaks[1] / peaks[0]:.2f} times the memory for ten times the text")


def extend(folder: Path, lines: int) -> None:
    """Time `extend` beside the baseline. Only ours checks and reports on its result, a fixed cost for any corpus."""
    runs = [(["el"], "ell_Grek", []), (["hi"], "hin_Deva", ["--pattern", "o200k"]), (["el", "ru", "bg"], "", [])]
    for codes, flores, options in runs:
        corpus, name = written(folder / "corpus.txt", codes, lines), "+".join(codes)
        ours, theirs = folder / f"ours-{name}", folder / f"theirs-{name}"
        our_time, printed = timed(
            [*OURS, "extend", "-t", "qwen3", "-c", corpus, "--add", "4000", "-o", str(ours), "--json", *options]
        )
        assert json.loads(printed)["added"] == 4000
        their_time, _ = timed([*BASELINES, "extend", corpus, "4000", str(theirs), str(resolve("qwen3", {}).path)])
        report(f"extend qwen3 on cc100/{name} {' '.join(options)}", [our_time], [their_time])
        if flores:
            sentences = list(open_corpus(f"flores/{flores}").documents())
            base, new, peer = (sum(map(load(spec).count, sentences)) for spec in ("qwen3", ours, theirs))
            print(f"flores/{flores}: {base:,} tokens become {new:,}; baseline {peer:,}")


def main(which: str = "", lines: str = "10000") -> None:
    for name, benchmark in {"train": train, "memory": peak_memory, "extend": extend}.items():
        if which in {"", name}:
            with scratch_folder() as folder:
                benchmark(folder, int(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
