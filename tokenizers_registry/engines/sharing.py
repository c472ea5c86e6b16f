"""Let engines whose tables are identical hold them once, such as a model's and its fine-tune's.

The tables themselves are compared, because equal token counts would not prove that they are identical.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from .base import Engine

E = TypeVar("E", bound=Engine)
_LEAST_ENTRIES = 20_000
_loaded: WeakValueDictionary[Hashable, Engine] = WeakValueDictionary()


def loaded_with_same_tables(engine: E, entries: int, sample: Hashable, is_same: Callable[[E], bool]) -> E | None:
    """Find a loaded engine for which `is_same` holds. Only one of the same class, size and `sample` is compared."""
    if entries < _LEAST_ENTRIES:
        return None
    other = cast(E, _loaded.setdefault((type(engine), entries, sample), engine))
    return other if other is not engine and is_same(other) else None
