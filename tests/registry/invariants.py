"""Slow and obvious versions of the fast code, and what must hold of every Tokenization."""

import unicodedata
from itertools import accumulate, pairwise

import regex

_INSIDE_A_SYLLABLE = regex.compile(r"(?<=[\p{L}\p{M}])\p{Mc}|(?<=[\u0a4d\u0ccd\u1039\u17d2]|\u0dca\u200d)\p{Lo}")


def spans_by_bytes(text, token_bytes):
    """Label each byte with its character. A token runs from its first byte's label to its last one's."""
    owners = [index for index, character in enumerate(text) for _ in character.encode()]
    edges = [0, *accumulate(map(len, token_bytes))]
    assert edges[-1] == len(owners)
    return [(owners[start], owners[end - 1] + 1) for start, end in pairwise(edges)]


def segments(text, spans):
    """`(text, token indices)`: cut at every edge of a widened span that no widened span runs across."""
    boundaries = [0, *accumulate(map(len, regex.findall(r"\X", text)))]
    boundaries = [at for at in boundaries if not _INSIDE_A_SYLLABLE.match(text, at)]
    widened = []
    for start, end in spans:
        left = max(boundary for boundary in boundaries if boundary <= start)
        widened.append((left, min(boundary for boundary in boundaries if boundary >= end) if end > start else left))
    edges = {0, len(text), *(edge for span in widened for edge in span)}
    cuts = sorted(edge for edge in edges if not any(start < edge < end for start, end in widened))
    return [
        (text[left:right], [i for i, (at, _) in enumerate(widened) if left <= at < right or at == right == len(text)])
        for left, right in pairwise(cuts)
    ]


def check_structure(tokenizer, publisher, text, plain=False):
    """The ids and the decoding are the publisher's, and the segments follow from the spans."""
    ids = publisher.encode(text, plain)
    result = tokenizer.tokenize(text, plain_special=plain)
    assert result.ids == tokenizer.encode(text, plain_special=plain) == ids
    assert result.decoded == tokenizer.decode(ids) == publisher.decode(ids)
    assert result.lossless == (result.decoded == text)

    spans = [(token.start, token.end) for token in result.tokens]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    assert "".join(segment.text for segment in result.segments) == text
    assert [index for segment in result.segments for index in segment.tokens] == list(range(len(ids)))
    assert [(segment.text, segment.tokens) for segment in result.segments] == segments(text, spans)
    return result


def check(tokenizer, publisher, text, plain=False):
    """That, and each span holds the text that its token stands for."""
    result = check_structure(tokenizer, publisher, text, plain)
    if publisher.token_bytes:
        spans = [(token.start, token.end) for token in result.tokens]
        assert spans == spans_by_bytes(text, map(publisher.token_bytes, result.ids))
    else:
        check_spellings(result, publisher.normalize)


def check_spellings(result, normalize):
    """Where a tokenizer changes text: the pieces of each segment spell that segment, once it is normalized too."""
    for segment in result.segments:
        tokens = [result.tokens[index] for index in segment.tokens]
        if tokens and all(token.kind in {"text", "bytes"} for token in tokens):
            pieces = b"".join(result.engine.pieces([token.id for token in tokens])).decode(errors="ignore")
            assert _letters(pieces) == _letters(normalize(segment.text)), (segment, tokens)


def _letters(text):
    """Without what engines drop or add, and without marks, which they normalize by context."""
    return regex.sub(r"[\s▁#\p{C}\p{M}]", "", unicodedata.normalize("NFKD", text))


def check_explanation(tokenizer, text, plain=False):
    """Every word is replayed from the tables, and arrives at the ids of `encode`."""
    words = tokenizer.explain(text, plain_special=plain)["words"]
    assert [id for word in words for id in word["ids"]] == tokenizer.encode(text, plain_special=plain)
    for word in words:
        assert word["replayed"], word
        assert word["steps"][-1]["pieces"] == [tokenizer.piece(id) for id in word["ids"]], word


def check_locality(engine, text, plain):
    """Where an engine says that words are independent, other text before or after one changes none of its tokens."""
    if not (locality := engine.locality(text, plain)):
        return False
    whole = engine.encode(text, plain).tolist()
    for at in (match.end() for match in regex.finditer(r"[^\s\x00-\x1f\p{GCB=Prepend}](?= )", text)):
        if text[at - 1] not in locality.holds_space:
            head, after_a_word = (engine.encode(part, plain).tolist() for part in (text[:at], "0" + text[at:]))
            assert whole == head + after_a_word[len(engine.encode("0", plain)) :]
    return True
