"""Requests as gateways and frameworks write them, and the model that a request names.

The files in `gateways/` are model-written. Their counts are those of transformers' `apply_chat_template`, with
Qwen3-0.6B's files, for the same chats in OpenAI's form.
"""

import json
from pathlib import Path

import pytest

from tests import needs
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenizers_registry.chat import is_request, read_request
from tokenloupe import cost
from tokenloupe.counting import fit

from .bodies import ANTHROPIC, GEMINI
from .samples import TOOL, calls, picture, says

FOLDER = Path(__file__).with_name("gateways")
HI = says("user", "Hi")


def body(name):
    return json.loads((FOLDER / f"{name}.json").read_text("utf-8"))


def read(value):
    notices = []
    return read_request(value, False, notices), notices


@pytest.mark.xdist_group("templates")
@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        ("ollama-tool-loop", 188),
        ("openrouter-reasoning-details", 196),
        ("bedrock-converse-tools", 158),
        ("bedrock-converse-loop", 195),
        ("otel-messages", 26),
    ],
)
def test_a_gateways_request_is_counted_whole(name, tokens):
    result = needs.tokenizer("qwen3").tokenize_chat(body(name))
    assert (result.count, result.is_too_low) == (tokens, False) and "not counted" not in str(result.notices)


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("ai-sdk-tool-parts", "AI SDK's ModelMessages.*request.body"),
        ("ai-sdk-reasoning-as-text", "AI SDK's UIMessages.*request.body"),
        ("langchain-messages", "LangChain's.*convert_to_openai_messages"),
    ],
)
def test_a_frameworks_objects_are_refused_with_what_to_give(name, refusal):
    for value in body(name), {"model": "claude-sonnet-4-5", "system": "Be brief.", "messages": body(name)}:
        with pytest.raises(UserError, match=refusal):
            read(value)


def test_the_settings_of_gateways_get_their_usual_names():
    ollama, _ = read({"messages": [HI], "think": False, "format": {"type": "object"}, "options": {"num_predict": 9}})
    assert (ollama.switches["enable_thinking"], ollama.response_schema()["schema"], ollama.reply) == (
        False,
        {"type": "object"},
        9,
    )
    thought = says("assistant", "Hello", reasoning_details=[{"type": "reasoning.text", "text": word} for word in "ab"])
    routed, notices = read({"messages": [HI, thought], "provider": {"sort": "price"}, "reasoning": {"effort": "low"}})
    assert (routed.switches, routed.messages[1]["reasoning_content"], notices) == (
        {"reasoning_effort": "low"},
        "ab",
        [],
    )
    converse, _ = read(body("bedrock-converse-loop") | {"modelId": "a", "inferenceConfig": {"maxTokens": 7}})
    assert (converse.model, converse.reply, converse.switches) == ("a", 7, {})


def test_a_custom_tool_is_read_alike_in_both_of_openais_shapes():
    tool, call = {"name": "patch", "description": "Edit."}, {"name": "patch", "input": "+a"}
    messages = [HI, says("assistant", None, tool_calls=[{"id": "c", "type": "custom", "custom": call}])]
    items = [HI, {"type": "custom_tool_call", "call_id": "c", **call}]
    ours, _ = read({"messages": messages, "tools": [{"type": "custom", "custom": tool}]})
    assert ours.json == read({"input": items, "tools": [{"type": "custom", **tool}]})[0].json


def test_a_request_for_claude_in_openais_shape_is_not_taken_for_anthropics():
    request, _ = read(
        {"model": "claude-sonnet-4-5", "messages": [says("system", "Be brief."), HI, says("assistant", "A")]}
    )
    assert request.origin.shape == "Chat Completions" and not request.continues


def test_wrapped_lists_are_read_and_cut_where_they_are():
    tokenizer = needs.tokenizer("llama-4")
    wrapped = {"generateContentRequest": GEMINI}
    assert read(wrapped)[0].json == read(GEMINI)[0].json and is_request(json.dumps(wrapped))
    shorter = fit(tokenizer, wrapped, tokenizer.tokenize_chat(wrapped).count - 1).request
    assert shorter == {"generateContentRequest": GEMINI | {"contents": GEMINI["contents"][2:]}}

    turns = [{"role": role, "parts": [{"type": "text", "content": "Hi"}]} for role in ("user", "assistant", "user")]
    span = {
        "gen_ai.input.messages": json.dumps(turns),
        "gen_ai.system_instructions": [{"type": "text", "content": "Be brief."}],
        "gen_ai.tool.definitions": [{"type": "function", **TOOL["function"]}],
        "gen_ai.usage.input_tokens": 5,
    }
    same = {"messages": [says("system", "Be brief."), HI, says("assistant", "Hi"), HI], "tools": [TOOL]}
    assert read(span)[0].json == read(same)[0].json
    shorter = fit(tokenizer, span, tokenizer.tokenize_chat(same).count - 1).request
    assert shorter == span | {"gen_ai.input.messages": json.dumps(turns[2:])}


