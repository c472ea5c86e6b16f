"""Run any tokenizer that a `tokenizer.json` can describe, with the `tokenizers` library."""

from .engine import HuggingFaceEngine
