"""Build a tokenizer from a GGUF file's metadata, with llama.cpp's defaults for whatever the file leaves out."""

import re

from ..chat import Template
from ..engines import llama_cpp
from ..engines.llama_cpp import PRE_TOKENIZERS, EntryType, LlamaCppEngine, Model
from ..errors import UserError, nearest, quoted
from ..notices import Notice, TokenizerOption
from ..sources.tokenizer_file import TokenizerFile
from .base import Contents
from .declarations import Declarations
from .gguf_metadata import PREFIX, Metadata

_DEFAULT_IDS = {
    "gpt2": {"bos": 11, "eos": 11},
    "whitespace": {"bos": 11, "eos": 11},
    "gemma4": {},
    "llama": {"unknown": 0, "bos": 1, "eos": 2},
    "bert": {"padding": 0, "unknown": 100, "bos": 101, "seperator": 102, "mask": 103},  # Spelled as in GGUF.
    "t5": {"padding": 0, "eos": 1, "unknown": 2},
}
"""llama.cpp's default ids of special tokens, for each value of `tokenizer.ggml.model` that we can read."""
_WITH_PRE_TOKENIZER = {"gpt2", "whitespace"}
_TEMPLATE_NAMES = {"bos": "bos_token", "eos": "eos_token", "unknown": "unk_token", "padding": "pad_token"}
_ROLES = {"bos": "bos", "eos": "eos", "padding": "pad", "unknown": "unk", "seperator": "sep", "mask": "mask"}
_HEADER = "the GGUF header"
_KNOWN_KEYS = re.compile(
    r"model|pre|tokens|token_type(_count)?|scores|merges|\w+_token_id|add_(bos|eos|sep)_token|add_space_prefix"
    r"|remove_extra_whitespaces|precompiled_charsmap|normalizer\.(lowercase|strip_accents)|suppress_tokens"
)
_NO_ID = 2**32 - 1


