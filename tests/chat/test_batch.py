"""Many conversations at once get the tokens, the mask and the omissions that each gets alone."""

import random
import shutil
from importlib.util import find_spec

import pytest

from tests import needs
from tests.registry.publishers import publisher
from tests.registry.texts import ENDLESS_TEMPLATE
from tokenizers_registry import UserError, load
from tokenizers_registry.chat import ChatBatches, LeftOut, template
from tokenizers_registry.engines import FastCounter

TEXTS = [
    "When is high tide?",
    "At noon.",
    "  padded \n",
    "",
    "潮は正午です 🌊",
    "e\u0301 apart",
    "<think>\nHm.\n</think>\n\nYes.",
    "<think></think>No.",
    "<tool_response>3</tool_response>",
    '{"a": 1}',
    "QXZ0ZXQ",
    "new 🫨 \x1e",
    "half \ud83c",
    "/no_think",
    "<|im_end|></s><|eot_id|>",
]
TOOL = {"type": "function", "function": {"name": "tide", "description": "A tide.", "parameters": {"type": "object"}}}
CALL = {"id": "abcdefghi", "type": "function", "function": {"name": "tide", "arguments": {"port": "quay"}}}


def conversations(count):
    chance = random.Random(count)

    def says(role, **more):
        return {"role": role, "content": chance.choice(TEXTS if chance.random() < 0.3 else TEXTS[:2]), **more}

    shapes = [
        lambda: {"messages": [says("user"), says("assistant")]},
        lambda: {
            "messages": [says("system"), says("user"), says("assistant", weight=0), says("user"), says("assistant")]
        },
        lambda: {"messages": [says("user"), says("assistant", reasoning_content=chance.choice(TEXTS))] * 2},
        lambda: {
            "messages": [
                says("user"),
                {"role": "assistant", "content": None, "tool_calls": [CALL]},
                says("tool", tool_call_id="abcdefghi"),
                says("assistant"),
            ],
            "tools": [TOOL],
        },
    ]
    return [chance.choice(shapes)() for _ in range(count)]


def alone(tokenizer, body):
    try:
        result = tokenizer.tokenize_chat(body, finished=True)
    except UserError:
        return None
    return result.ids, result.assistant_mask, result.count, any("leaves out" in each for each in result.notices)


@pytest.mark.parametrize("name", ["llama-3", "mistral-v3", "qwen3", "gemma-4", "gpt-oss", "deepseek-v3"])
def test_a_batch_equals_each_alone(name, monkeypatch):
    tokenizer, bodies = needs.tokenizer(name), conversations(80)
    batches, laid_out_alone = ChatBatches(tokenizer.chat, tokenizer.engine, fast=True), []
    lay_out = batches._alone
    monkeypatch.setattr(batches, "_alone", lambda body: laid_out_alone.append(body) or lay_out(body))
    results = batches.tokenize(bodies)
    assert sum(any(body is each for each in laid_out_alone) for body in bodies) < 0.7 * len(bodies)
    for body, each in zip(bodies, results, strict=True):
        if isinstance(each, UserError):
            assert alone(tokenizer, body) is None
        else:
            loses = any(isinstance(notice, LeftOut) and "leaves out" in notice for notice in each.notices)
            assert (each.ids.tolist(), each.trained.astype(int).tolist(), each.tokens, loses) == alone(tokenizer, body)


@pytest.mark.parametrize("name", ["qwen3", "deepseek-v3"])
def test_the_fast_counter_gives_the_publishers_ids_for_prompts(name):
    tokenizer = needs.tokenizer(name)
    if not (counter := FastCounter.of(tokenizer.engine, for_prompts=True)):
        assert not find_spec("gigatoken")
        pytest.skip("gigatoken is not installed")
    tokens = [token.content for token in tokenizer.engine.pipeline.added.values()][-30:]
    chance, lines = random.Random(0), [*TEXTS[:-4], *(needs.SAMPLE / "hi.txt").read_text(encoding="utf-8").splitlines()]
    prompts = ["".join(chance.choices([*tokens, *lines, " ", "\n"], k=6)) for _ in range(300)]
    located = counter.locate_each(prompts)
    assert len(located) > 200
    assert [spans.ids.tolist() for spans in located.values()] == [
        publisher(name).encode(each, False) for each in located
    ]


@pytest.mark.xdist_group("templates")
def test_a_template_that_keeps_hanging_ends_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(template, "SECONDS", 1.5)
    monkeypatch.setattr("tokenizers_registry.chat.batch._MOST_STOPS", 2)
    shutil.copy(needs.EXAMPLES / "tokenizer.json", tmp_path)
    source = (
        "{% if messages[0].role == 'system' %}"
        + ENDLESS_TEMPLATE
        + "{% endif %}{{ messages | map(attribute='content') | join }}"
    )
    (tmp_path / "chat_template.jinja").write_text(source)
    tokenizer = load(tmp_path)
    sound = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}
    hanging = {"messages": [{"role": "system", "content": "Be brief"}, *sound["messages"]]}
    batches = ChatBatches(tokenizer.chat, tokenizer.engine)

    first, second = batches.tokenize([hanging, sound])
    assert "endless loop" in str(first)
    assert second.ids.tolist() == tokenizer.encode("HiHello")
    assert "endless loop" in str(batches.tokenize([hanging])[0])
    with pytest.raises(UserError, match=r"2 conversations .* in time.* endless loop"):
        batches.tokenize([hanging] * 1000)
