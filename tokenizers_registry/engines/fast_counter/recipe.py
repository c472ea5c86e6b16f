"""The description of an engine from which its fast counter is built."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ...text.tables import Integers


class Recipe(NamedTuple):
    build: Callable[[], Any]
    """Builds a gigatoken tokenizer whose highest id is that of `RECORD_SEPARATOR`."""
    ids: Integers | None = None
    """The engine's id for each of the fast counter's, where they differ."""
    unsafe: Sequence[str] = ()
    """A text that holds one of these strings is left to the engine."""
    normalize: Callable[[str], str] | None = None
    """The engine's own NFC. Unicode versions differ, so gigatoken's is not used."""
    prefix: str = ""
    """What the engine puts before every text."""
    space: str = " "
    """How the vocabulary spells a space."""
    splits_by_class: bool = True
    """Whether a split pattern is used, so that gigatoken and the engine must agree on which characters are letters."""
    added: Mapping[str, int] | None = None
    """The ids of all added and special tokens, if a plain search for them finds the same matches as the engine."""
