"""Run one training from start to end. The work is done in child processes, so that it can be stopped at any time."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from tokenizers_registry.formats import corpora_file_of, corpora_record, learnt_from
from tokenizers_registry.sources import Source
from tokenizers_registry.system import scratch_folder

from ..corpora import Corpus, unchanged
from ..measuring.results import PRIVATE
from ..parallel import LocalPool, Progress, finished
from . import extending, folder
from .algorithms import check_request
from .fitting import RANKS_FILE, fit
from .holdout import open_held_out, sample_of
from .output import MODEL_CONFIG, TOKENIZER, Output, check_output, deliver, write_temporary
from .patterns import named_pattern
from .request import TrainingRequest
from .result import Trained
from .trial import try_out
from .workplace import Scratch, Workplace

_KILLED = "Training was killed, most likely for lack of memory. Use a smaller corpus."


def train(
    request: TrainingRequest,
    corpora: Sequence[Corpus],
    output: str | os.PathLike[str],
    *,
    force: bool = False,
    workers: int | None = None,
    background: bool = False,
    progress: Progress = lambda share, name: None,
) -> Trained:
    """Train or extend a tokenizer and write it to `output`. Nothing is written if the run fails.

    `workers` is the number of processes that count an extension's words.
    """
    target = Output.of(output, request, force)
    form = target.form
    check_request(request)
    check_output(target, request, corpora)
    if request.algorithm == "bpe" and not (request.pattern or request.base):
        request = replace(request, pattern=named_pattern("o200k"))

    with (
        scratch_folder() as scratch_path,
        closing(LocalPool(1, background, _KILLED, threaded=True)) as pool,
        closing(LocalPool(1, background, _KILLED)) as loader,
    ):
        scratch = Scratch(scratch_path)
        work = Workplace(scratch, pool, progress)
        if form == "folder":
            loader.submit(folder.import_transformers)
        with unchanged(corpora):
            if request.base:
                trained = extending.extend(work, request, corpora, workers, background)
            else:
                trained = work.call(0, "reading", fit, scratch, request, corpora, form)

        made = scratch.result / {"folder": "", "ranks": RANKS_FILE, "file": TOKENIZER}[form]
        _record_corpora(made / TOKENIZER if form == "folder" else made, request, corpora)
        if form == "folder" and (model_config := target.path / MODEL_CONFIG).is_file():
            # A model's config stays in the folder and can change what transformers loads, so it is checked too.
            write_temporary(made / MODEL_CONFIG, model_config.read_bytes())
        held_out = open_held_out(scratch.held_out, corpora)
        if form == "folder":
            loaded_back = loader.submit(folder.load_back, made, trained.vocab_size, sample_of(held_out))
        trained = work.call(0.9, "trying it out", try_out, request, Source("trained", made), held_out, trained)
        if form == "folder":
            finished(loaded_back, partial(progress, 0.95, "loading it in transformers")).result()
        check_output(target, request, corpora)  # Something may have been put there during a long run.
        trained.notices += deliver(made, target)
    return trained


def _record_corpora(tokenizer: Path, request: TrainingRequest, corpora: Sequence[Corpus]) -> None:
    """Record what the tokenizer learnt from, so that the leaderboard can warn when it is ranked on the same text."""
    keys = {corpus.key.removeprefix(PRIVATE) for corpus in corpora}
    if request.base:
        keys |= learnt_from(request.base)
    write_temporary(corpora_file_of(tokenizer), corpora_record(tokenizer.read_bytes(), keys))
