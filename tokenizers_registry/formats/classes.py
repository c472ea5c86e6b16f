"""Find the tokenizer class that a model's config names, and decide whether transformers must read its vocabulary."""

import os
from pathlib import Path
from typing import Any

from ..engines.base import library_load
from ..errors import quoted
from ..sources.tokenizer_file import TokenizerFile

CONFIGS = ("tokenizer_config.json", "config.json")

_READ_DIRECTLY = {"bert", "gpt2"}
_SAME_AS_BERT = {"distilbert", "electra", "mobilebert", "squeezebert", "convbert"}
_GENERIC = {"pretrained", "tokenizersbackend", "sentencepiecebackend", "pythonbackend"}
# transformers would rebuild these models in `tokenizers`, where white space gets other ids.
_PLAIN_SENTENCEPIECE = {"llama", "codellama", "mistral", "mixtral", "mistralcommonbackend", "gemma", "t5", "mt5"}


def config_in(folder: Path) -> TokenizerFile | None:
    """Find the folder's config that names the tokenizer's class, or else the model's type."""
    configs = (TokenizerFile(folder / name) for name in CONFIGS if (folder / name).is_file())
    return next((config for config in configs if name_in(config)), None)


def name_in(config: TokenizerFile) -> str:
    name = config.json.get("tokenizer_class") or config.json.get("model_type")
    return name if isinstance(name, str) else ""


def name_beside(file: TokenizerFile) -> str:
    """Return the class name or model type from the configs beside a vocabulary, or an empty string."""
    configs = (file.partner(name, shapes_tokens=False) for name in CONFIGS)
    return next((name for config in configs if config and (name := name_in(config))), "")


def family(name: str) -> str:
    """Reduce a class name or a model type to the part that the two share.

    >>> family("LlamaTokenizerFast"), family("llama")
    ('llama', 'llama')
    """
    return name.lower().removesuffix("fast").removesuffix("tokenizer")


def is_generic(name: str) -> bool:
    """Tell whether the class runs the files as they are, with no rules of its own."""
    return family(name) in _GENERIC


def is_needed(config: TokenizerFile, format_name: str | None, is_file_named: bool) -> bool:
    """Tell whether a vocabulary in this format must be read by the transformers class that the config names."""
    direct = set(_GENERIC)
    if format_name == "sentencepiece":
        direct |= _PLAIN_SENTENCEPIECE
    elif is_file_named:
        # These give the same ids with or without their class. Stored results have the fingerprint of reading the
        # file directly, and of reading the folder through its class.
        direct |= _READ_DIRECTLY | _SAME_AS_BERT
    name = name_in(config)
    if family(name) in direct | _READ_DIRECTLY:
        return False
    built_in = built_in_class(name)
    return built_in is not None and family(built_in) not in direct


def built_in_class(name: str) -> str | None:
    """Return the name of transformers' own class for a class name or model type, or None if it has none."""
    quiet_transformers()
    from transformers.models.auto import tokenization_auto

    if name in tokenization_auto.TOKENIZER_MAPPING_NAMES:
        return tokenization_auto.TOKENIZER_MAPPING_NAMES[name] or None
    with library_load():
        found = tokenization_auto.tokenizer_class_from_name(name.removesuffix("Fast"))
    return name if found else None


def quiet_transformers() -> Any:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    import transformers

    return transformers


def notices_of(name: str, instead: str) -> list[str]:
    """Return a notice that a vocabulary is read without its class, unless that class is known to change nothing."""
    if family(name) in {"", *_READ_DIRECTLY, *_SAME_AS_BERT, *_GENERIC, *_PLAIN_SENTENCEPIECE}:
        return []
    return [f"The config names {quoted(name)}, whose code is not run. {instead}"]
