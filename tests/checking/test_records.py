"""Faults and layouts of records, by the rules in the source of TRL, LLaMA-Factory, axolotl, ms-swift and datasets."""

import gzip
import json
from collections import Counter

import pytest

import tokenloupe
from tests import needs, terminal
from tests.corpora.reading import as_lines, as_parquet, opened, read, write
from tests.corpora.test_examples import ANSWER, ASK, CALL, OTHER, bot, chat, examples, user
from tokenizers_registry import UserError
from tokenloupe.checking.records import columns
from tokenloupe.corpora import copy_name, readers
from tokenloupe.document_lengths import sizes_of

from .test_cases import CASES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MODEL = CASES / "any-role"
CALLING = bot("", tool_calls=[{"id": "a", "type": "function", "function": CALL}])
LAID_OUT = f"<|im_start|>user\n{ASK}<|im_end|>\n<|im_start|>assistant\n{ANSWER}<|im_end|>\n"


@pytest.fixture(autouse=True)
def only_the_records_are_checked(monkeypatch):
    monkeypatch.setattr("tokenloupe.checking.model.report._CHECKS", ())


def found(report):
    """Return the numbers of the records that have each kind of finding."""
    return {it["kind"]: [int(where.split(":")[-1]) for where in it["where"]] for it in report["findings"]}


def loaded(path, **options):
    import datasets

    return list(datasets.Dataset.from_json(str(path), cache_dir=str(path.parent), **options))


def result(**more):
    return {"role": "tool", "content": "Noon", **more}


def alpaca(number, **more):
    return {"instruction": f"Task {number}", "output": ANSWER} | more


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([chat(user(), user("Well?"), bot()), chat(bot("Hi"), user(), bot())], {"not_alternating": [1, 2]}),
        (
            [chat(user(" "), bot()), chat(user(), bot(float("nan")))],
            {"empty_prompt": [1], "empty_answer": [2], "unloadable": [2], "needs_conversion": [2]},
        ),
        (
            [chat(user(), bot("Wait"), result(), bot()), chat(user(), bot("tide()"), result(), bot())],
            {"broken_call": [1]},
        ),
        ([chat(user(), bot([{"type": "text", "text": ANSWER}]))], {"needs_conversion": [1]}),
        (
            [
                {
                    "conversations": [
                        {"from": "human", "value": [{"type": "text", "text": ASK}]},
                        {"from": "gpt", "value": 7},
                    ]
                }
            ],
            {},
        ),
        ([{"chosen": "Blue", "rejected": "Red"}, {"chosen": "It is", "rejected": "It was"}], {}),
        ([{"prompt": ASK, "chosen": ANSWER, "rejected": ANSWER}], {"same_answers": [1]}),
        ([{"prompt": "", "completion": ANSWER}], {"empty_prompt": [1]}),
        (
            [
                {"text": LAID_OUT},
                {"text": "Low<|endoftext|>"},
                {"text": f"See {LAID_OUT}"},
                {"text": "a<|endoftext|>b"},
            ],
            {"special_token_in_text": [3, 4]},
        ),
        ([{"prompt": LAID_OUT.partition(ANSWER)[0], "completion": f"{ANSWER}<|im_end|>"}], {}),
        (
            [alpaca(1, label=0), alpaca(1, label=1), alpaca(1, label=0, id=3, score=2)],
            {"same_text": [2], "duplicate": [3]},
        ),
        ([{"question": ASK, "context": table, "answer": "SELECT 1"} for table in ("TABLE a", "TABLE b")], {}),
        ([{"prompt": [user()], "solution": "Noon"}, {"prompt": [user("Why?")], "solution": "Moon"}], {}),
    ],
)
def test_what_is_a_fault_and_what_is_not(tmp_path, records, expected):
    assert found(tokenloupe.check(MODEL, write(tmp_path / "a.jsonl", as_lines(records)))) == expected


def test_a_result_must_have_the_id_of_a_call():
    records = [chat(user(), CALLING, result(tool_call_id=id), bot()) for id in "ab"]
    assert found(tokenloupe.check(needs.tokenizer("llama-3"), records=records))["broken_call"] == [2]


def test_a_trainer_that_converts_can_keep_the_record(tmp_path):
    path = write(tmp_path / "a.jsonl", as_lines([chat(user([{"type": "text", "text": ASK}]), bot())]))
    refused = terminal.run("check", "-t", MODEL, "-c", path)
    assert refused.status == 1 and "--allow needs_conversion" in " ".join(refused.output.split())
    assert tokenloupe.check(MODEL, path, allow="needs_conversion")["kept"] == 1


