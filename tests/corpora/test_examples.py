"""Records are read as their trainers read them. The expected conversations follow those projects' converters."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pandas
import pytest

from tests import needs
from tests.registry.publishers import publisher
from tokenizers_registry import UserError
from tokenloupe.corpora import Completion, open_corpus, readers
from tokenloupe.document_lengths import sizes_of
from tokenloupe.read_options import ReadOptions

from .reading import RECORD_FORMATS, as_lines, opened, read

CASES = Path(__file__).parent / "cases" / "trainers"
ASK, ANSWER, OTHER = "When is high tide?", "At noon.", "No idea."
TOOL = {"type": "function", "function": {"name": "tide", "parameters": {"type": "object", "properties": {}}}}
CALL = {"name": "tide", "arguments": {"port": "quay"}}


def user(text=ASK):
    return {"role": "user", "content": text}


def bot(text=ANSWER, **more):
    return {"role": "assistant", "content": text, **more}


def chat(*messages, **beside):
    return {"messages": list(messages), **beside}


SYSTEM = {"role": "system", "content": "Be brief."}
PAIR = [chat(user(), bot()), chat(user(), bot(OTHER))]
EARLIER = [user("Hi"), bot("Hello")]
LATER_PAIR = [chat(user("Hi"), bot("Hello", weight=0), user(), bot(each)) for each in (ANSWER, OTHER)]
EXAMPLES = {
    "Alpaca": (
        {"instruction": ASK, "input": "Today", "output": ANSWER, "system": "Be brief.", "history": [["Hi", "Hello"]]},
        [chat(SYSTEM, *EARLIER, user(f"{ASK}\nToday"), bot())],
    ),
    "Alpaca beside its text": ({"instruction": ASK, "output": ANSWER, "text": OTHER}, PAIR[:1]),
    "a number as the answer": ({"question": ASK, "answer": 12}, [chat(user(), bot("12"))]),
    "TRL's strings": ({"prompt": ASK, "completion": ANSWER}, [Completion(ASK, ANSWER)]),
    "TRL's messages": ({"prompt": [*EARLIER, user()], "completion": [bot()]}, LATER_PAIR[:1]),
    "TRL's pair of strings": (
        {"prompt": ASK, "chosen": ANSWER, "rejected": OTHER},
        [Completion(ASK, ANSWER), Completion(ASK, OTHER)],
    ),
    "an implicit prompt": (
        {"chosen": "It is blue", "rejected": "It is red"},
        [Completion("It is", " blue"), Completion("It is", " red")],
    ),
    "whole conversations beside a prompt": (
        {"prompt": ASK, "chosen": [*EARLIER, user(), bot()], "rejected": [*EARLIER, user(), bot(OTHER)]},
        LATER_PAIR,
    ),
    "LLaMA-Factory's pair": ({"conversations": [user()], "chosen": bot(), "rejected": bot(OTHER)}, PAIR),
    "its Alpaca pair": (
        {"instruction": ASK, "history": [["Hi", "Hello"]], "chosen": ANSWER, "rejected": OTHER},
        LATER_PAIR,
    ),
    "OpenAI's pair": (
        {"input": chat(user(), tools=[TOOL]), "preferred_output": [bot()], "non_preferred_output": [bot(OTHER)]},
        [each | {"tools": [TOOL]} for each in PAIR],
    ),
    "ms-swift's pair": (chat(*EARLIER, user(), bot(), rejected_response=OTHER), LATER_PAIR),
    "a label beside a conversation": (chat(user(), bot(), answer="noon"), PAIR[:1]),
    "OpenAI's batch": (
        {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": chat(user(), tools=[TOOL])},
        [chat(user(), tools=[TOOL])],
    ),
    "Anthropic's batch": (
        {
            "custom_id": "a",
            "params": chat(
                user(),
                system=[{"type": "text", "text": "Be brief."}],
                tools=[{"name": "tide", "input_schema": TOOL["function"]["parameters"]}],
            ),
        },
        [chat(SYSTEM, user(), tools=[TOOL])],
    ),
    "Gemini's batch": (
        {
            "request": {
                "system_instruction": {"parts": [{"text": "Be brief."}]},
                "contents": [{"role": "user", "parts": [{"text": ASK}]}],
            }
        },
        [chat(SYSTEM, user())],
    ),
    "untrained turns": (
        chat(user(), bot(loss=False), user(), bot(loss_weight=0.0), user(), bot(train=False), user(), bot(weight=0.5)),
        [chat(*[user(), bot(weight=0)] * 3, user(), bot())],
    ),
    "ms-swift's calls": (
        chat(user(), bot("Wait."), *[{"role": "tool_call", "content": json.dumps(CALL)}] * 2),
        [chat(user(), bot("Wait.", tool_calls=[{"type": "function", "function": CALL}] * 2))],
    ),
    "parts with values": (
        chat(user(), bot([{"type": "reasoning", "value": "Hm."}, {"type": "text", "value": ANSWER}])),
        [chat(user(), bot(reasoning_content="Hm."))],
    ),
}


def examples(corpus):
    return [each for file in corpus.files for record in readers.by_record(file, Counter()) for each in record]


def with_plain_system(example):
    """Anthropic's system blocks may stay parts."""
    for message in [] if isinstance(example, Completion) else example["messages"]:
        if message["role"] == "system" and isinstance(message["content"], list):
            message["content"] = message["content"][0]["text"]
    return example


