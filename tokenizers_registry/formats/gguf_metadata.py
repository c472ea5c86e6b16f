"""The values in a GGUF file's header, each checked for its type, and the vocabulary that they describe."""

from collections import Counter
from typing import Any

import numpy as np

from ..engines.llama_cpp import Entries, EntryType
from ..errors import FormatError, quoted
from ..sources.gguf_header import metadata_of
from ..sources.tokenizer_file import TokenizerFile

PREFIX = "tokenizer.ggml."

# llama.cpp sets the types of the entries below itself, whatever the file says.
_ENDINGS = """
    <|eot_id|> <|eom_id|> <|im_end|> <|end|> <|return|> <|call|> <|flush|> <|calls|> <end_of_turn> <|endoftext|>
    <|end_of_text|> </s> <EOT> _<EOT> [EOT] [EOS] <end_of_utterance> <eos> <turn|>
    <|tool_response> <｜end▁of▁sentence｜>
""".split()  # noqa: SIM905
_INFILL = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> <|code_suffix|> <|suffix|>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> <|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
"""If the file gives no id under any of a key's names, llama.cpp looks for an entry with one of these spellings."""
_HARMONY = ["<|channel|>", "<|message|>", "<|start|>", "<|constrain|>"]


class Metadata:
    """The values in a GGUF header. Keys that start with `tokenizer.ggml.` are looked up without that prefix."""

    def __init__(self, file: TokenizerFile) -> None:
        self.file = file
        values = metadata_of(file.data, file.name)
        self.values = {key.removeprefix(PREFIX): value for key, value in values.items()}
        self.tokenizer_keys = [key.removeprefix(PREFIX) for key in values if key.startswith(PREFIX)]

    def inconsistent(self, problem: str) -> FormatError:
        return self.file.error(f"has an inconsistent header: {problem}. Download it, or convert the model, again.")

    def _typed(self, key: str, kind: type, default: Any) -> Any:
        value = self.values.get(key, default)
        if value is not default and type(value) is not kind:
            raise self.inconsistent(f"{quoted(key)} holds the wrong type of value")
        return value

    def text(self, key: str) -> str:
        return str(self._typed(key, bytes, b"").decode(errors="replace"))

    def flag(self, key: str, default: bool) -> bool:
        return bool(self._typed(key, bool, default))

    def token_id(self, name: str) -> int | None:
        return self._typed(f"{name}_token_id", int, None)  # type: ignore[no-any-return]

    def texts(self, key: str) -> list[str]:
        """Return a list of strings from the header. Each one ends at its first null, as it does in llama.cpp."""
        if key not in self.values:
            raise self.inconsistent(f"{PREFIX}{key} is missing")
        strings = self._typed(key, list, None)
        texts = b"\0".join(strings).decode(errors="backslashreplace").split("\0")  # Faster than one by one.
        if len(texts) == len(strings):
            return list(texts)
        return [string.partition(b"\0")[0].decode(errors="backslashreplace") for string in strings]

    def numbers(self, key: str, default: Any) -> Any:
        return self._typed(key, np.ndarray, default)

    def merges(self) -> list[tuple[str, str]]:
        """Return the merges as pairs. Each is split at its first space, not counting a space at the very start."""
        spaces = ((merge, merge.find(" ", 1)) for merge in self.texts("merges"))
        return [(merge[:space], merge[space + 1 :]) for merge, space in spaces if 0 < space < len(merge) - 1]

    def entries(self) -> Entries:
        spellings = [spelling or f"[EMPTY_{id}]" for id, spelling in enumerate(self.texts("tokens"))]
        if not spellings:
            raise self.inconsistent("its vocabulary is empty")
        types = self.numbers("token_type", np.full(len(spellings), EntryType.NORMAL)).astype(np.int32)
        scores = self.numbers("scores", np.zeros(len(spellings)))
        for name, column in {"token types": types, "scores": scores}.items():
            if len(column) != len(spellings):
                raise self.inconsistent(f"it has {len(spellings):,} tokens but {len(column):,} {name}")
        if np.isnan(scores).any():
            raise self.inconsistent("one of its scores is not a number")
        entries = Entries(spellings, types, np.nan_to_num(scores).astype(float).tolist())
        if len(entries.ids) < len(entries):
            raise self.inconsistent(f"it lists the token {quoted(Counter(spellings).most_common(1)[0][0])} twice")
        for spelling, kind in self._overridden_types(entries).items():
            if spelling in entries.ids:
                types[entries.ids[spelling]] = kind
        return entries

    def implied_stops(self, entries: Entries) -> frozenset[int]:
        """Return the ids at which llama.cpp stops generating, whatever the file says."""
        types = self._overridden_types(entries)
        return frozenset(
            entries.ids[spelling]
            for spelling in _ENDINGS
            if spelling in entries.ids and types[spelling] == EntryType.CONTROL
        )

    def _overridden_types(self, entries: Entries) -> dict[str, EntryType]:
        has = entries.ids.__contains__
        types = dict.fromkeys(_ENDINGS, EntryType.CONTROL)
        for names, spellings in _INFILL.items():
            if all(self.token_id(name) is None for name in names.split()):
                types |= dict.fromkeys([*filter(has, spellings.split())][:1], EntryType.CONTROL)
        types |= dict.fromkeys(_HARMONY, EntryType.USER_DEFINED)
        if (has("<|return|>") or has("<|flush|>")) and (has("<|call|>") or has("<|calls|>")):
            types["<|end|>"] = EntryType.USER_DEFINED
        if has("<|tool_response>"):
            types["</s>"] = EntryType.NORMAL  # In Gemma 4 it is an HTML tag.
        return types
