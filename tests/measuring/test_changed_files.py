"""No interface shows the counts of a file as it used to be."""

import os
import shutil
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from tests import terminal
from tests.needs import EXAMPLES
from tests.ui.visitor import Visitor
from tokenizers_registry import UserError, add
from tokenloupe import leaderboard, measure
from tokenloupe.ui import mount

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TABLE = "english,french\none,un\n"
# Each case has a corpus's name, its file, that file's content and its reading options.
CASES = {
    "text": ("a.txt", "a.txt", "one un\n", {}),
    "a column that must be named": ("a.csv", "a.csv", TABLE, {"column": "french"}),
    "another way to split": ("a.txt", "a.txt", "one\nun\n", {"split": "files"}),
    "one field of examples": ("a.jsonl", "a.jsonl", '{"instruction": "Say it", "output": "un"}', {"column": "output"}),
    "a folder": ("folder", "folder/a.csv", TABLE, {"column": "french"}),
}


@pytest.fixture
def lossy(home, tmp_path, monkeypatch):
    (tmp_path / "work" / "folder").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    add("lossy", EXAMPLES / "words.json")
    return "lossy"


@pytest.fixture
def visitor(lossy):
    with TestClient(mount(FastAPI(), "/app", public=False)) as client:
        visitor = Visitor("http://testserver")
        client.base_url, visitor.http, client.headers = "http://testserver/app", client, visitor.http.headers
        yield visitor


def change_unnoticeably(path):
    """Change a file, keeping its size and its modification time."""
    before = path.stat()
    path.write_text(path.read_text().replace("un", "xy"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("case", CASES)
def test_a_changed_file_is_refused_with_or_without_its_options_and_from_any_folder(lossy, monkeypatch, case):
    name, file, content, options = CASES[case]
    (path := Path(file).absolute()).write_text(content)
    measure(lossy, name, **options)
    path.touch()
    attempts = [(folder, given) for folder in (Path.cwd(), Path.cwd().parent) for given in ({}, options)]
    for folder, given in attempts:
        monkeypatch.chdir(folder)
        assert len(leaderboard(name, **given)) == 1
    change_unnoticeably(path)
    for folder, given in attempts:
        monkeypatch.chdir(folder)
        with pytest.raises(UserError, match="has changed since it was measured"):
            leaderboard([name, "sample/en"], **given)
    ending = terminal.run("leaderboard", "-c", name)
    assert ("has changed" in ending.errors, ending.output) == (True, "")


def test_a_file_that_is_broken_now_or_a_folder_that_has_grown_is_refused(lossy):
    Path("a.jsonl").write_text('{"text": "one"}\n')
    Path("folder/a.txt").write_text("one\n")
    measure(lossy, ["a.jsonl", "folder"])
    Path("a.jsonl").write_text("{")
    Path("folder/b.txt").write_text("two\n")
    for name in ("a.jsonl", "folder"):
        with pytest.raises(UserError, match="has changed"):
            leaderboard(name)


def test_the_page_finds_lost_text_in_the_file_and_says_when_that_has_changed_or_is_gone(lossy, visitor):
    (path := Path("a.txt")).write_text("the un 王\n")
    measure(lossy, path)
    cell = {"name": lossy, "corpus": "a.txt"}
    assert visitor.call("evidence", **cell)["lacks_lost_text"]
    assert "王" in [character for character, *_ in visitor.call("lost_text", **cell)["oov"]]

    shutil.move(path, "moved.txt")
    assert "cannot be found now" in visitor.post("lost_text", **cell).text
    assert "last measured counts" in visitor.post("board", question={"corpora": ["a.txt"]}).text

    shutil.move("moved.txt", path)
    change_unnoticeably(path)
    for call in ("evidence", "lost_text"):
        assert "has changed" in visitor.post(call, **cell).text
    board = visitor.post("board", question={"corpora": ["a.txt"]})
    assert ("has changed" in board.text, board.json()["rows"]) == (True, [])
