"""A text that is encoded in parts has the ids that the publisher's library gives it whole.

`test_grid.py` runs `check` on every catalog tokenizer.
"""

from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

from tests.gguf_format import writing
from tokenizers_registry import load
from tokenizers_registry.engines import added_tokens, patterns, places
from tokenizers_registry.engines.hugging_face import HuggingFaceEngine
from tokenizers_registry.engines.llama_cpp import PRE_TOKENIZERS
from tokenizers_registry.engines.llama_cpp.pre_tokenizers import splits_before_spaces

from .publishers import from_tokenizers, publisher
from .test_added_tokens import byte_level, word_level
from .texts import texts

TRAPS = [
    *"abAZs019,.;/'\"<=>_-\n\r\t ，。、雨々ｱéक\u0958\u212b\u0338\u0301\u0d4e\u1100\u1161٣²\xa0\U0001e4d0▁",
    *("'ll", "\r\n", "\n\n", "  ", "1234", "<think>", "</s>", "<|endoftext|>", "<start_of_turn>", "www", "://"),
]
dense = st.lists(st.sampled_from(TRAPS), min_size=8, max_size=60).map("".join)
CSV = 'id,name,score\r\n1,"Ann",0.25\r\n2,雨，3.5e-7\r\n' * 3


def parts(engine, text):
    """Split at every place that the engine accepts."""
    with mock.patch.multiple(places, PART=1):
        return [ids.tolist() for ids in engine.encode_in_parts(text)]


def check(engine, encode, inputs=dense | texts, examples=40):
    @settings(max_examples=examples)
    @given(inputs)
    def holds(text):
        assert [id for ids in parts(engine, text) for id in ids] == encode(text, True)

    holds()


def test_a_gguf_file_with_an_added_token(tmp_path):
    """`test_ids.py` holds the ids of a whole text to llama.cpp's."""
    engine = load(writing.write(tmp_path / "a.gguf", **writing.extended(writing.tiny(), {"c,1": 4}))).engine
    pieces = st.sampled_from([*"abc12, \n", "abc", "c,1", "12"])
    check(engine, lambda text, plain: engine.encode(text, plain).tolist(), st.lists(pieces, min_size=6).map("".join))
    assert len(parts(engine, CSV)) > 5


def test_tokens_that_are_added_to_sentencepiece():
    inner, library = load("mistral-v3").engine, publisher("mistral-v3")
    engine = added_tokens.AddedTokensEngine(inner, inner, [added_tokens.AddedToken("name,", 40_000)])
    first, second = (library.encode(each, True) for each in ("id,", "1,b2"))
    found = parts(engine, "id,name,1,b2")
    assert len(found) > 3
    assert [id for ids in found for id in ids] == [*first, 40_000, *second]


def test_metas_own_chunks_are_the_parts():
    text = "12345,ab\n" * 50_000
    found = parts(load("llama-3").engine, text)
    assert len(found) == 2
    assert found[0] + found[1] == publisher("llama-3").encode(text, True)


@pytest.mark.parametrize("text", ["\u0958,", "a=\u0338", "\u1100\u1161,", "\U0001e4d0,", "\u0d4e ", "a'"])
def test_no_place_is_proposed_where_normalizing_or_a_unicode_version_could_matter(text):
    assert list(places.part_edges(f"{text}b,", lambda *_: True, 1)) == [0, len(text) + 1, len(text) + 2]


def assert_words_end_at_the_places(split):
    @settings(max_examples=30)
    @given(dense)
    def holds(text):
        edges = list(places.part_edges(text, places.ends_word, 1))
        for edge in edges:
            assert split(text[:edge]) + split(text[edge:]) == split(text)

    holds()


@pytest.mark.parametrize(
    "regexes",
    [(each,) for each in sorted({*map(patterns.for_tokenizers, patterns.known())})]
    + [(patterns.QWEN_3_5,), (patterns.SEED_OSS,), (patterns.LING_2,), patterns.DEEPSEEK_V3],
    ids=lambda _: "",
)
def test_every_known_pattern_ends_its_words_there(regexes):
    splitter = pre_tokenizers.Sequence([pre_tokenizers.Split(Regex(each), "isolated") for each in regexes])
    assert_words_end_at_the_places(lambda text: [word for word, _ in splitter.pre_tokenize_str(text)])


@pytest.mark.parametrize("rules", sorted({*filter(splits_before_spaces, PRE_TOKENIZERS.values())}))
def test_so_do_llama_cpps(rules):
    assert_words_end_at_the_places(rules.split)


def marking(normalizer=None, pre_tokenizer=None):
    """A BPE in SentencePiece's style, with entries that reach across signs, spaces and line ends."""

    def build(*added):
        tokenizer = Tokenizer(models.BPE(unk_token="?", fuse_unk=True))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
        trainer = trainers.BpeTrainer(vocab_size=22, special_tokens=["?"], show_progress=False)
        tokenizer.train_from_iterator(["a,b a 1\na,b a 1b<k>"] * 3, trainer)
        tokenizer.add_tokens(list(added))
        return tokenizer

    return build


_REPLACE = normalizers.Replace(" ", "▁")
PIPELINES = {
    "bytes": byte_level,
    "words": word_level,
    "llama": marking(normalizers.Sequence([normalizers.Prepend("▁"), _REPLACE])),
    "gemma": marking(_REPLACE, pre_tokenizers.Split(" ", "merged_with_previous")),
    "metaspace": marking(None, pre_tokenizers.Metaspace(prepend_scheme="first", split=False)),
}


@pytest.mark.parametrize("build", PIPELINES.values(), ids=PIPELINES)
@pytest.mark.parametrize(
    "added",
    [
        [],
        [AddedToken("a,b", normalized=False)],
        [AddedToken("A\nb", normalized=True)],
        [AddedToken("1a", rstrip=True, lstrip=True, normalized=False)],
        [AddedToken("b", single_word=True, normalized=False)],
        [AddedToken("a,bb", special=True), AddedToken("bb", normalized=False)],
    ],
    ids=["none", "a sign", "normalized", "strips", "single_word", "hidden"],
)
def test_added_tokens_and_word_markers(build, added):
    tokenizer = build(*added)
    library = from_tokenizers(Tokenizer.from_str(tokenizer.to_str()))
    engine = HuggingFaceEngine(tokenizer)
    pieces = st.sampled_from([*"abA1, \n雨", "a,b", "a,bb", "a\nb", "1a", "<k>"])
    check(engine, library.encode, st.lists(pieces, min_size=6, max_size=30).map("".join), examples=15)
    assert added or len(parts(engine, "b b\nb 1,1")) > 1


def test_a_unigram_that_scores_the_whole_text_stays_whole():
    tokenizer = Tokenizer(models.Unigram([("?", 0.0), ("▁", -1.0), ("a", -1.0), (",", -1.0)], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(split=False)
    assert len(parts(HuggingFaceEngine(tokenizer, 0), "a,a a,a")) == 1
