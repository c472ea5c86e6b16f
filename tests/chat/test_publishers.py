"""The layouts that publishers give as code or as a rule, each against that code or rule."""

import json
import os
import re
import shutil
import sys
from unittest import mock

import pytest

from tests import needs
from tests.registry.publishers import mistral_tokenizer, publisher
from tokenizers_registry import UserError, load

from .samples import ARGUMENTS, CHAT, TOOL, agent, bfcl_requests, own_parts, says, trained

AS_TEXT = json.dumps(ARGUMENTS)


@pytest.mark.parametrize("name", ["mistral-v3", "mistral-v7", "mistral-tekken"])
def test_mistral(name):
    from mistral_common.protocol.instruct.request import ChatCompletionRequest

    ours = needs.tokenizer(name)
    theirs = mistral_tokenizer(ours.source.path)
    for request in [{"messages": agent(AS_TEXT)[:-1], "tools": [TOOL]}, *bfcl_requests()[::10]]:
        expected = theirs.encode_chat_completion(ChatCompletionRequest.from_openai(**request)).tokens
        result = ours.tokenize_chat(request)
        assert (result.ids, result.notices) == (expected, [])
        assert {"tools", "user"} <= {kind for kind, _, _ in own_parts(result)}


def test_a_finished_conversation_under_mistral():
    from mistral_common.protocol.instruct.request import ChatCompletionRequest
    from mistral_common.protocol.instruct.validator import ValidationMode
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    ours, request = needs.tokenizer("mistral-v3"), {"messages": agent(ARGUMENTS), "tools": [TOOL]}
    theirs = MistralTokenizer.from_file(ours.source.path, mode=ValidationMode.finetuning)
    result = ours.tokenize_chat(request, finished=True)
    assert result.ids == theirs.encode_chat_completion(ChatCompletionRequest.from_openai(**request)).tokens
    call = f'[TOOL_CALLS] [{{"name": "get_tide", "arguments": {AS_TEXT}, "id": "abc123XYZ"}}]</s>'
    assert trained(result) == [" Hello.</s>", call, " It is 4 m.</s>"]


def test_mistral_is_given_call_ids_that_it_takes():
    result = needs.tokenizer("mistral-v3").tokenize_chat(agent(AS_TEXT, "call_of_openai"), finished=True)
    assert "call_of_openai" not in result.text
    assert "ids were replaced" in result.notices[0]


def test_mistral_is_given_ids_where_calls_and_results_have_none():
    both = [{"name": "get_tide", "arguments": ARGUMENTS}, {"name": "get_wind", "arguments": {}}]
    results = [says("tool", "gale", name="get_wind"), says("tool", {"m": 4})]
    result = needs.tokenizer("mistral-v3").tokenize_chat([CHAT[3], says("assistant", None, tool_calls=both), *results])
    tide, wind, *answered = re.findall(r'id": "(\w{9})"', result.text)
    assert tide != wind and sorted(answered) == sorted([tide, wind])
    assert f'"gale", "call_id": "{wind}"' in result.text and "made up" in result.notices[0]


def test_mistrals_prefix():
    from mistral_common.protocol.instruct.request import ChatCompletionRequest

    ours, messages = needs.tokenizer("mistral-v3"), [CHAT[3], CHAT[4] | {"prefix": True}]
    expected = mistral_tokenizer(ours.source.path).encode_chat_completion(ChatCompletionRequest(messages=messages))
    assert ours.tokenize_chat(messages).ids == expected.tokens


@pytest.mark.parametrize("name", ["llama-3", "llama-4"])
def test_llama_with_tool_calls(name):
    from llama_models.datatypes import RawMessage, ToolCall

    # Llama 4's code needs these only for images.
    with mock.patch.dict(sys.modules, dict.fromkeys(["torch", "llama_models.llama4.preprocess"], mock.MagicMock())):
        package = f"llama_models.{name.replace('-', '')}"
        tokenizer = pytest.importorskip(f"{package}.tokenizer").Tokenizer.get_instance()
        theirs = __import__(f"{package}.chat_format", fromlist=["ChatFormat"]).ChatFormat(tokenizer)
    call = ToolCall(call_id="a", tool_name="get_tide", arguments=ARGUMENTS)
    dialog = [
        RawMessage(role=each["role"], content=each["content"] or "", tool_calls=[call] * ("tool_calls" in each))
        for each in agent(AS_TEXT)
    ]
    expected, ours = theirs.encode_dialog_prompt(dialog).tokens, needs.tokenizer(name)
    assert ours.tokenize_chat(agent(AS_TEXT)).ids == expected
    finished = ours.tokenize_chat(agent(ARGUMENTS), finished=True)
    assert finished.ids == expected[:-4]
    assert trained(finished)[0] == {"llama-3": "Hello.<|eot_id|>", "llama-4": "Hello.<|eot|>"}[name]


