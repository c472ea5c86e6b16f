"""Explain why a text was split as it was, by replaying each algorithm from the tokenizer's tables."""
