"""Time `lengths --chat` and `check` as whole processes, beside transformers' batched `apply_chat_template`."""

import json
import sys
import tempfile
from pathlib import Path

from tokenizers_registry import load
from tokenloupe.corpora import corpus_entries, open_corpus

from .lengths import write_rows
from .scale import run
from .timing import report, timed

SCRIPT = """
import json, sys
from transformers import AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
chats = [json.loads(line)["messages"] for line in open(sys.argv[2], encoding="utf-8")]
print(sum(map(len, tokenizer.apply_chat_template(chats, return_dict=False))))
"""


def main(rows: int = 20_000, repeats: int = 2) -> None:
    pinned = [name for name, entry in corpus_entries().items() if name.startswith("cc100/") and entry.sha256]
    lines = [line for name in pinned for line in open_corpus(name).documents()]
    with tempfile.TemporaryDirectory() as scratch:
        write_rows(path := Path(scratch, "chats.jsonl"), lines, rows, chat=True)
        ours = ["-t", "qwen3", "-c", str(path), "--json"]
        check = [sys.executable, "-m", "tokenloupe", "check", *ours, "--limit", "100000"]
        check += ["--allow", "duplicate", "--allow", "special_token_in_text", "--keep", f"{scratch}/clean.jsonl"]
        commands = {
            "script": [sys.executable, "-c", SCRIPT, str(load("qwen3").source.path), str(path)],
            "lengths --chat": [sys.executable, "-m", "tokenloupe", "lengths", "--chat", *ours],
            "check --keep": check,
        }
        runs = [{name: timed(command) for name, command in commands.items()} for _ in range(repeats)]
        assert json.loads(runs[0]["lengths --chat"][1])[0]["tokens"] == int(runs[0]["script"][1])
        for name in list(commands)[1:]:
            report(f"{name}, {rows:,} chats", (run[name][0] for run in runs), (run["script"][0] for run in runs))

        _, memory, _ = run(check)
        write_rows(path, lines, 10 * rows, chat=True)
        _, more_memory, _ = run(check)
        print(f"check, ten times the rows: {more_memory / memory:.2f} times the memory ({more_memory >> 20:,} MB)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
