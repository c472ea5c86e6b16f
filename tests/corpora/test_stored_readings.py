"""A stored result is served only for the documents that it was counted on."""

import os
from dataclasses import replace

import pytest

from tests import needs, terminal
from tokenizers_registry import UserError, load
from tokenloupe import leaderboard, measuring, training
from tokenloupe.corpora import CorpusInfo, find_corpus, open_corpus
from tokenloupe.document_lengths import measure_lengths
from tokenloupe.measuring import run
from tokenloupe.measuring.results import Result, Results, TokenizerInfo, migrate
from tokenloupe.parallel import shards

from .reading import as_lines, opened, write

# Each file with the key that commit 8be7998 gave it.
READ_RIGHT = {
    "lines.txt": ("one\ntwo\n", "db9475a8a17b888f"),
    "field.jsonl": ('{"id": 1, "body": "one"}\n', "bd9db3afbf6b6653"),
    "strings.json": ('["one", "two"]', "929d518ef4c2adc3"),
    "record.json": ('{"text": "one", "words": [{"text": "o"}]}', "7229ab2a0b741b38"),
    "roles.json": ('[{"role": "user", "text": "one"}]', "821b5492e80216ec"),
    "titled.csv": ('Export\n\nid;text\n1;"one\ntwo"\n', "5b36e077a052eb94"),
    "quoted.tsv": ('id\ttext\n1\t"one"\n', "b5c108c205f291d8"),
}
MISREAD = {
    "swallowed.tsv": ('id\ttext\n1\t"one\n2\ttwo"\n', "fdb869c577c1780f"),
    "dropped.csv": ("text,\ntext,1\none,2\n", "8c7a8983bd5a56cc"),
    "wrapped.json": ('{"body": "v1", "data": [{"body": "one"}]}', "14821b7bd6183f1d"),
    "chats.jsonl": ('{"id": "c0", "turns": ["one"]}\n', "01aaf14bdc27cbb6"),
    "cells.ipynb": (
        '{"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "raw", "source": "one", "metadata": {}}]}',
        "399fb957e1e8f2e3",
    ),
}
TOY = load(needs.EXAMPLES / "tokenizer.json").source


def store_as_released(name, key):
    store = Results().store
    store.save_names([TokenizerInfo("old", "t", "yours", "BPE", 9)], [CorpusInfo(name, name, key)])
    store.save_result("t", key, Result("", "", 1, 8, 8, 2, 0, 1, 0, 2, 1.0))


@pytest.mark.parametrize("name", READ_RIGHT | MISREAD)
def test_only_a_corrected_reading_has_another_key(tmp_path, name):
    content, key = (READ_RIGHT | MISREAD)[name]
    assert (opened(tmp_path / name, content).key == key) == (name in READ_RIGHT)


def test_options_that_give_other_documents_give_another_key(tmp_path):
    readings = [{}, {"header": False, "column": "2"}, {"column": ["text", "b"]}, {"quotes": False}]
    readings += [{"delimiter": ";", "header": False, "column": "2"}]
    keys = [opened(tmp_path / "a.csv", 'a;1,text,b\n1;2,"x",y\n', **each).key for each in readings]
    assert len(set(keys)) == len(readings)
    assert opened(tmp_path / "a.csv", 'a;1,text,b\n1;2,"x",y\n', delimiter=",", column="Text").key == keys[0]


def test_options_that_a_release_did_not_store_are_recovered_only_if_the_file_is_unchanged(home, tmp_path):
    corpus = opened(path := tmp_path / "a.csv", "english,french\none,un\n", column="french")
    store_as_released(str(path), corpus.key)
    with pytest.warns(UserWarning, match="as it was last measured.*'french'"):
        assert leaderboard([path]).tokens.tolist() == [2]
    write(path, "english,french\none,une\n")
    with pytest.raises(UserError, match=r"has changed.*'english', 'french'"):
        leaderboard([path])


