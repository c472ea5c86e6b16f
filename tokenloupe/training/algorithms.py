"""The training algorithms. Each takes the documents and the request, and returns a tokenizer file's content."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tokenizers_registry import UserError
from tokenizers_registry.errors import as_user_error, nearest, quoted
from tokenizers_registry.formats import DEFAULT_SPECIAL_IDS
from tokenizers_registry.notices import Argument
from tokenizers_registry.text import WORD_MARKER

from .byte_level import GAVE_UP, byte_level_bpe
from .holdout import Documents
from .request import MAX_VOCAB_SIZE, TrainingRequest

_BERT_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def _check_room(request: TrainingRequest, needed: int) -> None:
    if request.size < needed:
        raise UserError(
            f"The size {request.size:,} is too small for the corpus's alphabet. Choose at least {needed:,}, or use bpe."
        )


def _run(tokenizer: Any, documents: Iterable[str], trainer: Any) -> None:
    with as_user_error(GAVE_UP):
        tokenizer.train_from_iterator(iter(documents), trainer)


def wordpiece(documents: Documents, request: TrainingRequest) -> str:
    """Train a WordPiece with the pipeline of cased BERT."""
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece(cleanup=False)
    special = list(dict.fromkeys([*_BERT_TOKENS, *request.special]))
    trainer = trainers.WordPieceTrainer(vocab_size=request.size, special_tokens=special, show_progress=False)
    _run(tokenizer, documents, trainer)
    _check_room(request, tokenizer.get_vocab_size())  # The trainer keeps its whole alphabet, whatever the size.
    tokenizer.post_processor = processors.BertProcessing(
        *((name, _BERT_TOKENS.index(name)) for name in ("[SEP]", "[CLS]"))
    )
    return str(tokenizer.to_str(pretty=True))


def unigram(documents: Documents, request: TrainingRequest) -> str:
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

    special = list(dict.fromkeys(["<unk>", *request.special]))
    alphabet = {WORD_MARKER}
    for document in documents:
        alphabet.update(document)
    _check_room(request, len(alphabet - {" "}) + len(special))
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.UnigramTrainer(
        vocab_size=request.size, special_tokens=special, unk_token="<unk>", show_progress=False
    )
    _run(tokenizer, documents, trainer)
    file = json.loads(tokenizer.to_str())
    # If the alphabet nearly fills the size, the trainer keeps too many pieces. Drop the least likely ones.
    entries = file["model"]["vocab"]
    spare = [entry for entry in entries[len(special) :] if len(entry[0]) > 1]
    dropped = {piece for piece, _ in spare[len(spare) - max(0, len(entries) - request.size) :]}
    file["model"]["vocab"] = [entry for entry in entries if entry[0] not in dropped]
    return json.dumps(file, ensure_ascii=False)


def word_dictionary(documents: Documents, request: TrainingRequest) -> str:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.WordLevel())
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.WordLevelTrainer(vocab_size=request.size - len(DEFAULT_SPECIAL_IDS), show_progress=False)
    # The dictionary splits at Python's white space, which includes a few more characters than the library's.
    _run(tokenizer, (" ".join(document.split()) for document in documents), trainer)
    ids = tokenizer.get_vocab()
    return json.dumps({"tokens": sorted(ids, key=ids.get), "special_ids": DEFAULT_SPECIAL_IDS}, ensure_ascii=False)


class Algorithm(NamedTuple):
    title: str
    train: Callable[[Documents, TrainingRequest], str]
    smallest: int
    """The smallest size that any corpus allows."""


ALGORITHMS = {
    "bpe": Algorithm("Byte-level BPE", byte_level_bpe, 256),
    "wordpiece": Algorithm("WordPiece", wordpiece, len(_BERT_TOKENS) + 1),
    "unigram": Algorithm("Unigram", unigram, 2),
    "words": Algorithm("Word dictionary", word_dictionary, len(DEFAULT_SPECIAL_IDS) + 1),
}


def check_request(request: TrainingRequest, limit: int = MAX_VOCAB_SIZE) -> None:
    """Refuse a request that its algorithm cannot meet, before the corpus is read."""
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
