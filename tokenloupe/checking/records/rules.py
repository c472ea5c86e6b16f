"""What the checks of records need to know about the tokenizer. Each fact is worked out once in each worker."""

import json
import re
from contextlib import suppress
from functools import cached_property

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.chat import Template

from ...document_lengths import end_token

_WRITTEN_AS_TEXT = re.compile(
    r"</?(\w+:)?(think|thinking|thought|answer|tool_call|tool_response|arg_key|arg_value)>|\[/?THINK\]|<\|channel>|<channel\|>"
)
_USUAL_ROLES = {"system", "developer", "user", "assistant", "tool", "ipython"}
_USUAL_ENDS = ("<|endoftext|>", "<|end_of_text|>", "<|eot_id|>", "<|im_end|>", "</s>", "<eos>")
_QUESTION, _ANSWER = "Why", "Because"


class Rules:
    """The tokenizer and length limit that every record is checked with."""

    def __init__(self, tokenizer: Tokenizer, limit: int | None) -> None:
        self.tokenizer, self.limit = tokenizer, limit
        self._tried: set[str] = set()
        self._dropped: set[str] = set()

    @cached_property
    def end_token(self) -> str:
        return end_token(self.tokenizer)[1]

    @cached_property
    def _sample_chat(self) -> list[str]:
        """The pieces of a short conversation's tokens, or none if the tokenizer cannot lay it out."""
        turns = [("user", _QUESTION), ("assistant", _ANSWER), ("user", _QUESTION)]
        with suppress(UserError):
            chat = self.tokenizer.tokenize_chat([{"role": role, "content": text} for role, text in turns])
            return [token.piece for token in chat.tokens]
        return []

    @cached_property
    def control_tokens(self) -> re.Pattern[str]:
        """A pattern that finds the spellings of control tokens, in a text or in a record's JSON.

        It includes the markers that the chat template writes, because some models do not declare those as special.
        """
        tokenizer = self.tokenizer
        pieces = {tokenizer.piece(id) for id in tokenizer.engine.special_ids if tokenizer.engine.piece(id)}
        pieces |= {piece for piece in self._sample_chat if re.fullmatch(r"[<\[].{2,}[>\]]", piece)}
        pieces = {piece for piece in pieces if piece.strip() and not _WRITTEN_AS_TEXT.fullmatch(piece)}
        pieces |= {json.dumps(piece, ensure_ascii=False)[1:-1] for piece in pieces}
        return re.compile("|".join(map(re.escape, sorted(pieces, key=len, reverse=True))) or "(?!)")

    def has_intended_tokens(self, text: str) -> bool:
        """Tell whether a plain text has control tokens, and all of them are where they belong."""
        return bool(self.control_tokens.search(text)) and not self.stray_tokens(text)

    def stray_tokens(self, text: str) -> list[str]:
        """Return the control tokens that do not belong in a plain text.

        A text may start with the start token and end with an end token. If it has been through the chat template
        already, all its control tokens belong.
        """
        found = self.control_tokens.findall(text)
        if not found or self._is_laid_out(text, found):
            return []
        text = text.removeprefix(self._start_token).rstrip()
        return self.control_tokens.findall(text.removesuffix(found[-1]) if found[-1] in self._end_tokens else text)

    def _is_laid_out(self, text: str, found: list[str]) -> bool:
        """Tell whether a text opens with one of the template's tokens, and has those that lead to an answer."""
        sample = "".join(self._sample_chat)
        before_answer = self.control_tokens.findall(sample.partition(_ANSWER)[0].rpartition(_QUESTION)[2])
        opens_alike = text.lstrip().startswith(found[0]) and found[0] in (sample + self._start_token)
        return opens_alike and bool(before_answer) and set(before_answer) <= set(found)

    @cached_property
    def _start_token(self) -> str:
        id = self.tokenizer.declarations().roles.get("bos", self.tokenizer.engine.layout(1, True)[0].id)
        return "" if id is None else self.tokenizer.piece(id)

    @cached_property
    def _end_tokens(self) -> set[str]:
        """The tokens that may end a text. A chat model has its base model's end token beside its own."""
        return {self.end_token, *_USUAL_ENDS}

    def knows_role(self, role: str) -> bool:
        """Tell whether a role is a usual one, or one that the chat template names. A publisher's code checks itself."""
        chat = self.tokenizer.chat
        if role in _USUAL_ROLES or not isinstance(chat, Template):
            return True
        compared = re.compile(rf"""role[^{{}}]{{0,80}}?(==|in |startswith)[^{{}}]{{0,80}}?['"]{re.escape(role)}['"]""")
        return any(map(compared.search, chat.sources.values()))

    def dropped_in(self, text: str) -> set[str]:
        """Return the text's characters that vanish in encoding, because the vocabulary lacks some of their bytes."""
        if self.tokenizer.engine.always_lossless or self.tokenizer.engine.only_normalizes:
            return set()
        characters = set(text)
        self._dropped.update(filter(self._vanishes, characters - self._tried))
        self._tried |= characters
        return characters & self._dropped

    def _vanishes(self, character: str) -> bool:
        engine = self.tokenizer.engine
        if engine.unknown_id is not None or not character.isprintable() or character.isspace():
            return False  # `lost_text` reports unknown tokens.
        with self.tokenizer.failures_explained():
            normalized, words = engine.split(character, True)
        spelled = b"".join(engine.meaning(id) or b"" for word in words for id in word.ids)
        return len(spelled.strip()) < len(normalized.replace("▁", " ").strip().encode())
