"""A bad file gets a message that names it and the cause. No file runs code or hangs the process."""

import json
import pickle
import shutil
import zipfile
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.needs import EXAMPLES
from tokenizers_registry import UserError, add, formats, load
from tokenizers_registry.chat import template
from tokenizers_registry.engines import isolated
from tokenizers_registry.sources import Source, archive, registry
from tokenizers_registry.text import parse_ids

from .folders import MISREAD, TEKKEN, folder_of
from .test_formats import SAVED
from .texts import ENDLESS_TEMPLATE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def words(**fields):
    return json.dumps({"tokens": ["a", "b"], "special_ids": {"unk": 0}, **fields}).encode()


BAD = [
    ("tokenizer.json", b"", "is empty"),
    ("tokenizer.json", (EXAMPLES / "tokenizer.json").read_bytes()[:900], "not valid JSON"),
    ("tokenizer.json", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
    ("tokenizer.json", b"<!DOCTYPE html><html>404</html>", "web page"),
    ("tokenizer.json", b'{"hidden_size": 1.5}', "not a tokenizer"),
    ("tokenizer.json", b'{"version": "1.0", "truncation": null}', "is JSON, but not"),
    ("tokenizer.json", b'{"model": {"type": "Nope"}}', "cannot be read as tokenizer.json"),
    ("tokenizer.model", bytes(range(256)) * 4, "binary"),
    ("tokenizer.pkl", pickle.dumps({"a": 1}), "pickle"),
    ("vocab.txt", "[UNK]\ncafé\n".encode("latin-1"), "not UTF-8 text (line 2)"),
    ("vocab.json", (EXAMPLES / "gpt2-pair" / "vocab.json").read_bytes(), "partner"),
    ("merges.txt", (EXAMPLES / "gpt2-pair" / "merges.txt").read_bytes(), "partner"),
    ("my.model", b"minbpe v1\n\n0\n97 98\n300 97\n", "line 5 merges id 300"),
    ("my.model", b"minbpe v1\n\n0\n97 98\n25", "line 5 is not a pair"),
    ("my.tiktoken", b"YQ== 0\nYg== 1\n", "no token for the byte"),
    ("words.json", words(tokens=["a", "a"]), "repeats 'a'"),
    ("words.json", words(tokens=["a", ""]), "is empty"),
    ("words.json", words(output_blocklist_ids=[2, 1]), "sorted"),
    ("words.json", words(output_blocklist_ids=[1, 1]), "unique"),
    ("words.json", words(output_blocklist_ids=[3]), "out of range"),
    ("words.json", words(output_blocklist_ids=[0]), "special ids"),
    ("model.zip", b"PK\x03\x04 and no more", "cannot be unpacked"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[cause for _, _, cause in BAD])
def test_the_message_names_the_file_and_the_cause(home, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError) as raised:
        add("mine", tmp_path / name)
    assert name in str(raised.value)
    assert cause in str(raised.value)
    assert not registry.entries()


def test_a_copy_that_was_cut_short_is_no_rival_to_the_whole_file(tmp_path):
    whole = (EXAMPLES / "tokenizer.json").read_bytes()
    (tmp_path / "cut.json").write_bytes(whole[:900])
    (tmp_path / "whole.json").write_bytes(whole)
    assert load(tmp_path).files == [tmp_path / "whole.json"]


@pytest.mark.parametrize(("name", "options"), SAVED)
@settings(max_examples=60)
@given(data=st.data())
def test_a_damaged_file_is_refused_or_works(tmp_path_factory, name, options, data):
    folder, original = tmp_path_factory.mktemp("damaged"), EXAMPLES / name
    paths = [shutil.copy(path, folder) for path in (sorted(original.iterdir()) if original.is_dir() else [original])]
    with open(data.draw(st.sampled_from(paths)), "r+b") as file:
        content = file.read()
        start = data.draw(st.integers(0, len(content)))
        rest = content[start + data.draw(st.sampled_from([0, 1, 7, len(content)])) :]
        file.seek(start)
        file.write(data.draw(st.binary(max_size=3) | st.sampled_from([b"\n", b'"', b"-1", b"99999999999", b"null"])))
        file.write(rest)
        file.truncate()
    try:
        result = load(folder, **options).tokenize("the café sat 中").to_dict()
    except UserError as error:
        assert_names_a_cause(error, folder)
    else:
        assert "".join(segment["text"] for segment in result["segments"]) == "the café sat 中"


def assert_names_a_cause(error, folder):
    causes = [*(path.name for path in folder.iterdir()), "is not a valid regex", "The engine gave up"]
    assert any(cause in str(error) for cause in causes), error


CONFIG = {
    "added_tokens_decoder": {"400": {"content": "<x>", "special": True, "lstrip": False}},
    "bos_token": {"content": "<s>"},
    "additional_special_tokens": ["<y>"],
    "add_bos_token": True,
    "do_lower_case": True,
    "chat_template": [{"name": "default", "template": "hi"}],
}
ODD_VALUES = [None, True, -1, 2**40, 1.5, "", "x", "\ud83d", [], [None], {}, {"": None}]


def places(value, path=()):
    """The paths into a JSON value. Of a long list or table, the first few."""
    keys = list(value)[:12] if isinstance(value, dict) else range(min(len(value), 2)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize(
    ("original", "side_files", "name", "options"),
    [
        (EXAMPLES / "tokenizer.json", {}, "tokenizer.json", {}),
        (EXAMPLES / "tokenizer.json", {"tokenizer_config": CONFIG}, "tokenizer_config.json", {}),
        (EXAMPLES / "tokenizer.json", {"added_tokens": {"<x>": 320}}, "added_tokens.json", {}),
        (EXAMPLES / "gpt2-pair", {}, "vocab.json", {"format": "gpt2"}),
        (EXAMPLES / "gpt2-pair", {"tokenizer_config": CONFIG}, "tokenizer_config.json", {}),
        (EXAMPLES / "wordpiece", {"tokenizer_config": CONFIG}, "tokenizer_config.json", {}),
        (EXAMPLES / "wordpiece", {"special_tokens_map": CONFIG}, "special_tokens_map.json", {}),
        (MISREAD / "spm-added", {"tokenizer_config": CONFIG}, "tokenizer_config.json", {}),
        (EXAMPLES / "ranks.tiktoken", {"tokenizer_config": CONFIG}, "tokenizer_config.json", {"pattern": "gpt2"}),
        (EXAMPLES / "words.json", {}, "words.json", {}),
        (EXAMPLES / "words.txt", {"tekken": TEKKEN}, "tekken.json", {"format": "tekken"}),
    ],
)
def test_json_of_another_shape_is_refused_or_works(tmp_path, original, side_files, name, options):
    """Only libraries' failures are turned into messages, so every shape that our own code relies on must be checked."""
    path = folder_of(tmp_path, original, **side_files) / name
    text = path.read_text(encoding="utf-8")
    for *parents, key in places(json.loads(text)):
        for odd in ODD_VALUES:
            content = json.loads(text)
            reduce(getitem, parents, content)[key] = odd
            path.write_text(json.dumps(content))
            try:
                contents = formats.read(Source("odd", tmp_path, options)).contents
            except UserError as error:
                assert_names_a_cause(error, tmp_path)
            else:
                assert contents.engine.pieces(range(contents.engine.size - 2, contents.engine.size)), (parents, key)


def test_our_own_bug_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setattr("tokenizers_registry.formats.minbpe._encoded", lambda *_: {}["oops"])
    with pytest.raises(KeyError, match="oops"):
        formats.read(Source("toy", EXAMPLES / "minbpe.model"))


@pytest.mark.parametrize("name", ["ranks.tiktoken", "gpt2-pair"])
def test_a_bad_pattern_is_not_blamed_on_the_file(name):
    with pytest.raises(UserError, match=r"The pattern '\(a' is not a valid regex"):
        load(EXAMPLES / name, pattern="(a")


@given(st.text("0123456789 ,[]()-'\"tensorarray=_ids:\n.x", max_size=30))
def test_any_text_is_ids_or_a_message(text):
    try:
        ids = parse_ids(text)
    except UserError as error:
        assert "is not a token id" in str(error)
    else:
        assert parse_ids(str(ids)) == ids


def test_a_slow_regex_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(isolated, "SECONDS", 0.5)
    tokenizer = load(EXAMPLES / "ranks.tiktoken", pattern=r"[a-z]*!|.")  # Every letter looks to the end for a "!".
    with pytest.raises(UserError, match="takes too long"):
        tokenizer.tokenize("a" * 100_000)
    assert tokenizer.encode("x") == [120]


def test_settings_that_could_run_without_end_are_stopped(monkeypatch):
    monkeypatch.setattr(isolated, "SECONDS", 0.5)
    with pytest.raises(UserError, match="takes too long"):
        load(EXAMPLES / "wordpiece", max_word_chars=10**8).tokenize("a" * 50_000)


@pytest.mark.xdist_group("templates")
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (ENDLESS_TEMPLATE, "was stopped"),
        ("{{ 'x' * 10**11 }}", "failed"),
        ("{{ messages.__class__.__mro__[1] }}", "failed"),
        ("{% if %}", "failed"),
    ],
)
def test_a_bad_chat_template_is_contained(tmp_path, monkeypatch, source, cause):
    monkeypatch.setattr(template, "SECONDS", 1.5)
    shutil.copy(EXAMPLES / "tokenizer.json", tmp_path)
    (tmp_path / "chat_template.jinja").write_text(source)
    with pytest.raises(UserError, match=cause):
        load(tmp_path).tokenize_chat([{"role": "user", "content": "hi"}])


def test_a_folders_own_code_is_never_run(tmp_path):
    config = {"tokenizer_class": "Mine", "auto_map": {"AutoTokenizer": ["mine.Mine", None]}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(UserError, match="'Mine', whose code is never run"):
        load(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("member", "size", "cause"), [("../out.txt", 1, "points outside"), ("big.txt", 5000, "limit")])
def test_a_zip_stays_in_its_folder_and_its_limit(tmp_path, member, size, cause):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(member, "x" * size)
    with pytest.raises(UserError, match=cause):
        archive.unpack(tmp_path / "a.zip", tmp_path / "inside", max_bytes=1000)
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]
