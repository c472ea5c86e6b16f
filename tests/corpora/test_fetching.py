"""Built-in corpora, downloaded from a server on loopback."""

import hashlib
import io
import lzma
import tarfile

import pytest

from tokenizers_registry import DownloadError
from tokenloupe.corpora import CorpusEntry
from tokenloupe.corpora.corpus import open_built_in


def entry(server, **fields):
    return CorpusEntry("toy/a", "Toy", "", url=f"{server.url}/a", **{"file": "corpora/toy/a.txt.xz", **fields})


def test_only_the_first_lines_are_taken_and_pinned(home, server):
    server.files["/a"] = lzma.compress(b"one\ntwo\nthree\nfour\n")
    pinned = entry(server, lines=2, sha256=hashlib.sha256(b"one\ntwo\n").hexdigest())
    corpus = open_built_in(pinned)
    assert (list(corpus.documents()), corpus.notices, corpus.key) == (["one", "two"], [], pinned.info.key)


def test_another_copy_is_used_with_a_warning_and_kept_apart(home, server):
    server.files["/a"] = lzma.compress(b"other\n")
    pinned = entry(server, lines=2, sha256="0" * 64)
    corpus = open_built_in(pinned)
    assert corpus.key != pinned.info.key
    assert "kept apart" in corpus.notices[0]


def test_a_download_that_ends_early_leaves_nothing(home, server):
    server.files["/a"] = lzma.compress(b"one\n" * 9)[:-20]
    with pytest.raises(DownloadError, match="toy/a could not be downloaded"):
        open_built_in(entry(server, lines=100))
    assert not list((home / "downloads" / "corpora" / "toy").iterdir())


def test_flores_joins_dev_and_devtest(home, server):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in {"./f/devtest/a.devtest": b"second\n", "./f/dev/a.dev": b"first"}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    server.files["/a"] = packed.getvalue()
    corpus = open_built_in(entry(server, archive="corpora/toy.tar.gz", file="corpora/toy/a.txt"))
    assert list(corpus.documents()) == ["first", "second"]
