"""What `train` and `extend` do to an output that exists, and how a `.tiktoken` file keeps its pattern."""

import errno
import json
from pathlib import Path

import pytest

import tokenloupe
from tests.terminal import run
from tokenizers_registry import UserError, add, load, remove
from tokenizers_registry.formats import learnt_from
from tokenloupe.corpora import open_corpus
from tokenloupe.training import output
from tokenloupe.training.holdout import split_held_out

TRAIN = ("train", "-c", "sample/en", "--vocab-size", 300)
EXTEND = ("extend", "-t", "mistral-v1", "-c", "sample/en", "--add", 10)
HINDI = [document for document, is_held_out in split_held_out([open_corpus("sample/hi")]) if is_held_out]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def model(tmp_path):
    (folder := tmp_path / "model").mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja", "merges.txt", "model.safetensors"):
        (folder / name).write_text(f"the old {name}")
    (folder / "added_tokens.json").write_text('{"the": 5000}')
    return folder


@pytest.mark.parametrize(
    ("command", "name"), [(TRAIN, "/"), (TRAIN, ""), (TRAIN, "/tokenizer.json"), (TRAIN, "/new.json"), (EXTEND, "")]
)
def test_an_existing_tokenizer_is_refused_before_any_work(model, monkeypatch, command, name):
    monkeypatch.setattr("tokenloupe.corpora.open_corpus", None)
    before = contents(model)
    ran = run(*command, "-o", f"{model}{name}")
    assert (ran.status, "add --force" in ran.errors, contents(model)) == (2, True, before)


@pytest.mark.xdist_group("transformers")
def test_force_replaces_the_whole_tokenizer_and_nothing_else(model, tmp_path):
    (model / "tokenizer.json").rename(shared := tmp_path / "blob")
    (model / "tokenizer.json").symlink_to(shared)
    (model / "tokenizer_config.json").chmod(0o600)
    with pytest.warns(UserWarning, match="removed .* merges.txt, added_tokens.json and chat_template.jinja"):
        tokenloupe.train("sample/en", 300, model, force=True)
    assert sorted(contents(model)) == [
        "model.safetensors",
        "tokenizer.json",
        "tokenizer.json.corpora.json",
        "tokenizer_config.json",
    ]
    assert (load(model).vocab_size, shared.read_text()) == (300, "the old tokenizer.json")
    assert (model / "tokenizer_config.json").stat().st_mode & 0o777 == 0o600


def test_force_on_one_file_keeps_the_side_files_and_names_them(model):
    before = contents(model)
    with pytest.warns(UserWarning, match="another tokenizer's tokenizer_config.json, added_tokens.json"):
        tokenloupe.train("sample/en", 300, model / "tokenizer.json", force=True)
    assert [name for name, data in before.items() if data != contents(model)[name]] == ["tokenizer.json"]


@pytest.mark.parametrize("failing", range(7))
def test_a_failure_while_replacing_restores_the_old_tokenizer(model, tmp_path, monkeypatch, failing):
    (made := tmp_path / "made").mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (made / name).write_text("new")
    before, rename, calls = contents(model), Path.rename, iter(range(99))

    def fail_once(source, target):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_once)
    with pytest.raises(UserError, match="model cannot be written: No space left"):
        output.deliver(made, output.Output(model, "folder", force=True))
    assert contents(model) == before


def test_a_rank_file_has_the_usual_pattern_and_loads_with_it(tmp_path, monkeypatch):
    import tiktoken.load

    (path := tmp_path / "mine.tiktoken").touch()  # An empty file needs no force.
    report = tokenloupe.train("sample/hi", 600, path)
    assert report["tokens"] == tokenloupe.train("sample/hi", 600, tmp_path / "mine.json")["tokens"]

    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    pattern = json.loads((tmp_path / "mine.tiktoken.pattern.json").read_bytes())["pattern"]
    ranks = tiktoken.load.load_tiktoken_bpe(str(path))
    expected = tiktoken.Encoding("mine", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}).encode_batch(HINDI)
    assert list(map(load(path).encode, HINDI)) == expected
    assert sum(map(len, expected)) == report["tokens"]
    with pytest.warns(UserWarning, match="trained with another pattern"):
        load(path, pattern="gpt2")

    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(UserError, match="do not say how to split text"):
        load(path)


def test_the_corpora_are_recorded_beside_the_file_and_go_with_a_kept_copy(tmp_path):
    keys = {open_corpus(name).key for name in ("sample/en", "sample/hi")}
    tokenloupe.train(["sample/en", "sample/hi"], 300, path := tmp_path / "mine.json")
    (alone := tmp_path / "alone.json").write_bytes(path.read_bytes())
    assert (learnt_from(load(path).source), learnt_from(load(alone).source)) == (keys, set())
    assert load(path).fingerprint == load(alone).fingerprint
    assert learnt_from(add("my-recorded", path).source) == keys
    remove("my-recorded")

    path.write_bytes(path.read_bytes() + b" ")
    assert not learnt_from(load(path).source)
    path.unlink()  # The record that stays behind is no reason to ask for force.
    tokenloupe.train("sample/ru", 300, path)
    assert learnt_from(load(path).source) == {open_corpus("sample/ru").key}


def test_a_rank_file_records_the_pattern_that_it_borrowed(tmp_path):
    tokenloupe.train("sample/en", 256, lender := tmp_path / "lender.json", pattern=r" ?\w+|\W")
    tokenloupe.train("sample/en", 300, path := tmp_path / "a.tiktoken", pattern=str(lender))
    assert load(path).settings["pattern"] == r" ?\w+|\W"
