"""GGUF files as people have them: huge, with no extension, cut short, or made by an old converter."""

import struct
import tracemalloc

import numpy as np
import pytest

from tokenizers_registry import FormatError, UserError, add, load
from tokenizers_registry.sources.gguf_header import read_header

from .writing import extended, tiny, write


@pytest.fixture
def model(tmp_path):
    """As Ollama stores one. Its 5 GB of weights take no room on the disk."""
    path = write(tmp_path / "sha256-0123", tensor=np.zeros(8, np.float32), **tiny())
    with path.open("r+b") as file:
        file.truncate(5 * 2**30)
    return path


def test_only_the_header_is_read(model, tmp_path):
    header_alone = load(write(tmp_path / "header.gguf", **tiny()))
    tracemalloc.start()
    tokenizer = load(model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20
    assert tokenizer.encode("abc 12<|end|>") == [257, 32, 258, 259]
    assert (tokenizer.fingerprint, tokenizer.notices) == (header_alone.fingerprint, header_alone.notices)


def test_every_cut_of_a_header_is_refused(tmp_path):
    whole = read_header(write(tmp_path / "whole.gguf", **tiny()))
    for size in [*range(4, 120), *range(120, len(whole), 97), len(whole) - 1]:
        (path := tmp_path / f"{size}.gguf").write_bytes(whole[:size])
        with pytest.raises(FormatError, match="cut short"):
            load(path)


def _key(name):
    return struct.pack("<Q", len(name)) + name


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (struct.pack("<IQQ", 1, 0, 0), "version 1"),
        (struct.pack(">IQQ", 3, 0, 0), "big-endian"),
        (struct.pack("<IQQ", 3, 0, 2**60), "claims .* keys"),
        (struct.pack("<IQQ", 3, 0, 5), "empty key"),
        (struct.pack("<IQQQ", 3, 0, 1, 2**32), "larger than the limit of 100 MB"),
        (struct.pack("<IQQ", 3, 0, 1) + _key(b"a") + struct.pack("<I", 99), "unknown type 99"),
        (struct.pack("<IQQ", 3, 0, 1) + _key(b"a") + struct.pack("<IIQ", 9, 8, 2**29), "claims .* strings"),
        (struct.pack("<IQQ", 3, 0, 1) + _key(b"a") + struct.pack("<IIQ", 9, 6, 2**29), "larger than the limit"),
        (struct.pack("<IQQ", 3, 0, 2) + 2 * (_key(b"a") + struct.pack("<IB", 0, 1)), "'a' twice"),
        (struct.pack("<IQQ", 3, 0, 0), "has no tokenizer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_header_is_refused_before_the_weights_are_read(start, cause, tmp_path):
    with (path := tmp_path / "damaged.gguf").open("wb") as file:
        file.write(b"GGUF" + start)
        file.truncate(5 * 2**30)
    with pytest.raises(FormatError, match=cause):
        load(path)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (tiny(token_type=[1, 1]), "260 tokens but 2 token types"),
        (tiny(scores=[0.0]), "260 tokens but 1 scores"),
        (tiny(tokens=None), "tokenizer.ggml.tokens is missing"),
        (tiny(merges=None), "tokenizer.ggml.merges is missing"),
        (tiny(tokens=[1, 2]), "'tokens' holds the wrong type"),
        (tiny(bos_token_id="<s>"), "'bos_token_id' holds the wrong type"),
        (extended(tiny(), {"ab": 1}), "'ab' twice"),
        (tiny(add_bos_token=True, bos_token_id=260), "bos_token_id is not among its 260 ids"),
        (tiny(pre="qwen22"), "unknown pre-tokenizer 'qwen22'. Did you mean qwen2"),
        (tiny(model="rwkv"), "kind 'rwkv'"),
        (tiny(model="t5", precompiled_charsmap=b"\xff" * 9), "cannot be read as gguf"),
        ({"split.no": 1}, "Give the first part"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_inconsistent_header_is_refused(values, cause, tmp_path):
    with pytest.raises(FormatError, match=cause):
        load(write(tmp_path / "bad.gguf", **values))


@pytest.mark.parametrize(
    ("values", "notice"),
    [
        (tiny(pre=None), "missing pre-tokenizer type, using 'default'"),
        (tiny(novelty=True), "'tokenizer.ggml.novelty', which is not read"),
        (extended(tiny(model="t5"), {"▁<extra_id_0>": 4}), "garbles characters"),
        (tiny(eos_token_id=999), "eos_token_id is out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_assumed_is_said(values, notice, tmp_path):
    with pytest.warns(UserWarning, match=notice):
        (said,) = load(write(tmp_path / "old.gguf", **values)).tokenize("a").notices
    assert notice in said


def test_pre_can_be_set(tmp_path):
    for name, pre in {"missing": None, "unknown": "tomorrow"}.items():
        tokenizer = load(write(tmp_path / name, **tiny(pre=pre)), pre="qwen2")
        assert (tokenizer.encode("12"), list(tokenizer.notices)) == ([49, 50], [])
    with pytest.raises(UserError, match="has no pre-tokenizer"):
        load(write(tmp_path / "spm", **tiny(model="llama")), pre="qwen2")


def test_fillers_are_no_entries(tmp_path):
    tokenizer = load(write(tmp_path / "padded.gguf", **extended(tiny(), {"[PAD260]": 5})))
    assert tokenizer.vocab_size == 261
    with pytest.raises(UserError, match="stands for nothing"):
        tokenizer.decode([260])


def test_a_model_input_is_laid_out_as_the_file_says(tmp_path):
    tokenizer = load(write(tmp_path / "ends.gguf", **tiny(add_bos_token=True, add_eos_token=True, bos_token_id=0)))
    assert tokenizer.encode("ab", add_special=True) == [0, 256, 259]
    values = {"model": "bert", "tokens": ["[UNK]", "[CLS]", "[SEP]", "▁a"], "token_type": [2, 3, 3, 1]}
    bert = load(write(tmp_path / "bert.gguf", **values, unknown_token_id=0, bos_token_id=1, seperator_token_id=2))
    pair = bert.tokenize("A", pair="a b", add_special=True)
    assert (pair.ids, pair.type_ids) == ([1, 3, 2, 3, 0, 2], [0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize("start", ["{{ bos_token }}", ""])
@pytest.mark.parametrize("adds_bos", [True, False])
def test_a_prompt_has_one_bos_if_the_file_or_its_template_asks_for_it(start, adds_bos, tmp_path):
    """llama.cpp's server strips a template's BOS from a file that adds one, and then encodes with special tokens."""
    said = "{% generation %}{{ message.content }}{% endgeneration %}"
    template = start + "{% for message in messages %}" + said + "{{ eos_token }}{% endfor %}"
    values = tiny(add_bos_token=adds_bos) | {"tokenizer.chat_template": template}
    result = load(write(tmp_path / "chat.gguf", **values)).tokenize_chat([{"role": "assistant", "content": "ab"}])
    bos = [259] if start or adds_bos else []
    assert (result.ids, result.assistant_mask) == ([*bos, 256, 259], [0] * len(bos) + [1, 0])
    assert not result.notices


def test_a_folder_stands_for_its_model_and_add_keeps_the_header(model, home):
    (model.parent / "config.json").write_text('{"model_type": "llama"}')
    kept = add("my-model", model.parent)
    assert kept.files[0].read_bytes() == read_header(model)
    assert kept.fingerprint == load(model).fingerprint
    model.unlink()
    assert load("my-model").encode("abc") == [257]