class GgufTokenizer:
    def __init__(self, file: TokenizerFile, pre: str | None) -> None:
        """Read a file's header. If `pre` is given, it replaces the file's `tokenizer.ggml.pre`."""
        self._file, self._metadata = file, Metadata(file)
        self._kind = self._metadata.text("model")
        self._check_kind()
        if pre is not None and self._kind not in _WITH_PRE_TOKENIZER:
            raise UserError(
                f"{file.name} is of the kind {self._kind}, which has no pre-tokenizer. Leave out the option pre."
            )
        self._pre = "gemma4" if self._kind == "gemma4" else pre or self._metadata.text("pre")
        self._entries = self._metadata.entries()
        self._notices: list[str] = []

    def contents(self) -> Contents:
        model = self._model()
        # llama.cpp always adds BERT's [CLS] and [SEP], and Gemma 4's BOS, whatever the file says.
        is_bert = self._kind == "bert"
        adds_bos = is_bert or self._pre == "gemma4" or self._metadata.flag("add_bos_token", model.adds_bos)
        adds_eos = is_bert or self._metadata.flag("add_eos_token", self._kind == "t5")
        before = (self._needed_id("bos"),) if adds_bos else ()
        after = (self._needed_id("seperator" if is_bert else "eos"),) if adds_eos else ()
        engine = LlamaCppEngine(model, before, after, *self._stripping())
        chat = self._chat(adds_bos)
        self._note_oddities()
        settings = {"pre": self._pre or "default"} if self._kind in _WITH_PRE_TOKENIZER else {}
        return Contents(
            engine, chat, notices=tuple(self._notices), settings=settings, declarations=self._declarations()
        )

    def _declarations(self) -> Declarations:
        metadata = self._metadata
        ids = {role: self._id(name) for name, role in _ROLES.items()}
        if self._kind in _WITH_PRE_TOKENIZER and metadata.token_id("bos") is None:
            del ids["bos"]  # llama.cpp's default id is that of a comma, which is no real BOS.
        stops = tuple(dict.fromkeys(id for id in map(self._id, ("eos", "eot", "eom")) if id is not None))
        rows = metadata.values.get(f"{metadata.text('general.architecture')}.vocab_size")
        return Declarations(
            {role: id for role, id in ids.items() if id is not None},
            _HEADER,
            stops={_HEADER: stops} if stops else {},
            implied_stops=metadata.implied_stops(self._entries),
            rows=rows if type(rows) is int else None,
        )

    def _check_kind(self) -> None:
        if self._metadata.values.get("split.no"):
            raise self._file.error("is a later part of a split model. Give the first part, which has the tokenizer.")
        if self._kind in {"", "none", "no_vocab"}:
            raise self._file.error("has no tokenizer. Give the language model's file, not an adapter or a projector.")
        if self._kind not in _DEFAULT_IDS:
            raise self._file.error(
                f"has a tokenizer of the kind {quoted(self._kind)}, and only {', '.join(_DEFAULT_IDS)} can be read. "
                "Give the tokenizer that it was converted from."
            )

    def _model(self) -> Model:
        metadata, entries = self._metadata, self._entries
        match self._kind:
            case "llama":
                return llama_cpp.ScoreModel(entries, metadata.flag("add_space_prefix", True))
            case "bert":
                lowercase = metadata.flag("normalizer.lowercase", True)
                strip_accents = metadata.flag("normalizer.strip_accents", lowercase)
                return llama_cpp.WordPieceModel(entries, self._needed_id("unknown"), lowercase, strip_accents)
            case "t5":
                return llama_cpp.UnigramModel(
                    entries,
                    self._needed_id("unknown"),
                    character_map=bytes(metadata.numbers("precompiled_charsmap", b"")),
                    adds_space=metadata.flag("add_space_prefix", False),
                    joins_spaces=metadata.flag("remove_extra_whitespaces", False),
                )
        rules = PRE_TOKENIZERS[self._checked_pre()]
        if self._kind == "whitespace":
            lowercase = metadata.flag("normalizer.lowercase", self._pre != "whitespace")
            return llama_cpp.SpacelessModel(entries, metadata.merges(), rules, lowercase)
        return llama_cpp.MergeModel(entries, metadata.merges(), rules)

    def _checked_pre(self) -> str:
        if not self._pre:
            cause = (
                f"{self._file.name}: missing pre-tokenizer type, using 'default'. llama.cpp does the same, and warns "
                "that generation quality will be degraded."
            )
            self._notices.append(
                Notice(cause, TokenizerOption("Convert the model again, or set {}, such as to llama-bpe.", "pre"))
            )
        elif self._pre not in PRE_TOKENIZERS:
            raise self._file.error(
                f"needs the unknown pre-tokenizer {quoted(self._pre)}.{nearest(self._pre, PRE_TOKENIZERS)}",
                TokenizerOption("If it splits text as a known one does, set {} to that, such as llama-bpe.", "pre"),
            )
        return self._pre or "default"

    def _id(self, name: str) -> int | None:
        id = self._metadata.token_id(name)
        id = _DEFAULT_IDS[self._kind].get(name) if id is None else id
        return id if id is not None and 0 <= id < len(self._entries) else None

    def _needed_id(self, name: str) -> int:
        if (id := self._id(name)) is None:
            raise self._metadata.inconsistent(f"{PREFIX}{name}_token_id is not among its {len(self._entries):,} ids")
        return id

    def _stripping(self) -> tuple[set[str], set[str]]:
        """Return the tokens that drop white space before and after them. llama.cpp goes by the model's name."""
        name, architecture = self._metadata.text("general.name").lower(), self._metadata.text("general.architecture")
        if re.search("jina-v2-(de|es|code)", self._pre) or re.search("nomic-bert-moe|jina-bert-v3", architecture):
            return {"<mask>"}, set()
        if re.search("phi-?3", name):
            ids = self._entries.of_type(EntryType.CONTROL, EntryType.UNKNOWN, EntryType.USER_DEFINED)
            return set(), {self._entries.spellings[id] for id in ids} - {"<unk>", "<s>", "<|endoftext|>"}
        return {"[MASK]"} if "modern-bert" in name else set(), set()

    def _chat(self, adds_bos: bool) -> Template | None:
        keys = {"default": "tokenizer.chat_template", "tool_use": "tokenizer.chat_template.tool_use"}
        sources = {name: source for name, key in keys.items() if (source := self._metadata.text(key))}
        ids = {key: self._id(name) for name, key in _TEMPLATE_NAMES.items()}
        tokens = {key: self._entries.spellings[id] for key, id in ids.items() if id is not None}
        return Template(sources, tokens, opening=tokens["bos_token"] if adds_bos else "") if sources else None

    def _note_oddities(self) -> None:
        for key in self._metadata.tokenizer_keys:
            if not _KNOWN_KEYS.fullmatch(key):
                self._notices.append(
                    f"{self._file.name} has {quoted(PREFIX + key)}, which is not read. "
                    "A later llama.cpp may give other ids."
                )
        user_defined = (self._entries.spellings[id] for id in self._entries.of_type(EntryType.USER_DEFINED))
        if self._kind == "t5" and (token := next((entry for entry in user_defined if not entry[0].isascii()), None)):
            self._notices.append(
                f"{self._file.name} has the user-defined token {quoted(token)}. llama.cpp garbles characters that "
                "share their first byte with it. They are read as written here, so their ids are not llama.cpp's."
            )
        for name in ("bos", "eos"):
            if self._metadata.token_id(name) not in {None, _NO_ID} and self._id(name) is None:
                self._notices.append(f"{self._file.name}: {PREFIX}{name}_token_id is out of range, and is ignored.")
