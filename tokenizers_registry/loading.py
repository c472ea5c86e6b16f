"""Load each tokenizer once, and keep the recently used ones within a bound."""

import os
import threading
from collections import OrderedDict
from concurrent.futures import Future

from . import kept
from .options import checked
from .resolve import resolve
from .source import Source
from .tokenizer import Tokenizer

MAX_LOADED_IDS = 1_500_000
"""Memory follows vocabulary size, at up to about a kilobyte an id."""
_FIXED_COST, _WORKER_COST = 20_000, 150_000

_loaded: OrderedDict[str, Future[Tokenizer]] = OrderedDict()
_lock = threading.Lock()


def load(spec: str | os.PathLike[str], **options: object) -> Tokenizer:
    """The tokenizer for a registry name, an OpenAI model, a file or folder, or a Hub id `org/name[@revision]`.

    The options are those of `tokenloupe add --set`.

    >>> load("Llama-3") is load("llama-3")
    True
    """
    return load_source(resolve(spec, checked(options)))


def add(name: str, spec: str | os.PathLike[str], **options: object) -> Tokenizer:
    """Copy a tokenizer into the user's registry."""
    kept.check_free(name)
    return load_source(kept.keep(name, load(spec, **options)).source())


def load_source(source: Source) -> Tokenizer:
    """Threads that ask for the same tokenizer share one load; those that ask for another do not wait for it."""
    key = source.key
    with _lock:
        is_new = key not in _loaded
        future = _loaded.setdefault(key, Future())
        _loaded.move_to_end(key)
    if is_new:
        try:
            future.set_result(Tokenizer(source))
        except BaseException as error:
            with _lock:
                del _loaded[key]
            future.set_exception(error)
        _drop_oldest()
    return future.result()


def is_loaded(source: Source) -> bool:
    future = _loaded.get(source.key)
    return future is not None and future.done()


def _drop_oldest() -> None:
    with _lock:
        total = 0
        for key, future in reversed(list(_loaded.items())):
            if future.done():
                if total > MAX_LOADED_IDS:
                    del _loaded[key]
                engine = future.result().engine
                total += engine.size + (_WORKER_COST if engine.may_hang else _FIXED_COST)
