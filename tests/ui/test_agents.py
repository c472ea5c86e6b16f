"""`/count`, and the MCP server as the real MCP client sees it."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import PackageNotFoundError
from unittest import mock

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from devtools.running import serving
from tests.chat.samples import CHAT, TOOL, says
from tests.needs import ROOT
from tests.registry.publishers import publisher
from tests.terminal import run

from .pages import in_one_process

pytestmark = in_one_process
LOGIN = ("ann", "sésame: open")
TEXT = "hello 😀 <|eot_id|>"


@pytest.fixture(scope="module")
def served(bare_environment):
    command = [sys.executable, "-m", "tokenloupe", "serve", "--mcp", "--public"]
    with serving(command, bare_environment(TOKENLOUPE_AUTH=":".join(LOGIN)), cwd=ROOT) as app:
        yield app
        assert "Traceback" not in app.log.read_text()


def over_mcp(served, work, **options):
    async def session():
        async with (
            httpx.AsyncClient(timeout=120, trust_env=False, **(options or {"auth": LOGIN})) as http,
            streamable_http_client(f"{served.url}/gradio_api/mcp/", http_client=http) as (read, write, _),
            ClientSession(read, write) as client,
        ):
            await client.initialize()
            return await work(client)

    with ThreadPoolExecutor(1) as thread:  # Playwright may be running a loop in this one.
        return thread.submit(asyncio.run, session()).result()


def answer(served, tool, **arguments):
    result = over_mcp(served, lambda client: client.call_tool(tool, arguments))
    assert not result.isError, result.content
    return json.loads(result.content[0].text)


def test_count_over_http(public_app):
    client = Client(public_app.url, verbose=False, analytics_enabled=False)
    rows = client.predict(text=TEXT, tokenizers=["llama-3", "mistral-v3"], api_name="/count")
    assert [row["tokens"] for row in rows] == [len(publisher(row["tokenizer"]).encode(TEXT, True)) for row in rows]
    assert rows == run("count", "-t", "llama-3", "-t", "mistral-v3", "--text", TEXT, "--json").json
    request = json.dumps([says("user", "Hi", name="Ann")])
    (row,) = client.predict(request, "llama-3", chat=True, finished=True, api_name="/count")
    assert row["tokens"] == 7
    assert "leaves out the name" in row["notices"][0]
    with pytest.raises(AppError, match="at most 16 items"):
        client.predict(TEXT, ["llama-3"] * 17, api_name="/count")


def test_requests_over_http(public_app):
    client = Client(public_app.url, verbose=False, analytics_enabled=False)
    own = json.dumps({"model": "llama-4", "messages": CHAT[:2]})  # This server cannot get the default tokenizer.
    assert client.predict(own, chat=True, api_name="/count")[0]["tokenizer"] == "llama-4"
    request = json.dumps({"messages": CHAT[:4], "tools": [TOOL]})
    refused, row = client.predict(request, ["mistral-v1", "llama-3"], chat=True, api_name="/count")
    assert "no published layout for tools" in refused["error"] and row["tool_costs"][0]["name"] == "get_tide"
    assert client.predict(request, "llama-3", chat=True, api_name="/tokenize")["tool_costs"] == row["tool_costs"]
    cut = client.predict(request, row["tokens"] - 1, "llama-3", chat=True, api_name="/cut")
    assert cut["request"]["messages"] == [CHAT[0], CHAT[3]]
    assert client.predict("one two", 1, "llama-3", api_name="/cut") == {"text": "one", "tokens": 1}
    report = client.predict(request, cut["text"], "llama-3", chat=True, api_name="/prefix")
    assert report["parting"]["cause"] == "dropped"
    assert client.predict(request, tokenizer="llama-3", chat=True, api_name="/prefix")["ok"]


def test_the_tools_are_those_of_the_local_server_without_files(served):
    tools = {tool.name: tool for tool in over_mcp(served, lambda client: client.list_tools()).tools}
    assert set(tools) == {"count", "tokenize", "decode", "leaderboard", "cut", "prefix", "cost", "compare"}
    assert "gpt-4o" in tools["count"].inputSchema["properties"]["tokenizers"]["description"]
    described = {
        name: each["description"] for tool in tools.values() for name, each in tool.inputSchema["properties"].items()
    }
    assert all(described.values()) and not {"path", "paths"} & set(described)
    assert answer(served, "cut", text="one two", n=1, tokenizer="llama-3", tail=True)["text"] == " two"
    ids = publisher("llama-3").encode("hello world", False)
    assert answer(served, "count", text="hello world", tokenizers=["llama-3"])[0]["tokens"] == len(ids)
    assert answer(served, "tokenize", text="hello world", tokenizer="llama-3")["ids"] == ids
    assert answer(served, "decode", ids=ids, tokenizer="llama-3") == {"text": "hello world"}
    assert answer(served, "leaderboard", corpora=["cc100/fr"], search="llama-3")["corpora"] == ["cc100/fr"]
    schema = httpx.get(f"{served.url}/gradio_api/mcp/schema", auth=LOGIN).json()
    assert {tool["name"]: tool["inputSchema"] for tool in schema} == {name: tools[name].inputSchema for name in tools}


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("count", {"text": "a" * 1_000_001, "tokenizers": ["llama-3"]}, "limit is 1,000,000"),
        ("count", {"text": "a", "paths": ["README.md"]}, "no argument 'paths'"),
        ("tokenize", {"text": "a", "tokenizer": "lama-3"}, "Did you mean llama-3"),
        ("tokenize", {"text": {"path": "README.md", "meta": {"_type": "gradio.FileData"}}}, "should be a valid string"),
        ("pane", {}, "no tool 'pane'"),
        ("cut", {"text": json.dumps(CHAT), "n": 5, "tokenizer": "llama-3", "chat": True}, "cannot fit in 5 tokens"),
    ],
)
def test_bad_input_is_an_error_that_names_its_cause(served, tool, arguments, cause):
    result = over_mcp(served, lambda client: client.call_tool(tool, arguments))
    assert result.isError
    assert cause in result.content[0].text


def test_a_file_of_the_servers_is_no_tokenizer(served):
    arguments = {"text": "the", "tokenizers": [str(ROOT / "examples" / "tokenizers" / "words.json")]}
    assert over_mcp(served, lambda client: client.call_tool("count", arguments)).isError


def test_the_login_and_the_limit_on_a_request_apply(served):
    address, listing = f"{served.url}/gradio_api/mcp/", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    for login in [None, ("ann", "wrong"), ("bob", LOGIN[1])]:
        assert httpx.post(address, json=listing, auth=login).status_code == 401
    assert httpx.post(address, content=b" " * 14_000_000, auth=LOGIN).status_code == 413
    cookies = httpx.post(f"{served.url}/login", data=dict(zip(["username", "password"], LOGIN, strict=True))).cookies
    assert over_mcp(served, lambda client: client.list_tools(), cookies=cookies).tools


def test_there_is_no_mcp_server_unless_asked_for(public_app):
    assert httpx.post(f"{public_app.url}/gradio_api/mcp/", json={}).status_code in (404, 405)


@pytest.mark.parametrize("command", [["mcp"], ["serve", "--mcp"]])
@pytest.mark.parametrize(
    ("installed", "fix"), [(PackageNotFoundError(), 'pip install ".[mcp]"'), ("2.0.0", 'pip install "mcp>=1.30,<2"')]
)
def test_without_a_usable_sdk_the_fix_is_named(command, installed, fix):
    with mock.patch("tokenloupe.agents.version", side_effect=[installed]):
        ran = run(*command)
    assert ran.status == 2 and fix in ran.errors
