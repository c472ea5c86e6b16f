"""Counting on the fast counter changes no count."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tests.registry.publishers import publisher
from tests.registry.texts import HARD, texts
from tokenizers_registry.engines import DisagreementError, FastCounter
from tokenloupe import measure
from tokenloupe.measuring import Documents, run, tasks
from tokenloupe.parallel import pools

from . import plain_loop

pytest.importorskip("gigatoken")

SAMPLE = [line for path in sorted(needs.SAMPLE.glob("*.txt")) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("name", ["gpt2", "qwen3", "deepseek-v3", "o200k_base", "llama-3", "gemma-3", "mistral-v3"])
def test_the_tally_is_the_engines_and_the_publishers(name):
    engine = needs.tokenizer(name).engine
    counter = FastCounter.of(engine)

    def check(documents):
        quick, slow = Documents(documents).fast_tally(engine, counter), Documents(documents).tally(engine)
        assert quick.result("", "") == slow.result("", "")
        assert quick.frequencies.tolist() == slow.frequencies.tolist()
        return quick

    documents = [*SAMPLE, *filter(str.strip, HARD.values()), "<think>cafe\u0301</think>", "a> </b> cafe\u0301"]
    counts, _ = plain_loop.counts(publisher(name), documents)
    assert counts.items() <= check(documents).counts.items()
    assert len(counter.count(Documents(SAMPLE).joined).left) < 5
    lists = st.lists(texts.filter(str.strip), min_size=1, max_size=4)
    settings(max_examples=60)(given(lists)(lambda some: check(some) and None))()


def test_a_large_run_takes_its_tokenizers_in_turn_and_recounts_after_a_disagreement(home, monkeypatch):
    names, corpora = [needs.EXAMPLES / "tokenizer.json", needs.EXAMPLES / "words.json"], ["sample/en", "sample/th"]
    expected = measure(names, corpora)
    monkeypatch.setattr(run, "LARGE_BYTES", 0)
    assert measure(names, corpora, force=True).equals(expected)

    call, counted = pools.LocalPool._call, []

    def disagree_late(pool, function, arguments):
        result = call(pool, function, arguments)
        if getattr(function, "func", None) is tasks.count and function.args[0].fast:
            counted.append(list(function.args[1]))
            if len(counted) > 2:
                raise DisagreementError("It differs.")
            for tally in result.values():
                tally.counts["tokens"] += 1
        return result

    monkeypatch.setattr(pools.LocalPool, "_call", disagree_late)
    with pytest.warns(UserWarning, match="counted again"):
        assert measure(names, corpora, force=True, workers=1).equals(expected)
    assert counted[0] == counted[1] != counted[2]


def test_a_medium_run_of_one_slow_engine_is_counted_fast_to_the_same_result(home, monkeypatch):
    name = needs.EXAMPLES / "gpt2-pair"
    expected = measure(name, "sample/en")
    monkeypatch.setattr(run, "MEDIUM_BYTES", 0)
    monkeypatch.setattr(tasks.Documents, "tally", None)  # Counting on the engine alone would fail.
    assert measure(name, "sample/en", force=True, workers=1).equals(expected)
