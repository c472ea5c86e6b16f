"""The base is the tokenizer that is extended. It is rewritten as a `tokenizer.json`, whatever its format."""

import json
from functools import cache

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.exporting import (
    Json,
    is_byte_level,
    is_known_pattern,
    plain_runner,
    single_regex,
    tokenizer_json_of,
)
from tokenizers_registry.notices import Argument, UseTokenizer
from tokenizers_registry.sources import Source
from tokenizers_registry.text import WORD_MARKER, to_alphabet

from .patterns import Pattern
from .words import Splitting

ODD_TEXTS = (
    "Hello, world! It's 12345.67 o'clock.",
    "  two  spaces,\ttabs\t\tand\r\nline ends \n\n   ",
    "def f(x):\n" + " " * 40 + "return {x: 'a'}\n",
    "naïve e\u0301 ﬁn 你好，世界 नमस्ते ሰላም 👩‍👩‍👧 \x00",
)
"""Texts on which two libraries are most likely to differ."""
_MOST_DIFFERING = 0.01
_MARKED_WORD = r"▁?[\p{L}\p{M}\x{200c}\x{200d}]+|▁?[^▁\s\p{L}\p{M}\p{N}]+"
"""The words that SentencePiece trains on: no token joins letters to symbols, or contains a digit."""


class Base:
    def __init__(self, source: Source) -> None:
        self.tokenizer = tokenizer = Tokenizer(source)
        try:
            self.file = tokenizer_json_of(tokenizer)
            self.rewritten = plain_runner(tokenizer, self.file)
        except UserError as error:
            fix = UseTokenizer("Choose a byte-level or SentencePiece BPE, such as {}.", ["llama-3"])
            raise UserError(f"{tokenizer.name} cannot be extended.", error, fix) from error

    def splitter(self, pattern: Pattern | None) -> Json:
        """Return the extended tokenizer's pre-tokenizer: the pattern's if one is given, or else the base's."""
        if not pattern:
            return self.file.get("pre_tokenizer") or {}
        if not self.takes_a_pattern:
            reason = "adds a space to each word" if is_byte_level(self.tokenizer) else "is a SentencePiece BPE"
            raise UserError(
                f"{self.tokenizer.name} {reason}, so it takes no split pattern.", Argument("Do without {}.", "pattern")
            )
        return pattern.splitter()

    @property
    def takes_a_pattern(self) -> bool:
        adds_space = '"add_prefix_space": true' in json.dumps(self.file.get("pre_tokenizer"))
        return is_byte_level(self.tokenizer) and not adds_space

    def splitting(self, splitter: Json) -> Splitting:
        """Describe how text is split into the words to learn from, under the pre-tokenizer `splitter`."""
        is_local = self.tokenizer.engine.words_are_independent
        if splitter != self.splitter(None):
            is_local = is_local and is_known_pattern(single_regex(splitter))
        steps = [splitter] if splitter else []
        if not is_byte_level(self.tokenizer):
            steps.append({"type": "Split", "pattern": {"Regex": _MARKED_WORD}, "behavior": "Removed", "invert": True})
        stages = {
            "normalizer": self.file.get("normalizer"),
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        }
        return Splitting(json.dumps(stages), [token["content"] for token in self.file["added_tokens"]], is_local)

    def ids_within_text(self, text: str) -> list[int]:
        """Encode a text without the marker or space that the base may put at the start of an input."""
        spelling = to_alphabet(text.encode()) if is_byte_level(self.tokenizer) else text.replace(" ", WORD_MARKER)
        return [token.id for token in self.rewritten.model.tokenize(spelling)]

    def differences(self, sample: list[str]) -> list[str]:
        """Compare the rewritten base with the original. Return a notice for a few differences, and raise for many."""
        texts = [*sample, *ODD_TEXTS]
        with self.tokenizer.failures_explained():
            expected = self.tokenizer.engine.encode_many(texts).lists()
        found = self.rewritten.encode_batch_fast(texts, add_special_tokens=False)
        differing = [text for text, ids, other in zip(texts, expected, found, strict=True) if ids != other.ids]
        if not differing:
            return []
        cause = f"As a tokenizer.json, {self.tokenizer.name} gives other ids than its own files"
        fix = "Give the model's own tokenizer.json as the base, if it has one."
        if len(set(differing) - set(ODD_TEXTS)) > _MOST_DIFFERING * len(sample):
            raise UserError(f"{cause} for too much of this corpus, such as {quoted(differing[0])}.", fix)
        # A notice may be stored, so it does not quote the corpus.
        such_as = f", such as {quoted(differing[-1])}" if differing[-1] in ODD_TEXTS else ""
        return [f"{cause} for {len(differing):,} of the {len(texts):,} texts that were tried{such_as}. {fix}"]


base_of = cache(Base)
"""Loads a base only once in the worker process, which ends with its run."""
