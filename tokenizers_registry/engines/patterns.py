"""Split patterns that are known to be quick, to match every character, and never to join a word to the next space."""

from contextlib import AbstractContextManager
from functools import cache

from ..errors import FormatError, as_user_error, quoted
from ..sources import catalog

GPT2 = r"""'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"""
_MINBPE = (
    r"""'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+""",
    r"""'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,3}"""
    r"""| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+""",
)
QWEN_3_5 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
DEEPSEEK_V3 = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*|\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
)
"""Three regexes that are applied in turn. The last has literal line ends, as in DeepSeek's file."""
SEED_OSS = (
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1}| ?[^\\s\\p{L}\\p{N}\r\n]+"
    "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+"
)
LING_2 = r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
LONGCAT = (
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]+[\r\n]*"
    "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
    " ?[\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3000-\u3002\u300a\u300b\u300c\u300d\u3010\u3011]+",
    "[\u4e00-\u9fa5\u0800-\u4e00\uac00-\ud7ff]+",
)
WHOLE_TEXT = r"(?s:.+)"
"""A pattern that does not split at all. It is quick and matches everything, but lets tokens span spaces."""


@cache
def known() -> frozenset[str]:
    """Return the known patterns, in both tiktoken's syntax and that of `tokenizers`."""
    listed = (entry.options.get("pattern") for entry in catalog.entries().values())
    originals = {GPT2, *_MINBPE, *filter(None, listed)}
    return frozenset({*originals, *map(for_tokenizers, originals)})


def for_tokenizers(pattern: str) -> str:
    r"""Rewrite a known pattern for `tokenizers`, in whose syntax `}+` repeats a repeat and `$` ends any line.

    >>> print(for_tokenizers(r"\p{L}+|\p{N}{1,3}+|\s++$"))
    \p{L}+|\p{N}{1,3}|\s++\z
    """
    return pattern.replace("{1,3}+", "{1,3}").replace("+$", r"+\z")


def compiling(pattern: str) -> AbstractContextManager[None]:
    """Wrap a library's call that compiles a split pattern, so that a bad regex becomes a `FormatError`."""
    return as_user_error(f"The pattern {quoted(pattern)} is not a valid regex: {{reason}}. Correct it.", FormatError)