def test_a_laid_out_text_has_the_length_that_the_trainer_sees():
    tokens = len(tokenloupe.load(MODEL).encode(LAID_OUT))
    assert [tokenloupe.check(MODEL, records=[LAID_OUT], limit=limit)["ok"] for limit in (tokens, tokens - 1)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("name", "save"), [("a.jsonl", as_lines), ("a.parquet", as_parquet)])
def test_the_verdict_names_each_text_column_that_was_not_read(tmp_path, name, save):
    records = [
        alpaca(n, id=f"r{n}", input="Today", context="Oban", notes="Late" if n > 110 else None) for n in range(120)
    ]
    verdict = tokenloupe.check(MODEL, write(tmp_path / name, save(records)))["verdict"]
    assert verdict.endswith(". The column 'notes' was not checked.")


@pytest.mark.parametrize(
    "record",
    [
        {
            "conversations": [{"from": "human", "value": ASK}],
            **{key: {"from": "gpt", "value": key} for key in ("chosen", "rejected")},
        },
        {"prompt": [user()], "completion": [bot()]},
        {"input": [user()], "output": bot()},
        chat(user(), CALLING, result(), bot(reasoning_content="Hm."), tools=[{"name": "tide"}]),
        {"conversation": [{"human": ASK, "assistant": ANSWER}]},
        alpaca(1, input="", history=[["Hi", "Hello"]], system="Be brief."),
        chat(user([{"type": "text", "text": ASK}]), bot([{"type": "text", "text": ANSWER}])),
    ],
)
@pytest.mark.parametrize("chat", ["auto", False])
def test_the_summary_of_a_parquet_file_does_not_disown_columns_that_were_read(tmp_path, record, chat):
    notices = " ".join(opened(tmp_path / "a.parquet", as_parquet([record]), chat=chat).notices)
    assert "Not read" not in notices or (not chat and "Not read: 'tools'" in notices)


A, B = json.dumps(alpaca(1)), json.dumps(alpaca(2))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("comma.json", f"[{A},\n{B},\n]"),
        ("arrays.json", f"[]\n[{A}]\n[{A}, {B},]\n"),
        ("mixed.json", f"[{A}]\n{B}\n"),
        ("indented.json", "\n".join(json.dumps(alpaca(number), indent=1) for number in (1, 2))),
        ("marked.json", f"\ufeff[{A}, {B}]"),
        ("wide.jsonl", f"{A}\r\n{B}\r\n".encode("utf-16")),
        *(
            ("odd.jsonl", f"{odd}\n{A}\n{B}\n")
            for odd in [
                json.dumps(alpaca(3, output=12)),
                json.dumps(alpaca(1, source="half \ud83c")),
                json.dumps(alpaca(3, input=float("nan"))),
                json.dumps(alpaca(3, hash=2**70)),
                '{"instruction": "a", "output": "b", "output": "c"}',
                json.dumps(chat(user(), bot())),
                json.dumps({"prompt": ASK, "chosen": ANSWER, "rejected": OTHER}),
                json.dumps([user(), bot()]),
                '["a", 1]',
                '"a text"',
                "[cut off",
            ]
        ),
        ("odd.json", f'[["a", 1], {A}, {B}]'),
        ("odd.json", f"[{json.dumps(user())}, {A}, {B}]"),
    ],
)
def test_the_clean_file_loads_whatever_the_input_was_like(tmp_path, name, content):
    tokenloupe.check(MODEL, write(tmp_path / name, content), keep=(clean := tmp_path / f"clean-{name}"))
    text = clean.read_text("utf-8")
    records = json.loads(text) if text.startswith("[") else list(map(json.loads, text.splitlines()))
    assert records == loaded(clean) == [alpaca(1), alpaca(2)]


def test_commas_before_the_end_of_a_wrapped_list_are_left_out(tmp_path):
    path = write(tmp_path / "a.json", f'{{"data": [{A}, {B},], "tags": [1,],}}')
    tokenloupe.check(MODEL, path, keep=(clean := tmp_path / "b.json"))
    assert json.loads(clean.read_text()) == {"data": [alpaca(1), alpaca(2)], "tags": [1]}


