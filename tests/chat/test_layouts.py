"""The layouts that are rebuilt in code, each against its template or its publisher's library."""

import json
from functools import cache

import pytest

from tests import needs
from tests.registry.publishers import publisher
from tokenizers_registry import UserError, load

from .bodies import GEMINI, OPENAI, SCHEMA
from .samples import (
    ARGUMENTS,
    CHAT,
    TOOL,
    agent,
    bfcl_requests,
    calls,
    own_parts,
    reference_template,
    rendered,
    says,
    trained,
)

AGENT = agent({"port": "Évora", "days": [1, {"a": None}]})
ASKED = [
    {"messages": each} for each in (CHAT[1:2], CHAT[:4], [says("system", " a\n"), says("user", "\nb <|eot_id|> ")])
]
WITH_TOOLS = [
    {"messages": AGENT[:-1], "tools": [TOOL, {"name": "flat"}]},
    {"messages": AGENT[1:], "tools": [TOOL], "finished": True},
    {"messages": [*AGENT[:-2], says("tool", {"m": 4})], "tools": [TOOL], "tools_in_user_message": False},
    {"messages": CHAT, "tools": [TOOL], "continue_final_message": True},
]
LLAMAS = {
    "Llama-3.1-8B-Instruct": "meta-llama-Llama-3.1-8B-Instruct",
    "llama 3.2": "meta-llama-Llama-3.2-3B-Instruct",
    "Llama-3.3-70B-Instruct": "meta-llama-Llama-3.3-70B-Instruct",
}
FORMAT = {"type": "json_schema", "json_schema": {"name": "tide", "description": "A tide.", "schema": SCHEMA}}


def laid_out(tokenizer, request):
    keys = {key: value for key, value in request.items() if key != "finished"}
    return tokenizer.tokenize_chat(keys, finished=request.get("finished", False))


@pytest.mark.parametrize("model", LLAMAS)
def test_a_llama_named_by_its_model_has_its_hub_template(model):
    built_in = [CHAT[3], calls({"query": "tide"}), says("tool", "4")]
    others = [
        {"messages": built_in, "builtin_tools": ["get_tide", "code_interpreter"], "date_string": "1 May 2025"},
        {"messages": built_in, "builtin_tools": ["brave_search"]},
        {"messages": CHAT[:2], "tools": []},
    ]

    def publishers_ids(request):
        expected = rendered(reference_template(LLAMAS[model]), bos_token="<|begin_of_text|>", **request)
        return publisher("llama-3").encode(expected, False)

    for request in [*ASKED, *WITH_TOOLS, *others, *bfcl_requests()[::20]]:
        # Llama 3.2's prompt holds today's date, and midnight may fall between any two of these three renderings.
        before, ours = publishers_ids(request), laid_out(load(model), request).ids
        assert ours == before or ours == publishers_ids(request)


@pytest.mark.parametrize("name", ["llama-3", "llama-4"])
def test_a_plain_llama_takes_tools_with_a_notice(name):
    from transformers.models.llama4.processing_llama4 import chat_template

    template = chat_template if name == "llama-4" else reference_template(LLAMAS["Llama-3.1-8B-Instruct"])
    for request in WITH_TOOLS:
        messages = [each | {"content": each["content"] or ""} for each in request["messages"]]
        expected = rendered(template, bos_token="<|begin_of_text|>", **request | {"messages": messages})
        result = laid_out(load(name), request)
        assert result.ids == publisher(name).encode(expected, False)
        assert "has no layout for tools, so this is" in result.notices[0]
    result = laid_out(load(name), WITH_TOOLS[1])
    kinds = [kind for kind, _, _ in own_parts(result) if kind != "tools"]
    assert kinds == ["user", "assistant", "user", "tool_call", "tool_result", "assistant"]
    assert "Évora" in trained(result)[1] and len(trained(result)) == 3


def test_llama_refuses_parallel_calls_as_its_template_does():
    with pytest.raises(UserError, match="one tool call in a message"):
        load("Llama 3.1").tokenize_chat(OPENAI)


@pytest.mark.parametrize("switches", [{}, {"thinking": True}, {"enable_thinking": True, "reasoning_effort": "max"}])
def test_deepseek_v4(switches):
    tokenizer, template = needs.tokenizer("deepseek-v4"), reference_template("deepseek-ai-DeepSeek-V4")
    thought = [CHAT[1], CHAT[2] | {"reasoning_content": "Greet."}, CHAT[3], CHAT[3], says("system", "Later.")]
    requests = [
        *ASKED,
        *WITH_TOOLS[1::2],
        {"messages": [*AGENT[:4], calls({}), AGENT[5], AGENT[5]], "tools": [TOOL], "response_format": FORMAT},
        {"messages": thought, "response_format": {"type": "json_object"}},
        {"messages": thought, "drop_thinking": False},
    ]
    # transformers has no such filter, and refuses to compile a template that names it.
    template = template.replace("| from_json", "")
    for request in requests:
        expected = rendered(template, bos_token="<｜begin▁of▁sentence｜>", **request | switches)
        assert laid_out(tokenizer, request | switches).ids == publisher("deepseek-v4").encode(expected, False)
    assert trained(tokenizer.tokenize_chat(CHAT, finished=True))[0] == "Hello.<｜end▁of▁sentence｜>"