@pytest.fixture(scope="module")
def harmony(tmp_path_factory):
    import openai_harmony

    folder = tmp_path_factory.mktemp("harmony")
    shutil.copy(needs.tokenizer("gpt-oss").source.path, folder / "o200k_base.tiktoken")
    with mock.patch.dict(os.environ, TIKTOKEN_ENCODINGS_BASE=str(folder)):
        return openai_harmony.load_harmony_encoding("HarmonyGptOss")


def harmony_opening(tools, instructions=None, effort="Medium"):
    from openai_harmony import DeveloperContent, Message, Role, SystemContent, ToolDescription

    functions = [ToolDescription.new(**tool["function"]) for tool in tools]
    developer = DeveloperContent(instructions=instructions).with_function_tools(functions)
    return [
        Message.from_role_and_content(Role.SYSTEM, SystemContent(reasoning_effort=effort)),
        Message.from_role_and_content(Role.DEVELOPER, developer),
    ]


def test_every_schema_of_bfcl_under_gpt_oss(harmony):
    from openai_harmony import Conversation, Message, Role

    for request in bfcl_requests():
        question = Message.from_role_and_content(Role.USER, request["messages"][0]["content"])
        conversation = Conversation.from_messages([*harmony_opening(request["tools"]), question])
        result = needs.tokenizer("gpt-oss").tokenize_chat(request)
        assert result.ids == harmony.render_conversation_for_completion(conversation, Role.ASSISTANT)
    assert "TIKTOKEN_ENCODINGS_BASE" not in os.environ


def test_an_agent_under_gpt_oss(harmony):
    from openai_harmony import Author, Conversation, Message, RenderConversationConfig, Role

    def assistant(channel, text):
        return Message.from_role_and_content(Role.ASSISTANT, text).with_channel(channel)

    answer = Message.from_author_and_content(Author.new(Role.TOOL, "functions.get_tide"), '{"m": 4}')
    theirs = [
        *harmony_opening([TOOL], "Be brief.", "High"),
        Message.from_role_and_content(Role.USER, "Tide in Brest?"),
        assistant("analysis", "Ask."),
        assistant("commentary", AS_TEXT).with_recipient("functions.get_tide").with_content_type("<|constrain|>json"),
        answer.with_channel("commentary").with_recipient("assistant"),
        assistant("final", "It is 4 m."),
    ]
    _, _, _, question, call, *rest = agent(AS_TEXT)
    messages = [says("developer", "Be brief."), question, call | {"reasoning": "Ask."}, *rest]
    ours, request = needs.tokenizer("gpt-oss"), {"tools": [TOOL], "reasoning_effort": "high"}
    expected = harmony.render_conversation_for_completion(Conversation.from_messages(theirs[:-1]), Role.ASSISTANT)
    assert ours.tokenize_chat(request | {"messages": messages[:-1]}).ids == expected
    result = ours.tokenize_chat(request | {"messages": messages}, finished=True)
    with_reasoning = RenderConversationConfig(auto_drop_analysis=False)
    assert result.ids == harmony.render_conversation_for_training(Conversation.from_messages(theirs), with_reasoning)
    assert trained(result)[0].endswith(f"{AS_TEXT}<|call|>")
    assert trained(result)[1] == "<|channel|>final<|message|>It is 4 m.<|return|>"
    assert not result.notices


@pytest.mark.parametrize(("name", "for_a_tool"), [("o200k_base", 7), ("cl100k_base", 10)])
def test_openai_counts_tools_by_its_published_rule(name, for_a_tool):
    texts = ["get_tide:Get the tide", "port:string:A port, such as Évora", "unit:string:Of height", "m", "ft"]
    texts += ["system", "Be brief.", "user", "user 깰"]
    tools = for_a_tool + 3 + 2 * 3 + (-3 + 2 * 3) + 12  # Its parameters, each of the two, the enum, and the end.
    count = sum(len(publisher(name).encode(text, True)) for text in texts) + tools + 2 * 3 + 3
    result = needs.tokenizer(name).tokenize_chat({"messages": CHAT[:2], "tools": [TOOL]})
    assert result.count == result.to_dict()["estimated_count"] == count
    assert "estimate" in result.notices[0]
    assert [kind for kind, _, _ in own_parts(result)] == ["tools", "system", "user"]


def test_openais_estimate_is_readable_and_a_finished_one_has_no_reply():
    tokenizer, messages = needs.tokenizer("o200k_base"), [CHAT[0], says("user", "Why?", name="ann"), CHAT[2]]
    result = tokenizer.tokenize_chat(messages, finished=True)
    assert result.text == "system\nBe brief.\n\nuser ann\nWhy?\n\nassistant\nHello.\n\n"
    texts = ["system", "Be brief.", "user", "ann", "Why?", "assistant", "Hello."]
    assert result.ids == [id for text in texts for id in publisher("o200k_base").encode(text, True)]
    assert (result.overhead, tokenizer.tokenize_chat(messages).overhead) == (10, 13)
    assert trained(result) == ["Hello."]


