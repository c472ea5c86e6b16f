"""Anything that a `tokenizer.json` can describe, run by the `tokenizers` library."""

from .engine import HuggingFaceEngine

__all__ = ["HuggingFaceEngine"]
