"""A SentencePiece `.model`, which is a protocol buffer, with the tokens of the files beside it."""

import re
from typing import TYPE_CHECKING

from ..chat import named
from ..chat.template import Template
from ..engines import Engine
from ..engines.added_tokens import AddedToken, AddedTokensEngine
from ..sources import catalog
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from . import classes, side_files
from .base import Contents
from .declarations import Declarations

if TYPE_CHECKING:
    from ..engines.sentence_piece import SentencePieceEngine

# A piece: field 1, its length, then its own field 1 (the spelling) and field 2 (the score).
_PIECE = rb"\n.\n.{2,128}?\x15"
_T5, _T5_SENTINELS = {"t5", "mt5"}, 100


def recognises(file: TokenizerFile) -> bool:
    # The settings, which are fields 2 and 3, may come before the pieces.
    return bool(re.match(rb"(?:[\x12\x1a].*?)?" + _PIECE, file.start, re.DOTALL))


def read(file: TokenizerFile, options: Options) -> Contents:
    from ..engines.sentence_piece import SentencePieceEngine

    own = SentencePieceEngine(file.data)
    if not own.is_whole:
        raise file.error("ends before the model's settings, so it was cut short. Copy it again.")
    class_name = classes.name_beside(file)
    tokens, notices = _added_tokens(own, file, class_name)
    engine, derived = _with_tokens(own, tokens, file, class_name) if tokens else (own, [])
    notices += classes.notices_of(class_name, f"The ids are those that sentencepiece gives for {file.name}.")

    # A model that was tuned from Mistral's has Mistral's file, and a template of its own.
    template = None if "chat" in options else Template.beside(file)
    if template:
        defaults = {"bos_token": own.bos_id, "eos_token": own.eos_id}
        template.special_tokens = {
            **{role: own.spelling(id) for role, id in defaults.items() if id >= 0},
            **template.special_tokens,
        }
    chat = {**catalog.options_for_content(file.data), **options}.get("chat", "")
    roles = {
        "bos": own.bos_id,
        "eos": own.eos_id,
        "pad": own.id_of(own.proto.trainer_spec.pad_piece),
        "unk": own.unknown_id,
    }
    stated = {role: id for role, id in roles.items() if id is not None and id >= 0}
    declarations = Declarations(stated, "the SentencePiece model")
    return Contents(engine, template or named(chat, file), notices, derived=derived, declarations=declarations)


def _with_tokens(
    own: "SentencePieceEngine", tokens: list[AddedToken], file: TokenizerFile, class_name: str
) -> tuple[Engine, list[object]]:
    """Return the engine with its added tokens, and what the side files changed, for the fingerprint."""
    # Unless a config says otherwise, the text after an added token starts with a word marker, as any text does.
    marks_first = side_files.switch(file, "add_prefix_space") is not False or classes.family(class_name) != "llama"
    marks_later = marks_first and side_files.switch(file, "legacy") is not False
    unmarked = own if marks_later or classes.family(class_name) in _T5 else own.without_first_marker()
    engine = AddedTokensEngine(own if marks_first else unmarked, unmarked, tokens)

    ids = {token.content: token.id for token in tokens}
    roles = {role: ids.get(token.content) for role, token in side_files.named_tokens(file).items()}
    bos, eos = roles.get("bos_token") or own.bos_id, roles.get("eos_token") or own.eos_id
    engine.prefix_ids = _added_around(bos, side_files.switch(file, "add_bos_token"), own.prefix_ids)
    engine.suffix_ids = _added_around(eos, side_files.switch(file, "add_eos_token"), own.suffix_ids)
    return engine, [tokens, marks_first, marks_later, engine.prefix_ids, engine.suffix_ids]


def _added_around(id: int, is_asked_for: bool | None, default: tuple[int, ...]) -> tuple[int, ...]:
    return (id,) if id >= 0 and (bool(default) if is_asked_for is None else is_asked_for) else ()


def _added_tokens(
    own: "SentencePieceEngine", file: TokenizerFile, class_name: str
) -> tuple[list[AddedToken], list[str]]:
    """Return the added tokens and any notice. A token with no id takes its entry's, or else the next free one."""
    tokens = side_files.added_tokens(file)
    if class_name:  # A class lets text spell the control tokens, and templates rely on that.
        ids = [id for id in (own.unknown_id, *sorted(own.special_ids)) if id is not None]
        tokens += [AddedToken(own.spelling(id), special=True) for id in ids]
    if classes.family(class_name) in _T5:
        count = file.config(shapes_tokens=False).get("extra_ids", _T5_SENTINELS)
        if type(count) is not int or not 0 <= count <= 10_000:
            raise file.error('has a config whose "extra_ids" is no small whole number. Correct it.')
        sentinels = [AddedToken(f"<extra_id_{n}>", own.size + count - 1 - n, special=True) for n in range(count)]
        tokens += [token for token in sentinels if own.id_of(token.content) is None]
    numbered = {token.content: token for token in reversed(tokens) if token.id is not None}
    next_id = max([own.size, *((token.id or 0) + 1 for token in numbered.values())])
    notices = []
    for token in tokens:
        if token.content not in numbered:
            if (id := own.id_of(token.content)) is None:
                id, next_id = next_id, next_id + 1
                notices.append(side_files.renumbered(file, token.content, None, id))
            numbered[token.content] = token._replace(id=id)
    return sorted(numbered.values(), key=lambda token: token.id or 0), notices[:1]
