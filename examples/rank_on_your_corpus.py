"""Rank tokenizers on a file or folder: python examples/rank_on_your_corpus.py my-corpus.jsonl"""

import sys

from tokenloupe import leaderboard, measure

corpus = sys.argv[1] if sys.argv[1:] else "sample/th"
measure(["llama-3", "llama-4", "mistral-v3"], [corpus])
board = leaderboard([corpus], measure="bytes/token")
print(board[["rank", "tokenizer", "value", "lossless"]].to_string(index=False))
