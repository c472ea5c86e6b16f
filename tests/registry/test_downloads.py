"""Downloads, against a Hub and a publisher on loopback."""

import gzip
import hashlib
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import huggingface_hub
import pytest
import tokenizers
import trustme
from huggingface_hub import constants

from tests.needs import EXAMPLES, ROOT
from tests.servers import COMMIT, PAGE, file_server, publish, whole
from tokenizers_registry import DownloadError, load
from tokenizers_registry.sources import Access, catalog, hub_client, resolve
from tokenizers_registry.sources.hub_client import Repository
from tokenizers_registry.system import download, download_path, find_downloaded

TOKENIZER = (EXAMPLES / "tokenizer.json").read_bytes()
LOGIN_PAGE = b"<!DOCTYPE html>\n<html>Sign in to the Wi-Fi</html>"
TEMPLATE = b"{{ messages[0].content }}"
LISTING = "/api/models/org/model/revision/main"
TREE = f"/api/models/org/model/tree/{COMMIT}"
FILE = f"/org/model/resolve/{COMMIT}/tokenizer.json"
OWNER, VISITOR = Access(), Access(paths=False, owner=False)


@pytest.fixture(autouse=True)
def hub(mock_hub, monkeypatch):
    """It holds org/model, and nobody waits between tries."""
    publish(mock_hub, "org/model", {"tokenizer.json": TOKENIZER})
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    return mock_hub


def fetched(spec="org/model", access=OWNER):
    return (resolve(spec, {}, access).path / "tokenizer.json").read_bytes()


def downloads():
    return [path for path in download_path("").rglob("*") if path.is_file()]


def first(reply, then):
    replies = iter([reply])
    return lambda _: next(replies, then)


def in_standard_cache(files):
    cache = Path(constants.HF_HUB_CACHE, "models--org--model")
    for folder, contents in {"refs": {"main": COMMIT.encode()}, f"snapshots/{COMMIT}": files}.items():
        (cache / folder).mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (cache / folder / name).write_bytes(content)


def test_only_tokenizer_files_come_from_the_hub(hub):
    publish(hub, "org/model", {"tokenizer.json": TOKENIZER, "model.safetensors": b"x", "code.py": b"x"}, "v2")
    assert load("org/model@v2").name == "org/model@v2"
    assert {path for path, _ in hub.seen if "/resolve/" in path} == {FILE}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, {"x-error-code": "GatedRepo"}), "is gated"),
        ((401, {}), "Check the spelling"),
        ((404, {"x-error-code": "RevisionNotFound"}), "no revision"),
        ((429, {"Retry-After": 300}), "429 Too Many Requests"),
        ((503, {}), "503 Service Unavailable"),
        (LOGIN_PAGE, "not the Hub's"),
        (b"[]", "not the Hub's"),
        (b'{"id": "org/model", "sha": "../up"}', "not the Hub's"),
    ],
)
def test_hub_failures_are_with_unique_names(hub, reply, cause):
    hub.files[LISTING] = reply
    with pytest.raises(DownloadError, match=cause):
        load("org/model")


