"""Every catalog tokenizer on every hard text, against its publisher's library."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tests.measuring import plain_loop
from tokenizers_registry import UserError, load
from tokenizers_registry.engines.hugging_face.engine import BULK
from tokenizers_registry.sources import catalog
from tokenloupe import shipped
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring.results import stats

from . import invariants
from .publishers import EACH, LIGHTLY_TESTED, publisher
from .test_parts import CSV, check, parts
from .texts import HARD, texts

TAKEN_WHOLE = {"ernie-4.5", "eurollm", "longcat", "minicpm-4", "nanbeige-4", "salamandra", "sarvam-30b", "trinity"}
"""Nothing is known of where their texts may be cut, so they may take no shortcut."""
CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_known_case(case):
    tokenizer = needs.tokenizer(case["tokenizer"])
    result = tokenizer.tokenize(case["text"], plain_special="--plain-special" in case["flags"])
    assert result.ids == case["ids"]
    assert [[segment.text, len(segment.tokens)] for segment in result.segments] == case["segments"]
    assert result.lossless == case["lossless"]


@pytest.mark.parametrize("name", EACH, scope="class")
class TestCatalogTokenizer:
    @pytest.mark.parametrize("title", HARD)
    def test_hard_text(self, name, title):
        for plain in (False, True):
            invariants.check(needs.tokenizer(name), publisher(name), HARD[title], plain)
            invariants.check_explanation(needs.tokenizer(name), HARD[title], plain)

    def test_any_text(self, name):
        tokenizer, reference = needs.tokenizer(name), publisher(name)

        @settings(max_examples=100)
        @given(texts, st.booleans())
        def holds(text, plain):
            invariants.check(tokenizer, reference, text, plain)
            invariants.check_explanation(tokenizer, text, plain)

        holds()

    def test_a_text_in_parts(self, name):
        engine = needs.tokenizer(name).engine
        check(engine, publisher(name).encode)
        assert engine.longest_independent_text or name in TAKEN_WHOLE or len(parts(engine, CSV)) > 5

    def test_an_edit_reaches_no_further_than_the_engine_says(self, name):
        engine = needs.tokenizer(name).engine
        assert invariants.check_locality(engine, "Plain words, and 12 more.", False) or name in TAKEN_WHOLE
        specials = [engine.piece(id).decode() for id in sorted(engine.special_ids)[:8]]

        @settings(max_examples=40)
        @given(st.lists(texts | st.sampled_from([" ", *specials]), max_size=5), st.booleans())
        def holds(parts, plain):
            invariants.check_locality(engine, " ".join(parts), plain)

        holds()

    def test_long_text_takes_the_fast_path_to_the_same_tokens(self, name, monkeypatch):
        tokenizer = needs.tokenizer(name)
        prose = " ".join(path.read_text(encoding="utf-8") for path in sorted(needs.SAMPLE.glob("*.txt")))
        for text in (prose * 6, (prose + " ".join(HARD.values())) * 6):
            assert len(text) > BULK
            fast = tokenizer.tokenize(text)
            assert fast.ids == publisher(name).encode(text, False)
            with monkeypatch.context() as patch:
                for module in ("engine", "locator"):
                    patch.setattr(f"tokenizers_registry.engines.hugging_face.{module}.BULK", 10**9)
                assert fast.tokens == tokenizer.tokenize(text).tokens

    def test_catalog_states_its_size_and_algorithm(self, name):
        tokenizer, entry = needs.tokenizer(name), catalog.entries()[name]
        assert entry.vocab_size == tokenizer.vocab_size == publisher(name).size
        assert entry.algorithm == tokenizer.algorithm

    def test_ids_become_segments_of_their_decoding(self, name):
        tokenizer = needs.tokenizer(name)
        for text in HARD.values():
            ids = publisher(name).encode(text, False)
            for some in (ids, ids[1::2]):
                result = tokenizer.tokenize_ids(some)
                assert "".join(segment.text for segment in result.segments) == publisher(name).decode(some)
                assert [index for segment in result.segments for index in segment.tokens] == list(range(len(some)))


@pytest.mark.parametrize("name", LIGHTLY_TESTED)
def test_hard_texts_and_shipped_results_in_brief(name):
    tokenizer, reference, entry = needs.tokenizer(name), publisher(name), catalog.entries()[name]
    for text in HARD.values():
        invariants.check(tokenizer, reference, text)
    assert (entry.vocab_size, entry.algorithm) == (reference.size, tokenizer.algorithm)
    corpus = open_corpus("sample/hi")
    counts, _ = plain_loop.counts(reference, list(corpus.documents()))
    assert counts.items() <= stats.read(shipped.STATS).results[tokenizer.fingerprint, corpus.key].items()


def test_a_bpe_with_no_pre_tokenizer_is_replayed_word_by_word():
    tokenizer = needs.tokenizer("minicpm-4")
    invariants.check_explanation(tokenizer, "The tide  turns, 潮 🦜. " * 40)
    assert [word["text"] for word in tokenizer.explain("The  tide turns")["words"]] == [" The", "  tide", " turns"]


def check_against_llama_cpp(tokenizer, file):
    stem = needs.need_mirror() / "gguf" / f"ggml-vocab-{file}.gguf"
    end = "\n__ggml_vocab_test__\n"
    inputs = Path(f"{stem}.inp").read_bytes().decode().removesuffix(end).split(end)
    expected = [list(map(int, line.split())) for line in Path(f"{stem}.out").read_text().splitlines()]
    assert len(expected) > 40
    assert [tokenizer.encode(text, plain_special=True) for text in inputs] == expected


@pytest.mark.parametrize(
    ("name", "file"),
    [
        pytest.param(name, file, marks=pytest.mark.xdist_group(name))
        for name, file in {"llama-3": "llama-bpe", "qwen3": "qwen2", "gemma-4": "gemma-4"}.items()
    ],
)
def test_llama_cpp_expects_the_same_ids(name, file):
    check_against_llama_cpp(needs.tokenizer(name), file)


@pytest.mark.xdist_group("qwen3.5")
def test_llama_cpp_splits_words_as_qwen_3_5_does(tmp_path):
    """Its file has the ids of Qwen2's vocabulary under Qwen3.5's regex, with no NFC. So it checks the regex alone."""
    old, new = (json.loads(needs.tokenizer(name).files[0].read_bytes()) for name in ("qwen3", "qwen3.5"))
    (tmp_path / "a.json").write_text(json.dumps(old | {"pre_tokenizer": new["pre_tokenizer"], "normalizer": None}))
    check_against_llama_cpp(load(tmp_path / "a.json"), "qwen35")


@pytest.mark.parametrize(
    ("name", "text", "spans"),
    [
        ("roberta", "a  b", [(0, 1), (1, 2), (2, 4)]),
        ("xlm-roberta", "中文", [(0, 0), (0, 2)]),
        ("mistral-v3", "깰", [(0, 0), (0, 1), (0, 1), (0, 1)]),
    ],
)
def test_spans_point_into_the_input(name, text, spans):
    assert [(token.start, token.end) for token in needs.tokenizer(name).tokenize(text).tokens] == spans


def test_an_entry_with_a_space_inside_joins_two_words():
    engine = needs.tokenizer("gemma-3").engine
    assert b"> </" in engine.pieces(engine.encode("a> </b", False).tolist())
    assert invariants.check_locality(engine, "a> </b", False)


def test_a_lone_surrogate_is_replaced_with_a_notice():
    result = needs.tokenizer("llama-3").tokenize("a\ud83d")
    assert result.ids == publisher("llama-3").encode("a\ufffd", False)
    assert "U+FFFD" in result.notices[0]


def test_a_regex_engine_that_gives_up_is_a_message():
    with pytest.raises(UserError, match="gave up on this text"):
        needs.tokenizer("o200k_base").tokenize(" " * 1_000_000 + "x")


def test_meta_cuts_very_long_runs_and_so_do_we():
    text = "a" * 30_000 + " " * 26_000 + "word " * 80_000
    assert needs.tokenizer("llama-3").tokenize(text).ids == publisher("llama-3").encode(text, False)


def test_a_notebook_shows_text_as_text():
    html = needs.tokenizer("llama-3").tokenize("<script>")._repr_html_()
    assert "<script" not in html
    assert "&lt;" in html
