"""Train a tokenizer on a corpus or extend a model's tokenizer, and evaluate it on held-out documents."""

from . import wording
from .algorithms import check_request
from .holdout import held_out_of
from .output import Output, check_output
from .patterns import find_pattern
from .ranking import rank_in_catalog
from .request import MAX_VOCAB_SIZE, TrainingRequest
from .run import train
