"""`prefix`."""

import json
from itertools import takewhile

import pytest

from tests import needs
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenizers_registry import load
from tokenloupe import prefix
from tokenloupe.prefix_cache import prefix_by_turn, shared_prefix

from .samples import ARGUMENTS, CHAT, TOOL, agent, bfcl_requests, calls, picture, says, shows
from .test_templates import expected_ids

pytestmark = [pytest.mark.xdist_group("templates"), pytest.mark.filterwarnings("ignore::UserWarning")]
EXAMPLE = needs.ROOT / "examples" / "conversation.json"
THANKED = [*agent(ARGUMENTS), says("user", "Thanks")]


def in_common(first, second):
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def test_qwen3_without_thinking_rewrites_each_turn():
    request = json.loads(EXAMPLE.read_text(encoding="utf-8"))
    messages, report = request["messages"], prefix(request, tokenizer=needs.tokenizer("qwen3"), chat=True)
    assert [turn["message"] for turn in report["turns"]] == [2, 4] and not report["ok"]
    for turn in report["turns"]:
        first = expected_ids("qwen3", messages[: turn["message"] + 1], finished=True)[:-1]  # A newline follows the end.
        second = expected_ids("qwen3", messages[: turn["message"] + 2], enable_thinking=False)
        assert (turn["first"], turn["second"], turn["shared"]) == (len(first), len(second), in_common(first, second))
        parting = turn["parting"]
        assert (parting["cause"], parting["message"]) == ("rewritten", turn["message"])
        assert parting["first"]["pieces"][0] == "<think>" and parting["before"].endswith("assistant\n")
        assert parting["second"]["ids"] == second[turn["shared"] :][:8]
    ran = run("prefix", "-t", "qwen3", "--chat", EXAMPLE)
    assert ran.status == 1 and "falls short in 2 of 2 turns" in ran.output and "rewrote an earlier turn" in ran.output


@pytest.mark.parametrize("name", ["llama-3", "gpt-oss", "deepseek-v4", "o200k_base"])
def test_a_format_that_keeps_its_turns_raises_no_alarm(name):
    tokenizer, request = needs.tokenizer(name), {"messages": THANKED, "tools": [TOOL]}
    report = prefix(request, tokenizer=tokenizer, chat=True)
    assert report["ok"] and report["share"] == 1
    sizes = [tokenizer.tokenize_chat(request | {"messages": THANKED[:end]}).count for end in (2, 4, 6, 8)]
    assert [turn["second"] for turn in report["turns"]] == sizes[1:]
    assert all(before < turn["shared"] < turn["second"] for before, turn in zip(sizes, report["turns"], strict=False))


@pytest.mark.parametrize(
    ("name", "oks", "lost"),
    [("gemma-4", [False, False, True], "<|channel>thought"), ("mistral-v3", [False, True, False], "[AVAILABLE_TOOLS]")],
)
def test_other_formats_that_rewrite(name, oks, lost):
    turns = prefix({"messages": THANKED, "tools": [TOOL]}, tokenizer=needs.tokenizer(name), chat=True)["turns"]
    assert [turn["ok"] for turn in turns] == oks
    assert turns[0]["parting"]["first"]["text"].startswith(lost)


def changes():
    one, two, three = bfcl_requests()[0]["tools"][:3]
    first, name = {"messages": CHAT[:2], "tools": [one, two, three]}, two["function"]["name"]
    turned = {"function": dict(reversed(two["function"].items())), "type": "function"}
    edited = two | {"function": two["function"] | {"description": "Other."}}
    longer = first | {"messages": CHAT[:4]}
    dated = [first | {"messages": [says("system", f"It is 2025-05-{day}. Be brief."), CHAT[1]]} for day in (10, 11)]
    return [
        (first, first | {"tools": [one, three, two]}, "tool_order", f"the tool {three['function']['name']}"),
        (first, first | {"tools": [one, turned, three]}, "key_order", f"the tool {name}"),
        (first, first | {"tools": [one, edited, three]}, "tools", f"the tool {name}"),
        (*dated, "date", "message 1 (system)"),
        (first, first | {"date_string": "27 Jul 2024"}, "date", "the template, before message 1"),
        (first, first | {"builtin_tools": ["brave_search"]}, "switch", "the template, before message 1"),
        (longer, first | {"messages": [CHAT[0], CHAT[3]]}, "dropped", "message 2 (user)"),
        (longer, first | {"messages": [*CHAT[:3], says("user", "How?")]}, None, "message 4 (user)"),
        (longer, first, "shorter", "message 3 (assistant)"),
    ]


