"""`count`, `cut` and `encode --ids`: exact, and as quiet as `wc`."""

import json
import subprocess
import sys
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenloupe
from tests import needs
from tests.needs import EXAMPLES
from tests.registry.publishers import publisher
from tests.registry.texts import HARD, texts
from tests.terminal import run
from tokenizers_registry import load
from tokenloupe.cli import output
from tokenloupe.counting import cut as cutting

TEXT = "Hello <|eot_id|> 👨‍👩‍👧\r\n"
REQUEST = [{"role": "user", "content": "Hi"}]


def tokens(text, name="llama-3"):
    return len(publisher(name).encode(text, True))


@pytest.fixture(autouse=True)
def default(monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_TOKENIZER", "llama-3")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    files = {".gitignore": "build/\n*.log\n", "a.txt": TEXT, "src/b.py": "print(1)\n" * 9, "empty": ""}
    for name, text in (files | {"build/c.txt": "x", "src/d.log": "x", ".git/HEAD": "x"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0\0")
    (tmp_path / "old.txt").write_bytes("café".encode("latin-1"))
    monkeypatch.chdir(tmp_path)
    return dict(sorted(((name, tokens(text)) for name, text in files.items()), key=lambda file: -file[1]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_one_input_gives_the_integer_alone(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    for arguments in ([], ["-"], [tmp_path / "a.txt"], ["--text", TEXT]):
        assert run("count", *arguments, input=TEXT.encode(encoding)) == (0, f"{tokens(TEXT)}\n", "")


def test_the_default_is_o200k_base(monkeypatch):
    needs.tokenizer("o200k_base")
    monkeypatch.delenv("TOKENLOUPE_TOKENIZER")
    expected = {"tokenizer": "o200k_base", "tokens": tokens(TEXT, "o200k_base"), "files": []}
    assert run("count", "--text", TEXT, "--json").json == tokenloupe.count(TEXT) == [expected]


def test_a_repository_is_listed_like_du(repository):
    total = sum(repository.values())
    ran = run("count", ".", "a.txt")
    assert ran.output == "".join(f"{count}\t{path}\n" for path, count in [*repository.items(), ("total", total)])
    assert ran.errors == "Skipped 1 binary file: logo.png\nSkipped 1 binary or non-UTF-8 file: old.txt\n"
    files = [{"path": path, "tokens": count} for path, count in repository.items()]
    with pytest.warns(UserWarning, match="Skipped 1 binary"):
        counts = tokenloupe.count(paths=".")
    assert run("count", ".", "--json").json == counts == [{"tokenizer": "llama-3", "tokens": total, "files": files}]


def test_several_tokenizers_get_a_column_each(repository):
    both = ["-t", "llama-3", "-t", "mistral-v3"]
    ours, theirs = tokens(TEXT), tokens(TEXT, "mistral-v3")
    assert run("count", *both, "a.txt").output == f"{ours}\tllama-3\n{theirs}\tmistral-v3\n"
    assert run("count", *both, "a.txt", "empty").output.splitlines()[:2] == [
        "llama-3\tmistral-v3\tpath",
        f"{ours}\t{theirs}\ta.txt",
    ]


def test_the_budget_decides_the_status(repository):
    total = sum(repository.values())
    assert run("count", ".", "--budget", total).status == 0
    over = run("count", ".", "--budget", total - 1, "--json")
    assert (over.status, json.loads(over.output)[0]["tokens"]) == (1, total)
    assert f"Over the budget of {total - 1}: {total} tokens" in over.errors
    assert run("count", ".", "--budget", "8k").status == 0
    assert run("count", ".", "--budget", "lots").status == 2


def test_a_mistyped_name_is_bad_input_and_hides_no_other_count(repository):
    assert run("count", "a.txt", "-t", "lama-3", "--budget", 0).status == 2
    ran = run("count", "a.txt", "-t", "lama-3", "-t", "llama-3", "--budget", 0)
    assert (ran.status, ran.output) == (2, f"{repository['a.txt']}\tllama-3\n")
    assert "Did you mean llama-3" in ran.errors


def test_a_request_without_chat_gets_the_same_notice_in_python_and_at_the_terminal():
    request = json.dumps(REQUEST)
    assert (
        "cut as plain JSON. To drop its oldest turns instead, add --chat"
        in run("cut", "-t", "llama-3", "-n", 3, request).errors
    )
    with pytest.warns(UserWarning, match="cut as plain JSON. To drop its oldest turns instead, pass chat=True"):
        tokenloupe.cut(request, 3, "llama-3")
    with pytest.warns(UserWarning, match="counted as plain JSON"):
        tokenloupe.count(request, "llama-3")


def test_a_request_counts_as_it_is_laid_out():
    from llama_models.datatypes import RawMessage
    from llama_models.llama3.chat_format import ChatFormat
    from llama_models.llama3.tokenizer import Tokenizer

    expected = len(ChatFormat(Tokenizer.get_instance()).encode_dialog_prompt([RawMessage(**REQUEST[0])]).tokens)
    assert run("count", "--chat", "--text", json.dumps({"messages": REQUEST})).output == f"{expected}\n"
    assert tokenloupe.count(REQUEST, chat=True)[0]["tokens"] == expected


def test_a_request_that_is_counted_as_text_says_so(tmp_path):
    (path := tmp_path / "request.json").write_text(text := json.dumps({"messages": REQUEST}))
    for ran in (run("count", path), run("count", "--text", text)):
        assert (ran.output, "add --chat" in ran.errors) == (f"{tokens(text)}\n", True)
    assert "--chat" not in run("count", tmp_path).errors + run("count", path, "--chat").errors


def test_a_count_that_loses_text_says_so():
    ran = run("count", "-t", EXAMPLES / "words.json", "--text", "the 你好世界")
    assert (ran.output, "1 unknown token" in ran.errors) == ("2\n", True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["count", "hello"], "give it with --text"),
        (["count", "logo.png"], "logo.png is a binary file"),
        (["count", "a.txt", "old.txt"], "old.txt is not UTF-8"),
        (["count", "a.txt", "--text", "x"], "Give one of them"),
        (["count", "a.txt", "--chat"], "a.txt: A chat must be JSON"),
        (["count", "--text", "a", "--text", "b"], "takes --text once"),
        (["cut", "-n", "-1", "a"], "-n"),
        (["cut", "-n", 1, "-t", "llama-3", "-t", "llama-4", "a"], "takes -t once"),
        (["encode", "-t", "llama-3", "--file", "a.txt", "--file", "empty"], "takes --file once"),
    ],
)
def test_bad_input(repository, arguments, cause):
    ran = run(*arguments)
    assert (ran.status != 0, ran.output) == (True, "")
    assert cause in ran.errors


def test_cut_prints_the_start_and_nothing_else():
    limit = tokens("Hello <|eot_id|>") + 2  # Room for a part of the family, which stays whole.
    assert run("cut", "-n", limit, input=TEXT.encode()) == (0, "Hello <|eot_id|>", "")
    assert run("cut", "-n", 99, TEXT).output == tokenloupe.cut(TEXT, 99) == TEXT
    assert run("cut", "-n", 0, TEXT, "--json").json == {"text": "", "tokens": 0}


def test_cut_keeps_the_end():
    limit = tokens("\r\n") + 2
    assert run("cut", "-n", limit, "--tail", input=TEXT.encode()) == (0, "\r\n", "")
    assert run("cut", "-n", 99, "--tail", TEXT).output == tokenloupe.cut(TEXT, 99, tail=True) == TEXT


@pytest.mark.parametrize("tail", [False, True])
@pytest.mark.parametrize(
    "text", ["7,ab,0.25\n" * 2000, "x" + "🇫🇷🇩🇪" * 1500, "🇫🇷🇩🇪" * 1500 + "x"], ids=["csv", "flags", "odd"]
)
def test_cut_reads_little_of_a_text_with_no_space(text, tail, monkeypatch):
    tokenizer, sizes = load("llama-3"), []
    whole = [segment.text for segment in tokenizer.tokenize(text).segments]
    ends = ["".join(whole[-size:] if tail else whole[:size]) for size in range(1, 60)]
    locate = tokenizer.engine.locate
    monkeypatch.setattr(tokenizer.engine, "locate", lambda part, plain: sizes.append(len(part)) or locate(part, plain))
    assert tokenloupe.cut(text, 40, tokenizer, tail=tail) == [end for end in ends if tokens(end) <= 40][-1]
    assert max(sizes) < len(text)


def parts_by_the_book(tokenizer, text, tail):
    """Every start or end in whole segments, each encoded on its own, the shortest first."""
    sizes = [len(segment.text) for segment in tokenizer.tokenize(text, plain_special=True).segments]
    edges = list(accumulate(sizes, initial=0))
    parts = [text[edge:] for edge in reversed(edges)] if tail else [text[:edge] for edge in edges]
    return [(part, tokenizer.count(part, plain_special=True)) for part in parts]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("spec", ["llama-3", "mistral-v3", EXAMPLES / "wordpiece", EXAMPLES / "xsbpe.model"], ids=str)
@pytest.mark.parametrize("tail", [False, True])
def test_cut_is_the_longest_part(spec, tail, monkeypatch):
    tokenizer = load(spec)
    monkeypatch.setattr(cutting, "_REACH", 12)  # So that short texts meet the edges of the search.

    @settings(max_examples=40)
    @given(
        texts
        | st.text(" \n1a'é", max_size=60)
        | st.lists(st.sampled_from(list(HARD.values())), max_size=4).map(" ".join)
    )
    def holds(text):
        parts = parts_by_the_book(tokenizer, text[:400], tail)
        for limit in range(min(parts[-1][1] + 2, 25)):
            expected = [part for part in parts if part[1] <= limit][-1]
            assert cutting.longest_part(tokenizer, text[:400], limit, tail) == expected

    holds()


def test_decode_reads_what_ids_prints():
    ran = run("encode", "-t", "llama-3", "--ids", TEXT)
    assert ran == (0, " ".join(map(str, publisher("llama-3").encode(TEXT, False))) + "\n", "")
    assert run("decode", "-t", "llama-3", "--json", input=ran.output.encode()).json == {"text": TEXT}


@pytest.mark.parametrize("words", [1, 100_000])
def test_a_closed_pipe_is_quiet(words):
    command = [sys.executable, "-m", "tokenloupe", "encode", "--ids", "-t", EXAMPLES / "words.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(b"the " * words)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_progress_in_a_log_does_not_repeat_itself(monkeypatch, capsys):
    monkeypatch.setattr(output, "_LOG_SECONDS", -1)
    with output.progress_bar() as progress:
        for share, name in [(0, "loading"), (0, "loading"), (0.5, "a"), (0.501, "a"), (0, "loading")]:
            progress(share, name)
    assert capsys.readouterr().err == "0% loading\n50% a\n"
