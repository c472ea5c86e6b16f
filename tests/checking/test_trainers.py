"""What `check` keeps loads in `datasets`, and transformers gives it the tokens and the mask that `check` assumed.

The records are generated. To try a trainer's demo files too, name their folder in `TOKENLOUPE_TEST_SETS`.
"""

import json
import os
import random
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Prefix

import tokenloupe
from tests import needs
from tests.corpora.reading import as_lines
from tokenizers_registry import load
from tokenloupe.corpora import open_corpus, readers
from tokenloupe.document_lengths import sizes_of
from tokenloupe.read_options import ReadOptions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
REAL_FILES = sorted(Path(folder).iterdir()) if (folder := os.environ.get("TOKENLOUPE_TEST_SETS")) else []
MARKING_TEMPLATE = (
    "{% if tools %}{{ tools | tojson }}{% endif %}{% for m in messages if m.role != 'developer' %}"
    "<|im_start|>{{ m.role }}\n{% if m.role == 'assistant' %}{% generation %}{{ m.reasoning_content or '' }}"
    "{{ m.content + '' }}{% for call in m.tool_calls or [] %}{{ call.function.name }}"
    "{% for key, value in call.function.arguments.items() %} {{ key }}={{ value }}{% endfor %}{% endfor %}"
    "<|im_end|>{% endgeneration %}{% else %}{{ m.content + '<|im_end|>' }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TEXTS = ["When is high tide?", "At noon.", " padded \n", "潮は正午です 🌊", "e\u0301 apart", '{"a": 1}', "7"]
BAD_TEXTS = ["", "half \ud83c", "<|im_end|>", float("nan"), None, 12]
TOOL = {"type": "function", "function": {"name": "tide", "description": "A tide.", "parameters": {"type": "object"}}}


def generated(layout, count=60):
    """Make records in one trainer's layout. About half of them have a quirk that some template does not take."""
    chance = random.Random(layout)

    def seldom(usual, *others):
        return chance.choice(others) if chance.random() < 0.15 else usual

    def text():
        return seldom(f"{chance.choice(TEXTS)} {chance.randrange(1000)}", *TEXTS, *BAD_TEXTS)

    def says(role):
        content = text()
        return {"role": role, "content": seldom(content, content, [{"type": "text", "text": content}])}

    def answer():
        key = seldom("reasoning_content", "thinking", "reasoning")
        return says("assistant") | chance.choice([{}, {}, {key: "The moon decides."}])

    def prompt():
        system = [says(seldom("system", "developer"))] * chance.randrange(2)
        function = {"name": "tide", "arguments": chance.choice([{"port": "Oban"}, '{"port": "Oban"}'])}
        calling = {"role": "assistant", "content": seldom("", None), "tool_calls": [{"function": function}]}
        return [*system, says("user"), *chance.choice([[], [answer(), says("user")], [calling, says("tool")]])]

    makers = {
        "messages": lambda: {"messages": [*prompt(), answer()], "tools": [TOOL]},
        "completion": lambda: {"prompt": prompt(), "completion": [answer()]},
        "pair": lambda: {"prompt": prompt(), "chosen": [answer()], "rejected": [answer()]},
        "prompt": lambda: {"prompt": prompt()},
        "strings": lambda: {"prompt": text(), "completion": text()},
        "alpaca": lambda: {"instruction": text(), "input": chance.choice(["", "Today"]), "output": text()},
    }
    return [makers[layout]() for _ in range(count)]


def from_sharegpt(turn):
    """Convert a turn as LLaMA-Factory does."""
    role = {"human": "user", "gpt": "assistant", "observation": "tool"}.get(turn["from"], turn["from"])
    if role != "function_call":
        return {"role": role, "content": turn["value"]}
    calls = json.loads(turn["value"])
    calls = [{"type": "function", "function": call} for call in (calls if isinstance(calls, list) else [calls])]
    return {"role": "assistant", "content": "", "tool_calls": calls}


def as_the_trainer_splits(row):
    """Return a row's prompt and its answers. TRL takes its own layouts as they are; LLaMA-Factory converts its own."""
    if "instruction" in row:
        question = "\n".join(filter(None, [row["instruction"], row.get("input")]))
        return [{"role": "user", "content": question}], [[{"role": "assistant", "content": row["output"]}]]
    if "conversations" in row:
        turns = list(map(from_sharegpt, row["conversations"]))
        if "chosen" in row:
            return turns, [[from_sharegpt(row[key])] for key in ("chosen", "rejected")]
        return turns[:-1], [turns[-1:]]
    if "messages" in row:
        return row["messages"][:-1], [row["messages"][-1:]]
    return row["prompt"], [row[key] for key in ("completion", "chosen", "rejected") if key in row] or [[]]


def laid_out_by_transformers(theirs, row):
    """Yield each example's ids, the position at which TRL starts its completion, and the template's own mask."""
    prompt, answers = as_the_trainer_splits(row)
    tools = (json.loads(row["tools"]) if isinstance(row.get("tools"), str) else row.get("tools")) or None
    for answer in answers:
        if isinstance(prompt, str):
            whole = theirs(prompt + answer.removesuffix(theirs.eos_token) + theirs.eos_token)
            asked = theirs(prompt)
        else:
            is_marked = "{% generation %}" in theirs.chat_template
            asked = theirs.apply_chat_template(prompt, tools=tools, add_generation_prompt=True)
            whole = theirs.apply_chat_template(
                prompt + answer, tools=tools, add_generation_prompt=not answer, return_assistant_tokens_mask=is_marked
            )
        yield (
            whole["input_ids"],
            Prefix.similarity(asked["input_ids"], whole["input_ids"]),
            whole.get("assistant_masks"),
        )


@pytest.fixture(
    scope="module", params=["marking", *(pytest.param(name, marks=pytest.mark.wide) for name in ("qwen3", "qwen3.5"))]
)
def model(request, tmp_path_factory):
    """One model, as loaded by us and by transformers."""
    from transformers import AutoTokenizer

    if request.param == "marking":
        folder = tmp_path_factory.mktemp("marking")
        shutil.copytree(Path(__file__).parent / "cases" / "any-role", folder, dirs_exist_ok=True)
        (folder / "chat_template.jinja").write_text(MARKING_TEMPLATE)
        return load(folder), AutoTokenizer.from_pretrained(folder)
    ours = needs.tokenizer(request.param)
    return ours, AutoTokenizer.from_pretrained(ours.files[0].parent)


@pytest.mark.parametrize(
    "source", ["messages", "completion", "pair", "prompt", "strings", "alpaca", *REAL_FILES], ids=str
)
def test_the_clean_file_trains_as_check_assumed(model, source, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr("tokenloupe.checking.model.report._CHECKS", ())
    ours, theirs = model
    if source == "strings" and not theirs.eos_token:
        pytest.skip("This copy has no tokenizer_config.json, so transformers knows no end token to add.")
    if not isinstance(path := source, Path):
        (path := tmp_path / "set.jsonl").write_text(as_lines(generated(source)))
    clean = tmp_path / f"clean{path.suffix}"
    report = tokenloupe.check(ours, path, keep=clean, workers=1)
    rows = datasets.Dataset.from_json(str(clean), cache_dir=str(tmp_path))
    assert len(rows) == report["kept"] >= report["records"] / 10

    (file,) = open_corpus(str(clean), ReadOptions(chat="auto")).files
    records = list(readers.by_record(file, Counter()))
    sizes = iter(sizes_of(ours, [example for record in records for example in record]))
    for row in rows:
        for ids, start, mask in laid_out_by_transformers(theirs, row):
            size = next(sizes)
            assert size.ids.tolist() == ids, row
            trained, end = size.trained.tolist(), len(ids) - (theirs.decode(ids[-1:]) == "\n")
            if source == "prompt":
                continue
            if "messages" not in row and "conversations" not in row:
                assert trained == list(range(start, end)), row
            elif mask and "chosen" not in row:
                assert trained == np.flatnonzero(mask).tolist(), row
            else:  # Without a marking template, transformers can tell only where the last answer is.
                assert [position for position in trained if position >= start] == list(range(start, end)), row


def test_a_record_is_said_to_need_conversion_only_if_transformers_mishandles_it(model, tmp_path):
    ours, theirs = model
    records = generated("messages")
    (path := tmp_path / "set.jsonl").write_text(as_lines(records))
    (file,) = open_corpus(str(path), ReadOptions(chat="auto")).files
    sizes = sizes_of(ours, [example for (example,) in readers.by_record(file, Counter())])
    misfits = [(record, size) for record, size in zip(records, sizes, strict=True) if getattr(size, "misfit", "")]
    assert len(misfits) > 3
    for record, size in misfits:
        if "\\ud83c " in json.dumps(record).replace('"', " "):
            continue  # transformers raises for half a character, which is another finding.
        if "fails" in size.misfit:
            with pytest.raises(Exception, match=r"."):
                theirs.apply_chat_template(record["messages"], tools=record["tools"])
        else:
            ids = theirs.apply_chat_template(record["messages"], tools=record["tools"])["input_ids"]
            assert size.ids.tolist() == ids != size.converted.ids.tolist()
