"""Find the faults that show when texts are encoded and decoded."""

import re
from collections.abc import Iterator

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.formats import ids_in_transformers
from tokenizers_registry.notices import first_few

from ...comparison import texts
from ..finding import Finding
from .subject import NotCheckedError, Subject

# No letter comes twice in a row, because the decoder of a speech model collapses repeated letters.
_WORDS = ["hi there", "the tokenizer is quixotic", "a b c"]
_OTHERS = ["Hi there", "one, two. It's 3!", "a\nb\tc  d", "café", "привет мир", "你好", "नमस्ते", "a 🦉", "ꙮ"]
_MARKS_A_WORD = re.compile(r"[ ▁]|</w>")


def round_trip(subject: Subject) -> Iterator[Finding]:
    """Check that decoding undoes encoding.

    A normalizer may change a text, so the decoded text need only keep its words and encode to the same ids.
    """
    tokenizer, engine = subject.tokenizer, subject.engine
    failures: list[tuple[str, str]] = []
    spaced: list[tuple[str, str]] = []
    tried = 0
    for text in _WORDS + _OTHERS + _own_words(subject):
        ids = tokenizer.encode(text, plain_special=True)
        spelled = b"".join(engine.meaning(id) or b"" for id in ids).decode(errors="replace")
        with tokenizer.failures_explained():
            normalized = engine.split(text, True)[0]
        if not ids or engine.unknown_id in ids or len(_letters(spelled)) < len(_letters(normalized)):
            continue  # The vocabulary cannot spell all of this text.
        if " " in normalized.strip() and not _MARKS_A_WORD.search(spelled.strip()):
            continue  # The encoder drops the spaces, and no decoder could bring them back.
        tried += 1
        decoded = tokenizer.decode(ids)
        keeps_words = text not in _WORDS or decoded.lower().split() == text.split()
        if decoded != text and not (keeps_words and tokenizer.encode(decoded, plain_special=True) == ids):
            is_the_encoders = decoded == spelled.removeprefix(" ") and decoded.replace(" ", "") == text.replace(" ", "")
            (spaced if is_the_encoders else failures).append((text, decoded))
    if not tried:
        raise NotCheckedError("the vocabulary can spell none of the texts that are tried")
    if failures:
        text, decoded = failures[0]
        yield Finding(
            "round_trip",
            "error",
            f"The tokens of {quoted(text)} decode to {quoted(decoded)}. The model's output is garbled in the same way. "
            "Give the tokenizer the decoder that undoes its pre-tokenizer, such as ByteLevel for ByteLevel, or copy "
            "the original's.",
            len(failures),
            [subject.main_file],
        )
    elif spaced:
        yield Finding(
            "space_inserted",
            "warning",
            f"{quoted(spaced[0][0])} is encoded as if it were {quoted(spaced[0][1])}, so the model reads a space that "
            "is not there. The usual cause is a Prepend normalizer, which acts again after each added token. Unless "
            'the model was trained that way, replace it by a Metaspace pre-tokenizer with "prepend_scheme": "first".',
            len(spaced),
            [subject.main_file],
        )


def _letters(text: str) -> str:
    return "".join(text.replace("▁", " ").split())


def _own_words(subject: Subject) -> list[str]:
    """Pick some words from the vocabulary itself, in case it can spell none of the fixed texts."""
    engine = subject.engine
    ids = set(range(engine.size - 1, 0, -max(1, engine.size // 20))) - engine.special_ids
    words = ((engine.meaning(id) or b"").decode(errors="replace").strip() for id in sorted(ids))
    return [word for word in words if word.isalpha()]


def transformers_differs(subject: Subject) -> Iterator[Finding]:
    """Check that transformers' `AutoTokenizer` gives the same ids as the tokenizer's main file."""
    tokenizer = subject.tokenizer
    if tokenizer.format in {"gguf", "transformers"}:
        return  # A GGUF file is not meant for transformers, and the other format was loaded by it already.
    if tokenizer.source.built_in:
        raise NotCheckedError("a catalog entry is not a model's folder. Give the folder or the Hub id")
    if "tokenizer_config.json" not in [path.name for path in tokenizer.files] and subject.declared.rows is None:
        raise subject.lacking("tokenizer_config.json")
    tried = ["Hello world", *(prompt.text for prompt in subject.prompts[:1]), *texts.awkward([tokenizer])]
    try:
        theirs = ids_in_transformers(subject.files, tried)
    except UserError as error:
        raise NotCheckedError(f"transformers cannot load the folder here ({str(error).removesuffix('.')})") from error
    if theirs is None:
        return
    rows = zip(map(quoted, tried), map(tokenizer.encode, tried), theirs.plain, strict=True)
    framed = (
        f"{quoted(tried[0])} with special tokens added",
        tokenizer.encode(tried[0], add_special=True),
        theirs.framed,
    )
    if differing := [(text, ours, others) for text, ours, others in (*rows, framed) if ours != others]:
        text, ours, others = differing[0]
        yield Finding(
            "transformers_differs",
            "warning",
            f"AutoTokenizer builds a {theirs.class_name} that gives other ids than {subject.main_file} for "
            f"{len(differing):,} of {len(tried) + 1:,} texts. For {text}, it gives {_ids(others, ours)}, and the file "
            f"{_ids(ours, others)}. A model that is trained with one and served with the other gets tokens that it "
            "has not seen. Save the correct tokenizer again with save_pretrained. Or, to make transformers run the "
            'file as it is, set "tokenizer_class" to "PreTrainedTokenizerFast" in tokenizer_config.json, and remove '
            "the settings there that change the ids.",
            len(differing),
            ["tokenizer_config.json"],
        )


def _ids(own: list[int], others: list[int]) -> str:
    """Describe a list of ids by its length and the part from where it first differs from `others`.

    >>> _ids([1, 2, 3, 4], [1, 2, 4])
    '4 tokens (… 3, 4)'
    """
    start = next((place for place, pair in enumerate(zip(own, others, strict=False)) if len(set(pair)) > 1), 0)
    shown = first_few(list(map(str, own[start:])), 5)
    count = f"{len(own):,} {'token' if len(own) == 1 else 'tokens'}"
    return f"{count} ({'… ' if start else ''}{shown})" if own else count
