"""The limit counts what a file unpacks to, however small it is."""

import gzip

import pytest

from tokenizers_registry import UserError
from tokenloupe.corpora import CorpusSource, check_size, open_upload

from .reading import as_arrow, as_lines, as_parquet, as_workbook, write

LIMIT = 2**20
TEXT = "a" * 30_000
FORMATS = {
    "a.txt.gz": lambda rows: gzip.compress(f"{TEXT}\n".encode() * rows),
    "a.jsonl.gz": lambda rows: gzip.compress(as_lines([{"body": TEXT}] * rows).encode()),
    "a.parquet": lambda rows: as_parquet([{"text": TEXT}] * rows),
    "a.arrow": lambda rows: as_arrow([{"text": TEXT}] * rows, compression="zstd"),
    "a.xlsx": lambda rows: as_workbook(Sheet=[["text"], *[[TEXT]] * rows]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_an_upload(tmp_path, name):
    _, contents = open_upload(CorpusSource(name, write(tmp_path / name, FORMATS[name](30))), LIMIT)
    assert contents.documents == 30
    assert 30 * len(TEXT) < contents.size < LIMIT
    assert write(tmp_path / name, FORMATS[name](40)).stat().st_size < LIMIT / 20
    with pytest.raises(UserError, match="limit of 1 MB after decompression"):
        open_upload(CorpusSource(name, tmp_path / name), LIMIT)


@pytest.mark.parametrize("name", FORMATS)
def test_corpora_that_pass_it_only_together(tmp_path, name):
    corpus = CorpusSource(name, write(tmp_path / name, FORMATS[name](30))).open()
    with pytest.raises(UserError, match="sum of these corpora is larger than the limit"):
        check_size([corpus, corpus], LIMIT)


def test_an_upload_with_no_text(tmp_path):
    with pytest.raises(UserError, match=r"a\.csv has no text \(text;"):
        open_upload(CorpusSource("a.csv", write(tmp_path / "a.csv", "id,text\n1,\n")), LIMIT)
