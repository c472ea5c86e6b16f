"""The options that a user may set on a tokenizer (`--set KEY=VALUE`), and the formats that each is for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import UserError, nearest, quoted
from .sources.source import Options

FORMATS = {
    "tokenizer.json": "Hugging Face tokenizer.json",
    "gpt2": "vocab.json with merges.txt",
    "wordpiece": "WordPiece vocab.txt",
    "sentencepiece": "SentencePiece model",
    "tiktoken": "tiktoken rank file",
    "tekken": "Mistral tekken.json",
    "gguf": "GGUF model",
    "minbpe": "minbpe or xsbpe model",
    "words": "Word list",
    "transformers": "Model folder, built by transformers",
}
"""The label that is shown for each value of the option `format`."""


class Option(NamedTuple):
    label: str
    type: type
    formats: tuple[str, ...] = ()
    """The formats that the option applies to. If this is empty, it applies to all of them."""
    help: str = ""


def _wordpiece(label: str, kind: type, help: str = "") -> Option:
    return Option(label, kind, ("wordpiece",), help)


OPTIONS = {
    "format": Option(
        "Format", str, help="Set this if the file is not recognised. It is then read without its side files."
    ),
    "organization": Option("Organization", str, help="The maker's name, as shown in lists and on the leaderboard."),
    "pattern": Option(
        "Split pattern",
        str,
        ("tiktoken", "gpt2", "minbpe"),
        "A regex, or the name of a tokenizer to borrow it from, such as cl100k_base.",
    ),
    "pre": Option(
        "Pre-tokenizer", str, ("gguf",), "Replaces the file's tokenizer.ggml.pre, such as with llama-bpe or qwen2."
    ),
    "lowercase": _wordpiece("Lower-case the text", bool),
    "strip_accents": _wordpiece("Strip accents", bool),
    "chinese_chars": _wordpiece("Make each Chinese character a word", bool),
    "basic_tokenize": _wordpiece(
        "Normalize, and split at punctuation", bool, "If this is off, text is split only at white space."
    ),
    "max_word_chars": _wordpiece("Longest word", int, "A word of more characters becomes the unknown token."),
    "prefix": _wordpiece("Prefix inside a word", str),
    "unk": _wordpiece("Unknown token", str),
    "cls": _wordpiece("Start token", str),
    "sep": _wordpiece("Separator token", str),
    "pad": _wordpiece("Padding token", str),
    "mask": _wordpiece("Mask token", str),
}
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def for_format(name: str | None) -> dict[str, Option]:
    """Return the options that apply to a format.

    >>> list(for_format("tiktoken"))
    ['format', 'organization', 'pattern']
    """
    return {key: option for key, option in OPTIONS.items() if not option.formats or name in option.formats}


def checked(options: Mapping[str, object]) -> Options:
    """Check the options' names, and convert their values, which may be strings, to the right types."""
    return {key: _value(key, value) for key, value in options.items()}


def pairs(settings: list[str]) -> list[tuple[str, Any]]:
    """Parse `KEY=VALUE` strings into keys and typed values. A key may repeat.

    >>> pairs(["lowercase=no", "prefix=@@"])
    [('lowercase', False), ('prefix', '@@')]
    """
    for setting in settings:
        if "=" not in setting:
            raise UserError(f"The option {quoted(setting)} has no value. Write it as KEY=VALUE.")
    parts = (setting.partition("=") for setting in settings)
    return [(key.strip(), _value(key.strip(), value)) for key, _, value in parts]


def _value(key: str, value: object) -> object:
    if key not in OPTIONS:
        raise UserError(f"There is no option {quoted(key)}.{nearest(key, OPTIONS)} The options: {', '.join(OPTIONS)}.")
    text = str(value)
    if text.encode(errors="replace").decode() != text:
        raise UserError(f"The option {key} holds a character that is not valid Unicode. Type it again.")
    if key == "format" and text not in FORMATS:
        raise UserError(
            f"There is no format {quoted(text)}.{nearest(text, FORMATS)} The formats: {', '.join(FORMATS)}."
        )
    if OPTIONS[key].type is bool:
        if text.lower() not in _TRUTH:
            raise UserError(f"The option {key} must be true or false, not {quoted(value)}.")
        return _TRUTH[text.lower()]
    if OPTIONS[key].type is int:
        if not (text.isdecimal() and len(text) < 10 and int(text) > 0):
            raise UserError(f"The option {key} must be a whole number above 0, not {quoted(value)}.")
        return int(text)
    return text
