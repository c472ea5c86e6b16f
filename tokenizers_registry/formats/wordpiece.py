"""BERT's `vocab.txt`: one entry a line, numbered from 0."""

import re

from ..errors import quoted
from ..notices import Notice, TokenizerOption
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from . import classes, side_files
from .base import Contents
from .tokenizer_json import with_companions

_ROLES = ("unk", "cls", "sep", "pad", "mask")
_DEFAULTS = {"chinese_chars": True, "basic_tokenize": True, "max_word_chars": 100, "prefix": "##"}
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7a3]")
_CONFIG_KEYS = {
    "lowercase": "do_lower_case",
    "strip_accents": "strip_accents",
    "chinese_chars": "tokenize_chinese_chars",
    "basic_tokenize": "do_basic_tokenize",
}


def recognises(file: TokenizerFile) -> bool:
    if file.is_json or "\0" in file.head:
        return False
    return bool(re.search(r"^(\[UNK\]|\[PAD\]|##\w+) *$", file.head, re.MULTILINE)) or (
        file.name == "vocab.txt" and bool(re.search(r"^(\[UNK\]|##\w+)$", file.text, re.MULTILINE))
    )


def read(file: TokenizerFile, options: Options) -> Contents:
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

    from ..chat.template import spelling_of

    vocabulary = {line.rstrip(" \t"): id for id, line in enumerate(file.lines)}
    config = {**file.config("special_tokens_map.json"), **file.config()}
    switches = {key: side_files.switch(file, name) for key, name in _CONFIG_KEYS.items()}
    given = {key: value for key, value in switches.items() if value is not None}
    given |= {key: value for key, value in options.items() if key in _DEFAULTS or key in _CONFIG_KEYS}
    casing, notices = _casing(file, vocabulary, given, options)
    settings = _DEFAULTS | given | casing
    tokens = {
        role: options.get(role) or spelling_of(config.get(f"{role}_token")) or f"[{role.upper()}]" for role in _ROLES
    }
    for role, token in tokens.items():
        if token not in vocabulary and (role == "unk" or role in options):
            fix = TokenizerOption("Set {} to one that it has, or copy the whole file.", role)
            raise file.error(f"has no entry {quoted(token)}.", fix)

    prefix, longest = settings["prefix"], settings["max_word_chars"]
    tokenizer = Tokenizer(
        models.WordPiece(
            vocabulary, unk_token=tokens["unk"], continuing_subword_prefix=prefix, max_input_chars_per_word=longest
        )
    )
    if settings["basic_tokenize"]:
        tokenizer.normalizer = normalizers.BertNormalizer(
            handle_chinese_chars=settings["chinese_chars"],
            strip_accents=settings["strip_accents"],
            lowercase=settings["lowercase"],
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.decoder = decoders.WordPiece(prefix)
    cls, sep = tokens["cls"], tokens["sep"]
    if cls in vocabulary and sep in vocabulary:
        tokenizer.post_processor = processors.BertProcessing((sep, vocabulary[sep]), (cls, vocabulary[cls]))
    tokenizer.add_special_tokens([token for token in tokens.values() if token in vocabulary])

    notices += classes.notices_of(classes.name_beside(file), f"{file.name} is read as BERT reads it.")
    keeps_accents = "strip_accents" not in given and settings["lowercase"] and not settings["strip_accents"]
    contents = with_companions(tokenizer, file)
    return contents._replace(
        notices=[*notices, *contents.notices],
        settings=settings | tokens,
        derived=["accents are kept", *contents.derived] if keeps_accents else contents.derived,
    )


def _casing(
    file: TokenizerFile, vocabulary: dict[str, int], given: Options, options: Options
) -> tuple[Options, list[str]]:
    """Decide `lowercase` and `strip_accents`, with notices. By default, BERT strips accents if it lower-cases."""
    from tokenizers import normalizers

    lowercase = given["lowercase"] if "lowercase" in given else not _has_capitals(vocabulary)
    casing = {"lowercase": lowercase, "strip_accents": given.get("strip_accents", lowercase)}
    if not (lowercase and given.get("basic_tokenize", True)):
        return casing, []
    notices: list[str] = []
    if "lowercase" not in given:
        fix = TokenizerOption("If the model does not, {}.", "lowercase", False)
        notices.append(Notice(f"{file.name} has no capitals, so text is lower-cased.", fix))
    stripped = normalizers.BertNormalizer(False, False, strip_accents=True, lowercase=False).normalize_str
    lost = [entry for entry in vocabulary if not entry.isascii() and stripped(entry) != entry]
    if not lost or "strip_accents" in given:
        return casing, notices
    entries = f"entries of {file.name} such as {quoted(lost[0])}"
    # A config is always followed. A user who sets lowercase may want é stripped, but not kana or Hangul broken up.
    if "lowercase" not in given or ("lowercase" in options and any(map(_KANA_OR_HANGUL.search, lost))):
        casing["strip_accents"] = False
        cause, advice = f"Accents are kept, because {entries} would be out of reach.", "To strip them, {}."
    else:
        cause, advice = f"Lower-casing strips accents, so {entries} are out of reach.", "To keep them, {}."
    return casing, [*notices, Notice(cause, TokenizerOption(advice, "strip_accents", not casing["strip_accents"]))]


def _has_capitals(vocabulary: dict[str, int]) -> bool:
    return any(entry != entry.lower() for entry in vocabulary if not re.fullmatch(r"\[.+\]|<.+>", entry))
