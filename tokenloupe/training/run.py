"""Run one training from start to end. The work is done in child processes, so that it can be stopped at any time."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from tokenizers_registry.sources import Source
from tokenizers_registry.system import scratch_folder

from ..corpora import Corpus, unchanged
from ..measuring import Run, tasks
from ..parallel import LocalPool, Progress, finished
from . import extending, folder
from .base import ODD_TEXTS
from .checks import check_request
from .fitting import RANKS_FILE, fit
from .holdout import ONE_IN, open_held_out, sample_of
from .output import MODEL_CONFIG, TOKENIZER, Output, check_output, deliver, write_temporary
from .patterns import named_pattern
from .request import TrainingRequest
from .result import Trained
from .trial import try_out
from .workplace import Scratch, Workplace

_KILLED = "Training was killed, most likely for lack of memory. Use a smaller corpus."
_TOO_SMALL = (
    f"The corpus is too small to hold out from: that takes {ONE_IN} different documents. "
    "All of it was used for training, so the result is not evaluated or ranked."
)
_LOADED_BACK = 100
"""The number of held-out documents on which transformers' ids are compared with ours."""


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
        scratch = Scratch(scratch_path, Run())
        work = Workplace(scratch, pool, progress)
        if form == "folder":
            loader.submit(folder.import_transformers)
        with unchanged(corpora):
            if request.base:
                trained, learnt = extending.extend(work, request, corpora, workers, background)
            else:
                trained, learnt = work.call(0, "reading", fit, request, corpora, form)

        made = scratch.result / {"folder": "", "ranks": RANKS_FILE, "file": TOKENIZER}[form]
        if form == "folder" and (model_config := target.path / MODEL_CONFIG).is_file():
            # A model's config stays in the folder and can change what transformers loads, so it is checked too.
            write_temporary(made / MODEL_CONFIG, model_config.read_bytes())
        source, corpus = Source("trained", made), open_held_out(scratch.held_out, corpora)
        sample = sample_of(corpus) if corpus else []
        if form == "folder":
            expected = work.call(0.8 if request.base else 0.9, "checking", _expected_ids, source, sample[:_LOADED_BACK])
            loaded_back = loader.submit(folder.load_back, made, trained.vocab_size, expected)
        if request.base:
            trained = work.call(0.85, "checking", extending.with_effects, request, source, trained, sample)
        if corpus:
            try_out(work, request, source, corpus, sample, trained, learnt)
        else:
            trained.notices.append(_TOO_SMALL)
        if form == "folder":
            finished(loaded_back, partial(progress, 0.95, "loading it in transformers")).result()
        check_output(target, request, corpora)  # Something may have been put there during a long run.
        trained.notices += deliver(made, target)
    return trained


def _expected_ids(scratch: Scratch, source: Source, sample: list[str]) -> folder.Expected:
    tokenizer = tasks.load(scratch.run, source)
    special = " a".join(map(tokenizer.piece, sorted(tokenizer.engine.special_ids)))
    return folder.expected_ids(tokenizer, [*sample, *ODD_TEXTS, special])
