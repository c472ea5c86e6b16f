"""Train a tokenizer on a corpus or extend a model's tokenizer, and evaluate it on held-out documents."""

from .checks import check_request
from .curve import few_points
from .holdout import open_held_out
from .patterns import find_pattern
from .request import MAX_VOCAB_SIZE, TrainingRequest
from .result import EXTENDED, Trained, percent
from .run import train
