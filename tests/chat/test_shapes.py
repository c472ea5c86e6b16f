"""Each provider's body is read as the same request in Chat Completions' shape."""

import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tokenizers_registry import UserError
from tokenizers_registry.chat import as_chat_completions, is_request, read_request

from .bodies import ANTHROPIC, BODIES, GEMINI, OPENAI, RESPONSES, SCHEMA
from .samples import ARGUMENTS, TOOL, says

SNAKE_CASE = json.loads(re.sub(r'"([a-z]+)([A-Z][a-z]+)":', lambda m: f'"{m[1]}_{m[2].lower()}":', json.dumps(GEMINI)))


def read(body, finished=False):
    notices = []
    return read_request(body, finished, notices), notices


@pytest.mark.xdist_group("templates")
@pytest.mark.parametrize("name", ["qwen3", "gpt-oss", "gemma-4"])
def test_every_shape_gives_the_same_prompt(name):
    tokenizer = needs.tokenizer(name)
    expected = tokenizer.tokenize_chat(OPENAI)
    for body in [ANTHROPIC, RESPONSES, GEMINI, SNAKE_CASE]:
        before, result = copy.deepcopy(body), tokenizer.tokenize_chat(body)
        assert (result.ids, body) == (expected.ids, before)
        assert [part[::2] for part in result.parts] == [part[::2] for part in expected.parts]
        assert not any("not counted" in notice for notice in result.notices)
        assert tokenizer.tokenize_chat(as_chat_completions(body, [])).ids == expected.ids


def test_messages_are_numbered_as_in_the_bodys_own_list():
    tokenizer = needs.tokenizer("gpt-oss")
    for body, results in ((ANTHROPIC, [4, 4]), (RESPONSES, [7, 8])):
        result = tokenizer.tokenize_chat(body)
        assert [part.message for part in result.parts if part.kind in ("system", "tool_result")] == [None, *results]
    answered = ANTHROPIC | {"messages": [*ANTHROPIC["messages"], says("assistant", "4 m."), says("user", "Thanks")]}
    assert "reasoning of message 4," in tokenizer.tokenize_chat(answered).notices[-1]


def test_the_bodies_are_what_the_sdks_take():
    from anthropic import types as anthropic
    from google.genai import types as google
    from openai.types import responses
    from pydantic import TypeAdapter

    lists = [
        (anthropic.ContentBlockParam, [each for message in ANTHROPIC["messages"][3:] for each in message["content"]]),
        (anthropic.TextBlockParam, ANTHROPIC["system"]),
        (anthropic.ToolParam, ANTHROPIC["tools"]),
        (responses.ResponseInputItemParam, RESPONSES["input"]),
        (responses.FunctionToolParam, RESPONSES["tools"]),
        (google.Content, SNAKE_CASE["contents"]),
    ]
    for kind, items in lists:
        assert len(TypeAdapter(list[kind]).validate_python(items)) == len(items)
    config = google.GenerateContentConfig(system_instruction="Be brief.", tools=GEMINI["tools"])
    objects = {"model": "any", "contents": [google.Content(**each) for each in GEMINI["contents"]], "config": config}
    assert read(objects)[0][:3] == read(GEMINI)[0][:3]
    blocks = TypeAdapter(list[anthropic.ContentBlock]).validate_python(ANTHROPIC["messages"][3]["content"])
    messages = [*ANTHROPIC["messages"][:3], says("assistant", blocks), ANTHROPIC["messages"][4]]
    assert read(ANTHROPIC | {"messages": messages}) == read(ANTHROPIC)
    items = TypeAdapter(list[responses.ResponseOutputItem]).validate_python(RESPONSES["input"][5:7])
    assert read(RESPONSES | {"input": [*RESPONSES["input"][:5], *items, *RESPONSES["input"][7:]]}) == read(RESPONSES)


