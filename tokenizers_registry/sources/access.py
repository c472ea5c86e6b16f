"""Limit what a caller may reach when it names a tokenizer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Access:
    """A caller's permissions. The defaults suit the command line and Python, where the caller owns the machine."""

    paths: bool = True
    """Whether a SPEC may be a path."""
    owner: bool = True
    """Whether the caller may use the owner's Hub token, Hub cache and kept tokenizers."""
    max_bytes: int | None = None
    """The most bytes that a tokenizer's downloaded or unpacked files may have, or None for no limit."""


OWNER = Access()
