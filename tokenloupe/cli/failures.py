"""End a failed command with a message instead of a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..failures import explained
from .output import warn

VERDICT, BAD_INPUT = 1, 2
"""The exit statuses for a bad verdict, such as over budget or different, and for input that could not be used."""


@contextmanager
def failures_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from tokenizers_registry.errors import is_debugging

        if is_debugging():
            raise
        warn("Error:", explained(error))
        sys.exit(BAD_INPUT)