@pytest.mark.wide
def test_a_column_that_starts_after_the_first_chunk_of_datasets_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "FIRST_CHUNK_BYTES", 200)
    records = [alpaca(number, input=None, rank=1.5) for number in range(10)]
    records += [alpaca(10, system="Hi"), alpaca(11, input="Today"), alpaca(12, rank=2), alpaca(13)]
    path = write(tmp_path / "a.jsonl", as_lines(records))
    assert found(tokenloupe.check(MODEL, path, keep=(clean := tmp_path / "b.jsonl"))) == {"unloadable": [11, 12]}
    assert len(loaded(clean, chunksize=200)) == 12
    with pytest.raises(Exception, match="generating the dataset"):
        loaded(path, chunksize=200)


def test_the_outputs_are_named_and_compressed_as_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = opened(tmp_path / "gpt-4.1.v2.jsonl", f"{A}\n{A}\n")
    assert copy_name(corpus.files[0]) == "gpt-4.1.v2.clean.jsonl"
    tokenloupe.check(MODEL, "gpt-4.1.v2.jsonl", rejects="r.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "r.jsonl.gz").read_bytes()))["kinds"] == ["duplicate"]
    with pytest.raises(UserError, match="Name a file instead of -"):
        tokenloupe.check(MODEL, "gpt-4.1.v2.jsonl", keep="-")
    with pytest.raises(UserError, match="bare lists"):
        tokenloupe.check(MODEL, write(tmp_path / "lists.jsonl", as_lines([[user(), bot()]] * 2)), keep="b.jsonl")


CALLED = bot(None, tool_calls=[{"type": "function", "function": CALL}])
SWIFTS_LOOP = [user(), {"role": "tool_call", "content": json.dumps(CALL)}, result(role="tool_response"), bot()]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"conversation": [{"human": ASK, "assistant": ANSWER}] * 2}, [chat(*[user(), bot()] * 2)]),
        (chat(user(), bot(loss_scale=0), user(), bot(loss_scale=2.0)), [chat(user(), bot(weight=0), user(), bot())]),
        (
            chat(*SWIFTS_LOOP, rejected_response=OTHER),
            [chat(user(), CALLED, result(), bot()), chat(user(), bot(OTHER))],
        ),
        (
            chat(user(), bot(reasoning_content=[{"text": "H"}, {"text": "m"}])),
            [chat(user(), bot(reasoning_content="Hm"))],
        ),
        ({"instruction": ASK, "context": "Oban", "response": ANSWER}, [chat(user(f"{ASK}\nOban"), bot())]),
        (chat(user(), response=ANSWER), [chat(user(), bot())]),
        (chat(user(), bot(), response=OTHER), [chat(user(), bot())]),
        ({"request": chat(user()), "response": {"choices": [{"message": bot()}]}}, [chat(user(), bot())]),
    ],
)
def test_more_layouts(tmp_path, record, expected):
    assert examples(opened(tmp_path / "a.jsonl", as_lines([record]), chat="auto")) == expected


@pytest.mark.wide
def test_a_logged_reply_is_not_priced_as_input(tmp_path):
    logged = write(tmp_path / "a.jsonl", as_lines([{"input": [user()], "output": bot()}]))
    (row,) = terminal.run("cost", "-t", "llama-3", "-c", logged, "--json").json
    assert row["tokens"] == needs.tokenizer("llama-3").tokenize_chat([user()]).count


def test_a_jl_file_is_json_lines_or_julia(tmp_path):
    assert read(tmp_path / "a.jl", as_lines([{"text": ASK}])) == [ASK]
    assert read(tmp_path / "a.jl", "f(x) = x\ng(x) = 2x") == ["f(x) = x\ng(x) = 2x"]


def part(text, **flags):
    return {"type": "text", "text": text, **flags}


@pytest.mark.parametrize(
    ("answer", "trained"),
    [
        (bot([part("Let me see.", train=False), part(" At noon.", train=True)]), " At noon.<|eot_id|>"),
        (bot([part("At"), part(" ten, no,", weight=0), part(" noon.")]), "At noon.<|eot_id|>"),
        (bot([part("At ", train=False), part("noon today")]), " today<|eot_id|>"),  # " noon" is one token.
    ],
)
def test_axolotl_trains_only_on_the_flagged_parts(tmp_path, answer, trained):
    tokenizer = needs.tokenizer("llama-3")
    (file,) = opened(tmp_path / "a.jsonl", as_lines([chat(user(), answer)] * 2), chat="auto").files
    for size in sizes_of(tokenizer, [example for (example,) in readers.by_record(file, Counter())]):
        assert "".join(map(tokenizer.piece, size.ids[size.trained].tolist())) == trained