@pytest.mark.parametrize("variable", ["TOKENLOUPE_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_the_time_out_can_be_set(hub, monkeypatch, variable):
    monkeypatch.delenv("TOKENLOUPE_TIMEOUT")
    monkeypatch.setenv(variable, "0.2")
    hub.files[FILE] = hub.files[LISTING] = "hang"
    for attempt in (fetched, lambda: download(hub.url + FILE, download_path("a"))):
        with pytest.raises(DownloadError, match=r"did not answer within 0\.2 seconds"):
            attempt()
    monkeypatch.setenv(variable, "soon")
    with pytest.raises(DownloadError, match=f"{variable} must be a number"):
        fetched()


def test_a_file_that_stalls_is_given_up(hub, monkeypatch):
    def stall(asked):
        if asked.command == "GET":
            return "hang"
        monkeypatch.setenv("TOKENLOUPE_TIMEOUT", "0.1")
        return TOKENIZER

    hub.files[FILE] = stall
    with pytest.raises(DownloadError, match=r"did not answer within 0\.1 seconds"):
        fetched()


@pytest.mark.parametrize("reply", [(429, {}), (503, {}), (403, {}), LOGIN_PAGE])
def test_a_copy_serves_while_the_hub_does_not(hub, reply):
    fetched()
    hub.files[LISTING] = reply
    hub.seen.clear()
    assert (fetched(), len(hub.seen)) == (TOKENIZER, 1)


@pytest.mark.parametrize("path", [LISTING, FILE])
def test_a_single_429_is_waited_out(hub, path):
    hub.files[path] = first((429, {"Retry-After": 1}), hub.files[path])
    assert fetched() == TOKENIZER
    hub.files["/a"] = first((429, {}), b"text")
    assert download(f"{hub.url}/a", download_path("a")).read_bytes() == b"text"


def test_an_expired_token_does_not_close_a_public_repository(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "expired")
    refusal = 401, {"X-Error-Message": "Invalid credentials in Authorization header"}
    for path, reply in hub.files.items():
        hub.files[path] = lambda asked, reply=reply: refusal if "Authorization" in asked.headers else reply
    assert fetched() == TOKENIZER
    hub.files["/api/models/org/private/revision/main"] = refusal
    with pytest.raises(DownloadError, match="refused your token"):
        fetched("org/private")


def test_the_token_can_be_held_back(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)  # It reads the variable on import.
    fetched()
    assert {credential for _, credential in hub.seen} == {None}


@pytest.mark.parametrize("how", ["declared", "unplugged", "busy"])
def test_the_standard_cache_serves_offline(hub, monkeypatch, how):
    if how == "declared":
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    elif how == "unplugged":
        hub.shutdown()
        hub.server_close()
    hub.files[LISTING] = 503, {}
    in_standard_cache({"config.json": b"{}"})
    with pytest.raises(DownloadError, match={"declared": "HF_HUB_OFFLINE", "unplugged": "offline", "busy": "503"}[how]):
        fetched()
    in_standard_cache({"tokenizer.json": TOKENIZER})
    assert fetched() == TOKENIZER
    with pytest.raises(DownloadError, match="org/model"):
        fetched(access=VISITOR)


def test_a_part_in_the_standard_cache_is_completed_online(hub):
    in_standard_cache({"tokenizer.json": TOKENIZER})
    on_the_hub = b"{}".rjust(len(TOKENIZER))
    publish(hub, "org/model", {"tokenizer.json": on_the_hub, "chat_template.jinja": b"{{ messages }}"})
    folder = resolve("org/model", {}).path
    assert sorted(path.name for path in folder.iterdir()) == ["chat_template.jinja", "tokenizer.json"]
    assert (fetched(), fetched(access=VISITOR)) == (TOKENIZER, on_the_hub)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (LOGIN_PAGE, "web page"),
        ((200, {}, LOGIN_PAGE), "login page"),
        (lambda asked: TOKENIZER if asked.command == "HEAD" else LOGIN_PAGE, "login page"),
        (TOKENIZER[:500], "broke off"),
        ((*whole(TOKENIZER)[:2], TOKENIZER[:500]), "broke off"),
        (lambda asked: TOKENIZER if asked.command == "HEAD" else (200, {}, TOKENIZER[:500]), "broke off"),
    ],
    ids=range(6),
)
def test_a_bad_reply_from_the_hub_is_not_kept(hub, reply, cause):
    hub.files[FILE] = reply
    with pytest.raises(DownloadError, match=cause):
        fetched()
    assert not downloads()
    assert not list(Path(constants.HF_HUB_CACHE).glob("*/blobs/*"))
    hub.files[FILE] = TOKENIZER
    assert fetched() == TOKENIZER


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("a.tiktoken", LOGIN_PAGE, "web page"),
        ("a.tar.gz", (200, {"Content-Type": "text/html"}, b"Sign in"), "web page"),
        ("a.jsonl", (200, {}, b'{"text": "one"}\n{"te'), "broke off"),
        ("a.jsonl.gz", (200, {}, gzip.compress(TOKENIZER)[:500]), "broke off"),
        ("a.txt", (200, {"Content-Length": 99}, b"one"), "broke off"),
        ("a.txt", b"", "broke off"),
    ],
    ids=range(6),
)
def test_a_bad_reply_from_a_publisher_is_not_kept(hub, name, reply, cause):
    hub.files["/a"] = reply
    with pytest.raises(DownloadError, match=cause):
        download(f"{hub.url}/a", download_path(name))
    assert not downloads()


