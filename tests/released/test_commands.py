"""A script written against the release's command line keeps working."""

import csv
import io
import json
import re
import shlex
import sys

import pytest

import tokenloupe
from tokenizers_registry import load

from .release import assert_kept, assert_rows_kept, of_each_release, recorded

FLAGS = of_each_release("flags")
OUTPUTS = {line: output for outputs in of_each_release("commands") for line, output in outputs.items()}
ROWS = recorded("d9c291f/rows")
LEADERBOARD = ["leaderboard", "-c", "cc100/fr", "--measure", "char/token", "--search", "meta"]


@pytest.mark.parametrize("command", FLAGS[0] | FLAGS[1] | FLAGS[2])
def test_flags(run, command):
    # Only where an option is listed: an example or another option's help may name it too.
    listed = re.findall(r"^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)", run(*command.split()[1:], "--help"), re.MULTILINE)
    released = {flag for flags in FLAGS for flag in flags.get(command, "").split()}
    assert released <= set(re.split(", | / ", ", ".join(listed)))


@pytest.mark.parametrize("line", OUTPUTS)
def test_json(run, line):
    prompts_differ = line.startswith("prefix")
    assert_kept(OUTPUTS[line], json.loads(run(*shlex.split(line), "--json", status=int(prompts_differ))))


def test_every_name_is_still_listed_and_of_the_same_size(as_json):
    assert_rows_kept(recorded("list"), as_json("list"), "name")


@pytest.mark.parametrize("line", ROWS)
def test_rows(as_json, line):
    key = [field for field in ("name", "tokenizer", "corpus") if field in ROWS[line][0]]
    assert_rows_kept(ROWS[line], as_json(*shlex.split(line)), *key)


def test_a_difference_and_the_statuses_of_diff(run):
    report = json.loads(run("diff", "-t", "my-pair", "-t", "My-Pieces", "--json", status=1))
    tabs = [example for example in report["examples"] if example["text"] == "\t"]
    assert_kept(recorded("d9c291f/diff"), report | {"examples": tabs})
    run("diff", "-t", "my-pair", "-t", "no-such-name", status=2)


def test_what_a_pipe_gets(run, monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_TOKENIZER", "llama-3")
    assert run("count", "notes.txt", "--budget", "186", status=1) == "187\n"
    assert run("count", "notes.txt", "-t", "llama-3", "-t", "llama-4").startswith("187\tllama-3\n")
    assert run("count", "notes.txt", "chats.jsonl").startswith("187\tnotes.txt\n")
    assert run("cut", "-n", "3", "The morning train was late") == "The morning train"
    assert run("decode", "-t", "llama-3", run("encode", "-t", "llama-3", "--ids", "hello world")) == "hello world\n"


def test_the_leaderboard_as_json_and_csv(run, as_json):
    released = recorded("leaderboard")
    assert_rows_kept(released, as_json(*LEADERBOARD), "tokenizer", "corpus")
    rows = csv.DictReader(run(*LEADERBOARD, "--csv").splitlines())
    assert rows.fieldnames[: len(released[0])] == list(released[0])
    assert {(row["tokenizer"], int(row["tokens"])) for row in rows} >= {
        (row["tokenizer"], row["tokens"]) for row in released
    }


@pytest.mark.parametrize("measure", recorded("measures"))
def test_measures(as_json, measure):
    rows = as_json("leaderboard", "-c", "flores/fra_Latn", "--measure", measure, "--search", "llama-3")
    released = {"tokenizer": "llama-3", "measure": measure, "value": recorded("measures")[measure]}
    assert_rows_kept([released], rows, "tokenizer")


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram", "words"])
def test_train(as_json, algorithm):
    result = as_json("train", "-c", "notes.txt", "--algorithm", algorithm, "--vocab-size", "300", "-o", "mine.json")
    assert_kept({"path": "mine.json", "vocab_size": load("mine.json").vocab_size}, result)


def test_standard_input(run, as_json, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"hello world\n")))
    assert as_json("encode", "-t", "llama-3")[0]["ids"] == [15339, 1917, 198]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"[15339, 1917]")))
    assert run("decode", "-t", "llama-3") == "hello world\n"


def test_version_and_the_status_of_bad_input(run):
    assert run("--version") == f"tokenloupe {tokenloupe.__version__}\n"
    assert run("encode", "-t", "no-such-name", "text", "--json", status=2) == ""
