"""Claude, which ctok counts. The expected values are recorded from Anthropic's API, or are plain ctok's."""

import gzip
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenloupe
from tests import needs
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenizers_registry.text import grapheme_boundaries
from tokenloupe.counting.cut import longest_part

FAMILIES = {"claude-3": "3.0", "claude-4.7": "4.7", "claude-4.8": "4.8"}
TRICKY = [
    *"aAsStİẞΣⒶ   \n\n\t''\"’.,(<1２٣½中文。、？가あアー々é\r\x00\x01\u00a0\u3000😀𠀀—⟨\ue000\ufdd0",
    *"\u0301\u0338\u0345\u05b0\u0730\u0915\u093e\u094d\u0bc6\u0bbe\u0e01\u0e32\u0e4d\u1100\u1161\u11a8\ufe0f\u200d",
    *("'s", "'ll", "NASA", " the", " tokenizers"),
]
tricky_texts = st.lists(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), min_size=1, max_size=14).map("".join)
HELLO = [{"role": "user", "content": "Hello, Claude"}]
WEATHER = {
    "name": "get_weather",
    "description": "Get the current weather in a given location",
    "input_schema": {
        "type": "object",
        "properties": {"location": {"type": "string", "description": "The city and state, e.g. San Francisco, CA"}},
        "required": ["location"],
    },
}
"""The tool of the example in Anthropic's guide to counting tokens."""


@pytest.fixture(scope="module")
def ctok():
    return pytest.importorskip("ctok", reason="ctok needs Python 3.12 or later.")


def without_frame(ctok, text, version):
    return sum(token != "⟨pad⟩" for token in ctok.tokenize(text, version)) if text else 0


@pytest.mark.parametrize("family", ["v3", "v4.7", "v5"])
def test_a_user_message_counts_what_the_api_recorded(ctok, family):
    folder = needs.need_mirror() / "claude"
    recorded = json.loads((folder / "multipl_e_counts.json").read_text())[family]
    programs = map(json.loads, gzip.decompress((folder / "multipl_e.jsonl.gz").read_bytes()).splitlines())
    tokenizer = load(recorded["model"])
    chats = {row["lang"]: tokenizer.tokenize_chat([{"role": "user", "content": row["text"]}]) for row in programs}
    assert len(chats) == 22
    assert not any(chat.is_estimate or chat.notices for chat in chats.values())
    errors = {language: chat.count - recorded["counts"][language] for language, chat in chats.items()}
    assert {language: error for language, error in errors.items() if error} == {}


@settings(max_examples=150)
@given(text=tricky_texts)
def test_counting_by_stretches_equals_plain_ctok(ctok, text):
    for name, version in FAMILIES.items():
        tokenizer = needs.tokenizer(name)
        edges, counts = tokenizer.engine.counted_stretches(text)
        assert (tokenizer.count(text), counts[-1], edges[-1]) == (*[without_frame(ctok, text, version)] * 2, len(text))


def test_texts_of_many_languages_count_as_in_plain_ctok(ctok, monkeypatch):
    monkeypatch.setattr("tokenizers_registry.engines.claude._BLOCK", 50)
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(needs.SAMPLE.glob("*.txt")))
    assert len(text) > 5000
    for name, version in FAMILIES.items():
        assert load(name).count(text) == without_frame(ctok, text, version)


def test_a_server_thread_counts_a_long_text_in_another_process(ctok, monkeypatch):
    text, tokenizer = "The morning train was late. " * 800, load("claude-4.7")
    monkeypatch.setattr("tokenizers_registry.engines.claude._stretches", None)
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(tokenizer.count, text).result() == without_frame(ctok, text, "4.7")


@pytest.mark.parametrize(
    ("model", "tokens", "with_frame"),
    [("claude-sonnet-4-5", 3, 10), ("claude-opus-4-7", 4, 15), ("claude-opus-5", 4, 10)],
)
def test_only_a_chat_counts_the_frame_and_both_are_labelled(ctok, model, tokens, with_frame):
    chat = json.dumps([{"role": "user", "content": "hello, world"}])
    for arguments, expected in (["--text", "hello, world"], tokens), (["--chat", "--text", chat], with_frame):
        (row,) = run("count", "-t", model, "--json", *arguments).json
        assert (row["tokens"], row["unofficial"], row.get("estimate")) == (expected, True, None)
    piped = run("count", "-t", model, "--text", "hello, world")
    assert (piped.output, "unofficial" in piped.errors) == (f"{tokens}\n", True)
    assert load(model).count("") == 0


