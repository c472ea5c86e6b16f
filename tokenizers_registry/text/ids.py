"""Read token ids in the spellings that people paste."""

import re

from ..errors import UserError, quoted

_LISTED = re.compile(
    r"""["']?\b(?:input_ids|token_ids|ids)["']?\s*[:=]\s*(?:[\w.]+\()?(\[[^\]]*\](?:\s*,\s*\[[^\]]*\])*)"""
)
_WRAPPING = re.compile(
    r"\b(?:\w{1,9}\.)?\w{0,9}(?:tensor|array)\(|\b(?:dtype|device|shape)=(?:\([^)]*\)|[^,)]*)", re.IGNORECASE
)
_SEPARATOR = re.compile(r"""[\s,;\[\](){}"'\ufeff]+""")


def parse_ids(text: str) -> list[int]:
    """Read token ids from pasted text, such as a list, a printed tensor or a dictionary.

    >>> parse_ids("1 2"), parse_ids("[1, 2]"), parse_ids("tensor([[1, 2]], device='cuda:0')")
    ([1, 2], [1, 2], [1, 2])
    >>> parse_ids("{'input_ids': [1, 2], 'attention_mask': [1, 1]}")
    [1, 2]
    """
    if listed := _LISTED.search(text):
        text = listed[1]
    words = [word for word in _SEPARATOR.split(_WRAPPING.sub(" ", text) if "(" in text else text) if word]
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise UserError(f"{quoted(word)} is not a token id. Give whole numbers, such as 1 2 3 or [1, 2, 3].")
    return [int(word) for word in words]