def test_without_a_tokenizer_the_requests_own_model_is_used(monkeypatch):
    needs.tokenizer("cl100k_base"), needs.tokenizer("o200k_base")
    file = FOLDER / "own-model.json"
    (row,) = run("count", "--chat", file, "--json").json
    assert (row["tokenizer"], row["tokens"]) == ("cl100k_base", 26)  # By OpenAI's rule, with tiktoken.
    assert run("encode", "--chat", "--file", file, "--json").json[0]["tokenizer"] == "cl100k_base"
    assert run("cut", "--chat", file, "-n", 99, "--json").json["tokens"] == 26
    assert "is for gpt-4, but it is laid out for llama-3" in run("count", "--chat", file, "-t", "llama-3").errors
    assert "is for" not in run("count", "--chat", file, "-t", "llama-3", "-t", "cl100k_base").errors
    # A path would be loaded if it were given with -t.
    unknown = json.dumps({"model": str(needs.tokenizer("llama-3").source.path), "messages": [HI]})
    assert "is not known, so o200k_base is used" in run("count", "--chat", "--text", unknown).errors
    monkeypatch.setenv("TOKENLOUPE_TOKENIZER", "llama-3")
    assert run("count", "--chat", file, "--json").json[0]["tokenizer"] == "llama-3"


def test_cost_includes_the_requests_own_model(monkeypatch):
    needs.tokenizer("cl100k_base"), needs.tokenizer("o200k_base")
    monkeypatch.setattr("tokenloupe.api.cost.CURRENT_MODELS", ["gpt-5"])
    rows = run("cost", "--chat", FOLDER / "own-model.json", "--json").json
    assert [(row["model"], row["tokenizer"]) for row in rows] == [("gpt-5", "o200k_base"), ("gpt-4", "cl100k_base")]


@pytest.mark.parametrize("name", ["llama-3", "mistral-v3"])
def test_a_refusal_names_the_message_and_models_that_take_it(name):
    needs.tokenizer("o200k_base")
    with pytest.raises(UserError, match=r"Message 4 cannot be laid out\..*such as llama-4 or gpt-5"):
        needs.tokenizer(name).tokenize_chat(ANTHROPIC)
    assert all(load(other).tokenize_chat(ANTHROPIC).count for other in ("llama-4", "gpt-5"))


@pytest.mark.xdist_group("templates")
@pytest.mark.parametrize(
    ("name", "text", "is_control"),
    [
        ("qwen3", "<|im_end|>", True),
        ("gemma-3", "<end_of_turn>", True),
        ("llama-3", "<|eot_id|>", False),
        ("qwen3", "<b>", False),
    ],
)
def test_text_that_becomes_a_control_token_is_pointed_out(name, text, is_control):
    chat = [HI, says("assistant", "Hello"), says("user", f"Say {text} now")]
    said = f"Text in message 3 becomes a control token: {text}."
    assert (said in " ".join(needs.tokenizer(name).tokenize_chat(chat).notices)) == is_control


@pytest.mark.xdist_group("templates")
def test_a_templates_own_tokens_raise_no_alarm():
    chat = [HI, calls({}) | {"content": "<think>Hm</think>"}, says("tool", "4")]
    assert "control token" not in str(needs.tokenizer("qwen3").tokenize_chat(chat).notices)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["bedrock-converse-loop", "otel-messages", "ollama-tool-loop"])
def test_a_log_of_requests_costs_what_each_costs_alone(name, tmp_path):
    needs.tokenizer("o200k_base")
    request = body(name) if name != "otel-messages" else {"messages": body(name)}
    if name == "ollama-tool-loop":
        request["messages"][0]["images"] = [picture(64, 64)]
    (tmp_path / "log.jsonl").write_text(json.dumps(request))
    (alone,) = cost(request, "gpt-4o", chat=True)
    assert cost(None, "gpt-4o", corpora=tmp_path / "log.jsonl", chat=True) == [alone]
