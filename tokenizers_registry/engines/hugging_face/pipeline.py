"""Inspect the stages of a `tokenizers` pipeline, to find out which shortcuts are exact for it."""

import json
import math
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import tokenizers

from ...text.pieces import BYTE_PIECE, WORD_MARKER, from_alphabet, to_alphabet
from .. import patterns
from ..base import Facts, library_call

Stage = dict[str, Any]

BULK = 50_000
"""From this many characters on, a faster path repays the time that it takes to set up."""
_LOCAL_NORMALIZERS = {"NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "BertNormalizer", "Precompiled"}
_PLAIN_NAMES: dict[str, str] = {
    "BertPreTokenizer": "at white space and punctuation",
    "ByteLevel": "into bytes",
    "Digits": "at digits",
    "Lowercase": "lower case",
    "Metaspace": "spaces become word markers",
    "Prepend": "add a prefix",
    "Punctuation": "at punctuation",
    "Strip": "trim white space",
    "StripAccents": "strip accents",
    "Whitespace": "at white space and symbols",
    "WhitespaceSplit": "at white space",
}
_WHITE_SPACE_SPLITTERS = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_WITHIN_WORDS = {r"\p{N}", *patterns.DEEPSEEK_V3[:2]}
"""Regexes that neither match a space nor look past their match."""
_WORD_PATTERNS = {patterns.QWEN_3_5, patterns.DEEPSEEK_V3[2], patterns.SEED_OSS, patterns.LING_2}
"""Patterns that are quick and split before every space, like the known ones, but may leave characters unmatched."""
_HARMLESS_REGEXES = {" ", r" {2,}", r"\s+", r"\s", r" +", r"\n", *patterns.LONGCAT, *_WITHIN_WORDS, *_WORD_PATTERNS}
_HARMLESS_GROWTH = 16
_HARMLESS_WORD = 200
"""WordPiece takes cubic time in a word's length, so a model that allows longer words runs with a deadline."""


class Pipeline:
    def __init__(self, tokenizer: Any, unknown_id: int | None) -> None:
        self.tokenizer = tokenizer
        self.model = tokenizer.model
        self.algorithm = type(self.model).__name__
        self.unknown_id = unknown_id
        self.added: dict[int, Any] = tokenizer.get_added_tokens_decoder()
        self.normalizers = _stages(tokenizer.normalizer)
        self.splitters = _stages(tokenizer.pre_tokenizer)
        self.decoders = _stages(tokenizer.decoder)
        stages = self.normalizers + self.splitters + self.decoders
        self.is_byte_level = "ByteLevel" in _types(stages)
        self.prefix: str = getattr(self.model, "continuing_subword_prefix", None) or ""
        self.suffix: str = getattr(self.model, "end_of_word_suffix", None) or ""
        self.has_byte_fallback = bool(getattr(self.model, "byte_fallback", False)) or (
            self.algorithm == "Unigram" and self.model.token_to_id("<0xE2>") is not None
        )
        markers = [stage["replacement"] for stage in stages if stage["type"] == "Metaspace"]
        markers += [WORD_MARKER for stage in self.normalizers if stage.get("content") == WORD_MARKER]
        self.marker: str = markers[0] if markers else ""
        regexes = {stage.get("pattern", {}).get("Regex") for stage in stages} - {None}
        growth = math.prod(len(stage.get("content") or stage.get("prepend") or " ") for stage in stages)
        self.may_hang = (
            not regexes <= patterns.known() | _HARMLESS_REGEXES
            or growth > _HARMLESS_GROWTH
            or getattr(self.model, "max_input_chars_per_word", 0) > _HARMLESS_WORD
        )

    def bytes_of(self, spelling: str) -> bytes:
        """Convert a spelling in the model's own alphabet to the bytes that it stands for."""
        if self.is_byte_level:
            return from_alphabet(spelling)
        if self.has_byte_fallback and (byte := BYTE_PIECE.fullmatch(spelling)):
            return bytes.fromhex(byte[1])
        return (spelling.replace(self.marker, " ") if self.marker else spelling).encode()

    def normalize(self, text: str) -> str:
        with library_call():
            return str(self.tokenizer.normalizer.normalize_str(text)) if self.normalizers else text

    def with_model(self, model: Any, plain: bool) -> Any:
        """Build a tokenizer with this pipeline's stages and added tokens around the given model."""
        rebuilt = tokenizers.Tokenizer(model)
        for stage in ("normalizer", "pre_tokenizer"):
            if getattr(self.tokenizer, stage) is not None:
                setattr(rebuilt, stage, getattr(self.tokenizer, stage))
        rebuilt.add_tokens([token for _, token in sorted(self.added.items())])
        rebuilt.encode_special_tokens = plain
        return rebuilt

    def runner(self, plain: bool) -> Any:
        """Return the tokenizer that treats special tokens as `plain` asks."""
        # There are two over one model, because the library's switch is an attribute, and many threads call at once.
        return self._plain_tokenizer if plain else self.tokenizer

    @cached_property
    def _plain_tokenizer(self) -> Any:
        return self.with_model(self.model, plain=True)

    @cached_property
    def tables(self) -> Stage:
        """The model's vocabulary with its merges or scores."""
        return dict(json.loads(self.model.__getstate__()))

    @cached_property
    def may_drop_symbols(self) -> bool:
        """Whether text can be lost, because a BPE with no unknown token silently skips the symbols that it lacks."""
        if self.algorithm != "BPE" or self.unknown_id is not None:
            return False
        if self.is_byte_level:
            alphabet = list(to_alphabet(bytes(range(256))))
        elif self.has_byte_fallback:
            alphabet = [f"<0x{byte:02X}>" for byte in range(256)]
        else:
            return True
        return any(self.model.token_to_id(symbol) is None for symbol in alphabet)

    @cached_property
    def _only_merges_bytes(self) -> bool:
        """Whether the stages after the normalizer only split and merge bytes, apart from bytes that have no entry."""
        return (
            self.algorithm == "BPE"
            and not (self.prefix or self.suffix)
            and _types(self.splitters).count("ByteLevel") == 1
            and all(_only_splits(stage) for stage in self.splitters)
            and self.unknown_id is None
        )

    def keeps_bytes_in_place(self, text: str) -> bool:
        """Tell whether this text's pieces join up to its own bytes, apart from bytes that have no entry."""
        if self.normalizers and not (self.loses_only_to_nfc and unicodedata.is_normalized("NFC", text)):
            return False
        return self._only_merges_bytes and self._added_tokens_spell_their_text

    @cached_property
    def _added_tokens_spell_their_text(self) -> bool:
        """Whether every added token stands for its own text. An added `é` does not: it takes byte 0xE9's id."""
        return all(
            self._as_matched(token) == token.content
            and (
                self.model.token_to_id(token.content) is None or self.bytes_of(token.content) == token.content.encode()
            )
            for token in self.added.values()
        )

    def _as_matched(self, token: Any) -> str:
        """Return the string that the library searches a text for, to find this added token."""
        return self.normalize(token.content) if token.normalized else str(token.content)

    @cached_property
    def loses_only_to_nfc(self) -> bool:
        """Whether every text without an added token decodes to itself, or to its NFC form."""
        return (
            self._only_merges_bytes
            and set(_types(self.normalizers)) <= {"NFC"}
            and not self.may_drop_symbols
            and _types(self.decoders) == ["ByteLevel"]
        )

    @cached_property
    def only_normalizes(self) -> bool:
        """Whether every plain text decodes to its NFC form. Bytes that UTF-8 never uses need no entry for that."""
        needed = to_alphabet(bytes([*range(0xC0), *range(0xC2, 0xF5)]))
        return (
            self._only_merges_bytes
            and set(_types(self.normalizers)) == {"NFC"}
            and _types(self.decoders) == ["ByteLevel"]
            and all(self.model.token_to_id(symbol) is not None for symbol in needed)
            and not any(token.lstrip or token.rstrip for token in self.added.values() if not token.special)
        )

    @cached_property
    def always_lossless(self) -> bool:
        ordinary = [token for token in self.added.values() if not token.special]
        return (
            self.loses_only_to_nfc
            and not self.normalizers
            and all(token.content.isascii() and not (token.lstrip or token.rstrip) for token in ordinary)
        )

    @cached_property
    def split_regexes(self) -> tuple[str, ...]:
        """The regexes that split a byte-level pipeline's text, in order. This is empty if anything else splits it."""
        if not self.splitters or self.splitters[-1]["type"] != "ByteLevel":
            return ()
        *first, last = self.splitters
        regexes = [_isolated_regex(stage) or "" for stage in first] + ([patterns.GPT2] if last["use_regex"] else [])
        return tuple(regexes) if all(regexes) else ()

    @cached_property
    def words_are_independent(self) -> bool:
        return self.stages_keep_words_apart and not self._joining_tokens[True]

    @cached_property
    def stages_keep_words_apart(self) -> bool:
        """Whether no stage looks across the space between two words. Added tokens are not considered."""
        normalizers, splitters = set(_types(self.normalizers)), self.splitters
        if self.is_byte_level:
            return (
                normalizers <= {"NFC"}
                and _types(self.decoders) == ["ByteLevel"]
                and self.model.token_to_id("Ġ") is not None
                and all(map(_only_splits, splitters))
                and any(_splits_before_spaces(stage) for stage in splitters)
                and all(_splits_before_spaces(stage) or _splits_within_words(stage) for stage in splitters)
                and _types(splitters)[-1] == "ByteLevel"
            )
        return (
            normalizers <= _LOCAL_NORMALIZERS
            and all(self.normalize(sample) == sample for sample in (" ", "a b"))
            and self.decodes_token_by_token
            and bool(splitters)
            and splitters[0]["type"] in _WHITE_SPACE_SPLITTERS
            and all(stage.get("prepend_scheme") == "always" for stage in splitters[1:])
        )

    @property
    def decodes_token_by_token(self) -> bool:
        """Whether every token after a text's first decodes the same way, whatever its neighbours are."""
        return _types(self.decoders) in ([], ["WordPiece"], ["Metaspace"])

    def splits_by_words(self, text: str, plain: bool) -> bool:
        """Tell whether this text's words are independent. An added token that joins words matters only if it occurs."""
        return self.stages_keep_words_apart and not any(
            self._may_begin_in(text, token) for token in self._joining_tokens[plain]
        )

    def _may_begin_in(self, text: str, token: Any) -> bool:
        """Tell whether the text holds the token's first word. If not, no edit elsewhere can complete the token."""
        return bool(token.normalized and self.normalizers) or token.content.lstrip(" ").partition(" ")[0] in text

    @cached_property
    def _joining_tokens(self) -> dict[bool, list[Any]]:
        """The added tokens that reach from one word into the next, for each value of `plain`."""
        tokens = list(filter(self._joins_words, self.added.values()))
        in_plain_text = [token for token in tokens if not token.special or self._special_tokens_hide_others]
        return {False: tokens, True: in_plain_text}

    def _joins_words(self, token: Any) -> bool:
        matched = self._as_matched(token)
        # Spaces in front belong to the token's own word, unless a normalizer can leave one at the end of the last.
        if not token.normalized or set(_types(self.normalizers)) <= {"NFC"}:
            matched = matched.lstrip(" ")
        return bool(token.rstrip or token.single_word or " " in matched)

    @cached_property
    def _special_tokens_hide_others(self) -> bool:
        """Whether another added token can begin inside a special one, which plain text matches and then skips."""
        ordinary = [self._as_matched(token) for token in self.added.values() if not token.special]
        special = [self._as_matched(token) for token in self.added.values() if token.special]
        endings = {text[at:] for text in special for at in range(len(text))}
        return any(text.startswith(ending) or ending.startswith(text) for text in ordinary for ending in endings)

    @cached_property
    def lone_characters(self) -> str:
        """A regex for the commonest punctuation and Chinese characters, which every version of BERT sets apart."""
        if _types(self.normalizers + self.splitters) != ["BertNormalizer", "BertPreTokenizer"]:
            return ""
        if any(not token.special for token in self.added.values()):
            return ""
        chinese = "\u4e00-\u9fff" if self.normalizers[0]["handle_chinese_chars"] else ""
        return rf"[!-/:-@\[-`{{-~«»“”‘’…–—、。，！？：；（）《》「」،।{chinese}]"

    @cached_property
    def facts(self) -> Facts:
        fallback = "byte-level" if self.is_byte_level else "yes" if self.has_byte_fallback else ""
        normalizer, splitter = (", then ".join(map(_describe, part)) for part in (self.normalizers, self.splitters))
        return Facts(self.algorithm, normalizer, splitter, fallback)


def encodings(tokenizer: Any, texts: list[str], offsets: bool = True) -> list[Any]:
    """Encode texts with the library's batch call, which releases Python's global lock, unlike its `encode`."""
    encode = tokenizer.encode_batch if offsets else tokenizer.encode_batch_fast
    with library_call():
        return list(encode(texts, add_special_tokens=False))


def _stages(component: Any) -> list[Stage]:
    return list(_flatten(json.loads(component.__getstate__()))) if component is not None else []


def _flatten(stage: Stage) -> Iterator[Stage]:
    if stage["type"] != "Sequence":
        yield stage
    for key in ("normalizers", "pretokenizers", "decoders"):
        for inner in stage.get(key, ()):
            yield from _flatten(inner)


def _types(stages: list[Stage]) -> list[str]:
    return [stage["type"] for stage in stages]


def _isolated_regex(splitter: Stage) -> str | None:
    """Return a pre-tokenizer's regex if it splits the matches off and drops no text, and otherwise None."""
    regex: str | None = splitter.get("pattern", {}).get("Regex")
    # Removing what does not match removes nothing, if every character matches.
    keeps_all = regex in patterns.known() and (splitter["behavior"], splitter.get("invert")) == ("Removed", True)
    return regex if keeps_all or splitter.get("behavior") == "Isolated" else None


def _only_splits(splitter: Stage) -> bool:
    """Tell whether a pre-tokenizer neither adds nor removes text."""
    if splitter["type"] == "ByteLevel":
        return not splitter["add_prefix_space"]
    if splitter.get("behavior") == "Removed":
        return _isolated_regex(splitter) is not None
    return splitter["type"] in {"Digits", "Split", "Punctuation"}


def _splits_before_spaces(splitter: Stage) -> bool:
    if splitter["type"] == "ByteLevel":
        return bool(splitter["use_regex"])
    return _isolated_regex(splitter) in patterns.known() | _WORD_PATTERNS


def _splits_within_words(splitter: Stage) -> bool:
    return splitter["type"] in {"Digits", "ByteLevel"} or _isolated_regex(splitter) in _WITHIN_WORDS


def _describe(stage: Stage) -> str:
    match stage:
        case {"type": "ByteLevel", "use_regex": True}:
            return patterns.GPT2
        case {"type": "Split", "pattern": pattern}:
            return str(*pattern.values())
        case {"type": "Replace", "pattern": pattern, "content": content}:
            return f"replace {str(*pattern.values())!r} with {content!r}"
        case {"type": "Precompiled"}:
            return "SentencePiece's character map"
        case {"type": "BertNormalizer"}:
            return f"BERT ({', '.join(key.replace('_', ' ') for key, value in stage.items() if value is True)})"
    return _PLAIN_NAMES.get(stage["type"]) or str(stage["type"])
