"""The command line, run as a user runs it."""

import csv
import os
import subprocess
import sys

import pytest

from tests import terminal
from tests.needs import EXAMPLES, ROOT
from tests.registry.publishers import publisher
from tokenloupe import __version__


def run(*arguments, input=b"", python=(), **environment):
    command = [sys.executable, *python, "-m", "tokenloupe", *map(str, arguments)]
    return subprocess.run(command, input=input, capture_output=True, env=os.environ | environment)


def as_json(*arguments, **options):
    """Run a command in this process, which is several times quicker, and return its JSON."""
    return terminal.run(*arguments, "--json", **options).json


def test_encode_takes_its_input_as_it_is():
    text = "hi 😀\r\n"
    llama, mistral = as_json("encode", "-t", "LLAMA-3", "-t", "mistral-v3", input=text.encode("utf-8-sig"))
    assert (llama["tokenizer"], llama["decoded"]) == ("llama-3", text)
    assert [llama["ids"], mistral["ids"]] == [publisher(name).encode(text, False) for name in ("llama-3", "mistral-v3")]
    assert llama["tokens"][0] == {"id": 6151, "piece": "hi", "kind": "text", "sequence": 0, "start": 0, "end": 2}
    assert llama["segments"][0] == {"text": "hi", "sequence": 0, "tokens": [0]}


def test_encode_imports_nothing_heavy_and_prints_plain_text_in_a_pipe():
    done = run("encode", "-t", "llama-3", "hello \x1b[0m", python=["-X", "importtime"])
    imported = {line.rsplit("|", 1)[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "tiktoken" in imported
    assert not imported & {"gradio", "transformers", "pandas"}
    assert b"hello| |" in done.stdout
    assert b"\x1b" not in done.stdout


def test_model_input_flags():
    flags = ["--pair", "a dog ran", "--add-special", "--max-length", 7, "--truncation", "only_second"]
    (result,) = as_json("encode", "-t", EXAMPLES / "words.json", "the cat", *flags)
    assert (result["ids"], result["type_ids"]) == ([0, 3, 5, 1, 0, 4, 1], [0, 0, 0, 0, 1, 1, 1])
    (chat,) = as_json("encode", "-t", "llama-3", "--chat", input=b'[{"role": "user", "content": "Hi"}]')
    assert chat["decoded"].startswith("<|begin_of_text|><|start_header_id|>user")


@pytest.mark.parametrize("ids", [["15339", "1917"], ["[15339, 1917]"], ["15339,1917"], []])
def test_decode(ids):
    assert as_json("decode", "-t", "llama-3", *ids, input=b"15339\n1917\n") == {"text": "hello world"}


def test_explain_vocab_and_overlap():
    (word,) = as_json("explain", "-t", "llama-3", "Unhappily")["words"]
    assert word["ids"] == publisher("llama-3").encode("Unhappily", False)
    assert "Merge" in run("explain", "-t", "llama-3", "Unhappily").stdout.decode()
    entry = {"id": 14, "piece": "secret", "kind": "text", "script": "Latin", "blocked": True}
    assert as_json("vocab", "-t", EXAMPLES / "words.json", "--search", "secr") == [entry]
    counts = as_json("overlap", "-t", EXAMPLES / "tokenizer.json", "-t", EXAMPLES / "minbpe.model")
    assert counts == {"shared": 320, "only_first": 0, "only_second": 0}


def test_train_add_measure_rank_and_remove(home, tmp_path):
    path = str(tmp_path / "mine.json")
    trained = as_json("train", "-c", "sample/en", "--vocab-size", 300, "-o", path)
    assert (trained["path"], trained["vocab_size"]) == (path, 300)
    as_json("add", "mine", path, "--set", "organization=Acme")
    os.remove(path)
    listed = {"name": "mine", "organization": "Acme", "algorithm": "BPE", "vocab_size": 300, "measured": False}
    assert listed | {"kind": None, "models": []} in as_json("list")
    (result,) = as_json("measure", "-t", "mine", "-c", "sample/en")
    (row,) = as_json("leaderboard", "-c", "sample/en", "--search", "acme")
    assert (row["tokens"], row["rank"]) == (result["tokens"], len(as_json("leaderboard", "-c", "sample/en")))
    as_json("remove", "mine")
    assert as_json("leaderboard", "-c", "sample/en", "--search", "acme") == []


def test_leaderboard_as_csv_and_for_people():
    rows = list(csv.DictReader(run("leaderboard", "--csv").stdout.decode().splitlines()))
    assert [row["corpus"] for row in rows[:4]] == ["cc100/en", "cc100/zh-Hans", "cc100/fr", "cc100/es"]
    first = run("leaderboard", "--kind", "all", "--wide").stdout.decode().splitlines()[1].split("\t")
    assert (first[0], first[2]) == ("1", rows[0]["tokenizer"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["encode", "-t", "lama-3", "x"], "Did you mean llama-3"),
        (["encode", "-t", "llama-3", "--file", "missing.txt"], "missing.txt"),
        (["encode", "-t", "llama-3", "x", "--truncation", "some"], "longest_first"),
        (["decode", "-t", "llama-3", "-1"], "-1 is out of range"),
        (["measure", "-t", "llama-3", "-c", "cc100/english"], "Did you mean"),
        (["add", "x", "llama-3", "--set", "colour=red"], "no option 'colour'"),
        (["remove", "gpt2"], "built in"),
    ],
)
def test_bad_input_ends_with_a_message(arguments, cause):
    done = terminal.run(*arguments, "--json")
    assert (done.status, done.output) == (2, "")
    assert cause in done.errors
    assert "Traceback" not in done.errors


def test_version_help_and_completion():
    assert run("--version").stdout.decode().split() == ["tokenloupe", __version__]
    assert b"Examples:" in run("--help").stdout
    completing = {"_TOKENLOUPE_COMPLETE": "complete_bash", "COMP_WORDS": "tokenloupe encode -t lla", "COMP_CWORD": "3"}
    assert run(**completing).stdout.split() == [b"llama-3", b"llama-4", b"llama-2"]


@pytest.mark.parametrize("script", ["compare.py", "rank_on_your_corpus.py"])
def test_example_scripts(script):
    assert b"llama-4" in subprocess.check_output([sys.executable, ROOT / "examples" / script])
