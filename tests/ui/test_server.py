"""The HTTP API, and what public mode refuses."""

import gzip
import subprocess
import sys

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from tests.needs import EXAMPLES, ROOT
from tests.servers import publish
from tokenizers_registry import load
from tokenloupe import leaderboard

from .pages import in_one_process
from .visitor import Visitor

pytestmark = in_one_process
WORDS = (EXAMPLES / "words.json").read_bytes()


def test_the_routes(public_app, home):
    client = Client(public_app.url, verbose=False, analytics_enabled=False)
    listed = client.view_api(return_format="dict")
    assert (set(listed["named_endpoints"]), listed["unnamed_endpoints"]) == (
        {"/tokenize", "/decode", "/leaderboard", "/count", "/cut", "/prefix", "/cost", "/compare"},
        {},
    )
    text = "a private 😀 sentence"
    assert (
        client.predict(text=text, tokenizer="llama-3", api_name="/tokenize") == load("llama-3").tokenize(text).to_dict()
    )
    assert client.predict(ids=[15339, 1917], tokenizer="llama-3", api_name="/decode") == {"text": "hello world"}
    rows = client.predict(corpora=["cc100/fr"], measure="char/token", search="llama", api_name="/leaderboard")
    assert rows == leaderboard(["cc100/fr"], "char/token", "llama").to_dict("records")
    with pytest.raises(AppError, match="Did you mean llama-3"):
        client.predict(text, "lama-3", api_name="/tokenize")
    with pytest.raises(AppError, match="limit is 1,000,000"):
        client.predict("a" * 1_000_001, "llama-3", api_name="/tokenize")
    assert "private" not in public_app.log.read_text()
    assert b"hello world" in subprocess.check_output(
        [sys.executable, ROOT / "examples" / "over_http.py", public_app.url]
    )


@pytest.mark.parametrize("mode", ["app", "public_app"])
def test_no_route_reads_a_path_or_fetches_a_url(request, mode, server):
    visitor = Visitor(request.getfixturevalue(mode).url)
    path, url = str(EXAMPLES / "words.json"), f"{server.url}/words.json"
    server.files["/words.json"] = WORDS
    for named in (path, "examples/tokenizers", url):
        assert "error" in visitor.call("export_tokens", tokenizer=named, input={"text": "the"}, format="json")
        assert visitor.call("board", question={"corpora": [named, "sample/en"]})["missing"] == [named]
        started = visitor.call("start_measuring", tokenizers=["llama-3"], corpora=[named])
        assert "There is no corpus" in visitor.finished(started)["problem"]["error"]
        file = {"path": named, "meta": {"_type": "gradio.FileData"}}
        assert visitor.http.post("/gradio_api/call/tokenize", json={"data": [file, "llama-3"]}).status_code == 400
        for route in ("file", "proxy"):
            assert visitor.http.get(f"/gradio_api/{route}={named}").status_code == 404
    assert visitor.http.post("/gradio_api/upload", files={"files": WORDS}).status_code == 404
    assert not server.seen


def test_a_visitors_uploads_and_results_are_theirs_alone(public_app):
    one, other = Visitor(public_app.url), Visitor(public_app.url)
    name = one.add("tokenizer", "../../words.json", WORDS)["name"]
    corpus = one.add("corpus", "a.txt", b"the cat\n")["name"]
    started = one.call("start_measuring", tokenizers=[name], corpora=[corpus, "sample/en"])
    assert "no longer known" in other.call("job_state", **started)["error"]
    assert not one.finished(started)["problem"]

    def rows(visitor):
        return [row["name"] for row in visitor.call("board", question={"corpora": ["sample/en"]})["rows"]]

    assert set(rows(one)) - set(rows(other)) == {name}
    assert one.call("export_tokens", tokenizer=name, input={"text": "cat"}, format="json")["ids"] == [5]
    assert (
        "Upload it again" in other.call("export_tokens", tokenizer=name, input={"text": "cat"}, format="json")["error"]
    )
    assert other.call("board", question={"corpora": [corpus, "sample/en"]})["missing"] == [corpus]
    assert "keeps no tokenizers" in one.call("keep_tokenizer", tokenizer=name, name="mine")["error"]


def test_public_limits_are_stated(public_app):
    visitor = Visitor(public_app.url)
    assert "limit of 64 MB" in visitor.add("tokenizer", "big.json", bytes(64 * 2**20 + 1))["error"]
    assert "limit of 20 MB" in visitor.add("corpus", "a.txt.gz", gzip.compress(b"a\n" * 11 * 2**20))["error"]
    assert (
        "32,000" in visitor.call("start_training", corpora=["sample/en"], algorithm="bpe", vocab_size=32_001)["error"]
    )
    pair = {"text": "a" * 600_000, "pair": "a" * 600_000}
    assert "limit is 1,000,000" in visitor.call("pane", tokenizer="llama-3", input=pair)["error"]


@pytest.mark.parametrize(
    ("function", "arguments", "status", "cause"),
    [
        ("no_such_call", {}, 404, "Reload the page"),
        ("pane", {"input": {"text": "a"}}, 422, "Reload the page"),
        ("pane", {"input": {"text": "a"}, "tokenizer": "lama-3"}, 404, "Did you mean llama-3"),
        ("pane", {"input": {"text": "-1", "mode": "ids"}, "tokenizer": "llama-3"}, 400, "-1"),
        (
            "inspect",
            {"ids": [1] * 1_000_001, "before": "", "segment": "", "after": "", "tokenizer": "llama-3"},
            413,
            "limit is 1,000,000",
        ),
        ("start_training", {"corpora": [], "algorithm": "bpe", "vocab_size": 1.5}, 422, "not a whole number"),
    ],
)
def test_a_refusal_has_its_status(public_app, function, arguments, status, cause):
    reply = Visitor(public_app.url).post(function, **arguments)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_limits_hold_for_a_body_of_unstated_size(public_app):
    visitor = Visitor(public_app.url)
    assert visitor.add("corpus", "a.txt", iter([b"the ", b"cat"]))["name"] == "upload:a.txt"
    assert "limit of 20 MB" in visitor.add("corpus", "b.txt", iter([b"a" * 2**20] * 21))["error"]
    for route in ("/loupe/call/pane", "/gradio_api/call/tokenize"):
        assert visitor.http.post(route, content=iter([b" " * 2**20] * 13)).status_code == 413


def test_the_owners_token_stays_with_the_catalog(public_app, hub):
    publish(hub, "org/visited", {"tokenizer.json": (EXAMPLES / "tokenizer.json").read_bytes()})
    visitor = Visitor(public_app.url)
    assert visitor.call("export_tokens", tokenizer="org/visited", input={"text": "a"}, format="json")["lossless"]
    assert {credential for path, credential in hub.seen if "org/visited" in path} == {None}
    visitor.call("export_tokens", tokenizer="command-r", input={"text": "a"}, format="json")
    assert {credential for path, credential in hub.seen if "command-r" in path} == {"Bearer owners-secret"}
