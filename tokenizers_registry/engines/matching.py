"""Ask tiktoken's regex engine about characters. It has its own Unicode version, and knows each character's age."""

from functools import cache

import tiktoken


def matched(pattern: str, text: str) -> str:
    """Return all the pattern's matches in a text, joined.

    >>> matched(r"\\p{L}", "a1b")
    'ab'
    """
    return bytes(_encoding(pattern).encode_ordinary(text)).decode()


@cache
def _encoding(pattern: str) -> tiktoken.Encoding:
    """Build a tiktoken encoding whose tokens are the bytes of whatever the pattern matches."""
    return tiktoken.Encoding(
        pattern, pat_str=pattern, mergeable_ranks={bytes([byte]): byte for byte in range(256)}, special_tokens={}
    )
