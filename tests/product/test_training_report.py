"""The terminal, a notebook and the page word a training report alike."""

from dataclasses import replace
from html import unescape

import pytest

import tokenloupe
from tests.needs import SAMPLE
from tests.terminal import run
from tokenloupe.training import ranking, wording
from tokenloupe.ui.calls.train import runs
from tokenloupe.ui.calls.train.listing import list_trained
from tokenloupe.ui.server import limits
from tokenloupe.ui.server.gateway import Gateway
from tokenloupe.ui.server.jobs import Job, Jobs
from tokenloupe.ui.server.made_from import MadeFrom


@pytest.fixture
def jobs_run_at_once(monkeypatch):
    monkeypatch.setattr(Jobs, "start", lambda _, workspace, work: work(Job(workspace, None, MadeFrom(workspace))))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_interface_says_the_same_of_an_extension(home, tmp_path, monkeypatch, jobs_run_at_once):
    monkeypatch.setattr(ranking, "catalog", type("Empty", (), {"entries": dict}))
    context = Gateway(limits.LOCAL).context("")
    runs.start_extending(context, ["sample/hi"], "mistral-v1", 100)
    (page,) = list_trained(context)
    result = tokenloupe.extend("mistral-v1", "sample/hi", "0.1k", tmp_path / "python", rank=True)
    terminal = run("extend", "-t", "mistral-v1", "-c", "sample/hi", "--add", "0.1k", "-o", tmp_path / "terminal").output

    gain, rank = page["headline"].split(". ")
    assert gain.endswith(f"{result['after']:,} instead of {result['before']:,}")
    assert rank == "It ranks 1 of 2, and the base ranks 2."
    for shown in terminal, unescape(result._repr_html_()):
        assert all(sentence in shown for sentence in [gain, rank, *page["side_effects"].split(". ")])


def test_the_page_keeps_to_its_limits(home, jobs_run_at_once):
    context = Gateway(replace(limits.LOCAL, vocab_size=400, corpus_bytes=100)).context("")
    text = (SAMPLE / "en.txt").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="from 256 to 400"):
        runs.start_training(context, [], "bpe", 401, text)
    with pytest.raises(ValueError, match="from 1 to 400"):
        runs.start_extending(context, [], "mistral-v1", 401, "short")
    with pytest.raises(ValueError, match="larger than the limit"):
        runs.start_training(context, [], "bpe", 300, text)


def test_compression_is_not_stated_without_what_was_lost():
    held_out = {"documents": 4, "bytes": 174, "tokens": 115}
    assert wording.headline({"held_out": held_out}, "mine", 280) == "mine has 280 ids."
    assert wording.headline({"held_out": held_out | {"changed": 0.5, "unknown": 0.02}}, "mine", 280) == (
        "mine has 280 ids and fits 1.51 bytes in a token on 4 held-out documents, but it changes 50.0% of them. "
        "2.0% of the characters are out of its vocabulary."
    )
