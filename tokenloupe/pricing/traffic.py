"""Find the sizes of the requests in a sample of a user's traffic."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tokenizers_registry import Tokenizer, UserError

from ..corpora import Corpus, readers
from ..counting import Count, Counting
from ..document_lengths import measure_lengths
from ..parallel import Progress


@dataclass
class Traffic:
    """The sizes of some requests under one tokenizer."""

    sizes: Counter[int] = field(default_factory=Counter)
    """How many requests have each number of input tokens."""
    labels: dict[str, bool] = field(default_factory=dict)
    notices: dict[str, None] = field(default_factory=dict)
    refusal: UserError | None = None

    def add(self, count: Count, sizes: Iterable[int]) -> None:
        self.sizes.update(sizes)
        self.labels |= count.labels
        self.notices |= dict.fromkeys(count.notices)


def traffic_of(
    tokenizers: Sequence[Tokenizer], corpus: Corpus, workers: int | None, background: bool, progress: Progress
) -> tuple[list[Traffic], Counter[str]]:
    """Count each document of a corpus as one request. Returns each tokenizer's sizes, and what the reader skipped."""
    if any(file.is_for_chat for file in corpus.files):
        return _of_requests(tokenizers, corpus, progress)
    sources = {tokenizer.source.label: tokenizer.source for tokenizer in tokenizers}
    found = measure_lengths([*sources.values()], [corpus], workers=workers, background=background, progress=progress)
    by_label = dict(zip(sources, found, strict=True))
    lengths = [by_label[tokenizer.source.label] for tokenizer in tokenizers]
    return [Traffic(tally.counts, {}, dict.fromkeys(tally.notices)) for tally in lengths], found[0].skipped


def _of_requests(
    tokenizers: Sequence[Tokenizer], corpus: Corpus, progress: Progress
) -> tuple[list[Traffic], Counter[str]]:
    """Count each request as `count --chat` does. A model that refuses any of them gets no cost, as it would be low."""
    samples, skipped, with_reply = [Traffic() for _ in tokenizers], Counter[str](), 0
    for place, request in _requests(corpus, skipped):
        progress(0, place)
        with_reply += isinstance(request, dict) and request["messages"][-1].get("role") == "assistant"
        for tokenizer, traffic in zip(tokenizers, samples, strict=True):
            if traffic.refusal:
                continue
            counting = Counting([tokenizer.asked_for], [tokenizer], chat=isinstance(request, dict), detailed=False)
            try:
                counting.add_text(request)
            except UserError as error:
                traffic.refusal = UserError(f"{tokenizer.asked_for} cannot take {place}.", error)
            else:
                traffic.add(counting.counts[0], [counting.counts[0].tokens])
    if not any(traffic.sizes or traffic.refusal for traffic in samples):
        raise corpus.empty_error()
    if with_reply:
        notice = f"{with_reply:,} of the conversations end with a reply. It is priced as input, as part of the history."
        for traffic in samples:
            traffic.notices[notice] = None
    return samples, skipped


def _requests(corpus: Corpus, skipped: Counter[str]) -> Iterator[tuple[str, Any]]:
    """Yield each request with its place. A reply that has a column of its own was not sent."""
    for file in corpus.files:
        for number, documents in enumerate(readers.by_record(file, skipped), 1):
            for document in documents:
                if not isinstance(document, UserError):  # The reader has counted a broken record as skipped.
                    yield f"{file.name}:{number}", document if isinstance(document, str) else document.sent
