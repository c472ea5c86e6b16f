"""Each tool's cost, against counting the request without it."""

import json
import shutil
import sys
from unittest import mock

import pytest

from tests import needs
from tests.terminal import run
from tokenizers_registry import load
from tokenloupe import count
from tokenloupe.cli.count import count as count_command

from .samples import ARGUMENTS, CHAT, TOOL, agent, bfcl_requests

pytestmark = pytest.mark.xdist_group("templates")
BARE = {"type": "function", "function": {"name": "ping", "parameters": {"type": "object", "properties": {}}}}


def by_counting_again(tokenizer, request):
    tools, whole = request["tools"], tokenizer.tokenize_chat(request).count
    rests = (request | {"tools": [*tools[:index], *tools[index + 1 :]] or None} for index in range(len(tools)))
    costs = [
        (tool["function"]["name"], whole - tokenizer.tokenize_chat(rest).count)
        for tool, rest in zip(tools, rests, strict=True)
    ]
    return sorted(costs, key=lambda cost: -cost[1])


@pytest.mark.parametrize("name", ["qwen3", "gpt-oss", "gemma-4", "mistral-v3", "llama-3", "deepseek-v4", "o200k_base"])
def test_a_cost_is_by_how_much_the_count_falls(name):
    tokenizer, five = needs.tokenizer(name), bfcl_requests()[7]["tools"]
    for tools in ([TOOL], [*five[:2], BARE, *five[2:], TOOL]):
        request = {"messages": agent(ARGUMENTS)[:-1], "tools": tools}
        assert tokenizer.tokenize_chat(request).tool_costs == by_counting_again(tokenizer, request)


def test_a_template_that_numbers_its_tools_is_measured_whole(tmp_path):
    shutil.copy(needs.EXAMPLES / "tokenizer.json", tmp_path)
    template = "{% for t in tools %}{{ '#' * loop.index }}{{ t.function.name }}{% endfor %};{{ messages[0].content }}"
    (tmp_path / "chat_template.jinja").write_text(template)
    request = {"messages": CHAT[1:2], "tools": [*bfcl_requests()[0]["tools"], TOOL]}
    assert load(tmp_path).tokenize_chat(request).tool_costs == by_counting_again(load(tmp_path), request)


def test_counting_does_not_wait_for_the_costs():
    tokenizer = needs.tokenizer("llama-3")
    with mock.patch.object(tokenizer.chat, "render_each", side_effect=AssertionError):
        assert tokenizer.tokenize_chat({"messages": CHAT[:2], "tools": [TOOL]}).count > 100
    assert (tokenizer.tokenize_chat(CHAT).tool_costs, tokenizer.tokenize("a").tool_costs) == ([], None)


def test_count_gives_parts_and_costs(tmp_path):
    request = {"messages": CHAT[:2], "tools": [BARE, TOOL]}
    (row,) = run("count", "-t", "Llama 3.1", "--chat", "--json", "--text", json.dumps(request)).json
    assert [cost["name"] for cost in row["tool_costs"]] == ["get_tide", "ping"]
    assert sum(part["tokens"] for part in row["parts"]) == row["tokens"]
    assert [row] == count(request, "Llama 3.1", chat=True)
    assert run("count", "-t", "Llama 3.1", "--chat", "--text", json.dumps(request)).output == f"{row['tokens']}\n"
    for name in "ab":
        (tmp_path / name).write_text(json.dumps(request))
    (both,) = run("count", "-t", "Llama 3.1", "--chat", "--json", tmp_path).json
    assert [file["tool_costs"] for file in both["files"]] == [row["tool_costs"]] * 2


def test_count_shows_a_terminal_where_the_tokens_go(capsys, monkeypatch):
    request = json.dumps({"messages": CHAT[:2], "tools": [BARE, TOOL]})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    count_command(specs=["llama-3", "mistral-v3"], text=request, chat=True)
    totals, parts, tools = (table.splitlines() for table in capsys.readouterr().out.split("\n\n"))
    rows = [line.split() for line in parts[1:]]
    assert rows[0][2] == "tools" and {row[2] for row in rows} == {"tools", "template", "system", "user"}
    assert [sum(int(row[column]) for row in rows) for column in (0, 1)] == [int(line.split()[0]) for line in totals]
    assert [line.split()[2] for line in tools[1:]] == ["get_tide", "ping"]


def test_one_tokenizers_refusal_does_not_hide_the_others():
    text, names = (
        json.dumps({"messages": CHAT[:2], "tools": [TOOL]}),
        ["-t", "mistral-v1", "-t", "mistral-v3", "--chat"],
    )
    expected = needs.tokenizer("mistral-v3").tokenize_chat(text)
    ran = run("count", *names, "--text", text)
    assert (ran.status, ran.output) == (2, f"{expected.count}\tmistral-v3\n")
    assert "mistral-v1: The chat format has no published layout" in ran.errors
    refused, counted = json.loads(run("count", *names, "--json", "--text", text).output)
    assert (refused["tokens"], counted["tokens"]) == (None, expected.count) and "no published" in refused["error"]
    assert json.loads(run("encode", *names, "--ids", "--json", text).output) == [None, expected.ids]
    with pytest.warns(UserWarning, match="mistral-v1: "):
        assert count(text, ["mistral-v1", "mistral-v3"], chat=True) == [refused, counted]
    ran = run("count", *names, "--text", "[")
    assert (ran.status, ran.output, ran.errors.count("must be JSON")) == (2, "", 1)
