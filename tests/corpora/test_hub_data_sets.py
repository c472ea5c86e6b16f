"""Data sets from a stand-in for the Hub."""

import gzip
import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

from tests.servers import COMMIT, PAGE, publish
from tokenizers_registry import DownloadError, UserError
from tokenloupe.corpora import open_corpus
from tokenloupe.corpora.source import find_corpus

TEXTS = [f"text {number}" for number in range(2 * PAGE + 1)]
SHARDS = {f"data/train-{number:02}.jsonl": json.dumps({"text": text}).encode() for number, text in enumerate(TEXTS)}
TRAIN = "hf://datasets/org/set/data/train-*"
SUMMARY = "/api/datasets/org/set/revision/main"


@pytest.fixture(autouse=True)
def hub(mock_hub):
    serve(mock_hub, {"README.md": b"A toy.", "data/test.jsonl": b"{}", **SHARDS})
    return mock_hub


def serve(hub, files, revision="main"):
    publish(hub, "org/set", files, revision, kind="dataset")


def documents(name=TRAIN):
    return list(open_corpus(name).documents())


def requested(hub):
    """Return the paths of the files that were requested since the last call."""
    paths = {path.partition(f"/resolve/{COMMIT}/")[2] for path, _ in hub.seen} - {""}
    hub.seen.clear()
    return paths


def test_every_page_of_the_listing_is_read_and_only_matching_files_come(hub):
    corpus = open_corpus(TRAIN)
    assert list(corpus.documents()) == TEXTS
    assert corpus.notices == [f"{TRAIN} is read at commit {COMMIT[:12]}."]
    assert requested(hub) == SHARDS.keys()


def test_a_pattern_without_a_match_shows_the_files():
    with pytest.raises(UserError, match=r"no file that matches '\*\.csv'\. Its files: data/test"):
        open_corpus("hf://datasets/org/set/*.csv")


def test_a_listing_that_fails_half_way_gives_no_part(hub):
    hub.files[f"/api/datasets/org/set/tree/{COMMIT}?cursor={PAGE}"] = 403, {}
    with pytest.raises(DownloadError, match="403"):
        documents()


def test_finished_files_outlast_a_429(hub, monkeypatch):
    *_, last = SHARDS
    hub.files[f"/datasets/org/set/resolve/{COMMIT}/{last}"] = 429, {"RateLimit": '"resolvers";r=0;t=217'}
    with pytest.raises(DownloadError, match="Try again in 217 seconds"):
        documents()
    with monkeypatch.context() as offline, pytest.raises(DownloadError, match="downloads are off"):
        offline.setenv("HF_HUB_OFFLINE", "1")
        documents()
    hub.seen.clear()
    serve(hub, SHARDS)
    assert (documents(), requested(hub)) == (TEXTS, {last})


def test_empty_xml_and_html_files_are_no_broken_downloads(hub):
    pages = {"data/a.xml": '<?xml version="1.0"?><a>one</a>', "data/b.html": "<!DOCTYPE html><p>two</p>"}
    files = {name: page.encode() for name, page in pages.items()}
    serve(hub, files | {"data/c.jsonl": b"", "data/d.jsonl.gz": gzip.compress(b'{"text": "three"}\n')})
    assert documents("hf://datasets/org/set/data") == [*pages.values(), "three"]


def test_a_login_page_in_place_of_a_file_is_not_kept(hub):
    hub.files[f"/datasets/org/set/resolve/{COMMIT}/data/train-00.jsonl"] = b"<html>Sign in to the Wi-Fi</html>"
    with pytest.raises(DownloadError, match="A web page came in place of train-00"):
        documents()
    serve(hub, SHARDS)
    assert documents() == TEXTS


def test_patterns_share_their_files_and_see_only_their_own(hub):
    stamp = find_corpus(TRAIN).stamp
    hub.seen.clear()
    assert (documents("hf://datasets/org/set/data/train-00.jsonl"), requested(hub)) == (TEXTS[:1], set())
    assert find_corpus(TRAIN).stamp == stamp


def test_a_copy_serves_while_the_hub_does_not(hub):
    corpus = open_corpus(TRAIN)
    hub.files[SUMMARY] = 503, {}
    assert (open_corpus(TRAIN).key, open_corpus(TRAIN).notices) == (corpus.key, corpus.notices)


def test_a_cleared_cache_is_filled_again_and_never_read_in_part(monkeypatch):
    documents()
    next(Path(constants.HF_HUB_CACHE).glob("*/blobs/*")).unlink()
    with monkeypatch.context() as offline, pytest.raises(DownloadError, match="downloads are off"):
        offline.setenv("HF_HUB_OFFLINE", "1")
        documents()
    assert documents() == TEXTS
    shutil.rmtree(constants.HF_HUB_CACHE)
    assert documents() == TEXTS


@pytest.mark.parametrize("revision", ["main", COMMIT])
def test_a_part_that_a_release_downloaded_is_completed(hub, monkeypatch, revision):
    name = f"hf://datasets/org/set@{revision}/data/train-*"
    serve(hub, SHARDS, revision)
    folder = find_corpus(name).path
    shutil.rmtree(constants.HF_HUB_CACHE)
    shutil.rmtree(folder.parent)
    first, *rest = SHARDS
    (folder / first).parent.mkdir(parents=True)
    (folder / first).write_bytes(SHARDS[first])
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        assert "may lack files" in open_corpus(name).notices[0]
    hub.seen.clear()
    assert (documents(name), requested(hub)) == (TEXTS, set(rest))


def test_another_programs_download_serves_offline_if_it_has_every_file(hub, monkeypatch):
    huggingface_hub.snapshot_download("org/set", repo_type="dataset", allow_patterns="*train*", endpoint=hub.url)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert documents() == TEXTS
    with pytest.raises(DownloadError, match="downloads are off"):
        documents("hf://datasets/org/set/data")


def test_files_are_copied_where_links_are_not_allowed(monkeypatch):
    def refuse(*arguments):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    assert documents() == TEXTS
