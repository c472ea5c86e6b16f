"""Choose the texts that both a faster library and the engine encode, so that a difference between them is noticed."""

from collections.abc import Sequence

from ...errors import UserError

_FIRST_SAMPLE, _LATER_SAMPLES = 20_000, 1_000
"""How many characters are checked against the engine, in the first batch and in each later one."""


class DisagreementError(UserError):
    """A faster library gave other tokens than the engine, so nothing that it counted can be trusted."""


class Sampler:
    def __init__(self, library: str) -> None:
        self._library, self._characters = library, _FIRST_SAMPLE

    def choose(self, texts: Sequence[str]) -> range:
        """Return the indices of at least one text, and otherwise of texts from all over the batch."""
        characters, self._characters = self._characters, _LATER_SAMPLES
        return range(0, len(texts), max(1, sum(map(len, texts)) // characters))

    def disagreement(self) -> DisagreementError:
        return DisagreementError(f"{self._library} gave other tokens than the tokenizer's own engine.")
