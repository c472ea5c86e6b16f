"""A program written against the release's Python API keeps working."""

import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

import tokenizers_registry
import tokenloupe
from tokenizers_registry import Part, Segment, Token, UnknownNameError, UserError, add, load, remove

from .release import assert_kept, assert_rows_kept, of_each_release, recorded

APIS = of_each_release("python")
SIGNATURES = [pytest.param(name, each, id=name) for api in APIS for name, each in api["signatures"].items()]
OUTPUTS = recorded("d9c291f/commands")
STORED = recorded("home")


@pytest.mark.parametrize("package", APIS[0]["names"])
def test_names(package):
    module = importlib.import_module(package)
    assert {name for api in APIS for name in api["names"][package]} <= set(module.__all__)
    assert all(hasattr(module, name) for name in module.__all__)


@pytest.mark.parametrize(("name", "released"), SIGNATURES)
def test_every_released_call_means_the_same(name, released):
    signature = inspect.signature(pkgutil.resolve_name(name))
    # What was required may gain a default.
    today = {
        each.name if each.name in released["positional"] else str(each.replace(annotation=each.empty)): each
        for each in signature.parameters.values()
    }
    by_position = [text for text, each in today.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert by_position[: len(released["positional"])] == released["positional"]
    # `Tokenizer.encode` took the options of `tokenize` as `**model_input`. They may be spelt out instead.
    keywords = set(released["keyword"])
    if name.endswith("Tokenizer.encode"):
        keywords = set(APIS[0]["signatures"][name.replace("encode", "tokenize")]["keyword"])
    if name == "tokenloupe:serve":  # Its default changed, so that serving beyond this machine leaks nothing.
        keywords = keywords - {"public=False"} | {"public=None"}
    if name == "tokenloupe:lengths":  # Its default changed, so that a conversation over the limit cannot pass.
        keywords = keywords - {"chat=False"} | {"chat=None"}
    assert keywords <= today.keys()
    new = [each for text, each in today.items() if text not in released["positional"] + released["keyword"]]
    inspect.Signature(new).bind()  # Fails if a new parameter is required.


def test_attributes():
    tokenizer = load("llama-3")
    for kind, instance in [("Tokenizer", tokenizer), ("Tokenization", tokenizer.tokenize("hi"))]:
        assert [name for api in APIS for name in api["attributes"][kind] if not hasattr(instance, name)] == []


def test_what_a_tokenizer_gives():
    tokenizer = load("llama-3")
    assert (tokenizer.name, tokenizer.algorithm, tokenizer.vocab_size) == ("llama-3", "BPE", 128_256)
    assert tokenizer.encode("hello world") == [15339, 1917]
    assert tokenizer.decode([15339, 1917]) == tokenizer.tokenize_ids([15339, 1917]).text == "hello world"
    assert tokenizer.count("hello world", add_special=True) == 3
    assert tokenizer.piece(1917) == " world"
    assert [word["ids"] for word in tokenizer.explain("hello world")["words"]] == [[15339], [1917]]
    assert tokenizer.tokenize_chat([{"role": "user", "content": "Hi"}]).text.startswith("<|begin_of_text|>")


def test_what_a_tokenization_holds():
    result = load("llama-3").tokenize("hi 😀")
    assert (result.tokenizer, result.text, result.decoded, result.lossless) == ("llama-3", "hi 😀", "hi 😀", True)
    assert (result.ids, result.count, len(result), result.notices) == ([6151, 91416], 2, 2, [])
    assert (result.type_ids, result.attention_mask) == ([0, 0], [1, 1])
    # Programs unpack these tuples, so they may not grow.
    assert result.tokens == [(6151, "hi", "text", 0, 0, 2), (91416, " 😀", "text", 0, 2, 4)]
    assert result.segments == [("hi", 0, [0], False), (" 😀", 0, [1], False)]
    assert (type(result.tokens[0]), type(result.segments[0])) == (Token, Segment)
    assert "😀" in result._repr_html_()


def test_errors():
    assert issubclass(UserError, ValueError)
    for name in ("DownloadError", "FormatError", "UnknownNameError"):
        assert issubclass(getattr(tokenizers_registry, name), UserError)


def test_add_and_remove(released_home):
    added = add("toy", Path("ranks.tiktoken"), pattern="cl100k_base")
    assert added.encode(STORED["text"]) == STORED["ids"]["upload:ranks.tiktoken"]
    remove("toy")
    with pytest.raises(UnknownNameError, match="toy"):
        load("toy")


def test_measure_and_leaderboard_give_data_frames(released_home):
    frame = tokenloupe.measure(load("my-pair"), Path("table.csv"), column="french", encoding="cp1252")
    assert_kept(STORED["measure"]["table.csv"], frame.to_dict("records"))
    frame = tokenloupe.leaderboard(["cc100/fr"], "char/token", "meta")
    assert_rows_kept(recorded("leaderboard"), frame.to_dict("records"), "tokenizer", "corpus")


def test_the_parts_of_a_chat():
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    (released,) = next(output for line, output in OUTPUTS.items() if line.startswith("encode -t 'Llama 3' --chat"))
    result = load("Llama 3").tokenize_chat({"messages": messages}, finished=True)
    assert result.parts == [tuple(part.values()) for part in released["parts"]]
    assert type(result.parts[0]) is Part
    assert (result.assistant_mask, result.asked_for) == (released["assistant_mask"], released["asked_for"])


def test_count_cut_lengths_and_diff(released_home):
    counts = tokenloupe.count(tokenizers=load("llama-3"), paths=["notes.txt", Path("chats.jsonl")])
    assert_kept(OUTPUTS["count -t llama-3 notes.txt chats.jsonl --budget 1000"], counts)
    assert tokenloupe.cut("The morning train was late", 3, "llama-3") == "The morning train"
    frame = tokenloupe.lengths("llama-3", "notes.txt", limit=11, workers=1)
    assert_kept(OUTPUTS["lengths -t llama-3 -c notes.txt --limit 11 --workers 1"], frame.to_dict("records"))
    assert list(frame.attrs["read"]) == ["notes.txt"]
    report = tokenloupe.diff("my-pair", "tokenizer.json", "notes.txt")
    assert_kept(OUTPUTS["diff -t my-pair -t tokenizer.json -c notes.txt"], report)
