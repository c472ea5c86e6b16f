"""An option reaches the tokenizers that it is meant for, and no other."""

import pytest

from tests.needs import EXAMPLES
from tests.terminal import run
from tokenizers_registry import UserError, load, options
from tokenizers_registry.formats.recognition import MODULES
from tokenizers_registry.loading import sources_for

from .publishers import publisher

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def in_examples(monkeypatch):
    monkeypatch.chdir(EXAMPLES)


@pytest.mark.parametrize(
    ("specs", "settings", "labels"),
    [
        ("llama-3 words.txt", "format=words", ["llama-3", "words.txt (format=words)"]),
        (
            "tokenizer.json wordpiece words.txt",
            "format=words",
            ["tokenizer.json", "wordpiece", "words.txt (format=words)"],
        ),
        ("llama-3 wordpiece/vocab.txt", "format=words", ["llama-3", "wordpiece/vocab.txt (format=words)"]),
        ("llama-3 ranks.tiktoken", "pattern=gpt2", ["llama-3", "ranks.tiktoken (pattern=gpt2)"]),
        ("gpt2-pair ranks.tiktoken", "pattern=qwen", ["gpt2-pair", "ranks.tiktoken (pattern=qwen)"]),
        ("gpt2-pair minbpe.model", "pattern=qwen", ["gpt2-pair (pattern=qwen)", "minbpe.model (pattern=qwen)"]),
        (
            "wordpiece minbpe.model",
            "pattern=qwen lowercase=no",
            ["wordpiece (lowercase=false)", "minbpe.model (pattern=qwen)"],
        ),
        (
            "wordpiece wordpiece",
            "lowercase=no lowercase=yes",
            ["wordpiece (lowercase=false)", "wordpiece (lowercase=true)"],
        ),
        ("mistral-v3 llama-3", "pattern=gpt2", ["mistral-v3", "llama-3 (pattern=gpt2)"]),
        ("llama-3", "organization=mine", ["llama-3"]),
    ],
)
def test_who_gets_an_option(specs, settings, labels):
    assert [source.label for source in sources_for(specs.split(), options.pairs(settings.split()))] == labels


@pytest.mark.parametrize(
    ("specs", "settings", "cause"),
    [
        ("llama-3", "lowercase=yes", "as wordpiece, so it does not apply to llama-3 .tiktoken"),
        ("llama-3", "format=words", "does not apply to llama-3"),
        ("llama-3 tokenizer.json", "pattern=gpt2", "does not apply to tokenizer.json"),
        ("tokenizer.json wordpiece", "format=words", "does not apply to tokenizer.json .*, wordpiece"),
        ("words.txt", "format=words unk=x", "does not apply to words.txt"),
        ("words.txt", "lowercase=no", "set format=words"),
        ("ranks.tiktoken", "pattern=gpt2 pattern=qwen", "2 values, for 1 of the tokenizers"),
        ("ranks.tiktoken", "format=tiktokn", "Did you mean tiktoken"),
    ],
)
def test_an_option_that_applies_to_none_is_refused(specs, settings, cause):
    with pytest.raises(UserError, match=cause):
        sources_for(specs.split(), options.pairs(settings.split()))


def test_a_file_that_a_pattern_passes_by_says_so():
    pair, _ = sources_for(["gpt2-pair", "ranks.tiktoken"], [("pattern", "qwen")])
    assert "keeps its own pattern" in pair.notices[0]
    assert all(source.settings for source in sources_for(["gpt2-pair", "ranks.tiktoken"], [("pattern", "qwen")] * 2))


def test_changed_ids_never_go_under_a_built_in_name():
    changed = load("llama-3", pattern="gpt2")
    assert changed.name == "llama-3 (pattern=gpt2)"
    assert changed.encode("(self") != load("llama-3").encode("(self")


BOTH = ["-t", "llama-3", "-t", "words.txt", "--set", "format=words"]


def test_every_command_keeps_an_option_from_the_others(home, tmp_path):
    text = "the cat sat"
    (tmp_path / "text.txt").write_text(text)
    ids = publisher("llama-3").encode(text, False)
    assert run("encode", *BOTH, text, "--json").json[0]["ids"] == ids
    assert run("count", *BOTH, "--text", text, "--json").json[0]["tokens"] == len(ids)
    assert run("overlap", *BOTH, "--json").json["only_first"] > 100_000
    assert run("measure", *BOTH, "-c", tmp_path / "text.txt", "--json").json[0]["lossless_documents"] == 1


def test_the_values_in_use_are_told():
    settings = load("wordpiece", prefix="@@").settings
    assert settings.keys() == options.for_format("wordpiece").keys() - {"organization"}
    assert (settings["prefix"], settings["lowercase"], settings["unk"]) == ("@@", True, "[UNK]")
    assert options.FORMATS.keys() == MODULES.keys() - {"ctok"}  # Only the catalog has that format.


def test_a_special_token_that_would_come_twice_is_noticed():
    (notice,) = load("llama-3").tokenize("<|begin_of_text|>hi", add_special=True).notices
    assert "adds <|begin_of_text|>" in notice
    assert not load("llama-3").tokenize("<|begin_of_text|>hi").notices
    assert "adds [SEP]" in load("wordpiece").tokenize("a", pair="the [SEP]", add_special=True).notices[-1]


def test_a_pair_is_lossless_only_if_both_texts_are():
    assert run("encode", "-t", "words.json", "the", "--pair", "cat", "--json").json[0]["lossless"]
    (result,) = run("encode", "-t", "words.json", "the", "--pair", "zebra", "--json").json
    assert (result["lossless"], result["decoded"], result["decoded_pair"]) == (False, "the", "<unk>")
    assert "lossy" in run("encode", "-t", "words.json", "the", "--pair", "zebra").output
