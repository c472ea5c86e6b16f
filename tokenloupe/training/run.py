"""One training run, in a process of its own, so that it can be stopped at any moment."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import nearest, quoted
from tokenizers_registry.sources import Source
from tokenizers_registry.system import Worker, atomic_write, scratch_folder

from ..compression.measuring import Progress, result_of, shards_of, tasks
from ..compression.results import Result, Tally
from ..corpora import Corpus, check_size, open_path, unchanged
from . import curve
from .algorithms import ALGORITHMS, TooSmallError
from .holdout import ONE_IN, parted
from .output import RANKS_OPTIONS, as_ranks, check_output, is_rank_file

MAX_VOCAB_SIZE = 500_000
_TOKENIZER, _RANKS, _HELD_OUT = "tokenizer.json", "ranks.tiktoken", "held-out.jsonl"
_KILLED = "Training was killed, most likely for lack of memory. Use a smaller corpus."


@dataclass
class Trained:
    vocab_size: int
    held_out: Result | None = None
    """Its counts on the documents that it never saw."""
    curve: list[tuple[int, int]] = field(default_factory=list)
    """For BPE: smaller sizes, each with the tokens that those documents would take."""
    notices: list[str] = field(default_factory=list)
    read: list[tuple[int, Counter[str]]] = field(default_factory=list)
    """For each corpus: how many documents it has, and what was skipped."""
    options: dict[str, str] = field(default_factory=dict)
    """What the file must be loaded with."""


def check_request(algorithm: str, vocab_size: int, limit: int = MAX_VOCAB_SIZE) -> None:
    """All that can be refused without reading the corpus."""
    if algorithm not in ALGORITHMS:
        raise UserError(
            f"There is no algorithm {quoted(algorithm)}.{nearest(algorithm, ALGORITHMS)} "
            f"The algorithms: {', '.join(ALGORITHMS)}."
        )
    title, _, smallest = ALGORITHMS[algorithm]
    if not smallest <= vocab_size <= limit:
        problem = "above the limit" if vocab_size > limit else "too small for the alphabet"
        raise UserError(f"The size {vocab_size:,} is {problem}. {title} takes a size from {smallest:,} to {limit:,}.")


def train(
    corpora: Sequence[Corpus],
    algorithm: str,
    vocab_size: int,
    output: Path,
    *,
    held_out: Path | None = None,
    limit: int = MAX_VOCAB_SIZE,
    max_bytes: int | None = None,
    background: bool = False,
    progress: Progress = lambda share, name: None,
) -> Trained:
    """Write the tokenizer to `output`, and the held-out documents to `held_out`: whole, or else not at all.

    `limit` bounds the vocabulary, and `max_bytes` the unpacked size of the corpora together.
    """
    check_request(algorithm, vocab_size, limit)
    check_output(output, algorithm, corpora)
    if max_bytes is not None:
        check_size(corpora, max_bytes)
    written = _RANKS if is_rank_file(output) else _TOKENIZER
    with scratch_folder() as scratch:
        with ThreadPoolExecutor(1) as thread, closing(Worker(_KILLED, background=background)) as worker:
            try:
                fitting = thread.submit(worker.call, _fit, corpora, algorithm, vocab_size, scratch)
                with unchanged(corpora):
                    read = result_of(fitting, partial(progress, 0, "training"))
                trying = thread.submit(worker.call, _try_out, algorithm, vocab_size, scratch / written)
                trained = result_of(trying, partial(progress, 0.9, "trying it out"))
            except TooSmallError as error:
                usable = f"Choose a size from {error.needed:,} to {limit:,}" if error.needed <= limit else "Use bpe"
                raise UserError(
                    f"The size {vocab_size:,} is too small: the corpus's alphabet takes {error.needed:,} ids. {usable}."
                ) from None
            finally:
                worker.retire()
        if held_out and trained.held_out:
            shutil.move(scratch / _HELD_OUT, held_out)
        with atomic_write(output) as part:
            shutil.copyfile(scratch / written, part)
    return replace(trained, read=read)


def _fit(corpora: Sequence[Corpus], algorithm: str, vocab_size: int, scratch: Path) -> list[tuple[int, Counter[str]]]:
    # A whole pass comes first, so that a broken record is reported as such, and not from inside the trainer.
    read: list[tuple[int, Counter[str]]] = []
    with (scratch / _HELD_OUT).open("w", encoding="utf-8") as file:
        for document, is_held_out in parted(corpora, read):
            if is_held_out:
                print(json.dumps({"text": document}, ensure_ascii=False), file=file)
    if not any(count for count, _ in read):
        raise corpora[0].empty_error()

    def documents() -> Iterator[str]:
        return (document for document, is_held_out in parted(corpora) if not is_held_out)

    content = ALGORITHMS[algorithm].train(documents, vocab_size)
    (scratch / _TOKENIZER).write_text(content, encoding="utf-8")
    return read


def _try_out(algorithm: str, vocab_size: int, file: Path) -> Trained:
    scratch, options = file.parent, {}
    if is_rank_file(file):
        file.write_bytes(as_ranks(Tokenizer(Source("trained", scratch / _TOKENIZER))))
        options = RANKS_OPTIONS
    source = Source("trained", file, dict(options))
    tokenizer = Tokenizer(source)
    trained = Trained(tokenizer.vocab_size, options=options)
    if trained.vocab_size < vocab_size:
        trained.notices.append(
            f"The corpus fills only {trained.vocab_size:,} of the {vocab_size:,} ids. For more, give it more text."
        )
    if not (scratch / _HELD_OUT).stat().st_size:
        trained.notices.append(
            f"The corpus is too small to hold out from: that takes {ONE_IN} different documents. "
            "All of it was trained on, so the result is not tried or ranked."
        )
        return trained
    tally, run = Tally(), tasks.Run()
    for shard in shards_of(open_path(scratch / _HELD_OUT, "held-out")):
        tally.add(tasks.count(run, {tokenizer.fingerprint: source}, shard)[tokenizer.fingerprint])
    trained.held_out = tally.result(source.name, "held-out")
    if algorithm == "bpe":
        trained.curve = curve.tokens_by_size((scratch / _TOKENIZER).read_text(encoding="utf-8"), tally.frequencies)
    return trained