def test_gpt_oss_drops_the_reasoning_of_every_finished_turn():
    turn = [CHAT[3], says("assistant", "So.", thinking="Think at length.")]
    result = needs.tokenizer("gpt-oss").tokenize_chat([*turn * 3, CHAT[3]])
    expected = rendered(reference_template("openai-gpt-oss-120b"), [*turn * 3, CHAT[3]])
    assert result.text.partition("<|end|>")[2] == expected.partition("<|end|>")[2]
    assert "reasoning of messages 2, 4 and 6" in result.notices[0]
    waiting = [*turn, CHAT[3], calls(ARGUMENTS, thinking="Look it up."), says("tool", "4")]
    text = needs.tokenizer("gpt-oss").tokenize_chat(waiting).text
    assert "Look it up." in text and "at length" not in text


@pytest.mark.parametrize(
    ("request_", "before"),
    [({"messages": CHAT[1:2]}, "developer<|message|>"), ({"messages": CHAT[:2], "tools": [TOOL]}, "functions\n\n")],
)
def test_a_response_format_ends_harmonys_developer_message(request_, before):
    """The text is that of the format's guide."""
    result = needs.tokenizer("gpt-oss").tokenize_chat(request_ | {"response_format": FORMAT})
    schema = json.dumps(SCHEMA, ensure_ascii=False, separators=(",", ":"))
    assert f"{before}# Response Formats\n\n## tide\n\n// A tide.\n{schema}<|end|><|start|>user" in result.text
    assert (result.ids, result.notices) == (publisher("gpt-oss").encode(result.text, False), [])
    assert any(kind == "system" and schema in text for kind, _, text in own_parts(result))
    free = needs.tokenizer("gpt-oss").tokenize_chat(request_ | {"response_format": {"type": "json_object"}})
    assert "'response_format' is not counted" in free.notices[0]


@pytest.mark.parametrize("name", ["llama-3", "llama-4", "gemma-3", "gemma-4", "gpt-oss", "deepseek-v4", "mistral-v3"])
def test_every_format_goes_on_with_the_last_message(name):
    tokenizer = needs.tokenizer(name)
    result = tokenizer.tokenize_chat({"messages": CHAT, "continue_final_message": True})
    assert result.text.endswith("It is 4 m.") and not result.notices
    assert result.ids == tokenizer.tokenize_chat(CHAT, finished=True).ids[: len(result)]


@cache
def googles_counter():
    """The SDK's own, on the catalog's copy of the file that it would download."""
    import sentencepiece
    from google.genai.local_tokenizer import LocalTokenizer

    counter = LocalTokenizer.__new__(LocalTokenizer)
    counter._tokenizer = sentencepiece.SentencePieceProcessor(str(needs.tokenizer("gemma-3").source.path))
    return counter


@pytest.mark.filterwarnings("ignore:The SDK's local tokenizer", "ignore:.*shares the vocabulary")
def test_gemini_is_estimated_as_googles_sdk_does():
    result = {"name": "a", "response": {"rows": [{"é": 'x\n"y" <table>'}, 4, None], "ok": True}}
    bodies = [GEMINI, {"contents": [{"role": "user", "parts": [{"functionResponse": result}, {"text": " b "}]}]}]
    for request in bfcl_requests()[::8]:
        functions = json.loads(
            json.dumps([tool["function"] for tool in request["tools"]]).replace('"optional"', '"title"')
        )
        if "title" not in json.dumps(functions):
            bodies.append({"contents": "Hi", "tools": [{"function_declarations": functions}]})
    bodies.append({"contents": "Hi", "generationConfig": {"responseSchema": SCHEMA}})
    assert len(bodies) > 6
    for body in bodies:
        config = {key: value for key, value in body.items() if key != "contents"}
        expected = googles_counter().count_tokens(body["contents"], config=config).total_tokens
        ours = load("gemini-2.5-flash").tokenize_chat(body)
        assert ours.count == ours.to_dict()["estimated_count"] == expected
        assert "An estimate, as Google's SDK" in ours.notices[-1] and ours.is_too_low
    kinds = {kind for kind, _, _ in own_parts(load("gemini-2.5-flash").tokenize_chat(GEMINI))}
    assert kinds == {"tools", "system", "user", "assistant", "tool_call", "tool_result"}
