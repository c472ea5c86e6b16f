"""Files as people save them give the same documents, and broken ones a message."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_registry import UserError
from tokenloupe.corpora import open_corpus
from tokenloupe.parallel import shards

from .reading import read

LINES = ['She said "hi", twice; really.', "naïve 中文\u2028still\x85one", " spaces kept "]
CELLS = [*LINES, "two\nlines"]


def table(delimiter=",", above="", header=("id", "Text"), cells=CELLS):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, lineterminator="\n").writerows([header, *enumerate(cells)])
    return above + output.getvalue()


def json_lines(cells=CELLS):
    return "".join(json.dumps({"id": 1, "text": cell}, ensure_ascii=False) + "\n" for cell in cells)


FILES = {
    "a.txt": ("\n\n".join(LINES) + "\n \n", LINES),
    "a.jsonl": (json_lines() + "\n", CELLS),
    "array.json": (json.dumps([{"body": cell, "stars": 3} for cell in CELLS], indent=1), CELLS),
    "strings.json": (json.dumps(CELLS), CELLS),
    "a.csv": (table() + ",\n\n", CELLS),
    "semicolons.csv": (table(";"), CELLS),
    "titled.csv": (table(above="Export of May\n\n", header=("id", "body")), CELLS),
    "typed.csv": ('id, text\n1, one\n2, "two, three"\n', ["one", "two, three"]),
    "a.tsv": (table("\t"), CELLS),
    "a.py": ("def f():\n\n    pass\n", ["def f():\n\n    pass\n"]),
}
SAVINGS = {
    "": str.encode,
    " with a mark": lambda text: text.encode("utf-8-sig"),
    " in UTF-16": lambda text: text.encode("utf-16"),
    " with CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    " with CR": lambda text: text.replace("\n", "\r").encode(),
    ".gz": lambda text: gzip.compress(text.encode()),
    ".xz": lambda text: lzma.compress(text.encode()),
    ".bz2": lambda text: bz2.compress(text.encode()),
    ".zst": lambda text: pyarrow.compress(text.encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_every_format_however_it_was_saved(tmp_path, name, saving):
    text, documents = FILES[name]
    assert read(tmp_path / (name + saving * saving.startswith(".")), SAVINGS[saving](text)) == documents


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(
        pyarrow.table({"n": range(5), "body": [*CELLS, None]}), tmp_path / "a", row_group_size=2
    )
    assert list(open_corpus(str(tmp_path / "a")).documents()) == CELLS


def test_reading_options(tmp_path):
    assert read(tmp_path / "a.csv", "title,body\nA,B\n", column="body") == ["B"]
    assert read(tmp_path / "a.txt", "café".encode("cp1252"), encoding="cp1252") == ["café"]
    assert read(tmp_path / "a.txt", "a\nb", split="files") == ["a\nb"]
    assert read(tmp_path / "a.md", "a\nb", split="lines") == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"fine\nfine\ncaf\xe9\n", r"a\.txt is not UTF-8 at line 3.*`encoding`"),
        ("a.csv", "title,body\nA,B\n", r"columns are: 'title', 'body'.*`column`"),
        ("a.csv", 'id,text\n1,ok\n2,"open\n3,x\n', "broken record at line 3"),
        ("a.csv", "id,text\n1,ok\n2,a,b\n3,ok\n", "broken record at line 3"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "broken record at line 3"),
        ("a.jsonl", '{"text": "a"}\n{"text": {"n": 5}}\n', "line 2.*is not text"),
        ("a.json", '[\n"a",\n"b"\n"c"]', "broken record at line 4"),
        ("a.txt.gz", gzip.compress(os.urandom(3000).hex().encode())[:-40], "damaged or cut short"),
        ("a.parquet", b"nonsense", "cannot be read as Parquet"),
        ("a.txt", b"\x89PNG\0", "is binary"),
    ],
    ids=range(10),
)
def test_bad_files(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path / name, content)


def test_a_folder_skips_and_counts_what_is_not_text(tmp_path):
    for name, content in {"a.txt": b"one\ntwo", "in/b.md": b"#\nx", "c.png": b"\x89PNG", ".git/d.txt": b"no"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "gone.txt").symlink_to("nowhere")
    corpus = open_corpus(str(tmp_path))
    assert list(corpus.documents()) == ["one", "two", "#\nx"]
    assert corpus.notices[0].endswith("1 hidden folder, 1 unreadable file, 1 binary file.")


cells = st.lists(st.text('ab ,;"\t\né', min_size=1).filter(lambda cell: cell.strip(' ,;"\t\n')), min_size=1, max_size=6)


@given(cells, st.sampled_from(",;\t"))
def test_any_table_comes_back(tmp_path_factory, cells, delimiter):
    assert read(tmp_path_factory.mktemp("table") / "a.csv", table(delimiter, cells=cells), quotes=True) == cells


@given(st.sampled_from(["a.csv", "a.json", "a.jsonl", "a.txt"]), st.text('[]{}",:text1\\u \n;', max_size=30))
def test_any_content_is_read_or_refused(tmp_path_factory, name, content):
    try:
        documents = read(tmp_path_factory.mktemp("any") / name, content)
    except UserError as error:
        assert name in str(error)
    else:
        assert all(map(str.strip, documents))


@given(st.text("aé中\r\n ", max_size=60), st.integers(1, 12))
def test_byte_ranges_give_every_line_once(tmp_path_factory, text, size):
    path = tmp_path_factory.mktemp("ranges") / "a.txt"
    expected = read(path, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SHARD_BYTES", size)
        cut = shards.shards_of(open_corpus(str(path)))
        assert [document for shard in cut for batch in shard.batches() for document in batch] == expected
