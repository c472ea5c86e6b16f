"""Lengths equal those of the publishers' libraries, document by document, however the corpus is split."""

import csv
import gzip
import io
import json
import math
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import needs, terminal
from tests.registry.publishers import publisher
from tokenizers_registry import UserError
from tokenloupe import lengths
from tokenloupe.corpora import open_corpus, readers
from tokenloupe.document_lengths import Lengths, documents, documents_at, measure_lengths
from tokenloupe.document_lengths.sizes import sizes_of
from tokenloupe.parallel import shards
from tokenloupe.read_options import ReadOptions

from .reading import as_lines, as_parquet, opened, write

WORDS = " ".join(path.read_text() for path in sorted(needs.SAMPLE.glob("*.txt"))).split()
chance = random.Random(0)
TEXTS = [" ".join(chance.choices(WORDS, k=chance.choice([0, 1, 5, 12, 40]))) for _ in range(300)]
TEXTS[7] = "<|eot_id|> is plain text here"
ASK, ANSWER = {"role": "user", "content": "When is high tide?"}, {"role": "assistant", "content": "At noon."}


def as_csv(texts):
    csv.writer(output := io.StringIO()).writerows([("id", "text"), *enumerate(texts)])
    return output.getvalue()


FILES = {
    "a.txt": "\r\n".join(TEXTS) + "\r\n",
    "a.jsonl": as_lines({"text": text} for text in TEXTS).replace("\n", "\n\n"),
    "a.txt.gz": gzip.compress("\n".join(TEXTS).encode()),
    "a.csv": as_csv(TEXTS),
    "a.parquet": as_parquet([{"text": text} for text in TEXTS], row_group_size=70),
}


def test_every_length_and_its_place_in_any_format(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 500)
    corpora = [opened(tmp_path / name, content) for name, content in FILES.items()]
    names = ["llama-3", "mistral-v3"]
    results = measure_lengths([needs.tokenizer(name).source for name in names], corpora, workers=2)
    assert [(each.tokenizer, each.corpus) for each in results] == [(a, b.name) for a in names for b in corpora]
    for result, corpus in zip(results, corpora * 2, strict=True):
        encode = publisher(result.tokenizer).encode
        expected = [(len(encode(text, True)), number) for number, text in enumerate(TEXTS, 1) if text]
        assert result.counts == Counter(tokens for tokens, _ in expected)
        expected.sort(key=lambda each: -each[0])
        assert [(tokens, place.record) for tokens, place in result.longest] == expected
        assert list(documents_at(corpus, [result.longest[0][1]])[0]) == [TEXTS[expected[0][1] - 1]]
        assert result.skipped == ({} if ".txt" in corpus.name else {"empty value": TEXTS.count("")})


@given(st.lists(st.integers(0, 30), min_size=1, max_size=250), st.integers(0, 30))
def test_percentiles_are_nearest_rank(values, limit):
    row = Lengths(counts=Counter(values)).to_dict(limit)
    ranked = {f"p{percent}": sorted(values)[math.ceil(percent * len(values) / 100) - 1] for percent in (50, 95, 99)}
    ends = {"min": min(values), "max": max(values), "over": sum(value > limit for value in values)}
    assert row.items() >= (ranked | ends | {"documents": len(values), "tokens": sum(values)}).items()


def test_the_command_and_the_function_agree(home, tmp_path):
    path = write(tmp_path / "a.csv", FILES["a.csv"])
    (row,) = terminal.run("lengths", "-t", "llama-3", "-c", path, "--limit", 60, "--json").json
    assert lengths("llama-3", path, limit=60).to_dict("records") == [row]
    assert 10 < row["over"] == len(row["longest"])
    assert row["longest"][-1]["tokens"] > 60
    _, output, errors = terminal.run("lengths", "-t", "llama-3", "-c", path, "--limit", 60)
    assert f"\t{row['max']}\t{row['over']}\n" in output
    assert f"llama-3\t{row['longest'][0]['where']}\t{row['max']}\n" in output
    assert f"Read {row['documents']} documents" in errors


