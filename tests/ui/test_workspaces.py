"""What takes too long to see through a real server: expiry, quotas and time limits."""

import json
import threading
from dataclasses import replace

import pytest

from tests.waiting import until
from tokenizers_registry import UserError
from tokenloupe.ui.server import limits, workspace
from tokenloupe.ui.server.jobs import Jobs
from tokenloupe.ui.server.messages import message_for
from tokenloupe.ui.server.uploads import UploadStore
from tokenloupe.ui.server.workspace import Workspaces

from .pages import in_one_process

pytestmark = in_one_process


def stored(store, folder, content):
    (folder / "a.txt").write_text(content)
    return store.put("upload:a.txt", folder / "a.txt", {"reading": {}})


def test_an_idle_visitors_files_go_and_the_local_users_stay(tmp_path, home, monkeypatch):
    monkeypatch.setattr(workspace, "IDLE_SECONDS", 0)
    for mode, remains in [(limits.PUBLIC, False), (limits.LOCAL, True)]:
        workspaces = Workspaces(mode)
        item = stored(workspaces.of("someone").corpora, tmp_path, "text")
        workspaces.expire()
        assert item.path.exists() == remains


def test_a_visitor_has_a_quota(tmp_path):
    workspaces = Workspaces(replace(limits.PUBLIC, workspace_bytes=2000))
    stored(workspaces.of("one").corpora, tmp_path, "x" * 1500)
    workspaces.check_room(workspaces.of("other"), 1000)
    with pytest.raises(UserError, match="limit"):
        workspaces.check_room(workspaces.of("one"), 1000)


def test_an_upload_never_replaces_another(tmp_path):
    store = UploadStore(tmp_path / "store")
    names = [stored(store, tmp_path, content).name for content in ("one", "two", "one")]
    assert names == ["upload:a.txt", "upload:a.txt (2)", "upload:a.txt"]
    assert [item.path.read_text() for item in store.items()] == ["one", "two"]


def test_the_first_upload_format_opens(tmp_path):
    (place := tmp_path / "5078c9368a53f1b2").mkdir()
    (place / "entry.json").write_text(json.dumps({"version": 1, "name": "upload:a", "file": "a", "fields": {}}))
    assert UploadStore(tmp_path).get("upload:a").path == place / "files" / "a"


def test_public_jobs_queue_and_stop_at_the_time_limit():
    mode = replace(limits.PUBLIC, job_seconds=0.2)
    jobs, mine, may_go = Jobs(mode), Workspaces(mode).of("one"), threading.Event()

    def endless(job):
        may_go.wait(120)
        until(lambda: job.progress(0, ""))  # This returns None, until it raises at the time limit.

    first, second = (jobs.start(mine, endless)["job"] for _ in range(2))
    with pytest.raises(UserError, match="2 runs at a time"):
        jobs.start(mine, endless)
    assert jobs.state(mine, second, cancel=False)["label"] == "waiting for its turn"
    may_go.set()
    until(lambda: jobs.state(mine, second, cancel=False)["done"])
    assert "limit of 0.2 seconds" in jobs.state(mine, first, cancel=False)["problem"]["error"]


def test_messages_and_logs_hold_no_folder_and_no_typed_text(home, caplog):
    assert message_for(UserError(f"{home}/uploads/a.txt is bad.")) == "a.txt is bad."
    assert "typed" not in message_for(KeyError("typed")) + caplog.text
    assert "KeyError" in caplog.text
