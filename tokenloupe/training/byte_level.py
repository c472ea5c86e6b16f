"""Train a byte-level BPE with rustbpe, whose memory grows with the distinct words and not with the corpus."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from tokenizers_registry.errors import as_user_error
from tokenizers_registry.exporting import BYTE_LEVEL, Json, bpe_file, is_known_pattern, single_regex
from tokenizers_registry.text import from_alphabet, to_alphabet

from ..parallel import Progress
from .holdout import READ_SHARE, Documents
from .request import TrainingRequest
from .special_tokens import add_special_tokens
from .words import SEPARATOR, word_splitter

GAVE_UP = "The trainer gave up on this corpus ({reason}). Try another algorithm or size."
_BUFFERED_DOCUMENTS = 2048


def byte_level_bpe(documents: Documents, request: TrainingRequest) -> str:
    """Train a lossless BPE, which has all 256 bytes and no normalizer. The special tokens get the last ids."""
    import rustbpe

    assert request.pattern
    splitter = request.pattern.splitter()
    texts, regex = iter(documents), single_regex(splitter)
    if not is_known_pattern(regex):
        texts, regex = _split_beforehand(texts, splitter), f"[^{SEPARATOR}]+"
    trainer = rustbpe.Tokenizer()
    with _merges_reported(documents.progress), as_user_error(GAVE_UP):
        trainer.train_from_iterator(texts, request.size - len(request.special), _BUFFERED_DOCUMENTS, regex)
    spellings = [to_alphabet(bytes(piece)) for piece, _ in trainer.get_mergeable_ranks()]
    file = bpe_file(spellings, merges_of(spellings)) | {"pre_tokenizer": splitter, "decoder": BYTE_LEVEL}
    add_special_tokens(file, request.special)
    return json.dumps(file, ensure_ascii=False)


def _split_beforehand(texts: Iterator[str], splitter: Json) -> Iterator[str]:
    """Split the texts here, because rustbpe takes one regex in another dialect and skips what it does not match."""
    split = word_splitter(json.dumps({"pre_tokenizer": splitter}))
    return (SEPARATOR.join(from_alphabet(word).decode() for word in split(text)) for text in texts)


@contextmanager
def _merges_reported(progress: Progress) -> Iterator[None]:
    """Turn rustbpe's log lines into progress. The first merges touch the most words, so they count for more."""

    def report(record: logging.LogRecord) -> bool:
        if match := re.search(r"(\d+)/(\d+) merges", record.getMessage()):
            done, total = map(int, match.groups())
            progress(
                READ_SHARE + (0.9 - READ_SHARE) * (done / total) ** 0.25, f"learning: {done:,} of {total:,} merges"
            )
        return False

    logger = logging.getLogger("rustbpe")
    logger.setLevel(logging.INFO)
    logger.addFilter(report)
    try:
        yield
    finally:
        logger.removeFilter(report)


def merges_of(spellings: list[str]) -> list[tuple[str, str]]:
    """Recover the merge that made each token after the 256 bytes. rustbpe gives only the tokens, in learning order.

    The merge is the one split into two earlier tokens whose boundary no earlier merge would cross.

    >>> merges_of([*to_alphabet(bytes(range(256))), "bc", "ab", "abc"])
    [('b', 'c'), ('a', 'b'), ('a', 'bc')]
    """
    ids = {spelling: id for id, spelling in enumerate(spellings[:256])}
    merged: dict[tuple[int, int], int] = {}
    halves: dict[int, tuple[int, int]] = {}

    def stay_apart(left: int, right: int) -> bool:
        # Undo their merges, the latest first, and look at the two tokens that meet in the middle at each step.
        while max(left, right) > 255:
            if left > right:
                limit, left = left, halves[left][1]
            else:
                limit, right = right + 1, halves[right][0]  # Of two equal merges, the left one goes first.
            if merged.get((left, right), limit) < limit:
                return False
        return True

    for id, spelling in enumerate(spellings[256:], 256):
        splits = ((spelling[:at], spelling[at:]) for at in range(1, len(spelling)))
        pairs = ((ids[left], ids[right]) for left, right in splits if left in ids and right in ids)
        halves[id] = next(pair for pair in pairs if stay_apart(*pair))
        merged[halves[id]] = ids[spelling] = id
    return [(spellings[left], spellings[right]) for left, right in halves.values()]
