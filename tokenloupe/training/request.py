"""The description of a tokenizer to train or extend."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers_registry.sources import Source

from .patterns import Pattern

MAX_VOCAB_SIZE = 500_000


@dataclass(frozen=True)
class TrainingRequest:
    algorithm: str
    size: int
    """The number of ids, special tokens included. With a `base`, the number of tokens to learn."""
    base: Source | None = None
    """The tokenizer whose merges are continued."""
    pattern: Pattern | None = None
    special: Sequence[str] = ()
