"""Find entries that a model may never have seen: those that no text encodes to, or that a corpus never uses."""

from contextlib import closing
from functools import lru_cache
from weakref import ReferenceType, ref

import numpy as np

from tokenizers_registry import Tokenizer
from tokenizers_registry.text import Kind, Mask

from ..corpora import Corpus
from ..measuring import count_one
from ..parallel import LocalPool, Progress
from .entries import Vocabulary

# A piece from inside a word needs something before it. These are unlikely to join with what follows.
_OPENINGS = ("", "0", "q", "Q", "ж", "ω", "中", "\n", "§")


def unreachable(vocabulary: Vocabulary) -> Mask:
    """Return a mask of the text entries that their own text never encodes to, alone or at the end of a word."""
    return _unreachable(ref(vocabulary))


@lru_cache(8)
def _unreachable(reference: ReferenceType[Vocabulary]) -> Mask:
    vocabulary = reference()
    assert vocabulary
    suspect = np.asarray(vocabulary.kinds == Kind.TEXT)
    for opening, strip in [("", True), *((opening, False) for opening in _OPENINGS)]:
        rows = np.flatnonzero(suspect)
        if not len(rows):
            break
        texts = [(vocabulary.meanings[row] or b"").decode() for row in rows.tolist()]
        batch = vocabulary.engine.encode_many([text.removeprefix(" ") if strip else opening + text for text in texts])
        owners = np.repeat(rows, np.diff(batch.edges))
        suspect[owners[batch.ids == vocabulary.ids[owners]]] = False
    return suspect


def unused(tokenizer: Tokenizer, corpus: Corpus, progress: Progress = lambda share, name: None) -> Mask:
    """Return a mask of the ordinary entries that no document of the corpus encodes to."""
    vocabulary = Vocabulary.of(tokenizer)
    with closing(LocalPool(1, background=True)) as pool:
        tally = count_one(tokenizer.source, corpus, pool, lambda share, _: progress(share, corpus.name))
    return vocabulary.is_ordinary & ~np.isin(vocabulary.ids, np.flatnonzero(tally.frequencies))