def llama_length(messages):
    """Meta's code always ends with the prompt for a reply, which is four tokens."""
    from llama_models.datatypes import RawMessage, StopReason
    from llama_models.llama3.chat_format import ChatFormat
    from llama_models.llama3.tokenizer import Tokenizer

    raw = [RawMessage(**each, stop_reason=StopReason.end_of_turn) for each in messages]
    return len(ChatFormat(Tokenizer.get_instance()).encode_dialog_prompt(raw).tokens) - 4


def test_whole_conversations_with_the_refused_ones_named(home, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_EXAMPLE_SHARD_BYTES", 1000)
    chats = [[ASK, ANSWER | {"content": text}] for text in filter(None, TEXTS[:50])]
    records = [{"messages": chat} for chat in chats]
    records[20:20] = [{"messages": [ASK | {"content": [{"type": "image_url"}]}, ANSWER]}, {"messages": [ASK, 5]}, {}]
    path = write(tmp_path / "a.jsonl", as_lines(records))
    _, output, errors = terminal.run("lengths", "-t", "llama-3", "-c", path, "--chat", "--workers", 1, "--json")
    (row,) = json.loads(output)
    assert (row["documents"], row["tokens"]) == (len(chats), sum(map(llama_length, chats)))
    assert row["assistant_tokens"] == sum(
        len(publisher("llama-3").encode(chat[1]["content"], True)) + 1 for chat in chats
    )
    assert (row["refused"], [each["where"] for each in row["refusals"]]) == (2, [f"{path}:21", f"{path}:22"])
    assert f"refused 2 of the {len(chats) + 2} conversations" in errors
    assert "a.jsonl:21: The image of message 1 cannot be counted" in errors
    assert "skipped 1 missing conversation" in errors


FUNCTION = {"name": "tides", "description": "Look it up.", "parameters": {"type": "object"}}
CALL = {"name": "tides", "arguments": {"port": "Hull"}}
TOOL_CHAT = [
    ASK,
    {"role": "assistant", "content": None, "tool_calls": [{"type": "function", "function": CALL}]},
    {"role": "tool", "content": "12:00"},
    ANSWER,
]
WITH_TOOLS = {"messages": TOOL_CHAT, "tools": [{"type": "function", "function": FUNCTION}]}
SYSTEM = {"role": "system", "content": "Be brief."}
SHAREGPT = [
    ("human", ASK["content"]),
    ("function_call", json.dumps(CALL)),
    ("observation", "12:00"),
    ("gpt", "At noon."),
]
OLD_CALL = {"role": "assistant", "content": None, "function_call": CALL}
OTHER = ANSWER | {"content": "No idea.", "weight": 0}
SPELLINGS = {
    "OpenAI": ({"id": "a", "text": "laid out", **WITH_TOOLS}, None, [WITH_TOOLS]),
    "functions": (
        {"messages": [ASK, OLD_CALL, {"role": "function", "content": "12:00"}, ANSWER], "functions": [FUNCTION]},
        None,
        [WITH_TOOLS],
    ),
    "ShareGPT": (
        {
            "conversations": [{"from": role, "value": value, "markdown": "x"} for role, value in SHAREGPT],
            "system": SYSTEM["content"],
            "tools": json.dumps(WITH_TOOLS["tools"]),
        },
        None,
        [WITH_TOOLS | {"messages": [SYSTEM, *TOOL_CHAT]}],
    ),
    "strings": ({"turns": [ASK["content"], ANSWER["content"]]}, None, [{"messages": [ASK, ANSWER]}]),
    "JSON in a string": ({"chat": json.dumps([ASK, ANSWER])}, "chat", [{"messages": [ASK, ANSWER]}]),
    "a switch": ({"messages": [ASK], "enable_thinking": False}, None, [{"messages": [ASK], "enable_thinking": False}]),
    "whole preference pairs": (
        {"chosen": [ASK, ANSWER], "rejected": [ASK, OTHER]},
        ["chosen", "rejected"],
        [{"messages": [ASK, ANSWER]}, {"messages": [ASK, OTHER]}],
    ),
    "a prompt and its answers": (
        {"prompt": [ASK], "chosen": [ANSWER], "rejected": [OTHER]},
        ["prompt", "chosen", "rejected"],
        [{"messages": [ASK, ANSWER]}, {"messages": [ASK, OTHER]}],
    ),
}


@pytest.mark.parametrize(("name", "save"), [("a.jsonl", as_lines), ("a.parquet", as_parquet)])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_how_data_sets_spell_a_request(tmp_path, name, save, spelling):
    record, column, requests = SPELLINGS[spelling]
    (part,) = opened(tmp_path / name, save([record]), column=column, chat=True).files
    assert list(readers.by_record(part, Counter())) == [requests]


def test_tools_are_counted(tmp_path):
    from mistral_common.protocol.instruct.request import ChatCompletionRequest
    from mistral_common.protocol.instruct.validator import ValidationMode
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    request = {"messages": [ASK, ANSWER], "tools": WITH_TOOLS["tools"]}
    theirs = MistralTokenizer.from_file(needs.tokenizer("mistral-v3").source.path, mode=ValidationMode.finetuning)
    expected = len(theirs.encode_chat_completion(ChatCompletionRequest(**request)).tokens)
    assert lengths("mistral-v3", write(tmp_path / "a.jsonl", as_lines([request])), chat=True).tokens[0] == expected


def test_what_chat_cannot_apply_to(tmp_path):
    for name, content, message in [
        ("a.txt", "Hi", "no conversations"),
        ("a.csv", "text\nHi", "no conversations.*'text'"),
    ]:
        with pytest.raises(UserError, match=message):
            opened(tmp_path / name, content, chat=True)
    with pytest.raises(UserError, match="holds texts, not conversations"):
        open_corpus("sample/en", ReadOptions(chat=True))
    with pytest.raises(UserError, match="has no chat template"):
        lengths(needs.EXAMPLES / "tokenizer.json", write(tmp_path / "a.json", json.dumps([ASK])), chat=True)


def test_lost_text_does_not_pass_for_short_text(tmp_path):
    with pytest.warns(UserWarning, match="unknown tokens, so it looks shorter"):
        assert lengths(needs.EXAMPLES / "words.json", write(tmp_path / "a.txt", "the 你好世界"))["max"][0] == 2


@pytest.mark.parametrize(
    ("record", "options", "notice"),
    [
        ({"messages": [ASK, ANSWER]}, ["--no-chat"], "Each message is counted alone"),
        ({"messages": [ASK, ANSWER]}, [], ""),
        ({"messages": [ASK, ANSWER]}, ["--chat"], ""),
        ({"q": "Why?", "a": "So."}, ["--column", "q", "--column", "a"], "Each column is counted alone."),
        ({"q": "Why?", "a": "So."}, ["--column", "a"], ""),
    ],
)
def test_a_piece_of_an_example_does_not_pass_for_the_whole(tmp_path, record, options, notice):
    path = write(tmp_path / "a.jsonl", as_lines([record]))
    status, _, errors = terminal.run("lengths", "-t", "llama-3", "-c", path, *options)
    assert (status, "counted alone" in errors) == (0, bool(notice))
    assert notice in errors


def test_conversations_are_counted_whole_by_default(tmp_path):
    path = write(tmp_path / "a.jsonl", as_lines([{"messages": [ASK, ANSWER]}]))
    (row,) = terminal.run("lengths", "-t", "llama-3", "-c", path, "--limit", "0.01k", "--json").json
    assert (row["documents"], row["tokens"], row["over"]) == (1, llama_length([ASK, ANSWER]), 1)
    assert lengths("llama-3", path, limit="0.01k").to_dict("records") == [row]


def test_a_tokenizer_with_no_chat_format_counts_each_message_and_says_so():
    with pytest.warns(UserWarning) as warned:
        frame = lengths(needs.EXAMPLES / "tokenizer.json", records=iter([[ASK, ANSWER]]))
    said = " ".join(str(warning.message) for warning in warned)
    assert (frame.documents[0], frame.assistant_tokens[0]) == (2, None)
    assert "has no chat template" in said and "Each message is counted alone" in said


@pytest.mark.parametrize("name", ["gpt2", "qwen3"])
def test_the_fast_counter_gives_the_publishers_length_for_each_text(name):
    texts = [*filter(None, TEXTS), "a\x1eb", "<think> \U0001fae9", "cafe\u0301", " "]
    sizes = sizes_of(needs.tokenizer(name), texts, fast=True)
    assert [size.tokens for size in sizes] == [len(publisher(name).encode(text, True)) for text in texts]
