"""Reading a request, whatever the format."""

import json

import pytest
from pydantic import BaseModel

from tests import needs
from tests.terminal import run
from tokenizers_registry import UserError

from .samples import ARGUMENTS, CHAT, TOOL, calls, says

HELLO = [says("user", "Hi"), says("assistant", "Hello")]


class Reply(BaseModel):
    role: str = "assistant"
    content: str = "Hello"
    refusal: None = None
    annotations: list = []


@pytest.mark.parametrize(
    "request_",
    [
        json.dumps({"messages": HELLO, "model": "any", "temperature": 0.2, "max_tokens": 5, "stream": True}),
        {"messages": HELLO, "tools": None, "tool_choice": "auto", "response_format": {"type": "text"}},
        {"messages": HELLO, "tools": "[]"},
        {"messages": HELLO, "stop_sequences": ["a"], "options": {"num_ctx": 9}, "prompt_cache_options": {"ttl": "30m"}},
        {"messages": HELLO, "safe_prompt": False, "continue_final_message": False},
        [HELLO[0], says("assistant", None, refusal="Hello", prefix=False, parsed={"a": 1})],
        [HELLO[0] | {"name": None, "tool_calls": None}, HELLO[1] | {"tool_calls": [], "reasoning_content": ""}],
        [says("user", [{"type": "text", "text": "Hi", "cache_control": {"type": "ephemeral"}}]), HELLO[1]],
        (HELLO[0], Reply()),
    ],
)
def test_what_costs_no_tokens_changes_nothing(request_):
    tokenizer = needs.tokenizer("llama-3")
    result = tokenizer.tokenize_chat(request_)
    assert (result.ids, result.notices) == (tokenizer.tokenize_chat(HELLO).ids, [])


@pytest.mark.parametrize(
    ("keys", "notice"),
    [
        ({"added_next_month": {"text": "a"}}, "'added_next_month' is not counted"),
        ({"tols": [TOOL]}, "'tols' is not counted. Did you mean tools"),
        ({"response_format": {"type": "json_object"}}, "'response_format' is not counted"),
        (
            {"messages": [HELLO[0] | {"nmae": "Ann"}, HELLO[1]]},
            "'nmae' of message 1 is not known, so it is not counted",
        ),
        ({"safe_prompt": True}, "adds a system prompt"),
    ],
)
def test_a_key_that_may_hold_text_is_said_not_to_be_counted(keys, notice):
    tokenizer = needs.tokenizer("llama-3")
    result = tokenizer.tokenize_chat({"messages": HELLO} | keys)
    (said,) = result.notices
    assert result.ids == tokenizer.tokenize_chat(HELLO).ids and notice in said


def test_a_call_may_come_without_its_wrapping():
    tokenizer, flat = needs.tokenizer("llama-3"), {"name": "get_tide", "arguments": ARGUMENTS, "parsed_arguments": {}}
    expected = tokenizer.tokenize_chat([HELLO[0], calls(ARGUMENTS)]).ids
    assert tokenizer.tokenize_chat([HELLO[0], {"role": "assistant", "tool_calls": [flat]}]).ids == expected


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"chat_template_kwargs": {"messages": "a"}}, "has 'messages'"),
        ({"tools": [{"type": "web_search"}]}, "Tool 1 is of the type 'web_search'"),
        ({"tools": [{"type": "function", "function": {}}]}, "Tool 1 needs a name"),
        ({"tools": [{"name": "a", "inputSchema": {"type": "object"}}]}, "Tool 1 has 'inputSchema'"),
        ({"messages": [says("assistant", "a", prefix=True), says("user", "b")]}, 'Message 1 has "prefix"'),
        ({"tools": {"name": "a"}}, '"tools" must be a list'),
        ({"messages": [says("user", [{"type": "hologram"}])]}, "type 'hologram'"),
        ({"messages": [says("user", [{"image": "a"}])]}, 'a part with no "text"'),
        ({"messages": [says("user", 4)]}, "neither text nor a list"),
        ({"messages": [says("user", "a", reasoning="b")]}, "only the assistant"),
        ({"messages": [says("assistant", "a", reasoning="b", thinking="c")]}, "reasoning twice"),
        ({"messages": [calls([1])]}, "neither an object nor its JSON"),
        ({"messages": [calls("[" * 200 + "]" * 200)]}, "nested more than 100 levels"),
        ({"messages": [{"from": "human", "value": "a"}]}, 'needs a "role"'),
        ({"messages": []}, "one or more messages"),
        ({"metadata": {1, 2}}, "it holds a set"),
    ],
)
def test_what_cannot_be_laid_out_is_refused_by_name(request_, cause):
    with pytest.raises(UserError, match=cause):
        needs.tokenizer("llama-3").tokenize_chat({"messages": CHAT[:2]} | request_)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[]\n[]", "line 2.* lengths --chat"), ("```json\n[]", "line 1, column 1, at .```json"), (" ", "is empty")],
)
def test_what_is_not_json_is_refused_with_its_place(text, cause):
    with pytest.raises(UserError, match=cause):
        needs.tokenizer("llama-3").tokenize_chat(text)


def test_a_lone_surrogate_is_replaced_with_a_notice():
    result = needs.tokenizer("llama-3").tokenize_chat('[{"role": "user", "content": "a\\ud83d"}]')
    assert "a\ufffd" in result.text
    assert "lone surrogates" in result.notices[0]


def test_the_terminal_says_where_the_tokens_go():
    arguments = ["encode", "-t", "llama-3", "--chat", "--finished", json.dumps(HELLO)]
    assert run(*arguments).output.endswith(
        "user (#1): 1; assistant (#2): 1; template: 11\nwritten by the assistant: 2\n"
    )
    (result,) = run(*arguments, "--json").json
    assert result["parts"][1] == {"kind": "user", "message": 0, "tokens": 1}
    assert result["assistant_mask"] == [0] * 11 + [1, 1]
    assert "add --chat" in run("encode", "-t", "llama-3", "--finished", "Hi").errors
