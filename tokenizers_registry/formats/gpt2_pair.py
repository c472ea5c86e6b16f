"""GPT-2's two files: `encoder.json` with `vocab.bpe`, also named `vocab.json` and `merges.txt`."""

import re
from collections.abc import Callable
from typing import Any

from ..engines import patterns
from ..engines.base import MAX_ID, library_load
from ..errors import FormatError, UserError, quoted
from ..notices import Notice, TokenizerOption
from ..sources.source import COMPANIONS, Options
from ..sources.tokenizer_file import TokenizerFile
from ..text.pieces import from_alphabet
from . import classes, side_files, transformers_folder
from .base import Contents
from .rank_file import pattern_of
from .tokenizer_json import with_companions

_PARTNERS = {"encoder.json": "vocab.bpe", "vocab.json": "merges.txt"}
_PARTNERS |= {merges: vocabulary for vocabulary, merges in _PARTNERS.items()}
_END_OF_WORD = "</w>"

Vocabulary = dict[str, int]
Merges = list[tuple[str, str]]


def recognises(file: TokenizerFile) -> bool:
    return _is_vocabulary(file) or _is_merges(file)


def _is_vocabulary(file: TokenizerFile) -> bool:
    return file.is_json and bool(file.json) and all(type(id) is int for id in file.json.values())


def _is_merges(file: TokenizerFile) -> bool:
    lines = file.head.split("\n")[:-1]
    is_pairs = all(re.fullmatch(r"[^ ]+ [^ ]+ *", line) for line in lines)
    has_marks = any("Ġ" in line or line.endswith(_END_OF_WORD) for line in lines)
    return file.head.startswith("#version") or (is_pairs and has_marks and not file.is_json)


def read(file: TokenizerFile, options: Options) -> Contents:
    if file.is_json:
        vocabulary_file, merges_file = file, _partner(file, _is_merges, "merges (merges.txt or vocab.bpe)")
    else:
        vocabulary_file, merges_file = _partner(file, _is_vocabulary, "vocabulary (vocab.json or encoder.json)"), file
    vocabulary = _vocabulary(vocabulary_file)
    merges = _merges(merges_file, vocabulary_file)
    file.config()  # Reading the config makes it part of the fingerprint.
    class_name = classes.name_beside(file)

    # An entry that is neither a byte nor the result of a merge is a special token, or has lost its merge.
    merged = [left + right for left, right in merges]
    unmade = sorted(vocabulary.keys() - merged, key=vocabulary.__getitem__)
    unmade = [token for token in unmade if len(token.removesuffix(_END_OF_WORD)) > 1]
    special = [token for token in unmade if re.fullmatch(r"<.+>|\[.+\]", token) and not token.endswith(_END_OF_WORD)]
    explained = {*special, *(token.content for token in side_files.added_tokens(file))}
    stray = [token for token in unmade if token not in explained and not token.startswith("madeupword")]
    notices = _without_merges(stray, merged, vocabulary_file, merges_file)

    if is_clip := all(letter + _END_OF_WORD in vocabulary for letter in "aĠ"):
        tokenizer = transformers_folder.clip(vocabulary, merges)
        notices.append(f"The entries of {vocabulary_file.name} end words with {_END_OF_WORD}, so it is read as CLIP's.")
    else:
        tokenizer = _as_gpt2(file, vocabulary, merges, special)
        notices += classes.notices_of(class_name, "The files are read as a plain byte-level BPE.")
    derived = [] if is_clip else _lay_out(tokenizer, file, classes.family(class_name))
    objection = ""
    if "pattern" in options:
        try:
            _split_by(tokenizer, pattern_of(options["pattern"]), nfc=classes.family(class_name) == "qwen2")
            derived.append("split by the pattern")
        except UserError as error:
            objection = str(error)
    elif not is_clip:
        notices += _out_of_reach(merged, vocabulary_file)
    contents = with_companions(tokenizer, file)
    return contents._replace(
        notices=[*notices, *contents.notices],
        settings={"pattern": options.get("pattern", "" if is_clip else "gpt2")},
        derived=[*derived, *contents.derived],
        objection=objection,
    )


