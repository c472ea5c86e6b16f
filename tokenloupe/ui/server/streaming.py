"""Write a large answer a piece at a time.

The tokens of a million characters make 40 MB of JSON. Built and written at once, they would take ten times that in
memory, and hold Python's lock for seconds while every other visitor waits.
"""

import json
from collections.abc import AsyncIterator, Iterable, Iterator
from itertools import islice

import anyio
from anyio.lowlevel import RunVar

from ...parallel import batched

_ITEMS_AT_ONCE = 2000
_BYTES_AT_ONCE = 2**18
_writing: RunVar[anyio.CapacityLimiter] = RunVar("writing")


def is_lazy(answer: object) -> bool:
    """Return whether an answer holds iterators, which only `json_pieces` can write."""
    return isinstance(answer, dict) and any(isinstance(value, Iterator) for value in answer.values())


def json_pieces(value: object, ensure_ascii: bool = True) -> Iterator[str]:
    """Yield the text of `json.dumps(value)` in pieces. An iterator is written as a list, unless it is inside a list.

    >>> "".join(json_pieces({"ids": iter([1, 2]), "text": "é", "none": []}))
    '{"ids": [1, 2], "text": "\\\\u00e9", "none": []}'
    """
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else ''}{json.dumps(str(key), ensure_ascii=ensure_ascii)}: "
            yield from json_pieces(item, ensure_ascii)
        yield "}"
    elif isinstance(value, list | Iterator):
        yield "["
        items, comma = iter(value), ""
        while some := list(islice(items, _ITEMS_AT_ONCE)):
            yield comma + json.dumps(some, ensure_ascii=ensure_ascii)[1:-1]
            comma = ", "
        yield "]"
    else:
        yield json.dumps(value, ensure_ascii=ensure_ascii)


async def streamed(pieces: Iterable[str]) -> AsyncIterator[bytes]:
    """Yield the pieces as chunks of bytes, making each chunk only when it is about to be sent.

    All answers share one thread, so many large answers delay a keystroke no more than one does.
    """
    if (limiter := _writing.get(None)) is None:
        _writing.set(limiter := anyio.CapacityLimiter(1))
    chunks = map(b"".join, batched(map(str.encode, pieces), _BYTES_AT_ONCE, len))
    while chunk := await anyio.to_thread.run_sync(next, chunks, b"", limiter=limiter):
        yield chunk
