import json

import pytest
import tokenizers
from hypothesis import given

from tests.registry.texts import texts
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenloupe import training
from tokenloupe.corpora import open_corpus
from tokenloupe.training.holdout import split_held_out

CORPORA = [open_corpus(f"sample/{code}") for code in ("en", "de", "fr", "es")]
HELD_OUT = [document for document, is_held_out in split_held_out(CORPORA) if is_held_out]


@pytest.mark.xdist_group("transformers")
@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_transformers_loads_the_result_and_agrees(tmp_path, algorithm):
    from transformers import PreTrainedTokenizerFast

    trained = training.train(training.TrainingRequest(algorithm, 300), CORPORA, tmp_path / "tokenizer.json")
    theirs = PreTrainedTokenizerFast(tokenizer_file=str(tmp_path / "tokenizer.json"))
    assert trained.vocab_size == len(theirs) == 300
    assert trained.held_out.tokens == sum(len(theirs.encode(text, add_special_tokens=False)) for text in HELD_OUT)


def test_bpe_is_lossless_and_its_curve_is_that_of_smaller_vocabularies(tmp_path):
    trained = training.train(training.TrainingRequest("bpe", 600), CORPORA, path := tmp_path / "tokenizer.json")

    @given(texts)
    def comes_back(text):
        assert load(path).decode(load(path).encode(text)) == text

    comes_back()
    assert (trained.curve[0][0], trained.curve[-1][0]) == (256, 600)
    for size, tokens in trained.curve:
        file = json.loads(path.read_text())
        del file["model"]["merges"][size - 256 :]
        smaller = tokenizers.Tokenizer.from_str(json.dumps(file))
        assert tokens == sum(len(smaller.encode(text).ids) for text in HELD_OUT)


def test_the_held_out_tenth_is_never_seen_even_if_repeated(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"word{number}\n" for number in range(100)) * 2)
    trained = training.train(
        training.TrainingRequest("words", 500), [open_corpus(str(tmp_path / "a.txt"))], tmp_path / "words.json"
    )
    assert (trained.vocab_size, trained.held_out.documents, trained.held_out.unknown_tokens) == (93, 20, 20)
    assert "fills only 93 of the 500" in trained.notices[0]


def test_a_corpus_too_small_to_hold_out_from(tmp_path):
    (tmp_path / "a.txt").write_text("one line")
    trained = training.train(
        training.TrainingRequest("bpe", 257), [open_corpus(str(tmp_path / "a.txt"))], tmp_path / "out.json"
    )
    assert trained.held_out is None
    assert "too small to hold out" in trained.notices[0]


@pytest.mark.parametrize(
    ("algorithm", "size", "message"),
    [
        ("bpe", 255, "from 256 to 500,000"),
        ("bpe", 500_001, "above the limit"),
        ("wordpiece", 20, r"Choose at least \d+"),
        ("unigram", 20, r"Choose at least \d+"),
        ("bpee", 300, "Did you mean bpe"),
    ],
)
def test_a_failed_run_overwrites_nothing(tmp_path, algorithm, size, message):
    (tmp_path / "out.json").write_text("mine")
    with pytest.raises(UserError, match=message):
        training.train(training.TrainingRequest(algorithm, size), CORPORA, tmp_path / "out.json", force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_cancelled_run_leaves_no_file(tmp_path):
    def cancel_at_the_end(share, name):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train(training.TrainingRequest("bpe", 300), CORPORA, tmp_path / "out.json", progress=cancel_at_the_end)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("algorithm", "name"), [("unigram", "a.tiktoken"), ("bpe", "a.model"), ("wordpiece", "a.txt")])
def test_a_name_that_promises_another_format_is_refused(tmp_path, algorithm, name):
    with pytest.raises(UserError, match=r"another format.*Name it a\.json"):
        training.train(training.TrainingRequest(algorithm, 300), CORPORA, tmp_path / name)


@pytest.mark.parametrize(("algorithm", "is_lossy"), [("bpe", False), ("wordpiece", True)])
def test_the_command_says_if_text_is_changed(tmp_path, algorithm, is_lossy):
    (path := tmp_path / "a.txt").write_text("".join(f"two  spaces {number}\n" for number in range(100)))
    ran = run("train", "-c", path, "--algorithm", algorithm, "--vocab-size", 260, "-o", tmp_path / "out.json")
    assert (ran.status, "but it changes 100.0% of them" in ran.output) == (0, is_lossy)
