"""Let a short command fill its memory sooner. Loading a tokenizer spends a sixth of its time on page faults."""

import ctypes
import mmap
import platform

_RESERVED = 2**28
_TOP_PAD = -2
"""glibc's number for the setting of how far the heap grows at a time."""


def reserve_huge_pages() -> None:
    """Grow glibc's heap once, and ask Linux to back it with huge pages. No memory is taken until it is used."""
    if not hasattr(mmap, "MADV_HUGEPAGE") or platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.sbrk.restype, libc.sbrk.argtypes = ctypes.c_size_t, [ctypes.c_ssize_t]
    libc.madvise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    start = libc.sbrk(0)
    libc.mallopt(_TOP_PAD, _RESERVED)
    # Blocks of this size come from the heap, so asking for enough of them makes it grow.
    blocks: list[bytes] = []
    while libc.sbrk(0) == start and len(blocks) < 50:
        blocks.append(bytes(100_000))
    libc.madvise(start, libc.sbrk(0) - start, mmap.MADV_HUGEPAGE)