@pytest.mark.parametrize("damaged", [LOGIN_PAGE, TOKENIZER[:500]], ids=["page", "cut"])
def test_a_damaged_copy_is_fetched_again(hub, damaged):
    (resolve("org/model", {}).path / "tokenizer.json").write_bytes(damaged)
    publish(hub, "org/model", {"tokenizer.json": TOKENIZER}, COMMIT)
    assert fetched(f"org/model@{COMMIT}") == TOKENIZER
    download_path("a.jsonl").write_bytes(damaged)
    assert find_downloaded("a.jsonl") is None


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("org/model/tokenizer_2@v2", "org/model/tokenizer_2@v2"),
        ("https://huggingface.co/org/model/tree/v2/tokenizer_2/", "org/model/tokenizer_2@v2"),
        ("hf.co/org/model/blob/v2/tokenizer_2/tokenizer.json?x=1", "org/model/tokenizer_2/tokenizer.json@v2"),
    ],
)
def test_a_subfolder_is_read(hub, monkeypatch, spec, name):
    files = {"tokenizer/tokenizer.json": b"{}", "tokenizer_2/tokenizer.json": TOKENIZER, "unet/config.json": b"{}"}
    publish(hub, "org/model", files, "v2")
    expected = tokenizers.Tokenizer.from_str(TOKENIZER.decode()).encode("the train", add_special_tokens=False).ids
    assert (load(spec).name, load(spec).encode("the train")) == (name, expected)
    for place in ("", "/unet"):
        with pytest.raises(DownloadError, match=r"Give org/model/tokenizer or org/model/tokenizer_2\."):
            load(f"org/model{place}@v2")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert load(spec).encode("the train") == expected


def test_a_gated_model_is_offered_from_the_catalog(hub):
    hub.files["/api/models/meta-llama/Llama-3.1-8B/revision/main"] = 403, {"x-error-code": "GatedRepo"}
    with pytest.raises(DownloadError, match=r"is gated.*vocabulary of Llama-3\.1-8B as llama-3"):
        load("https://huggingface.co/meta-llama/Llama-3.1-8B")


def pinned_entry():
    pins = {"tokenizer.json": TOKENIZER, "chat_template.jinja": TEMPLATE}
    files = {name: hashlib.sha256(content).hexdigest() for name, content in pins.items()}
    side = ["chat_template.jinja"]
    return catalog.Entry(
        "toy", "", "BPE", repo="org/model", revision=COMMIT, files=files, optional_files=side, chat_files=side
    )


def test_pinned_hub_files_are_checked_and_kept(hub):
    entry = pinned_entry()
    publish(hub, "org/model", {"tokenizer.json": TOKENIZER, "chat_template.jinja": b"other"})
    with pytest.raises(DownloadError, match=r"chat_template\.jinja .* SHA-256 differs"):
        entry.source()
    assert not downloads()
    publish(hub, "org/model", {"chat_template.jinja": TEMPLATE})
    assert not entry.source().no_chat
    (entry.source().path / "tokenizer.json").write_bytes(b"damaged on disk")
    assert (entry.source().path / "tokenizer.json").read_bytes() == TOKENIZER
    hub.files.clear()
    assert entry.source().path == entry.local_path()


def test_an_entry_sees_none_of_a_copys_other_files(hub):
    in_standard_cache({"tokenizer.json": TOKENIZER, "chat_template.jinja": TEMPLATE, "added_tokens.json": b"{}"})
    assert sorted(path.name for path in pinned_entry().source().path.iterdir()) == sorted(pinned_entry().files)
    assert not hub.seen


