"""Evaluate a newly trained tokenizer on the held-out documents, in the worker process."""

from collections import Counter

from tokenizers_registry import Tokenizer
from tokenizers_registry.errors import shortened
from tokenizers_registry.sources import Source

from ..corpora import Corpus
from ..measuring.counting import Documents
from ..measuring.results import Tally
from ..parallel import shards_of
from .base import base_of
from .curve import tokens_by_size
from .effects import add_effects
from .holdout import ONE_IN, sample_of
from .request import TrainingRequest
from .result import Example, Segments, Trained

_MOST_USED = 60
_SENTENCE = range(70, 150)
"""The range of lengths, in characters, at which a document makes a good example."""
_TOO_SMALL = (
    f"The corpus is too small to hold out from: that takes {ONE_IN} different documents. "
    "All of it was used for training, so the result is not evaluated or ranked."
)


def try_out(request: TrainingRequest, source: Source, held_out: Corpus | None, trained: Trained) -> Trained:
    """Return `trained` with an extension's effects, the held-out counts, the curve and examples of its tokens."""
    tokenizer, sample, base = Tokenizer(source), sample_of(held_out), request.base and base_of(request.base)
    if base:
        add_effects(trained, base, tokenizer, request.pattern, sample)
    if not held_out:
        trained.notices.append(_TOO_SMALL)
        return trained
    tally = _count(tokenizer, held_out)
    trained.held_out = tally.result(source.name, held_out.name)
    sentence = next((text for text in sample if len(text) in _SENTENCE), shortened(sample[0], _SENTENCE.stop))
    trained.example = Example(_segments(base.tokenizer, sentence) if base else None, _segments(tokenizer, sentence))
    if request.algorithm == "bpe":
        uses = tally.frequencies.tolist()
        trained.curve = tokens_by_size(trained.learnt, uses, 0 if base else trained.vocab_size - len(trained.learnt))
        ids = sorted((id for id, _ in trained.learnt if uses[id]), key=lambda id: -uses[id])
        trained.most_used = [(tokenizer.piece(id), uses[id]) for id in ids[:_MOST_USED]]
    if base and trained.extension:
        trained.extension.before = _count(base.tokenizer, held_out).counts["tokens"]
    return trained


def _count(tokenizer: Tokenizer, corpus: Corpus) -> Tally:
    tally = Tally()
    for shard in shards_of(corpus):
        for texts in shard.batches(Counter()):
            with tokenizer.failures_explained():
                tally.add(Documents(texts).tally(tokenizer.engine))
    return tally


def _segments(tokenizer: Tokenizer, text: str) -> Segments:
    return [(segment.text, len(segment.tokens)) for segment in tokenizer.tokenize(text, plain_special=True).segments]
