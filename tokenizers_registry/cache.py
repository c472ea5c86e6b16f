"""Load each tokenizer once, and keep the recently used ones within a share of the memory."""

import gc
import threading
import time
from collections import OrderedDict
from concurrent.futures import Future
from itertools import accumulate

from .sources import Source
from .system import release_freed_memory, usable_memory
from .tokenizer import Tokenizer

_BYTES_AN_ID = 600
"""A loaded tokenizer takes up to 450 bytes for each id. The rest allows for tables that are built on demand."""
_FIXED_BYTES, _WORKER_BYTES = 10 * 2**20, 60 * 2**20
_WITHOUT_IDS = 200_000
"""A tokenizer that has no ids takes about as much memory as one with this many."""
_WORTH_FREEING = 10_000
"""Below this many ids, returning memory to the system takes longer than loading the vocabulary did."""


def estimated_bytes(vocab_size: int | None, has_worker: bool = False) -> int:
    """Estimate a loaded tokenizer's memory. A measurement would include whatever else the process does meanwhile."""
    tables = _BYTES_AN_ID * (vocab_size or _WITHOUT_IDS) + _FIXED_BYTES
    return 2 * tables + _WORKER_BYTES if has_worker else tables


class TokenizerCache:
    """Holds loaded tokenizers, keyed by their files and options. A file that has changed is loaded again."""

    def __init__(self, share: float) -> None:
        """Make a cache that may fill this `share` of the usable memory.

        The tokenizer that crosses the limit is kept and older ones are dropped, so a tokenizer of any size can be used.
        """
        self._share = share
        self._loads: OrderedDict[str, Future[Tokenizer]] = OrderedDict()
        self._seconds_a_byte: dict[str, float] = {}
        self._lock = threading.Lock()

    def __contains__(self, source: Source) -> bool:
        """Tell whether the source is loaded already, so that `get` would return at once."""
        load = self._loads.get(source.key)
        return load is not None and load.done()

    def get(self, source: Source) -> Tokenizer:
        """Return the source's tokenizer, and load it if necessary.

        Threads that ask for the same tokenizer share one load. Threads that ask for another do not wait for it.
        """
        key = source.key
        with self._lock:
            is_new = key not in self._loads
            load = self._loads.setdefault(key, Future())
            self._loads.move_to_end(key)
        if is_new:
            try:
                start = time.thread_time()
                tokenizer = Tokenizer(source)
                self._seconds_a_byte[key] = (time.thread_time() - start) / _cost(tokenizer)
                load.set_result(tokenizer)
            except BaseException as error:
                with self._lock:
                    del self._loads[key]
                load.set_exception(error)
            self._drop_oldest()
            if (load.result().known_vocab_size or 0) > _WORTH_FREEING:
                release_freed_memory()
        return load.result().named_by(source)

    def drop_quickest(self) -> bool:
        """Drop the tokenizer that is the quickest to load again for its size. Return False if none is loaded.

        This suits a caller that cycles through more tokenizers than fit, because it needs the oldest one next.
        """
        with self._lock:
            keys = sorted(
                (key for key, load in self._loads.items() if load.done()), key=self._seconds_a_byte.__getitem__
            )
        self._drop(keys[:1])
        return bool(keys)

    def _drop_oldest(self) -> None:
        with self._lock:
            costs = [(key, _cost(load.result())) for key, load in reversed(self._loads.items()) if load.done()]
        if costs[1:]:  # Most commands load one tokenizer, and need not look up the machine's memory.
            budget, spent = self._share * usable_memory(), accumulate((cost for _, cost in costs), initial=0)
            self._drop([key for (key, _), by_newer in zip(costs, spent, strict=False) if by_newer > budget])

    def _drop(self, keys: list[str]) -> None:
        freed_ids = 0
        with self._lock:
            for key in keys:
                if key in self._loads and self._loads[key].done():
                    freed_ids += self._loads.pop(key).result().known_vocab_size or 0
                    del self._seconds_a_byte[key]
        if freed_ids > _WORTH_FREEING:
            gc.collect()  # An engine and its parts refer to each other.
            release_freed_memory()


def _cost(tokenizer: Tokenizer) -> int:
    return estimated_bytes(tokenizer.known_vocab_size, tokenizer.engine.may_hang)
