"""Train a tokenizer from scratch, in the worker process."""

import json
from collections.abc import Sequence

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.exporting import single_regex
from tokenizers_registry.formats import rank_files
from tokenizers_registry.sources import Source
from tokenizers_registry.text import from_alphabet

from ..corpora import Corpus
from .algorithms import ALGORITHMS
from .curve import Learnt
from .folder import folder_files
from .holdout import Documents
from .output import TOKENIZER, Form, write_temporary
from .patterns import Pattern
from .request import TrainingRequest
from .result import Trained
from .workplace import Scratch

RANKS_FILE = "ranks.tiktoken"


def fit(scratch: Scratch, request: TrainingRequest, corpora: Sequence[Corpus], form: Form) -> Trained:
    """Train the tokenizer and write its files to the scratch folder."""
    regex = _regex_for_tiktoken(request.pattern) if form == "ranks" and request.pattern else ""
    documents = Documents(corpora, request.special, scratch)
    content = ALGORITHMS[request.algorithm].train(documents, request)
    files = folder_files(content, request.algorithm, request.special) if form == "folder" else {TOKENIZER: content}
    for name, text in files.items():
        write_temporary(scratch.result / name, text.encode())

    if request.algorithm == "bpe":
        model = json.loads(content)["model"]
        ids, size = model["vocab"], len(model["vocab"])
        learnt = [Learnt(ids[left + right], (ids[left], ids[right])) for left, right in model["merges"]]
    else:
        size, learnt = Tokenizer(Source("trained", scratch.result / TOKENIZER)).vocab_size, []
    if form == "ranks":
        # The trainer numbers tokens in the order of their merges, so each id is also a rank.
        ranks = {from_alphabet(spelling): id for spelling, id in ids.items()}
        for path, data in rank_files(scratch.result / RANKS_FILE, ranks, regex).items():
            write_temporary(path, data)
    trained = Trained(size, learnt, read=documents.read)
    if size < request.size:
        trained.notices.append(
            f"The corpus fills only {size:,} of the {request.size:,} ids. For more, give it more text."
        )
    return trained


def _regex_for_tiktoken(pattern: Pattern) -> str:
    if regex := pattern.regex or single_regex(pattern.splitter()):
        return regex
    raise UserError(
        f"{pattern.name} splits in several steps, and tiktoken takes one regex. Write a .json file or a folder."
    )
