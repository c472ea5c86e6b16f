"""`compare`, and the formats that it writes."""

import csv
import io
import json

import pytest
import toon_format
import yaml
from hypothesis import given
from hypothesis import strategies as st

import tokenloupe
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenloupe.text_comparison import formats_of

ROWS = [
    {"name": "Zoë 😀", "note": "a long, long line " * 9, "age": 7, "ok": True},
    {"name": "no", "note": None, "age": 1.5, "ok": False},
]
texts = st.text() | st.sampled_from(["no", "null", "1e3", "007", "2026-01-01", " a", "- b", "a: b", "a,b", "x\ny", ""])
scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e15, 1e15) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4))
tables = st.lists(texts, min_size=1, max_size=4, unique=True).flatmap(
    lambda keys: st.lists(st.fixed_dictionaries(dict.fromkeys(keys, texts)), min_size=1, max_size=4)
)


def count(text, name="llama-3"):
    return len(publisher(name).encode(text, True))


def test_each_text_is_compared_with_the_first(tmp_path):
    before, after = "Please be very brief", "Be brief"
    rows = run("compare", "-t", "llama-3", "-t", "mistral-v3", "--text", before, "--text", after, "--json").json
    assert [(row["tokenizer"], row["tokens"], row["change"]) for row in rows] == [
        (name, count(text, name), pytest.approx(count(text, name) / count(before, name) - 1))
        for name in ("llama-3", "mistral-v3")
        for text in (before, after)
    ]
    (tmp_path / "a.txt").write_text(before, encoding="utf-8-sig")
    (tmp_path / "b.txt").write_text(after, encoding="utf-16")
    ran = run("compare", "-t", "llama-3", tmp_path / "a.txt", tmp_path / "b.txt")
    assert ran.output.splitlines()[-1].split("\t") == ["llama-3", str(tmp_path / "b.txt"), "2", "-50.0%"]


def test_there_is_no_change_from_an_empty_text():
    assert [row["change"] for row in tokenloupe.compare(["", "a"], "llama-3")] == [None, None]


def test_formats_are_written_fairly():
    ran = run("compare", "-t", "llama-3", "--formats", "-", "--json", input=json.dumps(ROWS).encode())
    assert [row["name"] for row in ran.json] == ["json", "minified", "yaml", "toon", "csv"]
    for row in ran.json:
        assert row["tokens"] == count(row["text"])
        assert row["text"].index("Zoë 😀") < row["text"].index(ROWS[0]["note"]) < row["text"].index("true")
    assert "CSV has no types" in ran.errors
    with pytest.warns(UserWarning, match="There is no CSV"):
        assert "csv" not in [row["name"] for row in tokenloupe.compare(None, "llama-3", formats={"rows": ROWS})]


@given(values)
def test_every_format_reads_back_as_the_same_data(data):
    written, notices = formats_of(json.dumps(data))
    for name, read in {
        "json": json.loads,
        "minified": json.loads,
        "yaml": yaml.safe_load,
        "toon": toon_format.decode,
    }.items():
        if name in written:
            assert read(written[name]) == data
        else:
            # The libraries fail on a few rare characters, and never on plain ones.
            assert not json.dumps(data).isascii() or "\\u" in json.dumps(data)
            assert f"There is no {name.upper()}" in " ".join(notices)


@given(tables)
def test_a_table_of_texts_reads_back_from_csv(rows):
    assert list(csv.DictReader(io.StringIO(formats_of(json.dumps(rows)).texts["csv"], newline=""))) == rows


def test_a_rounded_number_is_reported():
    assert "rounded" in formats_of("[0.12345678901234567890123]").notices[0]
    assert "rounded" not in formats_of("[1.10, 1e3]").notices[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('{"a": 1,}', "line 1, column"),
        ('{"a": 1, "a": 2}', "the key 'a' twice"),
        ("[NaN]", "not a number that JSON can hold"),
        ('["\\ud83d"]', "half of a character"),
        ("[" * 5000 + "]" * 5000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_json_that_would_change_is_refused(data, cause):
    ran = run("compare", "-t", "llama-3", "--formats", "-", input=data.encode())
    assert ran.status == 2 and cause in ran.errors


def test_one_text_is_not_enough():
    assert "only one text" in run("compare", "-t", "llama-3", "--text", "a").errors
    assert "no file 'missing.txt'" in run("compare", "-t", "llama-3", "missing.txt", "other.txt").errors
