"""Tokenizer objects that the user already holds. Each object's own ids are the expected ones."""

import copy
import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
import tiktoken
import tokenizers
import transformers

import tokenloupe
from tokenloupe import UserError, load

TEXTS = ["", " ", "The wugs  ate 12345 figs.\n", "a <tool> b<tool>", "Grüße, 世界 😀", " leading and trailing "]
CHAT = [{"role": "user", "content": "Say wugs."}, {"role": "assistant", "content": "wugs <tool>"}]
TEMPLATE = "{% for m in messages %}<tool>{{ m.role }}: {{ m.content }}{{ eos_token }}{% endfor %}"


def trained():
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(TEXTS * 5, 300, special_tokens=["<end>"], show_progress=False)
    return tokenizer


@pytest.fixture
def fast():
    backend = tokenizers.Tokenizer.from_str(trained().to_str())
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<end>")


def test_a_transformers_tokenizer_is_taken_as_it_is_now(fast):
    before = load(fast)
    fast.add_tokens(["wugs  ate"])
    fast.add_special_tokens({"additional_special_tokens": ["<tool>"]})
    fast.chat_template = TEMPLATE
    after = load(fast)
    assert after.encode_batch(TEXTS) == fast(TEXTS, add_special_tokens=False)["input_ids"]
    assert after.tokenize_chat(CHAT, finished=True).ids == fast.apply_chat_template(CHAT, return_dict=False)
    assert (before.vocab_size, after.vocab_size) == (len(fast) - 2, len(fast))
    assert tokenloupe.diff(before, fast)["entries"]["only_second"] == 2
    assert tokenloupe.count("wugs  ate", fast)[0]["tokens"] == 1


def test_a_tokenizer_that_is_written_in_python():
    slow = transformers.ByT5Tokenizer()
    slow.add_tokens(["wugs"])
    assert load(slow).encode_batch(TEXTS, add_special=True) == slow(TEXTS)["input_ids"]


def test_loading_leaves_the_object_as_it_was():
    own = trained()
    own.add_tokens(["<tool>"])
    expected = [each.ids for each in own.encode_batch(TEXTS)]
    own.enable_truncation(2)
    saved = own.to_str()
    assert load(own).encode_batch(TEXTS) == expected
    assert own.to_str() == saved


def test_a_tiktoken_encoding_keeps_its_pattern_and_special_tokens():
    ranks = {bytes([byte]): byte for byte in range(256)} | {b"12": 256, b"34": 257, b"23": 258}
    own = tiktoken.Encoding("mine", pat_str=r"\d{1,3}|\D", mergeable_ranks=ranks, special_tokens={"<tool>": 300})
    assert load(own).encode_batch(TEXTS) == own.encode_batch(TEXTS, allowed_special="all")


def test_a_class_that_does_more_than_its_files_say_is_refused(fast):
    class Shouting(type(fast)):
        def encode(self, text, **options):
            return super().encode(text.upper(), **options)

    with pytest.raises(UserError, match="cannot be copied exactly"):
        load(Shouting(tokenizer_object=fast.backend_tokenizer))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_object_that_splits_special_tokens_gives_the_same_ids(fast):
    whole = load(fast).encode("<end>")
    fast.split_special_tokens = True
    expected = fast.encode("<end>")
    assert expected != whole
    for tokenizer in (load(fast), pickle.loads(pickle.dumps(load(fast)))):
        assert tokenizer.encode("<end>") == tokenizer.tokenize("<end>").ids == expected
        assert tokenizer.encode_batch(["<end>"]) == [expected]


def test_a_tokenizers_object_that_splits_special_tokens_gives_the_same_ids(fast):
    backend = fast.backend_tokenizer
    whole = load(backend).encode("<end>")
    backend.encode_special_tokens = True
    assert load(backend).encode("<end>") == backend.encode("<end>").ids != whole


@pytest.mark.parametrize("value", [None, 7, {"vocab": {}}, b"llama-3"])
def test_anything_else_is_refused(value):
    with pytest.raises(UserError, match="is no tokenizer"):
        load(value)


def test_a_live_tokenizer_can_be_kept(fast):
    tokenloupe.add("my-live", fast)
    assert load("my-live").encode(TEXTS[2]) == fast.encode(TEXTS[2])
    tokenloupe.remove("my-live")


def test_a_used_tokenizer_goes_to_a_process_pool():
    tokenizer = load("mistral-v3")
    expected = [tokenizer.tokenize(text).ids for text in TEXTS]
    assert len(pickle.dumps(tokenizer)) < 5000
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(tokenizer.encode, TEXTS)) == expected
    assert copy.copy(tokenizer) is not tokenizer


def test_a_pickled_live_tokenizer_needs_no_file_of_its_process(fast):
    script = (
        "import pickle, sys; tokenizer = pickle.load(sys.stdin.buffer); print(tokenizer.source.path); "
        "print(tokenizer.encode('The wugs'))"
    )
    tokenizer = load(fast)
    output = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(tokenizer))
    path, ids = output.decode().splitlines()
    assert ids == str(fast.encode("The wugs"))
    assert path != str(tokenizer.source.path)


def test_a_file_that_changed_after_pickling_is_refused(tmp_path):
    own, path = trained(), tmp_path / "tokenizer.json"
    own.save(str(path))
    pickled = pickle.dumps(load(path))
    own.add_tokens(["wugs"])
    own.save(str(path))
    with pytest.raises(UserError, match="have changed"):
        pickle.loads(pickled)


MAPPING = """
import json, sys, datasets, transformers, tokenloupe
tokenizer = tokenloupe.load(transformers.AutoTokenizer.from_pretrained(sys.argv[1]))
tokenizer.tokenize("used")
rows = datasets.Dataset.from_dict({"text": json.load(sys.stdin)})
mapped = rows.map(lambda batch: {"ids": tokenizer.encode_batch(batch["text"])}, batched=True, num_proc=2)
print(list(mapped["ids"]))
"""


def test_datasets_maps_with_it_in_several_processes(fast, tmp_path):
    """This runs in a process of its own, because `datasets` forks, which is unsafe in one with pytest's threads."""
    fast.save_pretrained(tmp_path)
    printed = subprocess.check_output([sys.executable, "-c", MAPPING, tmp_path], input=json.dumps(TEXTS), text=True)
    assert json.loads(printed) == fast(TEXTS)["input_ids"]
