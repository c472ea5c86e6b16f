"""Represent a prompt as a prefix cache sees it: a sequence of ids."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from tokenizers_registry import Tokenization
from tokenizers_registry.chat import Prompt
from tokenizers_registry.engines import Engine, NoIdsError
from tokenizers_registry.text import Integers, integers

UNPUBLISHED = -1
"""This id stands in for a token that an estimate counts, but that has no published id."""


class Tokens(NamedTuple):
    text: str
    ids: Integers
    starts: Integers

    @classmethod
    def of_result(cls, result: Tokenization) -> "Tokens":
        if not result.engine.has_ids:
            raise NoIdsError
        ids, starts, _ = result.sequences[0].spans
        tokens = cls(result.text, ids, starts)
        return tokens._with_unpublished(result.chat.laid_out.prompt) if result.chat else tokens

    @classmethod
    def of_prompt(cls, engine: Engine, prompt: Prompt, like: "Tokens") -> "Tokens":
        """Encode a prompt, reusing the tokens of `like` for the start that their texts share.

        Encoding resumes at the last shared special token. No token reaches across one, so the earlier ones are exact.
        """
        if prompt.spans:
            return cls(prompt.text, prompt.spans.ids, prompt.spans.starts)._with_unpublished(prompt)
        same = int(np.searchsorted(like.starts, Prefix.similarity(prompt.text, like.text)))
        # The last token that starts in the common text may end beyond it.
        kept = next((index for index in range(same - 2, 0, -1) if like.ids[index] in engine.special_ids), 0)
        start = int(like.starts[kept]) if kept else 0
        ids, starts, _ = engine.locate(prompt.text[start:], False)
        if kept and ids[0] != like.ids[kept]:
            return cls(prompt.text, *engine.locate(prompt.text, False)[:2])
        return cls(prompt.text, np.append(like.ids[:kept], ids), np.append(like.starts[:kept], starts + start))

    def _with_unpublished(self, prompt: Prompt) -> "Tokens":
        counts = sorted([*prompt.unpublished, *((item.position, item.tokens) for item in prompt.attachments)])
        positions = np.repeat(*integers(counts).reshape(-1, 2).T)
        places = np.searchsorted(self.starts, positions)
        return Tokens(self.text, np.insert(self.ids, places, UNPUBLISHED), np.insert(self.starts, places, positions))

    def position(self, index: int) -> int:
        """Return where a token starts in the text. An index past the last token gives the text's end."""
        return int(self.starts[index]) if index < len(self.ids) else len(self.text)

    def start(self, size: int) -> "Tokens":
        return Tokens(self.text[: self.position(size)], self.ids[:size], self.starts[:size])

    def shared_with(self, other: "Tokens") -> int:
        """Count the ids that the two prompts share at their start."""
        size = min(len(self.ids), len(other.ids))
        return int(np.append(self.ids[:size] != other.ids[:size], True).argmax())
