"""The limits of local mode and of public mode. `ui/mode.py` chooses between the two."""

from dataclasses import dataclass

from tokenizers_registry import UserError
from tokenizers_registry.sources import Access
from tokenizers_registry.system import usable_memory

from ...training import MAX_VOCAB_SIZE

MB = 2**20
BULK_CHARACTERS = 20_000
"""A text with more characters than this goes to a slower lane, so that it does not delay anyone's typing."""
OTHER_CHARACTERS = 250_000
"""The limit on the size of a call's other arguments, such as names and options, taken together."""


class TooLargeError(UserError):
    """An input is larger than a limit allows."""


class BusyError(UserError):
    """Too many calls or runs are waiting already."""


@dataclass(frozen=True)
class Limits:
    public: bool
    characters: int
    tokenizer_bytes: int
    corpus_bytes: int
    vocab_size: int
    job_seconds: float | None = None
    workspace_bytes: int | None = None
    call_seconds: float | None = None

    @property
    def access(self) -> Access:
        return Access(paths=False, owner=not self.public, max_bytes=self.tokenizer_bytes)

    @property
    def request_bytes(self) -> int:
        """Return the largest request body allowed. JSON may take twelve bytes to escape one character."""
        return 12 * self.characters + MB

    def check_text(self, characters: int) -> None:
        if characters > self.characters:
            raise TooLargeError(
                f"The text has {characters:,} characters, and the limit is {self.characters:,}. "
                "Shorten it, or upload it as a corpus on the Leaderboard."
            )

    def check_normalized(self, characters: int) -> None:
        """Refuse a text of ligatures and the like that normalization would expand far beyond the limit."""
        if characters > 2 * self.characters:
            raise TooLargeError(
                f"Unicode normalization expands this text to more than {2 * self.characters:,} characters. Shorten it."
            )


LOCAL = Limits(False, 5_000_000, 100 * MB, 2048 * MB, MAX_VOCAB_SIZE)
PUBLIC = Limits(True, 1_000_000, 64 * MB, 20 * MB, 32_000, job_seconds=300, workspace_bytes=256 * MB, call_seconds=60)


def heavy_work_at_once() -> int:
    """Return how many tasks of about a gigabyte, such as training runs, fit in memory beside the caches."""
    return min(max(round(usable_memory() / (4096 * MB)), 1), 4)
