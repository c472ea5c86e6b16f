"""Extend a tokenizer: count the corpus's words, and continue the base's merges on them."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from tokenizers_registry import UserError
from tokenizers_registry.exporting import Json, config_of, is_byte_level, sentence_piece_of
from tokenizers_registry.formats import NEW_TOKENS, SENTENCE_PIECE_COPY
from tokenizers_registry.notices import Notice
from tokenizers_registry.sources import Source
from tokenizers_registry.text import WORD_MARKER, from_alphabet, readable

from ..corpora import Corpus
from ..parallel import LocalPool, run_jobs, total_size
from ..parallel.pools import usable_cores
from . import folder
from .base import Base, base_of
from .curve import base_ids
from .effects import NO_GGUF
from .holdout import training_documents
from .learning import add_learnt_tokens, learn
from .new_tokens import earlier_tokens, listing
from .output import write_temporary
from .request import TrainingRequest
from .result import Extension, Trained
from .special_tokens import add_special_tokens, check_special_tokens, role_named_by, with_special
from .words import Splitting, WordCounts
from .workplace import Scratch, Workplace

_WORTH_MORE_WORKERS = 2**23


def extend(
    work: Workplace, request: TrainingRequest, corpora: Sequence[Corpus], workers: int | None, background: bool
) -> Trained:
    """Write the extended tokenizer's files to the scratch folder."""
    assert request.base
    splitting = work.call(0, f"loading {request.base.name}", _splitting, request.base, request)
    read: list[tuple[int, Counter[str]]] = []
    words = WordCounts(corpora, training_documents(corpora, work.scratch.held_out, read), splitting)
    with closing(LocalPool(usable_cores() if workers is None else workers, background)) as many:
        pool = many if total_size(corpora) > _WORTH_MORE_WORKERS else work.pool
        run_jobs([words], pool, lambda share, _: work.progress(0.1 + 0.4 * share, "counting words"))
    trained = work.call(0.5, "learning merges", _make_files, work.scratch, request.base, request, words.counts)
    return replace(trained, read=read)


def _splitting(source: Source, request: TrainingRequest) -> Splitting:
    base = base_of(source)
    # Refuse these before the corpus is read.
    check_special_tokens(base.file, request.special)
    earlier_tokens(base.tokenizer)
    splitting = base.splitting(base.splitter(request.pattern))
    return splitting._replace(added_tokens=[*splitting.added_tokens, *request.special])


def _make_files(scratch: Scratch, source: Source, request: TrainingRequest, words: Counter[str]) -> Trained:
    base = base_of(source)
    name, model, own_model = base.tokenizer.name, base.rewritten.model, base.file["model"]
    tokens = learn(model, own_model["vocab"], words, request.size)
    if not tokens:
        raise UserError(
            f"{name} already has a token for each word of this corpus. Give it more text, or another language."
        )

    scratch.progress(0.7, "writing")
    file: Json = base.file | {
        "added_tokens": list(base.file["added_tokens"]),
        "pre_tokenizer": base.splitter(request.pattern) or None,
        "model": own_model | {"vocab": dict(own_model["vocab"]), "merges": list(own_model["merges"])},
    }
    learnt = add_learnt_tokens(file, tokens)
    add_special_tokens(file, request.special)
    ids, origins = file["model"]["vocab"], base_ids(learnt)

    def piece(spelling: str) -> str:
        return (
            readable(from_alphabet(spelling)) if is_byte_level(base.tokenizer) else spelling.replace(WORD_MARKER, " ")
        )

    new_tokens = [{"id": ids[name], "piece": piece(name), "from": origins[ids[name]]} for name, _, _ in tokens]
    new_tokens += [{"id": ids[name], "piece": name, "from": base.ids_within_text(name)} for name in request.special]
    config = with_special(config_of(base.tokenizer), request.special, ids) | _first_space(base, file)
    if base.tokenizer.engine.layout(1, True)[0].id is None:
        config["add_bos_token"] = False  # llama.cpp would add one for some split patterns.
    files = folder.files(json.dumps(file, ensure_ascii=False), config)
    files[NEW_TOKENS] = listing(earlier_tokens(base.tokenizer), new_tokens)
    for file_name, content in files.items():
        write_temporary(scratch.result / file_name, content.encode())

    notices = [notice for notice in base.tokenizer.notices if notice not in base.tokenizer.source.notices]
    if not is_byte_level(base.tokenizer):
        notices += _write_sentence_piece(scratch, base, file, config)
    notices += [
        f"{name} has a BOS token already, which it keeps. {token} is added as a special token without a role."
        for token in request.special
        if role_named_by(token) == "bos_token" and config["bos_token"] not in request.special
    ]
    if len(tokens) < request.size:
        notices.append(
            f"The corpus fills only {len(tokens):,} of the {request.size:,} tokens. For more, give it more text."
        )
    if not config.get("chat_template"):
        notices.append(
            f"{name} has no chat template file, so the folder has none. "
            "For a chat model, extend the model's own folder or Hub id."
        )
    extension = Extension(name, len(tokens), base.tokenizer.fingerprint if source.stored else "")
    return Trained(len(ids), learnt, extension=extension, notices=notices)


def _first_space(base: Base, file: Json) -> Json:
    """Say in the config whether a space goes before a text, where a program would otherwise assume the opposite."""
    if not is_byte_level(base.tokenizer):  # llama.cpp adds one unless the config says not to.
        is_marked = base.rewritten.encode("a", add_special_tokens=False).tokens[0].startswith(WORD_MARKER)
        return {} if is_marked else {"add_prefix_space": False}
    # transformers 4 overwrites the pre-tokenizer's setting with the config's.
    return {"add_prefix_space": True} if (file["pre_tokenizer"] or {}).get("add_prefix_space") else {}


def _write_sentence_piece(scratch: Scratch, base: Base, file: Json, config: Json) -> list[str]:
    """Write the same tokenizer as a SentencePiece model. Return a notice if that format cannot hold it."""
    try:
        model = sentence_piece_of(file, config, base.rewritten).serialized_model_proto()
    except UserError as error:
        return [Notice(f"The folder has no {SENTENCE_PIECE_COPY}, because", error, NO_GGUF)]
    write_temporary(scratch.result / SENTENCE_PIECE_COPY, model)
    return []
