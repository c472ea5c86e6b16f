"""Train a tokenizer on a corpus, and try it on a part that it never saw."""

from .algorithms import ALGORITHMS
from .run import MAX_VOCAB_SIZE, Trained, check_request, train

__all__ = ["ALGORITHMS", "MAX_VOCAB_SIZE", "Trained", "check_request", "train"]
