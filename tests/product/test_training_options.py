"""`train`'s patterns, special tokens, folder and progress, and where it lays the blame for a full disk."""

import json
import os
from contextlib import closing
from unittest import mock

import pytest
import rustbpe
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import tokenloupe
from tests.needs import SAMPLE
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenizers_registry.system import Worker
from tokenizers_registry.text import to_alphabet
from tokenloupe import training
from tokenloupe.corpora import open_corpus
from tokenloupe.training import holdout
from tokenloupe.training.byte_level import merges_of
from tokenloupe.training.fitting import fit
from tokenloupe.training.folder import folder_files
from tokenloupe.training.patterns import named_pattern
from tokenloupe.training.workplace import Scratch

TEXT = "नमस्ते 2024, दुनिया"


def words_of(path):
    split = tokenizers.Tokenizer.from_file(str(path)).pre_tokenizer.pre_tokenize_str
    return [TEXT[start:end] for _, (start, end) in split(TEXT)]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (None, ["नमस्ते", " ", "202", "4", ",", " दुनिया"]),
        ("digits", ["नमस्ते", " ", "2", "0", "2", "4", ",", " दुनिया"]),
        (r"\d+", ["नमस्ते ", "2024", ", दुनिया"]),
    ],
)
def test_a_pattern_is_recorded_and_loses_nothing(tmp_path, pattern, words):
    tokenloupe.train("sample/hi", 300, path := tmp_path / "mine.json", pattern=pattern)
    assert words_of(path) == words
    assert load(path).decode(load(path).encode(TEXT)) == TEXT


@pytest.mark.xdist_group("transformers")
def test_a_folder_has_its_special_tokens_and_learns_nothing_of_them(tmp_path):
    from transformers import AutoTokenizer

    lines = (SAMPLE / "en.txt").read_text(encoding="utf-8").replace("\n", "<|end|>\n")
    (corpus := tmp_path / "a.txt").write_text(lines, encoding="utf-8")
    ran = run(
        "train",
        "-c",
        corpus,
        "--vocab-size",
        300,
        "--special",
        "<|end|>",
        "--special",
        "<|pad|>",
        "-o",
        f"{tmp_path}/mine/",
        "--json",
    )
    theirs = AutoTokenizer.from_pretrained(tmp_path / "mine")
    assert (ran.json["vocab_size"], len(theirs), theirs.eos_token_id, ran.json["curve"][-1]["size"]) == (
        300,
        300,
        298,
        300,
    )
    assert theirs.encode("<|pad|>") == [299]
    assert [entry for entry in theirs.get_vocab() if "|" in entry and len(entry) == 2] == []


@pytest.mark.parametrize(
    ("special", "roles"),
    [
        (["<pad>", "<s>", "</s>", "<unk>"], {"pad": "<pad>", "bos": "<s>", "eos": "</s>", "unk": "<unk>"}),
        (["<|im_end|>", "<|endoftext|>", "<|image_pad|>"], {"eos": "<|im_end|>"}),
        (["<|begin_of_text|>", "<|right_pad_id|>"], {"bos": "<|begin_of_text|>", "pad": "<|right_pad_id|>"}),
    ],
)
def test_a_special_token_gets_the_role_that_it_names(special, roles):
    config = json.loads(folder_files("{}", "bpe", special)["tokenizer_config.json"])
    assert {role: config[key] for role in ("bos", "eos", "pad", "unk") if (key := f"{role}_token") in config} == roles


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.tiktoken", {"special": ["<s>"]}, "no place for special tokens"),
        ("a.json", {"special": ["<s>", "<s>"]}, "given twice"),
        ("a.json", {"special": [""]}, "cannot be a special token"),
        ("a.json", {"pattern": "gpt2", "algorithm": "unigram"}, "its own way of splitting"),
    ],
)
def test_what_cannot_be_recorded_is_refused(tmp_path, name, options, message):
    with pytest.raises(UserError, match=message):
        tokenloupe.train("sample/en", 300, tmp_path / name, **options)


@given(st.lists(st.text("abc", max_size=12), max_size=12), st.text("abc", max_size=30))
def test_the_merges_give_the_ids_of_the_trainers_ranks(corpus, text):
    trainer = rustbpe.Tokenizer()
    trainer.train_from_iterator(iter(corpus), 300, pattern=".+")
    ranks = {bytes(piece): rank for piece, rank in trainer.get_mergeable_ranks()}
    ids = {to_alphabet(piece): rank for piece, rank in ranks.items()}
    model = tokenizers.models.BPE(ids, merges_of(list(ids)))
    theirs = tiktoken.Encoding("ranks", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    for each in [*corpus, text]:
        assert [token.id for token in model.tokenize(each)] == theirs.encode(each)


def reported_shares(folder):
    request = training.TrainingRequest("bpe", 400, pattern=named_pattern("o200k"))
    with mock.patch.object(Scratch, "progress") as progress:
        fit(Scratch(folder), request, [open_corpus("sample/en")], "file")
    return [call.args[0] for call in progress.call_args_list]


def test_progress_moves_while_merges_are_learnt(tmp_path):
    with closing(Worker()) as worker:  # rustbpe asks only once in a process whether it should log.
        shares = worker.call(reported_shares, tmp_path)
    assert shares == sorted(shares)
    assert len(set(shares)) > 50


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_temporary_folder_is_blamed(tmp_path):
    (path := tmp_path / "held-out.jsonl").symlink_to("/dev/full")
    with pytest.raises(UserError, match=r"temporary file held-out.jsonl .* No space left .* TMPDIR"):
        list(holdout.training_documents([open_corpus("sample/en")], path, []))
