"""Time `tokenloupe count` on a short text, beside a bare tiktoken script. The aim is at most 1.5 times as long."""

import os
import sys

from tokenizers_registry import load

from .timing import report, timed

TEXT = "The morning train was late again, so we walked along the river."
BARE = "import sys, tiktoken; print(len(tiktoken.get_encoding('o200k_base').encode_ordinary(sys.argv[1])))"


def main(rounds: int = 15) -> None:
    # Our copy of the rank file has the name under which tiktoken caches it, so neither downloads.
    environment = os.environ | {"TIKTOKEN_CACHE_DIR": str(load("o200k_base").source.path.parent)}
    environment.pop("TOKENLOUPE_TOKENIZER", None)
    commands = [[sys.executable, "-m", "tokenloupe", "count", "--text", TEXT], [sys.executable, "-c", BARE, TEXT]]
    runs = [[timed(command, environment) for command in commands] for _ in range(rounds)]
    if len({output for run in runs for _, output in run}) != 1:
        sys.exit("The counts differ.")
    report("tokenloupe count, a short text", (ours for (ours, _), _ in runs), (bare for _, (bare, _) in runs))


if __name__ == "__main__":
    main()