def _as_gpt2(file: TokenizerFile, vocabulary: Vocabulary, merges: Merges, special: list[str]) -> Any:
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    with library_load():
        tokenizer = Tokenizer(models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(bool(side_files.switch(file, "add_prefix_space")))
    tokenizer.decoder = decoders.ByteLevel()
    listed = {token.content for token in side_files.listed_tokens(file)}
    tokenizer.add_special_tokens([token for token in special if token not in listed])
    if not listed and file.partner("added_tokens.json"):
        tokenizer.add_tokens([token.content for token in side_files.added_tokens(file) if token.id is not None])
    return tokenizer


def _lay_out(tokenizer: Any, file: TokenizerFile, family: str) -> list[object]:
    """Set the special tokens around a model's input. Return what the config changed, for the fingerprint."""
    from tokenizers import processors

    looks_like_roberta = [tokenizer.token_to_id(token) for token in ("<s>", "</s>")] == [0, 2]
    if family != "gpt2" and looks_like_roberta:
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
        return []
    named = side_files.named_tokens(file)
    around = {}
    for role in ("bos", "eos"):
        spelling = named[f"{role}_token"].content if f"{role}_token" in named else "<|endoftext|>"
        if side_files.switch(file, f"add_{role}_token") and (id := tokenizer.token_to_id(spelling)) is not None:
            around[role] = id
    if around:
        single = [part for part in ("bos", "$A", "eos") if part in {"$A", *around}]
        pair = [*single, *(f"{part.replace('$A', '$B')}:1" for part in single)]
        tokenizer.post_processor = processors.TemplateProcessing(single, pair, list(around.items()))
    return [around] if around or looks_like_roberta else []


def _split_by(tokenizer: Any, pattern: str, nfc: bool) -> None:
    from tokenizers import Regex, normalizers, pre_tokenizers

    with patterns.compiling(pattern):
        regex = Regex(patterns.for_tokenizers(pattern) if pattern in patterns.known() else pattern)
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Split(regex, "isolated"), to_bytes])
    if nfc:
        tokenizer.normalizer = normalizers.NFC()


def _out_of_reach(merged: list[str], vocabulary: TokenizerFile) -> list[str]:
    """Return a notice if GPT-2's split pattern keeps some entries from ever being used."""
    import regex

    in_one_word = regex.compile(f"{patterns.GPT2}|'[rvl]|").fullmatch
    texts = (from_alphabet(token).decode(errors="ignore") for token in merged)
    if spanning := [text for text in texts if not in_one_word(text)]:
        cause = (
            f"GPT-2's split pattern is assumed, but {vocabulary.name} has entries that span its words and so are never "
            f"reached: {len(spanning):,}, such as {quoted(spanning[0])}."
        )
        return [Notice(cause, TokenizerOption("Set {} to the model's own regex.", "pattern"))]
    return []


def _without_merges(stray: list[str], merged: list[str], vocabulary: TokenizerFile, merges: TokenizerFile) -> list[str]:
    """Return a notice about entries that have no merge, or refuse a merges file that was cut short.

    Merges may be pruned on purpose. A file that was cut short lacks many, all at the end, and ends inside a line.
    """
    if not stray:
        return []
    problem = f"has no merge for {len(stray):,} of the entries in {vocabulary.name}, such as {quoted(stray[0])}"
    are_the_last = all(vocabulary.json[token] < vocabulary.json[stray[0]] for token in merged)
    if are_the_last and len(stray) > max(10, len(merged) / 10) and not merges.text.endswith("\n"):
        raise merges.error(f"{problem}. It was cut short: copy it again. If it is whole, end it with a newline.")
    return [f"{merges.name} {problem}, so no text gives them. Unless it was pruned on purpose, copy both files again."]


def _vocabulary(file: TokenizerFile) -> Vocabulary:
    if not _is_vocabulary(file) or not 0 <= min(file.json.values()) <= max(file.json.values()) < MAX_ID:
        raise file.error(f"must give each token a whole number from 0 to {MAX_ID:,}. Copy it again.")
    if len(set(file.json.values())) != len(file.json):
        raise file.error("gives one id to two tokens. Every id must be different.")
    if "Ġ" not in file.json:
        raise file.error("is not a byte-level vocabulary. Give the model's whole folder, with its config.")
    return file.json


def _partner(file: TokenizerFile, fits: Callable[[TokenizerFile], bool], what: str) -> TokenizerFile:
    if file.name in _PARTNERS and (usual := file.partner(_PARTNERS[file.name])):
        return usual
    found = []
    for path in sorted(file.path.parent.iterdir())[:100]:
        if path.is_file() and path.name not in COMPANIONS and path.stat().st_size < 50 * 2**20:
            try:
                found += [path.name] if fits(TokenizerFile(path)) else []
            except FormatError:
                continue
    if len(found) == 1 and (partner := file.partner(found[0])):
        return partner
    raise file.error(f"is half of a tokenizer: its partner, the {what}, is missing. Put the two files together.")


def _merges(file: TokenizerFile, vocabulary: TokenizerFile) -> Merges:
    merges = []
    for number, line in enumerate(file.lines, 1):
        if not line or (number == 1 and line.startswith("#version")):
            continue
        pair = line.rstrip(" \t").split(" ")
        if len(pair) != 2:
            raise file.error(f"line {number} is not two tokens: {quoted(line)}. Copy the file again.")
        for token in (*pair, "".join(pair)):
            if token not in vocabulary.json:
                raise file.error(
                    f"line {number} needs the token {quoted(token)}, which {vocabulary.name} lacks. "
                    "Use the two files of one tokenizer."
                )
        merges.append((pair[0], pair[1]))
    return merges
