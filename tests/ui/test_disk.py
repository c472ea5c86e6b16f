"""What a server leaves on disk, and what it does with a disk that is damaged or full."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from devtools.running import ROOT, serving
from tests.needs import EXAMPLES
from tests.waiting import until
from tokenizers_registry.system import scratch_folder
from tokenloupe.ui.server import limits
from tokenloupe.ui.server.gateway import Gateway
from tokenloupe.ui.server.routes import router

from .pages import in_one_process
from .visitor import Visitor

pytestmark = in_one_process
WORDS = (EXAMPLES / "words.json").read_bytes()
KILLED = """
import os
from tokenizers_registry.system import scratch_folder
with scratch_folder() as folder:
    (folder / "left.txt").write_text("left behind")
    os.kill(os.getpid(), 9)
"""


def test_a_start_sweeps_what_a_kill_left_and_a_stop_leaves_nothing(bare_environment):
    environment = bare_environment(TOKENLOUPE_PUBLIC="1")
    temporary = Path(environment["TMPDIR"])
    with scratch_folder(temporary) as anothers:
        (anothers / "in-use.txt").write_text("another server's")
        subprocess.run([sys.executable, "-c", KILLED], env=os.environ | environment, cwd=ROOT)
        assert list(temporary.rglob("left.txt"))
        with serving(environment=environment) as app:
            visitor = Visitor(app.url)
            visitor.add("corpus", "private.txt", b"private words\n")
            assert list(temporary.rglob("private.txt"))
            assert not list(temporary.rglob("left.txt"))
            started = visitor.call("start_training", corpora=[], text="private\n" * 99, algorithm="bpe", vocab_size=300)
            until(lambda: visitor.call("job_state", **started)["label"] not in {"waiting for its turn", "starting"})
            server = psutil.Process(app.pid)
            server.terminate()
            server.wait(60)
        assert {path.name for path in temporary.rglob("tokenloupe-*")} == {anothers.name, f"{anothers.name}.lock"}
        assert (anothers / "in-use.txt").exists()


@pytest.fixture
def owner(home):
    gateway, app, visitor = Gateway(limits.LOCAL), FastAPI(), Visitor("")
    app.include_router(router(gateway))
    with TestClient(app, headers=dict(visitor.http.headers)) as visitor.http:
        yield visitor
    gateway.close()


@pytest.mark.filterwarnings("ignore:.*is skipped")
@pytest.mark.parametrize("damage", ["", "[]", {"fields": {}}, {"fields": None}, {"name": 5}, {"file": None}])
def test_a_damaged_entry_blocks_nothing(owner, home, damage):
    owner.add("corpus", "a.txt", b"the cat\n")
    owner.call("keep_tokenizer", tokenizer=owner.add("tokenizer", "a.json", WORDS)["name"], name="kept")
    owner.add("tokenizer", "a.json", WORDS)
    for entry in home.rglob("entry.json"):
        entry.write_text(damage if isinstance(damage, str) else json.dumps(json.loads(entry.read_text()) | damage))

    name, corpus = owner.add("tokenizer", "a.json", WORDS)["name"], owner.add("corpus", "a.txt", b"the cat\n")["name"]
    assert [each["name"] for each in owner.call("list_tokenizers") if each["own"]] == [name]
    assert [each["name"] for each in owner.call("list_corpora")["corpora"] if each.get("own")] == [corpus]
    assert owner.call("export_tokens", tokenizer=name, input={"text": "cat"}, format="json")["ids"] == [5]
    assert owner.call("list_trained") == []


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="It needs a device that is always full.")
def test_a_full_disk_is_named_and_leaves_no_part_of_the_upload(owner, home, monkeypatch):
    import anyio

    open_file = anyio.open_file
    monkeypatch.setattr(anyio, "open_file", lambda *_: open_file("/dev/full", "wb"))
    reply = owner.http.post("/loupe/upload", params={"batch": "a" * 32, "kind": "corpus", "name": "a"}, content=b"a")
    assert reply.status_code == 507
    assert "disk is full" in reply.json()["error"]
    assert not list(home.rglob("a" * 32))
