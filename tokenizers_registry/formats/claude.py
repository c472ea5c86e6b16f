"""The vocabulary files of ctok, which reconstructs Claude's counts. Only the catalog's entries have this format."""

from ..chat import named
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from .base import Contents


def recognises(file: TokenizerFile) -> bool:
    """Recognise no file, because ctok counts only with its own copies."""
    return False


def read(file: TokenizerFile, options: Options) -> Contents:
    from ..engines.claude import ClaudeEngine

    return Contents(ClaudeEngine(options["version"], file.name), named(options["chat"], file))
