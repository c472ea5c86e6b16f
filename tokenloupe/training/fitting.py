"""Train a tokenizer from scratch, in the worker process."""

import json
from collections.abc import Sequence

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.exporting import single_regex
from tokenizers_registry.formats import rank_files
from tokenizers_registry.sources import Source
from tokenizers_registry.text import from_alphabet

from ..corpora import Corpus
from . import folder
from .algorithms import ALGORITHMS
from .curve import Learnt
from .documents import Documents
from .output import TOKENIZER, Form, write_temporary
from .patterns import Pattern
from .request import TrainingRequest
from .result import Trained
from .word_level import as_word_level
from .workplace import Scratch

RANKS_FILE = "ranks.tiktoken"


def fit(
    scratch: Scratch, request: TrainingRequest, corpora: Sequence[Corpus], form: Form
) -> tuple[Trained, list[Learnt]]:
    """Train the tokenizer and write its files to the scratch folder. Return the result and a BPE's merged tokens."""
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
    trained = Trained(size, read=documents.read)
    if size < request.size:
        trained.notices.append(
            f"The corpus fills only {size:,} of the {request.size:,} ids. For more, give it more text."
        )
    return trained, learnt


def folder_files(content: str, algorithm: str, special: Sequence[str]) -> dict[str, str]:
    """Return the files of a transformers folder by name, given the content that an algorithm returned."""
    if algorithm != "words":
        return folder.files(content, folder.new_config(algorithm, special))
    content = as_word_level(content)
    roles = [token["content"] for token in json.loads(content)["added_tokens"]]
    return folder.files(content, dict(zip(("bos_token", "eos_token", "unk_token"), roles, strict=True)))


def _regex_for_tiktoken(pattern: Pattern) -> str:
    if regex := pattern.regex or single_regex(pattern.splitter()):
        return regex
    raise UserError(
        f"{pattern.name} splits in several steps, and tiktoken takes one regex. Write a .json file or a folder."
    )
