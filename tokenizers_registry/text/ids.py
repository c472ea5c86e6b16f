"""Read token ids in the spellings that people paste."""

import re

from ..errors import UserError, quoted

IGNORED_LABEL = -100
"""What a trainer's labels hold in place of an id, at each position that the model is not trained on."""

_LIST = r"""["']?\s*[:=]\s*(?:[\w.]+\()?(\[[^\]]*\](?:\s*,\s*\[[^\]]*\])*)"""
_LISTED_IDS = re.compile(rf"\b(?:input_ids|token_ids|ids){_LIST}")
_LISTED_LABELS = re.compile(rf"\blabels{_LIST}")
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
    if listed := _LISTED_IDS.search(text) or _LISTED_LABELS.search(text):
        text = listed[1]
    words = [word for word in _SEPARATOR.split(_WRAPPING.sub(" ", text) if "(" in text else text) if word]
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise UserError(f"{quoted(word)} is not a token id. Give whole numbers, such as 1 2 3 or [1, 2, 3].")
    return [int(word) for word in words]


def parse_labels(text: str) -> tuple[list[int], list[str]]:
    """Read pasted ids that may be a trainer's labels. Returns the ids to decode, and a notice if any were left out.

    >>> parse_labels("{'labels': tensor([-100, -100, 7, 8])}")
    ([7, 8], ['Left out 2 of the 4 ids, because -100 marks a position that the model is not trained on.'])
    >>> parse_labels("7 8")
    ([7, 8], [])
    """
    labels = parse_ids(text)
    ids = [id for id in labels if id != IGNORED_LABEL]
    if len(ids) == len(labels):
        return ids, []
    left_out = f"{len(labels) - len(ids):,} of the {len(labels):,} ids" if len(labels) > 1 else "the only id"
    return ids, [f"Left out {left_out}, because {IGNORED_LABEL} marks a position that the model is not trained on."]
