"""Build the `tokenizer_config.json` that goes with a rewritten tokenizer."""

from ..chat import Template
from ..chat.template import spelling_of
from ..sources.tokenizer_file import TokenizerFile
from ..tokenizer import Tokenizer
from .stages import Json

_USUAL_SPELLINGS = {
    "bos_token": ("<|begin_of_text|>", "<s>", "<bos>"),
    "eos_token": ("<|end_of_text|>", "</s>", "<eos>", "<|return|>", "<|endoftext|>"),
    "unk_token": ("<unk>",),
    "pad_token": ("<pad>",),
}
"""The spellings by which roles are guessed when a tokenizer's files name none, as with a rank file."""
_OF_THE_OLD_CLASS = ("tokenizer_class", "auto_map", "name_or_path", "_file", "_files", "_path")


def config_of(tokenizer: Tokenizer) -> Json:
    """Return the tokenizer's settings, special tokens and chat templates, without its class, code or file names."""
    files = {path.name: path for path in tokenizer.files}
    own, older = (
        TokenizerFile(files[name]).json if name in files else {}
        for name in ("tokenizer_config.json", "special_tokens_map.json")
    )
    config = {key: value for key, value in own.items() if not key.endswith(_OF_THE_OLD_CLASS)}
    named = {
        role: list(map(spelling_of, value)) if isinstance(value, list) else spelling_of(value)
        for role, value in older.items()
    }
    if isinstance(tokenizer.chat, Template):
        named |= tokenizer.chat.special_tokens
        listed = config.get("chat_template")
        templates = {entry["name"]: entry["template"] for entry in listed} if isinstance(listed, list) else {}
        templates |= tokenizer.chat.sources
        by_name = [{"name": name, "template": template} for name, template in templates.items()]
        config["chat_template"] = templates["default"] if list(templates) == ["default"] else by_name
    engine = tokenizer.engine
    special = {tokenizer.piece(id) for id in [*engine.special_ids, engine.unknown_id] if id is not None}
    usual = {role: name for role, known in _USUAL_SPELLINGS.items() for name in reversed(known) if name in special}
    declared = {f"{role}_token": tokenizer.piece(id) for role, id in tokenizer.declarations().roles.items()}
    return _for_transformers_4(usual | declared | named | config)


def _for_transformers_4(config: Json) -> Json:
    """Rewrite what only transformers 5 reads. It saves a list under a key where version 4 expects a dictionary."""
    if isinstance(listed := config.get("extra_special_tokens"), list):
        config["additional_special_tokens"] = [*(config.get("additional_special_tokens") or []), *listed]
        del config["extra_special_tokens"]
    return config
