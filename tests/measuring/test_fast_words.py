"""Encoding a corpus's words with tokie changes no token."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tests.registry.publishers import publisher
from tests.registry.texts import HARD, texts
from tokenizers_registry import load
from tokenizers_registry.engines import DisagreementError, FastWords
from tokenloupe import measure
from tokenloupe.measuring import Documents, run

from . import plain_loop

pytest.importorskip("tokie")

SAMPLE = [line for path in sorted(needs.SAMPLE.glob("*.txt")) for line in path.read_text().splitlines()]
AWKWARD = [" ", "\u200b", "a\x1eb", "\x1e", "▁", "a▁b", "<s>", "<unk>", "[UNK]", "##s", "x" * 101, "𓀀 𓀀𓀀a", "\x7f"]
NAMES = ["bert-base-cased", "bert-base-uncased", "t5", pytest.param("xlm-roberta", marks=pytest.mark.wide)]


@pytest.mark.parametrize("name", NAMES)
def test_the_tokens_are_the_publishers(name):
    engine, reference = needs.tokenizer(name).engine, publisher(name)
    faster = FastWords.of(engine)

    def check(some):
        assert faster.encode_many(some).lists() == [reference.encode(text, True) for text in some]

    documents = [*SAMPLE, *filter(str.strip, [*HARD.values(), *AWKWARD])]
    check([*documents, *AWKWARD, *(f"a{chr(point)}b" for point in range(256))])
    check([f"a{chr(point)}b {chr(point)}" for point in range(0, 0x20000, 37) if not 0xD800 <= point < 0xE000])
    settings(max_examples=60)(given(st.lists(texts, min_size=1, max_size=4))(check))()
    counts, _ = plain_loop.counts(reference, documents)
    assert counts.items() <= Documents(documents).tally(engine, faster).counts.items()
    english = Documents((needs.SAMPLE / "en.txt").read_text().splitlines()).units_for(engine).distinct
    assert faster._encode(english)[1].mean() < 0.01


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("bert-base-cased", lambda file: file["normalizer"].update(strip_accents=True)),
        ("bert-base-cased", lambda file: file["normalizer"].update(handle_chinese_chars=False)),
        ("bert-base-cased", lambda file: file["model"]["vocab"].pop("house")),
        ("bert-base-cased", lambda file: file["added_tokens"][0].update(special=False)),
        ("t5", lambda file: file["model"]["vocab"].append(["of▁the", -1.5])),
        ("t5", lambda file: file["model"]["vocab"].append(["qqq", -0.1])),
        ("t5", lambda file: file["pre_tokenizer"]["pretokenizers"].pop(0)),
    ],
)
def test_another_pipeline_is_left_to_its_engine(name, change, tmp_path):
    file = json.loads(needs.tokenizer(name).files[0].read_bytes())
    (path := tmp_path / "tokenizer.json").write_text(json.dumps(file))
    assert FastWords.of(load(path).engine)
    change(file)
    path.write_text(json.dumps(file))
    assert FastWords.of(load(path).engine) is None


def test_a_difference_in_the_sample_is_an_error():
    faster = FastWords.of(needs.tokenizer("bert-base-cased").engine)
    encode = faster._encode
    faster._encode = lambda some: encode([text.upper() for text in some])
    with pytest.raises(DisagreementError, match="tokie"):
        faster.encode_many(["hello"])


def test_a_large_run_uses_it_and_gives_the_same_result(home, monkeypatch):
    name, used, encode = needs.tokenizer("bert-base-cased").files[0].parent, [], FastWords.encode_many
    expected = measure(name, "sample/en")
    monkeypatch.setattr(run, "LARGE_BYTES", 0)
    monkeypatch.setattr(FastWords, "encode_many", lambda self, some: used.append(1) or encode(self, some))
    assert measure(name, "sample/en", force=True).equals(expected) and used
