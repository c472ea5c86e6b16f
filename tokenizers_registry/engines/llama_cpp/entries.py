"""A GGUF file's vocabulary."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from ...text.tables import Integers


class EntryType(IntEnum):
    """The values of `tokenizer.ggml.token_type`."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


@dataclass(frozen=True)
class Entries:
    """A vocabulary as three columns, which are indexed by id."""

    spellings: list[str]
    types: Integers
    scores: list[float]

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.spellings, range(len(self)), strict=True))

    def of_type(self, *types: EntryType) -> list[int]:
        return list(np.flatnonzero(np.isin(self.types, types)).tolist())
