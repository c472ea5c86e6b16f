"""`tokenloupe mcp`, as the SDK's own client sees it."""

import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.chat.samples import CHAT, TOOL
from tests.corpora.reading import write
from tests.needs import EXAMPLES, ROOT
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe.agents import allowed

pytestmark = pytest.mark.xdist_group("mcp")
PROSE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
FILES = {"a.txt": "hello world", "src/b.py": "print(1)\n" * 9} | {f"many/{n}.txt": f"file {n}" for n in range(300)}
SECRET = "the secret"


def ids(text):
    return publisher("llama-3").encode(text, True)


class Agent:
    def __init__(self, portal, session, root):
        self.portal, self.session, self.root = portal, session, root

    def call(self, tool, **arguments):
        result = self.portal.call(self.session.call_tool, tool, arguments)
        return result.isError, result.content[0].text

    def answer(self, tool, **arguments):
        is_error, text = self.call(tool, **arguments)
        assert not is_error, text
        assert "limit" in arguments or len(ids(text)) < 2500
        return json.loads(text)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    root = tmp_path_factory.mktemp("agent").resolve()
    for name, text in FILES.items():
        write(root / "project" / name, text)
    for name in ("secret.txt", "project-2/secret.txt", "second/c.txt"):
        write(root / name, SECRET)
    write(root / "second/model/words.json", (EXAMPLES / "words.json").read_text())
    write(root / "second/linked/tokenizer.json", (EXAMPLES / "tokenizer.json").read_text())
    for link, target in {
        "project/src/out.txt": "secret.txt",
        "project/up": "",
        "second/linked/config.json": "secret.txt",
    }.items():
        (root / link).symlink_to(root / target)
    server = StdioServerParameters(
        command=sys.executable,
        args=["-X", "importtime", "-m", "tokenloupe", "mcp", "project", "second"],
        cwd=root,
        env=os.environ | {"TOKENLOUPE_TOKENIZER": "llama-3", "PYTHONPATH": str(ROOT)},
    )
    with (
        (root / "imports").open("w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server, log)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams)) as session,
    ):
        portal.call(session.initialize)
        yield Agent(portal, session, root)
    imported = set(re.findall(r"\| +(\w+)$", (root / "imports").read_text(), re.MULTILINE))
    assert imported & {"mcp", "gradio", "pandas", "transformers"} == {"mcp"}


def test_every_argument_is_described(agent):
    tools = agent.portal.call(agent.session.list_tools).tools
    assert {tool.name for tool in tools} == {
        "count",
        "cost",
        "compare",
        "cut",
        "tokenize",
        "decode",
        "prefix",
        "leaderboard",
    }
    assert all(each["description"] for tool in tools for each in tool.inputSchema["properties"].values())


@pytest.mark.parametrize("text", ["hello <|eot_id|>", "[1,  2]", "null", ""])
def test_count_takes_a_text_as_it_is(agent, text):
    assert agent.answer("count", text=text) == [{"tokenizer": "llama-3", "tokens": len(ids(text)), "files": []}]


def test_count_takes_paths_and_says_what_it_left_out(agent):
    (row,) = agent.answer("count", paths=["."], depth=1)
    assert row["tokens"] == sum(len(ids(text)) for text in FILES.values())
    assert row["files"][0] == {"path": "src/b.py", "tokens": len(ids(FILES["src/b.py"]))}
    assert [folder["path"] for folder in row["folders"]] == ["many", "src"]
    assert row["left_out"].startswith(f"{302 - len(row['files'])} of 302 files")
    assert "Skipped 1 outward link: src/out.txt" in row["notices"]
    assert len(agent.answer("count", paths=".", limit=400)[0]["files"]) == 302
    rows = agent.answer(
        "count", paths=[".", "../second/c.txt"], exclude=["many", "src/*"], tokenizers=["llama-3", "mistral-v3"]
    )
    for row in rows:
        assert row["tokens"] == sum(
            len(publisher(row["tokenizer"]).encode(text, True)) for text in (FILES["a.txt"], SECRET)
        )


def test_a_request(agent):
    request = json.dumps({"messages": CHAT[:4], "tools": [TOOL]})
    (row,) = agent.answer("count", text=request, chat=True)
    assert [row] == [each | row for each in run("count", "-t", "llama-3", "--chat", "--text", request, "--json").json]
    assert row["tokens"] == agent.answer("tokenize", text=request, chat=True)["count"]
    assert "chat=true" in agent.answer("count", text=request)[0]["notices"][0]
    refused, other = agent.answer("count", text=request, chat=True, tokenizers=["mistral-v1", "llama-3"])
    assert (other, refused["tokens"]) == (row, None)
    cut = agent.answer("cut", text=request, n=row["tokens"] - 1, chat=True)
    assert (json.loads(cut["text"])["messages"], cut["left_out"][:7]) == ([CHAT[0], CHAT[3]], "Dropped")


def test_cut(agent):
    left_out = "The first 5 of 11 characters were cut off."
    expected = {"tokenizer": "llama-3", "text": " world", "tokens": 1, "left_out": left_out}
    assert agent.answer("cut", path="a.txt", n=1, tail=True) == expected
    assert agent.answer("cut", text="hello world", n=1, tokenizer=None)["text"] == "hello"


def test_tokenize_is_short_until_asked_for_more(agent):
    short, whole = agent.answer("tokenize", text=PROSE), agent.answer("tokenize", text=PROSE, limit=10**6)
    shown = len(short["ids"])
    assert whole["ids"] == ids(PROSE) and "left_out" not in whole
    assert (short["count"], short["pieces"]) == (len(whole["ids"]), whole["pieces"][:shown])
    assert shown > 100 and "raise limit" in short["left_out"]
    assert agent.answer("tokenize", text=PROSE, offset=shown, limit=5)["ids"] == whole["ids"][shown : shown + 5]
    assert f"count gives {len(ids('<|eot_id|>'))}" in agent.answer("tokenize", text="<|eot_id|>")["notices"][0]


def test_the_leaderboard_is_short_until_asked_for_more(agent):
    short, whole = agent.answer("leaderboard"), agent.answer("leaderboard", limit=100)
    assert 5 < len(short["rows"]) < len(whole["rows"]) and "left_out" in short
    assert short["rows"] == whole["rows"][: len(short["rows"])]
    assert any(row.get("share_of_documents_changed") for row in whole["rows"])
    (row,) = agent.answer("leaderboard", corpora="cc100/fr", measure="char/token", tokenizers="llama-3")["rows"]
    (full,) = run("leaderboard", "-c", "cc100/fr", "--measure", "char/token", "-t", "llama-3", "--json").json
    assert (row["rank"], row["values"]) == (full["rank"], [round(full["value"], 3)])


@pytest.mark.parametrize(
    "path",
    ["../secret.txt", "../missing", "{}/secret.txt", "{}/project-2", "src/out.txt", "up/secret.txt", "up", "a\0"],
)
def test_nothing_outside_the_allowed_folders_is_read(agent, path):
    path = path.format(agent.root)
    calls = [("count", {"paths": [path]}), ("cut", {"path": path, "n": 9})]
    for tool, arguments in calls + [("tokenize", {"text": "a", "tokenizer": path})] * ("\0" not in path):
        is_error, text = agent.call(tool, **arguments)
        assert is_error and "outside the allowed folders" in text


def test_a_tokenizers_files_must_be_allowed_too(agent):
    assert agent.answer("count", text="the", tokenizer="../second/model/words.json")[0]["tokens"] == 1
    assert "config.json leads outside" in agent.call("count", text="the", tokenizer="../second/linked")[1]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("count", {}, "nothing to count"),
        ("count", {"text": "a", "model": "gpt-4o"}, "no argument 'model'"),
        ("count", {"paths": ["b.txt"]}, "There is no file or folder 'b.txt'"),
        ("count", {"text": "a", "tokenizer": "lama-3"}, "Did you mean llama-3"),
        ("count", {"text": "a", "finished": True}, "pass chat=true"),
        ("cut", {"text": "a"}, "There is no limit to cut to"),
        ("cut", {"path": "src", "n": 1}, "is a folder"),
        ("tokenize", {"text": "a", "limit": -1}, "limit is not valid. Input should be greater"),
        ("train", {}, "no tool 'train'"),
    ],
)
def test_bad_input_is_an_error_that_names_its_cause(agent, tool, arguments, cause):
    is_error, text = agent.call(tool, **arguments)
    assert is_error and cause in text


def test_without_folders_the_one_it_starts_in_is_allowed_but_not_the_whole_disk(tmp_path):
    with chdir(tmp_path):
        assert allowed.Agent(allowed.AllowedFolders([])).path(".") == tmp_path.resolve()
    with chdir(Path(tmp_path.anchor)), pytest.raises(UserError, match="No folder is allowed"):
        allowed.Agent(allowed.AllowedFolders([])).path(str(tmp_path))
    assert "There is no folder" in run("mcp", tmp_path / "missing").errors


def test_it_ends_when_its_input_does():
    command = [sys.executable, "-m", "tokenloupe", "mcp"]
    ended = subprocess.run(command, input=b"", capture_output=True, timeout=120)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