def test_a_mirror_is_checked_and_may_lack_the_template(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENLOUPE_MIRROR", str(tmp_path))
    (folder := tmp_path / "hub/org/model").mkdir(parents=True)
    (folder / "tokenizer.json").write_bytes(TOKENIZER)
    assert "lacks chat_template.jinja" in pinned_entry().source().no_chat
    (folder / "tokenizer.json").write_bytes(TOKENIZER + b" ")
    with pytest.raises(DownloadError, match="not the publisher's"):
        pinned_entry().source()
    assert not hub.seen


def test_a_pinned_download_is_checked_and_kept(hub):
    pin = hashlib.sha256(TOKENIZER).hexdigest()
    entry = catalog.Entry("toy", "", "BPE", url=f"{hub.url}/toy", file="tokenizers/toy", sha256=pin)
    hub.files["/toy"] = b"other"
    with pytest.raises(DownloadError, match="SHA-256 differs"):
        entry.source()
    assert not downloads()
    hub.files["/toy"] = TOKENIZER
    entry.source().path.write_bytes(b"damaged on disk")
    assert entry.source().path.read_bytes() == TOKENIZER
    entry.source()
    assert len(hub.seen) == 3


def test_a_visitor_gets_neither_the_owners_token_nor_their_cache(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    fetched()
    assert {credential for _, credential in hub.seen} == {"Bearer secret"}
    hub.files.clear()
    for spec in ("org/model", f"org/model@{COMMIT}"):
        with pytest.raises(DownloadError, match="no public repository"):
            fetched(spec, VISITOR)
        assert hub.seen[-1][1] is None


def test_a_hub_file_over_the_limit_is_refused_before_it_is_sent(hub):
    hub.files[FILE] = lambda asked: TOKENIZER if asked.command == "HEAD" else (404, {})
    with pytest.raises(DownloadError, match="limit"):
        fetched(access=Access(max_bytes=100))


def test_a_tokenizer_beyond_the_first_page_is_found(hub, monkeypatch):
    shards = {f"model-{number}.safetensors": b"x" for number in range(2 * PAGE)}
    publish(hub, "org/model", {**shards, "tokenizer.json": TOKENIZER})
    assert fetched() == TOKENIZER
    monkeypatch.setattr(hub_client, "MAX_LISTED_FOR_VISITORS", PAGE)
    with pytest.raises(DownloadError, match=f"more files than the limit of {PAGE}"):
        fetched(access=VISITOR)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [("hang", "did not answer within 0.1"), ((404, {}), "does not list its files"), (LOGIN_PAGE, "not the Hub's")],
)
def test_a_failed_listing_is_explained(hub, monkeypatch, reply, cause):
    def shorten_the_timeout(asked, summary=hub.files[LISTING]):
        monkeypatch.setenv("TOKENLOUPE_TIMEOUT", "0.1" if reply == "hang" else "30")
        return summary

    hub.files |= {LISTING: shorten_the_timeout, TREE: reply}
    with pytest.raises(DownloadError, match=cause):
        fetched()


def test_many_vocabularies_do_not_crowd_out_the_config(hub):
    many = {f"a{number}.model": b"x" for number in range(20)}
    publish(hub, "org/model", {**many, "tokenizer_config.json": b"{}"})
    assert (resolve("org/model", {}).path / "tokenizer_config.json").is_file()


@pytest.mark.parametrize("template", [b"", b"<!-- chat -->{{ messages }}"])
def test_an_odd_template_is_no_broken_download(hub, monkeypatch, template):
    publish(hub, "org/model", {"tokenizer.json": TOKENIZER, "chat_template.jinja": template})
    fetched()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert (resolve("org/model", {}).path / "chat_template.jinja").read_bytes() == template


@pytest.mark.parametrize("refused", ["tokenizer.json", "chat_template.jinja"])
def test_an_interrupted_tokenizer_is_never_used_and_resumes(hub, monkeypatch, refused):
    files = {"tokenizer.json": TOKENIZER, "tokenizer_config.json": b"{}", "chat_template.jinja": TEMPLATE}
    spec = f"org/model@{COMMIT}"
    publish(hub, "org/model", files, COMMIT)
    hub.files[f"/org/model/resolve/{COMMIT}/{refused}"] = 429, {"Retry-After": 300}
    with pytest.raises(DownloadError, match="429"):
        fetched(spec)
    with monkeypatch.context() as offline, pytest.raises(DownloadError, match="downloads are off"):
        offline.setenv("HF_HUB_OFFLINE", "1")
        fetched(spec)
    hub.seen.clear()
    publish(hub, "org/model", files, COMMIT)
    assert fetched(spec) == TOKENIZER
    assert not any("tokenizer_config" in path for path, _ in hub.seen)


def test_a_part_in_the_standard_cache_is_not_used_when_the_rest_is_refused(hub):
    in_standard_cache({"tokenizer.json": TOKENIZER})
    publish(hub, "org/model", {"tokenizer.json": TOKENIZER, "added_tokens.json": (429, {"Retry-After": 300})})
    with pytest.raises(DownloadError, match="429"):
        fetched()


def test_a_damaged_file_in_the_standard_cache_is_replaced():
    in_standard_cache({"tokenizer.json": TOKENIZER[:99]})
    assert fetched() == TOKENIZER


def test_only_the_owner_writes_to_the_standard_cache(hub):
    assert fetched(access=VISITOR) == TOKENIZER
    assert not Path(constants.HF_HUB_CACHE).exists()
    fetched()
    shared = huggingface_hub.hf_hub_download("org/model", "tokenizer.json", revision=COMMIT, local_files_only=True)
    assert Path(shared).read_bytes() == TOKENIZER


def test_a_standard_cache_that_cannot_be_written_is_no_obstacle(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(EXAMPLES / "tokenizer.json" / "cache"))
    assert fetched() == TOKENIZER


def test_the_limit_holds_for_a_file_of_unknown_size(hub):
    publish(hub, "org/model", {"tokenizer.json": whole(TOKENIZER)})
    with pytest.raises(DownloadError, match="limit"):
        fetched(access=Access(paths=False, owner=False, max_bytes=100))
    assert not downloads()


def test_a_range_is_requested_with_the_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    rest = b"".join(Repository("org/model").read_range("tokenizer.json", COMMIT, 5, 9))
    assert (rest, hub.seen[-1]) == (TOKENIZER[5:], (FILE, "Bearer secret"))  # The stand-in ignores ranges.


def test_a_certificate_is_named_until_it_is_trusted(monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with file_server(tls) as secure:
        publish(secure, "org/model", {"tokenizer.json": TOKENIZER})
        monkeypatch.setenv("HF_ENDPOINT", secure.url)
        attempts = fetched, lambda: download(secure.url + FILE, download_path("a")).read_bytes()
        for attempt in attempts:
            with pytest.raises(DownloadError, match=r"certificate of 127\.0\.0\.1.* is not trusted"):
                attempt()
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        huggingface_hub.close_session()
        assert [attempt() for attempt in attempts] == [TOKENIZER, TOKENIZER]


class Socks5(socketserver.BaseRequestHandler):
    """Relays one request, always to the mock Hub."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(999)
            self.request.sendall(answer)
        self.server.relayed += 1
        with socket.create_connection(self.server.hub) as hub, suppress(OSError):
            hub.sendall(self.request.recv(9999))
            while data := hub.recv(9999):
                self.request.sendall(data)


def test_a_socks_proxy_is_used_or_named(hub, monkeypatch):
    attempts = fetched, lambda: download(hub.url + FILE, download_path("a")).read_bytes()
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.hub, proxy.relayed = hub.server_address, 0
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        address = f"127.0.0.1:{proxy.server_address[1]}"
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        assert [attempt() for attempt in attempts] == [TOKENIZER, TOKENIZER]
        assert proxy.relayed == len(hub.seen)
        proxy.shutdown()
    for scheme, cause in [("socks5", "through the proxy"), ("socks4", "proxy cannot be used")]:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address}")
        huggingface_hub.close_session()
        for attempt in (lambda: fetched("org/other"), attempts[1]):
            with pytest.raises(DownloadError, match=cause):
                attempt()


def test_what_is_on_this_machine_loads_without_the_hubs_library():
    fetched()
    code = (
        f"import sys, tokenizers_registry as r; r.load('llama-3'); r.load('org/model@{COMMIT}');"
        "assert not {'huggingface_hub', 'httpx2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