@pytest.mark.parametrize("body", [ANTHROPIC["messages"], RESPONSES["input"], GEMINI["contents"]])
def test_a_bare_list_is_told_by_its_items(body):
    assert [each["role"] for each in read(body)[0].messages] == [each["role"] for each in OPENAI["messages"][1:]]


@pytest.mark.parametrize("body", [{"input": "Hi"}, {"contents": "Hi"}, {"contents": [{"text": "Hi"}]}])
def test_a_text_alone_is_the_users(body):
    assert read(body)[0].messages == [says("user", "Hi")]


def test_openais_older_functions():
    call = {"name": "get_tide", "arguments": ARGUMENTS}
    old = [says("assistant", None, function_call=call), says("function", "4", name="get_tide")]
    request, _ = read({"messages": old, "functions": [TOOL["function"]], "function_call": "auto"})
    assert (request.tools, request.switches) == ([TOOL], {})
    assert (request.messages[0]["tool_calls"][0]["function"], request.messages[1]["role"]) == (call, "tool")


@pytest.mark.parametrize(
    "body",
    [
        ANTHROPIC | {"output_config": {"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}}},
        RESPONSES | {"reasoning": {"effort": "low"}, "text": {"format": {"name": "response", "schema": SCHEMA}}},
        GEMINI | {"generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}, "responseJsonSchema": SCHEMA}},
    ],
)
def test_effort_and_format_get_one_name(body):
    format = {"type": "json_schema", "json_schema": {"name": "response", "schema": SCHEMA}}
    assert read(body)[0].switches == {"reasoning_effort": "low", "response_format": format}


def test_anthropics_last_message_of_the_assistant_is_continued():
    body = ANTHROPIC | {"messages": ANTHROPIC["messages"][:2]}
    assert read(body)[0].continues and not read(body, finished=True)[0].continues


@pytest.mark.parametrize(
    ("body", "notice"),
    [
        (ANTHROPIC | {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "tool 'web_search'"),
        ([says("assistant", [{"type": "redacted_thinking", "data": "x"}])], "'redacted_thinking' blocks"),
        (RESPONSES | {"tools": [{"type": "web_search"}]}, "tool 'web_search'"),
        (RESPONSES | {"tools": [{"type": "custom", "name": "patch"}]}, "as a function with one text"),
        (RESPONSES | {"previous_response_id": "resp_1"}, "the real count is higher"),
        ([says("user", "a"), {"type": "reasoning", "summary": [], "encrypted_content": "x"}], "encrypted reasoning"),
        ([{"type": "reasoning", "summary": [{"type": "summary_text", "text": "a"}]}], "only as a summary"),
        (GEMINI | {"tools": [{"google_search": {}}]}, "tool 'googleSearch'"),
        (GEMINI | {"cached_content": "cachedContents/1"}, "the real count is higher"),
    ],
)
def test_what_only_the_provider_can_lay_out_is_named(body, notice):
    assert notice in " ".join(needs.tokenizer("o200k_base").tokenize_chat(body).notices)


def test_requests_are_told_from_other_json():
    assert all(is_request(json.dumps(body, indent=1)) for body in BODIES.values())
    assert not any(map(is_request, ['["role"]', '{"instruction": "Add", "input": "2"}', '{"contents": [1]}', "{", ""]))


@settings(max_examples=400)
@given(st.sampled_from(list(BODIES.values())), st.data())
def test_a_damaged_body_is_read_or_refused_by_name(body, data):
    """Any other exception would be reported as a bug."""
    owner = body = json.loads(json.dumps(body))
    while True:
        key = data.draw(st.sampled_from(list(owner) if isinstance(owner, dict) else range(len(owner))))
        if not (owner[key] and isinstance(owner[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        owner = owner[key]
    owner[key] = data.draw(st.sampled_from([None, 4, True, "", "a", [], [4], [[]], {}, {"a": 1}, [{}]]))
    try:
        assert read(body)[0].messages
    except UserError as error:
        assert str(error).endswith((".", "?"))