def test_the_estimate_is_near_the_examples_in_anthropics_guide(ctok):
    tokenizer = load("claude-opus-4-20250514")
    with_system = tokenizer.tokenize_chat({"system": "You are a scientist", "messages": HELLO})
    assert (with_system.count, with_system.is_estimate) == (14, True)
    question = [{"role": "user", "content": "What's the weather like in San Francisco?"}]
    with_tool = tokenizer.tokenize_chat({"tools": [WEATHER], "messages": question})
    assert with_tool.count == pytest.approx(403, rel=0.02)
    assert [part.kind for part in with_tool.parts] == ["tools", "user", "template"]
    assert sum(part.tokens for part in with_tool.parts) == with_tool.count


@pytest.mark.parametrize(
    ("model", "may_call", "must_call"),
    [
        ("claude-3-5-haiku-latest", 264, 355),
        ("claude-3-opus-20240229", 530, 281),
        ("claude-opus-4-1", 313, 315),
        ("claude-haiku-4-5", 496, 588),
        ("claude-opus-4-7", 675, 804),
        ("claude-opus-4-8", 290, 410),
        ("claude-opus-5", 286, 406),
        ("claude-sonnet-5", 354, 474),
    ],
)
def test_each_model_has_the_prompt_for_tools_that_anthropic_lists(ctok, model, may_call, must_call):
    tokenizer = load(model)
    for choice, expected in ("auto", may_call), ("none", may_call), ("any", must_call):
        chat = tokenizer.tokenize_chat({"tools": [WEATHER], "tool_choice": {"type": choice}, "messages": HELLO})
        assert chat.parts[0].tokens - tokenizer.count(json.dumps(WEATHER)) == expected
        assert len(chat.notices) == 1


def test_several_turns_are_an_estimate_that_says_what_it_leaves_out(ctok):
    chat = json.dumps([*HELLO, {"role": "assistant", "content": "Hello"}, {"role": "user", "content": "Bye now"}])
    counted = run("count", "-t", "claude-sonnet-4-5", "--chat", "--text", chat, "--json")
    assert (counted.json[0]["estimate"], counted.json[0]["at_least"]) == (True, True)
    assert "separate its turns" in counted.errors
    last_turn = ctok.token_count("Bye now", "3.0")
    fitted = run("cut", "-t", "claude-sonnet-4-5", "--chat", "-n", last_turn, "--json", chat).json
    assert (fitted["tokens"], fitted["dropped"], fitted["unofficial"]) == (last_turn, [0, 1], True)


@settings(max_examples=80)
@given(text=tricky_texts, limit=st.integers(0, 12), tail=st.booleans(), name=st.sampled_from(list(FAMILIES)))
def test_a_cut_is_the_longest_part_that_fits(ctok, text, limit, tail, name):
    parts = [text[edge:] if tail else text[:edge] for edge in grapheme_boundaries(text).nonzero()[0]]
    counts = {part: without_frame(ctok, part, FAMILIES[name]) for part in parts}
    longest = max((part for part in parts if counts[part] <= limit), key=len)
    assert longest_part(needs.tokenizer(name), text, limit, tail) == (longest, counts[longest])


@pytest.mark.parametrize("tail", [False, True])
@pytest.mark.parametrize("text", ["The morning train was late. " * 900, "早晨的火车晚点了，" * 200], ids=["en", "zh"])
def test_a_long_text_is_cut_to_the_limit(ctok, text, tail):
    kept, tokens = longest_part(load("claude-4.8"), text, 500, tail)
    assert text.endswith(kept) if tail else text.startswith(kept)
    assert 498 <= tokens == without_frame(ctok, kept, "4.8") <= 500


