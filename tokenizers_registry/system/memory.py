"""Find out how much memory this process may use and does use, and return freed memory to the system."""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ..errors import UserError, quoted
from .cgroups import memory_limits

_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([MGT])i?B?", re.IGNORECASE)


def usable_memory() -> int:
    """Return the bytes that tokenloupe may use: `TOKENLOUPE_MEMORY`, or else the machine's or container's limit."""
    if not (setting := os.environ.get("TOKENLOUPE_MEMORY", "").strip()):
        return _memory_of_the_machine()
    if not (size := _SIZE.fullmatch(setting)):
        raise UserError(f"TOKENLOUPE_MEMORY is {quoted(setting)}. Give a size with its unit, such as 4GB or 1500MB.")
    return int(float(size[1]) * {"M": 2**20, "G": 2**30, "T": 2**40}[size[2].upper()])


@cache
def _memory_of_the_machine() -> int:
    import psutil

    return int(min([psutil.virtual_memory().total, *memory_limits(Path("/"))]))


def resident_bytes() -> int:
    """Return the bytes of physical memory that this process holds."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def release_freed_memory() -> None:
    """Make glibc return freed memory to the system. Parsing a tokenizer frees several times what it keeps."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector, because it slows down work that creates many objects and no garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
