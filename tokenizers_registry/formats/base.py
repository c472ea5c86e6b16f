"""The interface that every format's module provides."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..chat import ChatFormat
from ..engines import Engine
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from .declarations import Declarations


class Contents(NamedTuple):
    """The tokenizer that a format's reader found in the files."""

    engine: Engine
    chat: ChatFormat | None = None
    notices: Sequence[str] = ()
    """Messages that say what was assumed, and what looks wrong."""
    settings: Mapping[str, Any] = {}
    """The values in use for the format's options, defaults included."""
    derived: Sequence[object] = ()
    """Anything besides the hashed files and the options that affects the tokens. It is part of the fingerprint.

    If you change a reader so that some files give other tokens, add an item here for just those files. Their stored
    results are then measured again, and all others stay valid.
    """
    objection: str = ""
    """A reason to refuse the tokenizer. One that the user has already stored still loads, with this as a notice."""
    declarations: Declarations = Declarations()
    """What the main file states besides the ids, such as its EOS token."""


class Format(Protocol):
    def recognises(self, file: TokenizerFile) -> bool: ...
    def read(self, file: TokenizerFile, options: Options) -> Contents: ...
