"""Evaluate a newly trained tokenizer on the held-out documents."""

from collections.abc import Sequence

from tokenizers_registry.errors import shortened
from tokenizers_registry.sources import Source

from ..corpora import Corpus
from ..measuring import tasks
from ..measuring.results import Tally
from ..measuring.unstored import Counted
from ..parallel import run_jobs
from .curve import Learnt, tokens_by_size
from .request import TrainingRequest
from .result import Example, Segments, Trained
from .workplace import Scratch, Workplace

_MOST_USED = 60
_SENTENCE = range(70, 150)
"""The range of lengths, in characters, at which a document makes a good example."""


def try_out(
    work: Workplace,
    request: TrainingRequest,
    source: Source,
    held_out: Corpus,
    sample: list[str],
    trained: Trained,
    learnt: Sequence[Learnt],
) -> None:
    """Add the held-out counts, the curve, the most used tokens and an example sentence to `trained`."""
    tally = _count(work, source, held_out)
    trained.held_out = tally.result(source.name, held_out.name)
    sentence = next((text for text in sample if len(text) in _SENTENCE), shortened(sample[0], _SENTENCE.stop))
    before = work.call(0.9, "trying it out", _segments, request.base, sentence) if request.base else None
    trained.example = Example(before, work.call(0.9, "trying it out", _segments, source, sentence))
    if request.algorithm == "bpe":
        uses = tally.frequencies.tolist()
        first = 0 if request.base else trained.vocab_size - len(learnt)
        trained.curve = tokens_by_size(learnt, uses, first)
        ids = sorted((id for id, _ in learnt if uses[id]), key=lambda id: -uses[id])[:_MOST_USED]
        pieces = work.call(0.9, "trying it out", _pieces, source, ids)
        trained.most_used = [(piece, uses[id]) for piece, id in zip(pieces, ids, strict=True)]
    if request.base and trained.extension:
        trained.extension.before = _count(work, request.base, held_out).counts["tokens"]


def _count(work: Workplace, source: Source, corpus: Corpus) -> Tally:
    counted = Counted(source, corpus, work.scratch.run)
    run_jobs([counted], work.pool, lambda *_: work.progress(0.9, "trying it out"))
    if counted.error:
        raise counted.error
    return counted.tally


def _segments(scratch: Scratch, source: Source, text: str) -> Segments:
    segments = tasks.load(scratch.run, source).tokenize(text, plain_special=True).segments
    return [(segment.text, len(segment.tokens)) for segment in segments]


def _pieces(scratch: Scratch, source: Source, ids: list[int]) -> list[str]:
    return list(map(tasks.load(scratch.run, source).piece, ids))
