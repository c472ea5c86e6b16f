"""Every fast way of counting equals the plain loop, and the shipped results equal the publishers' counts."""

import csv
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tests.registry.publishers import EACH, NAMES, publisher
from tests.registry.texts import HARD, texts
from tokenizers_registry.engines.base import Engine
from tokenizers_registry.engines.ranks import SEPARATOR
from tokenizers_registry.text import Joined
from tokenizers_registry.text.tables import Table
from tokenloupe import leaderboard, measure, shipped
from tokenloupe.corpora import corpus_entries, open_corpus
from tokenloupe.measuring import Documents
from tokenloupe.measuring.results import stats

from . import plain_loop

SAMPLE = [line for path in sorted(needs.SAMPLE.glob("*.txt")) for line in path.read_text().splitlines()]


def check(name, documents):
    tokenizer = needs.tokenizer(name)
    tally = Documents(documents).tally(tokenizer.engine)
    counts, frequencies = plain_loop.counts(publisher(name), documents)
    assert {key: tally.counts[key] for key in counts} == counts
    assert {id: int(tally.frequencies[id]) for id in tally.frequencies.nonzero()[0].tolist()} == frequencies
    return tally


@pytest.mark.parametrize("name", EACH, scope="class")
class TestEveryTokenizer:
    def test_a_few_documents(self, name):
        needs.tokenizer(name)
        documents = st.lists(texts.filter(str.strip), min_size=1, max_size=4)
        settings(max_examples=30)(given(documents)(lambda some: check(name, some) and None))()

    def test_the_bulk_paths(self, name, monkeypatch):
        monkeypatch.setattr("tokenizers_registry.engines.hugging_face.engine.BULK", 1)
        hard = list(filter(str.strip, HARD.values()))
        whole = check(name, SAMPLE + hard)
        check(name, SAMPLE)
        # Counted document by document, with no cutting into words, the losses are the same.
        engine = needs.tokenizer(name).engine
        monkeypatch.setattr(engine, "words_are_independent", False)
        slow = Documents(SAMPLE + hard).tally(engine)
        assert (whole.counts, whole.oov) == (slow.counts, slow.oov)

    def test_many_texts_at_once_equal_each_alone(self, name, monkeypatch):
        monkeypatch.setattr("tokenizers_registry.engines.hugging_face.engine.BULK", 1)
        monkeypatch.setattr("tokenizers_registry.engines.hugging_face.engine._TEXTS_PER_GROUP", 2)
        engine = needs.tokenizer(name).engine

        @settings(max_examples=30)
        @given(st.lists(texts | st.just(f"a{SEPARATOR}b"), min_size=1, max_size=5))
        def compare(some):
            batch = engine.encode_many(some)
            assert batch.lists() == [engine.encode(text, True).tolist() for text in some]
            assert engine.decode_following(batch) == Engine.decode_following(engine, batch)

        compare()

    def test_shipped_results_belong_to_this_tokenizer_and_method(self, name):
        published = stats.read(shipped.STATS)
        assert published.tokenizers[name].key == needs.tokenizer(name).fingerprint
        corpus = open_corpus("sample/hi")
        counts, _ = plain_loop.counts(publisher(name), list(corpus.documents()))
        stored = published.results[published.tokenizers[name].key, corpus.key]
        assert {key: stored[key] for key in counts} == counts


@given(*[st.lists(st.text("ab\x1e😀", max_size=size), min_size=1) for size in (6, 3)])
def test_searching_joined_texts_equals_searching_each(some, parts):
    expected = [any(part and part in text for part in parts) for text in some]
    assert Joined(some).containing(*parts).tolist() == expected


def test_a_table_gives_rare_keys_among_many_their_values():
    keys = np.random.default_rng(0).zipf(1.3, 1_500_000) % 50_000
    assert np.array_equal(Table(lambda key: key % 7, 50_000)[keys], keys % 7)


def test_what_counts_as_out_of_vocabulary():
    unknown = Documents(["你好 ok", "你"]).tally(needs.tokenizer("t5").engine).result("", "")
    assert (unknown.oov_chars, unknown.oov, unknown.unknown_tokens) == (3, {"你": 2, "好": 1}, 2)
    dropped = Documents(["a\x04 b"]).tally(needs.tokenizer("smollm2").engine).result("", "")
    assert (dropped.oov_chars, dropped.unknown_tokens, dropped.changes) == (1, 0, [("\x04", "", 1)])


def test_entropy():
    result = Documents(["a a a b"]).tally(needs.tokenizer("llama-3").engine).result("", "")
    assert result.entropy == pytest.approx(math.log2(0.5**2.5 + 2 * 0.25**2.5) / -1.5)


def reference_counts():
    with (needs.need_mirror() / "reference_counts.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_shipped_results_equal_the_reference_counts():
    published = stats.read(shipped.STATS)
    for row in reference_counts():
        key = published.tokenizers[row.pop("tokenizer")].key, corpus_entries()[row.pop("corpus").lower()].info.key
        assert {name: str(published.results[key][name]) for name in row} == row


def test_measuring_afresh_gives_the_reference_counts(home):
    rows = [row for row in reference_counts() if row["tokenizer"] in {"gpt2", "bert-base-cased", "t5", "qwen"}]
    names, corpora = (list({row[key]: 0 for row in rows}) for key in ("tokenizer", "corpus"))
    measured = measure(list(map(needs.tokenizer, names)), corpora, force=True).astype(str)
    assert sorted(measured[list(rows[0])].values.tolist()) == sorted(list(row.values()) for row in rows)


@pytest.mark.parametrize(("name", "published"), [("gpt2", 2.00), ("cl100k_base", 1.60), ("xlm-roberta", 1.30)])
def test_the_premium_of_french_agrees_with_petrov_et_al(name, published):
    board = leaderboard(["flores/fra_Latn"], "premium").set_index("tokenizer")
    assert board.value[name] == pytest.approx(published, rel=0.02)


def test_stats_are_whole_small_and_quote_no_sentence():
    files = list(shipped.STATS.glob("*.jsonl"))
    assert sum(path.stat().st_size for path in files) < 15e6
    pinned = {entry.info.key for entry in corpus_entries().values()} - {None}
    for name in NAMES:
        _, *rows = map(json.loads, (shipped.STATS / f"{name}.jsonl").read_bytes().splitlines())
        assert {row["key"] for row in rows} == pinned
        assert all(len(change[0].strip()) <= 6 for row in rows for change in row["result"].get("changes", []))
