"""Refuse a bad training request before the corpus is read."""

from tokenizers_registry import UserError
from tokenizers_registry.errors import nearest, quoted
from tokenizers_registry.notices import Argument

from .algorithms import ALGORITHMS
from .request import MAX_VOCAB_SIZE, TrainingRequest


def check_request(request: TrainingRequest, limit: int = MAX_VOCAB_SIZE) -> None:
    name, size = request.algorithm, request.size
    if name not in ALGORITHMS:
        known = ", ".join(ALGORITHMS)
        raise UserError(f"There is no algorithm {quoted(name)}.{nearest(name, ALGORITHMS)} Choose from {known}.")
    title, _, smallest = ALGORITHMS[name]
    smallest += len(request.special)
    if request.base and not 1 <= size <= limit:
        raise UserError(f"{size:,} tokens cannot be added. Choose a number from 1 to {limit:,}.")
    if not request.base and not smallest <= size <= limit:
        problem = "above the limit" if size > limit else "too small for the alphabet"
        raise UserError(f"The size {size:,} is {problem}. {title} takes a size from {smallest:,} to {limit:,}.")
    if request.pattern and name != "bpe":
        raise UserError(f"{title} has its own way of splitting.", Argument("Do without {}, or use bpe.", "pattern"))
    if request.special and name == "words":
        raise UserError(f"{title} has its own three special tokens.", Argument("Do without {}.", "special"))
    for place, token in enumerate(request.special):
        if len(token.strip()) < 2 or token.encode(errors="replace").decode() != token:
            raise UserError(f"{quoted(token)} cannot be a special token. Give a spelling such as <|endoftext|>.")
        if token in request.special[:place]:
            raise UserError(f"The special token {quoted(token)} is given twice. Give each once.")
