"""Time `tokenloupe measure` with an empty store, beside its fastest rival. The arguments are the tokenizers.

BPEs run beside a script on gigatoken, on cc100 and FLORES joined. gigatoken has no WordPiece or Unigram, so those run
beside a script on tokie, on cc100 alone.
"""

import json
import sys
import tempfile
from pathlib import Path

from tokenizers_registry.sources import catalog
from tokenloupe.corpora import corpus_entries, open_corpus

from . import baselines
from .timing import report, timed


def is_bpe(name: str) -> bool:
    return catalog.entries()[name].algorithm == "BPE"


def joined_corpus(name: str, folder: Path) -> Path:
    """Write the corpus that this tokenizer is timed on as one text file."""
    families = ("cc100", "flores") if is_bpe(name) else ("cc100",)
    if not (path := folder / f"{'-'.join(families)}.txt").exists():
        pinned = [entry for entry in corpus_entries().values() if entry.name.split("/")[0] in families and entry.sha256]
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{document}\n" for entry in pinned for document in open_corpus(entry.name).documents())
    return path


def measure_command(name: str, corpus: Path, home: Path) -> list[str]:
    """Build a `measure` command with an empty home. The tokenizer is given by path, to avoid a new download."""
    path = catalog.entries()[name].source().path
    return [
        "env",
        f"TOKENLOUPE_HOME={home}",
        sys.executable,
        "-m",
        "tokenloupe",
        "measure",
        "--json",
        f"-t{path}",
        f"-c{corpus}",
    ]


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            corpus, entry = joined_corpus(name, Path(scratch)), catalog.entries()[name]
            peer = ("gigatoken_script" if is_bpe(name) else "tokie_script", entry.source().path)
            ours, theirs = [], []
            for turn in range(3):
                ours.append(timed(measure_command(name, corpus, Path(scratch, f"{name}-{turn}"))))
                theirs.append(timed(baselines.command(*peer, corpus)))
            (counts,), (expected,) = json.loads(ours[0][1]), json.loads(theirs[0][1])
            assert counts.items() >= expected.items(), (counts, expected)
            report(f"{name}, {counts['tokens']:,} tokens", *([taken for taken, _ in runs] for runs in (ours, theirs)))


if __name__ == "__main__":
    main(sys.argv[1:] or ["qwen3", "deepseek-v3", "o200k_base", "gpt2", "gemma-3", "xlm-roberta", "bert-base-cased"])