@pytest.mark.parametrize(
    "arguments",
    [
        ["encode", "hi"],
        ["encode", ""],
        ["encode", "--json", "hi"],
        ["encode", "--chat", json.dumps(HELLO)],
        ["encode", "--chat", "--json", json.dumps(HELLO)],
        ["decode", "1"],
        ["explain", "hi"],
        ["vocab"],
        ["overlap", "-t", "llama-3"],
        ["diff", "-t", "llama-3"],
        ["diff", "-t", "claude-3"],
        ["check"],
        ["check", "-c", "sample/en"],
        ["prefix", "request.json", "request.json"],
    ],
    ids=lambda arguments: " ".join(arguments)[:24],
)
def test_a_command_that_needs_ids_says_why_it_cannot_work(ctok, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "request.json").write_text(json.dumps(HELLO))
    ran = run(arguments[0], "-t", "claude-sonnet-4-5", *arguments[1:])
    assert (ran.status, ran.output) == (2, "")
    assert "tokenizer is not published" in ran.errors


def test_python_gives_no_ids(ctok):
    tokenizer = load("claude-opus-5")
    chat = tokenizer.tokenize_chat(HELLO)
    attempts = [
        *(lambda name=name: getattr(chat, name) for name in ("ids", "tokens", "segments", "type_ids", "decoded")),
        *(chat.to_dict, chat.show, lambda: chat.attention_mask, lambda: tokenizer.vocab_size),
        *(lambda use=use: use("hi") for use in (tokenizer.encode, tokenizer.tokenize, tokenizer.token_to_id)),
        lambda: tokenizer.encode_batch(["hi"]),
        lambda: tokenizer.decode([]),
        lambda: tokenizer.count("hi", add_special=True),
        lambda: tokenizer.tokenize_chat(HELLO, max_length=3),
    ]
    for attempt in attempts:
        with pytest.raises(UserError, match="not published"):
            attempt()
    assert (chat.lossless, repr(tokenizer)) == (None, "<Tokenizer claude-4.8: Unpublished, counts only>")


def test_measure_and_lengths_count_each_document_and_claim_no_round_trip(ctok, home, tmp_path):
    documents = ["It's a test", "日本語のテキストです。", "a private \ue000 character"]
    (tmp_path / "lines.txt").write_text("\n".join(documents), encoding="utf-8")
    expected = [without_frame(ctok, document, "4.7") for document in documents]
    arguments = ["-t", "claude-opus-4-7", "-c", tmp_path / "lines.txt", "--json"]
    (measured,), (lengths,) = run("measure", *arguments).json, run("lengths", *arguments).json
    assert (measured["tokens"], measured["oov_charset"]) == (sum(expected), ["\ue000"])
    assert (measured["lossless_documents"], measured["unofficial"]) == (None, True)
    assert (lengths["tokens"], lengths["max"], lengths["unofficial"]) == (sum(expected), max(expected), True)


def test_the_shipped_results_rank_it_by_tokens_but_not_by_what_needs_ids():
    for measure, is_ranked in ("bytes/token", True), ("lossless", False), ("renyi", False):
        rows = run("leaderboard", "-c", "cc100/zh-Hans", "--measure", measure, "--json").json
        claudes = [row for row in rows if row["tokenizer"] in FAMILIES]
        facts = [(row["rank"] is not None, row["unofficial"], row["vocab_size"], row["lossless"]) for row in claudes]
        assert facts == [(is_ranked, True, None, None)] * 3


def test_the_shipped_results_equal_plain_ctok(ctok):
    documents = (needs.SAMPLE / "th.txt").read_text(encoding="utf-8").splitlines()
    shipped = tokenloupe.leaderboard(["sample/th"]).set_index("tokenizer").tokens
    for name, version in FAMILIES.items():
        assert shipped[name] == sum(without_frame(ctok, document, version) for document in documents)


_WITHOUT_CTOK = """
import json, sys
sys.modules["ctok"] = None
from tests.terminal import run
commands = "list", "leaderboard -c sample/en", "count -t claude-opus-5 -t llama-3 --text a"
print(json.dumps([run(*command.split()) for command in commands]))
"""


def test_without_ctok_the_results_show_and_a_count_says_what_it_needs():
    printed = subprocess.check_output([sys.executable, "-c", _WITHOUT_CTOK], cwd=needs.ROOT)
    listed, ranked, (status, counts, errors) = json.loads(printed)
    assert [(status, "claude-4.8" in output) for status, output, _ in (listed, ranked)] == [(0, True)] * 2
    assert (status, counts) == (2, "1\tllama-3\n")
    assert "ctok, which needs Python 3.12" in errors
