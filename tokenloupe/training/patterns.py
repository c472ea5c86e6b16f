"""Find the pattern by which a byte-level BPE splits text into words: by name, from a tokenizer, or as a regex."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tokenizers_registry import Tokenizer, UnknownNameError, UserError
from tokenizers_registry.errors import as_user_error, quoted
from tokenizers_registry.exporting import GPT2_PATTERN, Json, byte_level_splitter, is_byte_level, tokenizer_json_of
from tokenizers_registry.sources import Source, catalog

NAMES = {"o200k": "o200k_base", "digits": "mistral-tekken", "cl100k": "cl100k_base", "gpt2": "gpt2"}
"""The tokenizer behind each name. `digits` keeps marks in words as `o200k` does, but splits every digit."""
_LIKE_A_SPEC = re.compile(r"[\w~/.@:-][\w~/.@: -]*(\+\d+)?( \(\d+\))?|[A-Z]:\\.+")
"""Matches a name, a Hub id or a path. As a regex, such text would match only itself, so it is never meant as one."""


class Pattern(NamedTuple):
    name: str
    regex: str = ""
    lender: Source | None = None
    """The tokenizer whose files hold the pattern, if there is no `regex`."""

    def splitter(self) -> Json:
        """Return the pattern as the pre-tokenizer of a `tokenizer.json`."""
        if not self.lender:
            return byte_level_splitter(self.regex)
        tokenizer = Tokenizer(self.lender)
        if not (tokenizer.algorithm == "BPE" and is_byte_level(tokenizer)):
            raise UserError(f"{self.name} is not a byte-level BPE, so it has no pattern to borrow. {_advice()}")
        return dict(tokenizer_json_of(tokenizer)["pre_tokenizer"])


def named_pattern(name: str) -> Pattern | None:
    """Return the pattern of that name, if it is known without reading a tokenizer's files."""
    lender = NAMES.get(name.lower(), name.lower())
    entry = catalog.entries().get(lender)
    regex = GPT2_PATTERN if lender == "gpt2" else entry and entry.options.get("pattern")
    return Pattern(name, regex) if regex else None


def find_pattern(text: str | None, source_of: Callable[[str], Source]) -> Pattern | None:
    """Return the pattern that a name, a SPEC or a regex stands for, or None if the text is empty."""
    if not text:
        return None
    if named := named_pattern(text.strip()):
        return named
    if _LIKE_A_SPEC.fullmatch(text):
        try:
            return Pattern(text, lender=source_of(text))
        except UnknownNameError as error:
            raise UserError(f"There is no pattern {quoted(text)}. {_advice()}") from error
    import tokenizers

    with as_user_error(f"The pattern {quoted(text)} is not a valid regex: {{reason}}. Correct it."):
        tokenizers.Regex(text)
    return Pattern("your regex", text)


def _advice() -> str:
    return f"Give one of {', '.join(NAMES)}, a byte-level tokenizer such as qwen3, or a regex."
