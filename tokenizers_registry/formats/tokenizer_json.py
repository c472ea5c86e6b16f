"""Hugging Face's `tokenizer.json`."""

import re
from typing import Any

from ..chat import named
from ..engines.added_tokens import AddedToken
from ..engines.base import LoadError, library_load
from ..notices import TokenizerOption
from ..sources import catalog
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from . import in_transformers, side_files
from .base import Contents
from .declarations import Declarations, stored_limits
from .recognition import unrecognised

_MATCHING_FLAGS = ("special", "single_word", "lstrip", "rstrip")


def recognises(file: TokenizerFile) -> bool:
    return file.is_json and isinstance(file.json.get("model"), dict)


def opens_as_the_library_writes(file: TokenizerFile) -> bool:
    """Recognise a `tokenizer.json` by its first keys. Parsing it twice would add a third to the loading time."""
    return bool(re.match(r'\{\s*"version":\s*"1\.0",\s*"truncation":', file.head))


def read(file: TokenizerFile, options: Options) -> Contents:
    import tokenizers

    # A file whose size the catalog knows is its publisher's own, so it need not be decoded first.
    size = entry.vocab_size if (entry := catalog.entry_with_file(file.sha256)) else None
    try:
        with library_load():
            tokenizer = tokenizers.Tokenizer.from_buffer(file.data if size else file.text.encode())
    except LoadError:
        if isinstance(file.json.get("model"), dict):  # Broken JSON gets its own message here.
            raise
        if "format" not in options:
            raise unrecognised(file) from None
        raise file.error(
            'has no "model", so it is not a tokenizer.json.', TokenizerOption("Leave out the option {}.", "format")
        ) from None
    model = tokenizer.model
    unknown = None if isinstance(model, tokenizers.models.BPE) else getattr(model, "unk_token", None)
    if unknown is not None and model.token_to_id(unknown) is None:
        raise file.error(f"names {unknown!r} as its unknown token, but its vocabulary lacks it. Add that entry.")
    unknown_id = _unknown_id(file) if isinstance(model, tokenizers.models.Unigram) else None
    contents = with_companions(tokenizer, file, unknown_id, is_complete=True, most_ids=size)
    return contents._replace(chat=contents.chat or named(options.get("chat", ""), file))


def _unknown_id(file: TokenizerFile) -> int | None:
    """Read a Unigram's unknown id, which the library does not tell. Parsing the whole file again would be slow."""
    found = re.findall(rb'"model":\s*\{\s*(?:"type":\s*"Unigram",\s*)?"unk_id":\s*(\d+),', file.data)
    return int(found[0]) if len(found) == 1 else file.json["model"].get("unk_id")


def with_companions(
    tokenizer: Any,
    file: TokenizerFile,
    unknown_id: int | None = None,
    is_complete: bool = False,
    most_ids: int | None = None,
) -> Contents:
    """Build the engine for a `tokenizers` object, with the added tokens and chat template of the side files.

    If the object `is_complete`, which means that it came from a `tokenizer.json`, its added tokens keep their own
    flags.
    """
    import tokenizers

    from ..chat.template import Template
    from ..engines.hugging_face import HuggingFaceEngine

    file.config()  # Reading the config makes it part of the fingerprint.
    if not tokenizer.get_vocab_size():
        raise file.error("has an empty vocabulary. Train the tokenizer before saving it.")
    present = {token.content: token for token in tokenizer.get_added_tokens_decoder().values()}

    def is_new(token: AddedToken) -> bool:
        own = present.get(token.content)
        return own is None or not (is_complete or all(getattr(own, f) == getattr(token, f) for f in _MATCHING_FLAGS))

    tokens = list(filter(is_new, side_files.added_tokens(file)))
    flags = (*_MATCHING_FLAGS, "normalized")
    added = [tokenizers.AddedToken(token.content, **{flag: getattr(token, flag) for flag in flags}) for token in tokens]
    meant = {token.content: tokenizer.token_to_id(token.content) if token.id is None else token.id for token in tokens}
    with library_load():
        tokenizer.add_tokens(added)
    notices = [
        side_files.renumbered(file, content, id, given)
        for content, id in meant.items()
        if (given := tokenizer.token_to_id(content)) != id
    ]
    hashed = set(side_files.listed_tokens(file))
    derived = [token for token in tokens if token not in hashed or token.content in present]
    declarations = Declarations(settings=stored_limits(tokenizer) if is_complete else {})
    engine, notices = HuggingFaceEngine(tokenizer, unknown_id, most_ids), notices[:1]
    if is_complete:
        notices += in_transformers.notices_of(file, engine.pipeline.normalizers, engine.pipeline.splitters)
    return Contents(engine, Template.beside(file), notices, derived=derived, declarations=declarations)
