"""A user's output file is replaced whole or not at all, keeps its access rights, and leaves no draft after a kill."""

import os
import stat
import subprocess
import sys

import pytest

from tokenizers_registry.system import atomic_write, outputs, write_output

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It tests POSIX permissions and signals.")


@pytest.fixture(params=["nameless", "named"])
def draft_kind(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(outputs, "_open_nameless", lambda folder, mode: None)
    return request.param


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def write(target, text, copied_from=()):
    with write_output(target, copied_from) as draft:
        draft.write_text(text)


def kill_while_writing(opening, draft_kind="nameless"):
    """Return once the writer and its workers have ended. They all share the pipe of standard error."""
    program = f"""
import os, signal
from pathlib import Path
from tokenizers_registry.system import atomic_write, outputs, write_output
if {draft_kind == "named"}:
    outputs._open_nameless = lambda folder, mode: None
with {opening} as draft:
    draft.write_text("private")
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == -9


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_is_written_through_and_the_permissions_stay(tmp_path, draft_kind, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(mode)
    link.symlink_to("real")
    write(link, "new")
    assert (link.is_symlink(), real.read_text(), mode_of(real)) == (True, "new", mode)
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


def test_a_new_file_is_as_private_as_its_source(tmp_path, draft_kind):
    (ordinary := tmp_path / "ordinary").touch()
    (private := tmp_path / "private").touch(0o400)
    write(tmp_path / "a", "text", [ordinary])
    write(tmp_path / "b", "text", [ordinary, private])
    assert (mode_of(tmp_path / "a"), mode_of(tmp_path / "b")) == (mode_of(ordinary), 0o600)


def test_a_failure_leaves_the_old_file(tmp_path, draft_kind):
    (target := tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_output(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert (os.listdir(tmp_path), target.read_text()) == (["out"], "old")


def test_a_kill_leaves_the_old_file_and_no_draft(tmp_path, draft_kind):
    (target := tmp_path / "out").write_text("old")
    kill_while_writing(f"write_output(Path({str(target)!r}))", draft_kind)
    assert (os.listdir(tmp_path), target.read_text()) == (["out"], "old")


def test_the_next_write_deletes_an_internal_draft_that_a_kill_left(tmp_path):
    kill_while_writing(f"atomic_write(Path({str(tmp_path / 'first')!r}))")
    with atomic_write(tmp_path / "second") as draft:
        draft.write_text("whole")
    assert os.listdir(tmp_path) == ["second"]


def test_a_pipe_and_a_loop_of_links_are_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name, reason in [("pipe", "a pipe"), ("loop", "symbolic links")]:
        with pytest.raises(OSError, match=reason):
            write(tmp_path / name, "text")
