"""A small input must not grow into a huge one, or keep many copies of itself in memory."""

import json
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest import mock

import pytest
import tokenizers

from tests import needs
from tests.chat.samples import TOOL, calls, peak_memory, says
from tokenizers_registry import UserError
from tokenizers_registry.chat import Prompt, read_request, regions, texts_of
from tokenizers_registry.chat.laying_out import _best_attempt
from tokenizers_registry.sources import Source
from tokenizers_registry.system import Worker, on_behalf_of
from tokenloupe.agents import tools
from tokenloupe.api.caller import Caller
from tokenloupe.comparison.report import _stretches
from tokenloupe.model_input import tokenized
from tokenloupe.ui import calls as _  # noqa: F401
from tokenloupe.ui.server.declaring import CALLS, checked_size
from tokenloupe.ui.server.limits import PUBLIC
from tokenloupe.vocabulary.size_limit import try_loading


def test_a_huge_name_is_not_repeated_for_many_results():
    caller = {"role": "assistant", "tool_calls": [{"name": "f" * 10_000, "id": "1"}]}
    chat = [says("user", "Hi"), caller, *[says("tool", "4 m", tool_call_id="1")] * 200]
    with pytest.raises(UserError, match="would add 2,000,000 characters"):
        read_request(chat, False, [])


def test_tools_are_refused_only_if_indentation_would_swamp_them():
    deep = json.loads("[" * 90 + "0," * 500 + "0" + "]" * 90)
    body = {"messages": [says("user", "Hi")], "tools": [{"name": "f", "parameters": {"default": deep}}] * 20}
    with pytest.raises(UserError, match="Flatten their schemas"):
        read_request(body, False, [])
    assert read_request(body | {"tools": [TOOL] * 4000}, False, []).tools == [TOOL] * 4000


def test_trying_many_forms_of_a_request_takes_little_more_memory_than_trying_one():
    def render(request):
        """Write the last message alone, so that every form of a longer chat has a fault."""
        return Prompt("".join(texts_of(request.messages[-1])))

    def peak(messages):
        request = read_request([*messages, says("user", "a" * 100_000)], False, [])
        return peak_memory(lambda: _best_attempt(render, request))

    assert peak([says("developer", "Hi"), says("user", "Hi"), calls({}, id="1")]) < 3 * peak([])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_a_visitors_worker_cannot_take_all_the_memory(monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_MEMORY", "8GB")
    with on_behalf_of("a visitor"), closing(Worker()) as worker:
        with pytest.raises(UserError, match="ran out of time or memory"):
            worker.call(eval, "len(bytes(4 * 2**30))")
        assert worker.call(eval, "len(bytes(2 * 2**30))") == 2 * 2**30


def test_ids_may_not_stand_for_a_huge_text():
    tokenizer = needs.tokenizer("llama-3")
    (spaces,) = tokenizer.encode(" " * 128)
    assert tokenized(tokenizer, f"{spaces} " * 1000, "ids").text == " " * 128_000
    with pytest.raises(UserError, match="stand for 2,560,000 bytes"):
        tokenized(tokenizer, f"{spaces} " * 20_000, "ids")
    with pytest.raises(UserError, match="stand for 2,560,000 bytes"):
        tools.decode(Caller(), [spaces] * 20_000, "llama-3")
    assert tools.decode(Caller(), f"{spaces}", "llama-3") == {"text": " " * 128}


def test_a_text_may_not_grow_far_beyond_the_limit_when_it_is_normalized():
    def size(text):
        return checked_size(CALLS["pane"].parameters(tokenizer="t5", input={"text": text}), PUBLIC)

    assert size("Well…" * 200_000) == 1_000_000
    with pytest.raises(UserError, match="expands this text to more than 2,000,000 characters"):
        size("\ufdfa" * 200_000)


def test_a_strangers_tokenizer_may_not_have_a_huge_entry(tmp_path):
    def source(entry):
        path = tmp_path / "tokenizer.json"
        tokenizers.Tokenizer(tokenizers.models.WordLevel({entry: 0}, unk_token=entry)).save(str(path))
        return Source("upload", path)

    try_loading(source("a" * 2048))
    with pytest.raises(UserError, match="an entry of 2,049 bytes"):
        try_loading(source("a" * 2049))


@pytest.mark.parametrize(
    ("size", "lengths"), [(5, [5]), (1_010_000, [1_010_000]), (2_010_001, [1_010_000] * 2 + [10_001])]
)
def test_diff_takes_a_huge_document_in_overlapping_stretches(size, lengths):
    corpus = SimpleNamespace(documents=lambda: ["a" * size])
    assert list(map(len, _stretches(corpus))) == lengths


def test_a_messages_parts_are_not_listed_again_for_each_part():
    with mock.patch.object(regions, "texts_of", wraps=texts_of) as listed:
        needs.tokenizer("llama-3").tokenize_chat([says("user", ["a"] * 100)])
    assert listed.call_count == 1