@pytest.mark.parametrize("chat", [True, "auto"])
@pytest.mark.parametrize("case", EXAMPLES)
def test_a_record_gives_its_trainers_examples(tmp_path, case, chat):
    record, expected = EXAMPLES[case]
    corpus = opened(tmp_path / "a.jsonl", as_lines([record] * 2), chat=chat)
    assert list(map(with_plain_system, examples(corpus))) == expected * 2


@pytest.mark.parametrize("name", [*RECORD_FORMATS, "a.csv"])
@pytest.mark.parametrize("case", ["Alpaca", "TRL's messages", "LLaMA-Factory's pair", "TRL's pair of strings"])
def test_every_format_gives_the_same(tmp_path, name, case):
    record, expected = EXAMPLES[case]
    cells = {key: value if isinstance(value, str) else json.dumps(value) for key, value in record.items()}
    content = pandas.DataFrame([cells]).to_csv(index=False) if name == "a.csv" else RECORD_FORMATS[name]([record])
    assert examples(opened(tmp_path / name, content, chat="auto")) == expected


@pytest.mark.parametrize(
    "case", (CASES / "cases.jsonl").read_text().splitlines(), ids=lambda it: json.loads(it)["name"]
)
def test_a_case_gets_its_publishers_count(case):
    case = json.loads(case)
    command, _, name, *flags = case["args"]
    columns = [value for flag, value in pairwise(flags) if flag == "--column"]
    path, tokenizer = str(CASES / flags[flags.index("-c") + 1]), needs.tokenizer(name)
    if command == "measure":
        documents = open_corpus(path, ReadOptions(column=columns)).documents()
        assert sum(len(publisher(name).encode(document, True)) for document in documents) == case["right"]
        return
    for column in (columns, None):
        sizes = sizes_of(tokenizer, examples(open_corpus(path, ReadOptions(column=column, chat=True))))
        assert [size for size in sizes if isinstance(size, UserError)] == []
        found = {"tokens": sum(it.tokens for it in sizes), "assistant_tokens": sum(len(it.trained) for it in sizes)}
        assert found.get(case["field"], 0) == case["right"]


def test_a_completion_is_counted_as_trl_counts_it():
    from transformers import AutoTokenizer

    tokenizer = needs.tokenizer("qwen3")
    theirs = AutoTokenizer.from_pretrained(tokenizer.source.path)
    prompt, whole = (theirs(text)["input_ids"] for text in ("The tide is ", "The tide is high." + theirs.eos_token))
    (size,) = sizes_of(tokenizer, [Completion("The tide is ", "high.")])
    assert size.ids.tolist() == whole
    assert size.trained.tolist() == list(range(len(prompt) - 1, len(whole)))  # The prompt's last space joins "high".


@pytest.mark.parametrize(
    ("record", "documents"),
    [
        (EXAMPLES["Alpaca"][0], ["Be brief.", "Hi", "Hello", f"{ASK}\nToday", ANSWER]),
        (EXAMPLES["LLaMA-Factory's pair"][0], [ASK, ANSWER, OTHER]),
        (EXAMPLES["TRL's pair of strings"][0], [ASK, ANSWER, OTHER]),
        (chat(user(), system="Be brief."), ["Be brief.", ASK]),
        (chat({"role": "tool", "content": {"é": 3}}), ['{"é": 3}']),
        ({"full_text": ASK, "lang": "en", "entities": {"hashtags": [{"text": "tide"}]}}, [ASK]),
        ({"content": ASK, "tags": [{"text": "tide"}]}, [ASK]),
        ({"text": "A wave \ud83c"}, ["A wave \ufffd"]),
    ],
)
def test_the_texts_of_a_record(tmp_path, record, documents):
    assert read(tmp_path / "a.jsonl", json.dumps(record)) == documents


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "values"])
def test_every_layout_of_pandas(tmp_path, orient):
    frame = pandas.DataFrame({"label": [0, 1], "text": [ASK, ANSWER]}, index=[7, 3])
    assert read(tmp_path / "a.json", frame.to_json(orient=orient)) == [ASK, ANSWER]


def test_json_lines_under_another_name(tmp_path):
    lines = as_lines([{"text": ASK}, {"text": ANSWER}])
    assert read(tmp_path / "train.txt", lines) == read(tmp_path / "train", lines) == [ASK, ANSWER]
    assert read(tmp_path / "train.txt", lines, split="lines") == lines.splitlines()
    log = as_lines([{"level": "info", "message": ASK}])
    assert read(tmp_path / "app.log", log) == log.splitlines()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"text": "cut of\n{"text": "one"}\n{"text": "caf\xe9"}\n{"text": "two"}\n'),
        ("a.json", b'[{"text": {"a": 1}}, {"text": "one"}, {"text": "caf\xe9"}, {"text": "two"}]'),
        ("a.csv", b'id,text\n1,one\n2,"a"b\n3,too,many\n4,two\n'),
        ("a.txt", b"\xff\none\ncaf\xe9\ntwo"),
    ],
)
def test_skip_bad_goes_on_and_counts(tmp_path, name, content):
    with pytest.raises(UserError, match=r"broken record|not UTF-8"):
        read(tmp_path / name, content)
    corpus, skipped = opened(tmp_path / name, content, skip_bad=True), Counter()
    assert (list(corpus.documents(skipped)), skipped) == (["one", "two"], {"broken record": 2})