@pytest.mark.parametrize("name", ["field.jsonl", "chats.jsonl"])
def test_an_uploads_name_follows_its_reading(home, tmp_path, name):
    content, key = (READ_RIGHT | MISREAD)[name]
    corpus = opened(tmp_path / name, content)
    store_as_released(corpus.name, key)
    migrate(Results().store, [], [find_corpus(corpus.name)])
    assert Results().own_corpora() == ([corpus.info] if name in READ_RIGHT else [])


def change_in_place(path):
    """The same size and modification time."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"one", b"two"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "in place": change_in_place,
    "cut in mid-record": lambda path: path.write_bytes(path.read_bytes()[:-5]),
    "removed": lambda path: path.unlink(missing_ok=True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_is_stored_of_a_file_that_changes_during_a_run(home, tmp_path, monkeypatch, change):
    monkeypatch.setattr(shards, "SHARD_BYTES", 200)
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    content = '{"text": "one day"}\n' * 300
    corpus = opened(path := tmp_path / "a.jsonl", content)
    pending = [CHANGES[change]]

    def change_midway(share, name):
        if share > 0.3 and pending:
            pending.pop()(path)

    with pytest.raises(UserError, match=r"a\.jsonl changed while it was being read"):
        measuring.measure([TOY], [corpus], workers=1, progress=change_midway)
    assert Results().store.results([corpus.key]) == {}
    # The checkpoint holds only what was read before the change.
    (result,) = measuring.measure([TOY], [opened(path, content)], workers=1)
    assert result.tokens == 300 * load(TOY.path).count("one day")


def test_training_and_lengths_notice_a_change_too(tmp_path):
    corpus = opened(tmp_path / "a.txt", "one day\n")
    write(tmp_path / "a.txt", "another day\n")
    with pytest.raises(UserError, match="changed while"):
        training.train(training.TrainingRequest("bpe", 256), [corpus], tmp_path / "out.json")
    with pytest.raises(UserError, match="changed while"):
        measure_lengths([TOY], [corpus])
    assert not (tmp_path / "out.json").exists()


def test_one_file_with_two_sets_of_options_is_two_rows(home, tmp_path):
    ranks, corpus = needs.EXAMPLES / "ranks.tiktoken", write(tmp_path / "a.txt", "the morning train")
    for pattern in ("gpt2", r"\S|\s"):
        assert f"{ranks}\t" in terminal.run("measure", "-t", ranks, "--set", f"pattern={pattern}", "-c", corpus).output
    rows = dict(leaderboard([corpus])[["tokenizer", "tokens"]].values)
    assert rows == {
        f"{ranks} (pattern=gpt2)": load(ranks, pattern="gpt2").count("the morning train"),
        rf"{ranks} (pattern=\S|\s)": 17,
    }
    Results().store.forget("tokenizers", f"{ranks} (pattern=gpt2)")
    assert dict(leaderboard([corpus])[["tokenizer", "tokens"]].values) == {str(ranks): 17}


def test_a_tokenizer_that_does_not_load_need_not_stop_the_others(home, tmp_path):
    broken, failures = replace(TOY, name="broken", path=write(tmp_path / "tokenizer.json", "{")), []
    results = measuring.measure(
        [broken, TOY], [open_corpus("sample/en")], on_failure=lambda *pair: failures.append(pair)
    )
    assert ([each.tokenizer for each in results], [source for source, _ in failures]) == ([TOY.name], [broken])


def test_examples_that_were_measured_by_a_column_are_still_found(home, tmp_path):
    corpus = opened(tmp_path / "a.jsonl", as_lines([{"instruction": "Add them", "output": "No"}]), column="output")
    (result,) = measuring.measure([TOY], [corpus])
    with pytest.warns(UserWarning, match="as it was last measured"):
        assert leaderboard([corpus.name]).tokens.tolist() == [result.tokens]


def test_an_unchanged_file_is_not_read_again_for_its_results(home, tmp_path, monkeypatch):
    corpus = opened(tmp_path / "a.txt", "one two")
    measuring.measure([TOY], [corpus])
    with monkeypatch.context() as patched:
        patched.delattr("tokenloupe.corpora.source.open_path")
        assert len(leaderboard([corpus.name])) == 1
    (tmp_path / "a.txt").write_text("one too")
    with pytest.raises(UserError, match="no results"):
        leaderboard([corpus.name])