def test_openais_estimate_says_what_its_rule_does_not_cover():
    nested = {"name": "a", "parameters": {"properties": {"b": {"items": {"properties": {"c": {}}}}}}}
    _, inner, calls = (
        needs.tokenizer("o200k_base").tokenize_chat({"messages": agent(AS_TEXT), "tools": [nested]}).notices
    )
    assert "not those inside them" in inner and "does not cover tool calls" in calls


QUOTE = '<|"|>'
GEMMA_4_AGENT = (
    "<|turn>system\nBe brief.<|tool>declaration:get_tide{description:'Get the tide.',parameters:{properties:{"
    "port:{description:'A port, such as Évora.',type:'STRING'},unit:{description:'Of height',enum:['m','ft'],"
    "type:'STRING'}},required:['port'],type:'OBJECT'}}<tool|><turn|>\n<|turn>user\nuser 깰<turn|>\n"
    "<|turn>model\nHello.<turn|>\n<|turn>user\nTide in Brest?<turn|>\n<|turn>model\n"
    "<|tool_call>call:get_tide{port:'Brest'}<tool_call|><|tool_response>response:get_tide{value:'{\"m\": 4}'}"
    "<tool_response|>It is 4 m.<turn|>\n"
).replace("'", QUOTE)


@pytest.mark.parametrize(
    ("name", "request_", "text"),
    [
        (
            "gemma-3",
            {"messages": CHAT[:4]},
            "<start_of_turn>user\nBe brief.\n\nuser 깰<end_of_turn>\n<start_of_turn>model\nHello.<end_of_turn>\n"
            "<start_of_turn>user\nWhy?<end_of_turn>\n<start_of_turn>model\n",
        ),
        ("gemma-4", {"messages": CHAT[3:4]}, "<|turn>user\nWhy?<turn|>\n<|turn>model\n<|channel>thought\n<channel|>"),
        (
            "gemma-4",
            {"messages": CHAT[3:4], "enable_thinking": True},
            "<|turn>system\n<|think|>\n<turn|>\n<|turn>user\nWhy?<turn|>\n<|turn>model\n",
        ),
        ("gemma-4", {"messages": agent(AS_TEXT), "tools": [TOOL], "add_generation_prompt": False}, GEMMA_4_AGENT),
    ],
)
def test_gemma(name, request_, text):
    """The texts are what Google's templates give."""
    assert needs.tokenizer(name).tokenize_chat(request_).ids == [2, *publisher(name).encode(text, False)]


def test_the_smallest_gemma_4_models_prompt_no_empty_thought():
    needs.tokenizer("gemma-4")
    assert load("Gemma 4 E2B").tokenize_chat(CHAT[3:4]).text.endswith("<turn|>\n<|turn>model\n")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (says("assistant", "<think>\nSo.\n</think>\n\nLeft."), "<think>\nSo.\n</think>\n\nLeft.<turn|>"),
        (says("assistant", "Left.", reasoning="So."), "<|channel>thought\nSo.\n<channel|>Left.<turn|>"),
    ],
)
def test_gemma_4_is_trained_on_the_start_of_its_thought(reply, expected):
    assert trained(needs.tokenizer("gemma-4").tokenize_chat([CHAT[3], reply], finished=True)) == [expected]


def test_gemma_4_is_not_trained_on_the_results_inside_its_turn():
    result = needs.tokenizer("gemma-4").tokenize_chat(agent(ARGUMENTS), finished=True)
    call = f"<|tool_call>call:get_tide{{port:{QUOTE}Brest{QUOTE}}}<tool_call|><|tool_response>"
    assert trained(result) == ["Hello.<turn|>", call, "It is 4 m.<turn|>"]


@pytest.mark.parametrize(
    ("name", "request_", "cause"),
    [
        ("mistral-v1", {"tools": [TOOL]}, "mistral-v1: .* no published layout for tools"),
        ("gemma-3", {"tools": [TOOL]}, "no published layout for tools"),
        ("gemma-3", {"messages": CHAT[2:]}, "to alternate"),
        ("llama-3", {"messages": agent("not JSON")}, "arguments as a JSON object"),
        ("mistral-v3", {"messages": CHAT}, "as finished"),
        ("gpt-oss", {"reasoning_effort": "utmost"}, "no reasoning_effort 'utmost'"),
        ("gpt-oss", {"messages": [says("tool", "4")]}, "answers no call"),
    ],
)
def test_what_a_publisher_has_no_layout_for_is_refused(name, request_, cause):
    with pytest.raises(UserError, match=cause):
        needs.tokenizer(name).tokenize_chat({"messages": CHAT[:2]} | request_)