def test_the_usual_causes_are_named_with_their_place():
    tokenizer = load("Llama 3.1")
    for first, second, cause, where in changes():
        report = prefix(first, second, tokenizer, chat=True)
        ids = [tokenizer.tokenize_chat(each).ids for each in (first, second)]
        assert (report["first"], report["second"], report["shared"]) == (*map(len, ids), in_common(*ids))
        assert (report["parting"]["cause"], report["parting"]["where"]) == (cause, where)


def test_two_requests_of_which_the_template_rewrites_the_first():
    first, second = ({"messages": CHAT[:end], "enable_thinking": False} for end in (2, 4))
    assert prefix(first, second, needs.tokenizer("qwen3"), chat=True)["parting"]["cause"] == "rewritten"
    assert prefix(CHAT[:2], CHAT[:4], needs.tokenizer("qwen3"), chat=True)["ok"]


def test_two_texts_and_the_status(tmp_path):
    for name, text in {"half": "The morning tra", "words": "The morning", "whole": "The morning train"}.items():
        (tmp_path / name).write_text(text)

    def ran(*names):
        return run("prefix", "-t", "llama-3", "--json", *(tmp_path / name for name in names))

    assert ran("words", "whole").json["shared"] == 2
    report = json.loads(ran("half", "whole").output)
    assert (ran("half", "whole").status, report["shared"], report["parting"]["cause"]) == (1, 2, "inside_token")
    assert report["parting"]["second"]["ids"] == publisher("llama-3").encode(" train", False)
    assert ran("half").status == ran("half", "missing").status == 2
    one_turn = run("prefix", "-t", "llama-3", "--chat", "-", input=json.dumps(CHAT[:3]).encode())
    assert one_turn.status == 2 and "no next prompt" in one_turn.errors


def test_requests_are_recognised_without_the_option():
    requests = [json.dumps(CHAT[:2]), json.dumps(CHAT[:4])]
    report = prefix(*requests, "llama-3")
    assert report["ok"] and report == prefix(*requests, "llama-3", chat=True) == prefix(CHAT[:2], CHAT[:4], "llama-3")
    as_text = prefix(*requests, "llama-3", plain_special=True)
    assert not as_text["ok"] and as_text["first"] == len(publisher("llama-3").encode(requests[0], False))


def test_only_the_last_turns_are_checked_by_default():
    chat = json.dumps([says("user", "a"), says("assistant", "b")] * 12 + [says("user", "c")]).encode()
    last, every = (
        run("prefix", "-t", "llama-3", "--chat", "--json", *more, "-", input=chat) for more in ([], ["--all-turns"])
    )
    assert last.json["turns"] == every.json["turns"][4:] and len(every.json["turns"]) == 12
    assert "Only the last 8 of 12 turns" in last.json["verdict"] and "add --all-turns" in last.errors
    assert "Only the last" not in every.json["verdict"] and not every.errors


@pytest.mark.parametrize("write", [dict, json.dumps])
def test_reordered_arguments_are_not_blamed_on_the_template(write):
    tokenizer = needs.tokenizer("llama-3")
    one, other = (
        [says("user", "Hi"), calls(write(order)), says("tool", str(order))]
        for order in ({"a": 1, "b": 2}, {"b": 2, "a": 1})
    )
    assert shared_prefix(*map(tokenizer.tokenize_chat, (one, other)))["parting"]["cause"] == "arguments"


@pytest.mark.parametrize("name", ["gpt-4o", "llama-3"])
def test_another_image_ends_the_shared_prefix(name):
    needs.tokenizer("o200k_base")
    black, grey = ([says("system", "Be brief."), shows(picture(side, side))] for side in (30, 31))
    longer = [*black, says("assistant", "Black."), grey[1]]
    first, same, other = map(load(name).tokenize_chat, (black, longer, grey))
    assert shared_prefix(first, same)["ok"] and shared_prefix(first, same)["first"] == first.count
    assert prefix_by_turn(same)["ok"]
    parting = shared_prefix(first, other)["parting"]
    assert (parting["cause"], parting["where"]) == ("media", "message 2 (image)")
