"""Added tokens that could mislead the fast paths of a `tokenizers` pipeline."""

import pytest
from tokenizers import AddedToken, Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import WordLevel

from tests.needs import EXAMPLES
from tests.registry import invariants
from tokenizers_registry.engines.hugging_face import HuggingFaceEngine
from tokenizers_registry.engines.ranks import SEPARATOR


def byte_level(*added):
    tokenizer = Tokenizer.from_file(str(EXAMPLES / "tokenizer.json"))
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.add_tokens(list(added))
    return tokenizer


def word_level(*added):
    tokenizer = Tokenizer(WordLevel({"?": 0, "a": 1, "b": 2}, "?"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.WhitespaceSplit()
    tokenizer.add_tokens(list(added))
    return tokenizer


@pytest.fixture(autouse=True)
def every_text_is_long(monkeypatch):
    for module in ("engine", "locator"):
        monkeypatch.setattr(f"tokenizers_registry.engines.hugging_face.{module}.BULK", 1)


@pytest.mark.parametrize("build", [byte_level, word_level])
@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("added", "text"),
    [
        ([AddedToken("a b", normalized=False)], "b a b"),
        ([AddedToken("a\xa0b", normalized=True)], "b a b"),
        ([AddedToken("  ", normalized=True)], "雨 b"),
        ([AddedToken("<k>", rstrip=True, normalized=False)], "a <k>  b"),
        ([AddedToken(" b", single_word=True, normalized=False)], "a b"),
        ([AddedToken("a bb", special=True), AddedToken("bb", normalized=False)], "a bbb"),
        ([AddedToken(SEPARATOR, special=True)], "a b"),
    ],
    ids=["a space", "a space once normalized", "padding", "rstrip", "single_word", "hidden", "the separator"],
)
def test_the_ids_are_the_librarys(build, plain, added, text):
    engine, library = HuggingFaceEngine(build(*added)), build(*added)
    library.encode_special_tokens = plain
    expected = library.encode(text, add_special_tokens=False).ids
    assert engine.encode(text, plain).tolist() == engine.locate(text, plain).ids.tolist() == expected
    invariants.check_locality(engine, text, plain)
    if plain:
        assert engine.encode_many([text]).lists() == [expected]


def test_a_token_that_an_edit_could_complete_from_afar_ends_locality():
    engine = HuggingFaceEngine(byte_level(AddedToken("one two three four five", normalized=False)))
    assert engine.locality("two three four five", False)
    assert engine.locality("one two three four fiv", False) is None


@pytest.mark.parametrize(("longer", "text"), [("e\u0301x", "éxq <k>"), ("é", "雨q <k>")])
def test_a_piece_longer_than_its_text_does_not_make_up_for_a_stripped_space(longer, text):
    engine = HuggingFaceEngine(byte_level(AddedToken(longer), AddedToken("<k>", lstrip=True)))
    _, starts, ends = engine.locate(text, False)
    assert [text[start:end] for start, end in zip(starts[-2:], ends[-2:], strict=True)] == ["q", " <k>"]
