"""Refuse a stranger's tokenizer that would take more memory than a public server can spare."""

from contextlib import closing

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import Source
from tokenizers_registry.system import Worker

LONGEST_ENTRY = 2048
"""The most bytes in one entry. Any short word may decode to the unknown token, however long that is."""
_MEMORY, _SECONDS = 1200 * 2**20, 120
_OWN_MACHINE = "Run tokenloupe on your own machine for it."


def try_loading(source: Source) -> None:
    """Load a stranger's tokenizer in a process with limited memory, and raise if a public server cannot afford it."""
    too_large = f"This tokenizer takes more time or memory to load than a public server allows. {_OWN_MACHINE}"
    with closing(Worker(too_large, memory=_MEMORY, environment={"TOKENIZERS_PARALLELISM": "false"})) as worker:
        longest = worker.call(_longest_entry, source, seconds=_SECONDS)
    if longest > LONGEST_ENTRY:
        raise UserError(
            f"This tokenizer has an entry of {longest:,} bytes, and a public server allows {LONGEST_ENTRY:,}.",
            _OWN_MACHINE,
        )


def _longest_entry(source: Source) -> int:
    try:
        engine = Tokenizer(source).engine
    except UserError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from error
        return 0  # The file is faulty, which the server's own attempt to load it will explain.
    return max((len(engine.piece(id) or b"") for id in range(engine.size)), default=0)
