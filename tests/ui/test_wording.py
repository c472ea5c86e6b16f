"""Each interface words a fix in its own terms, and none rewrites the user's own text."""

import ast
import pickle
import re
import shutil

import pytest

import tokenloupe
from tests.needs import EXAMPLES, ROOT
from tokenizers_registry import UserError, load
from tokenizers_registry.notices import Argument, InEnvironment, InTerminal, Notice, Retry, TokenizerOption
from tokenloupe.cli.output import warn
from tokenloupe.ui.server.messages import failure_of
from tokenloupe.ui.wording import for_the_page

TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|`(tokenloupe|git|pip) |command line|[Ss]et \w\w+=|(?!HF_TOKEN)\b[A-Z]+_[A-Z]+"
)
BEFORE_THE_PAGE = re.compile(r"TOKENLOUPE_(AUTH must|MEMORY is)")


def plain_strings():
    """Every string that can reach the page and is not marked as advice for a terminal, with an x for each value."""
    for path in sorted(ROOT.glob("token*/**/*.py")):
        if {"cli", "agents", "failures.py", "mode.py"}.intersection(path.relative_to(ROOT).parts):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        marked = [
            n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) in {"InTerminal", "InEnvironment"}
        ]
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        inner |= {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        inner |= {id(part) for node in marked for part in ast.walk(node)}
        for node in nodes:
            if id(node) not in inner and isinstance(node, ast.JoinedStr | ast.Constant):
                parts = getattr(node, "values", [node])
                yield "".join(str(part.value) if isinstance(part, ast.Constant) else "x" for part in parts)


def test_no_plain_text_advises_a_flag_a_command_or_a_variable():
    sentences = [text for text in plain_strings() if " " in text and text.endswith(".")]
    assert len(sentences) > 200
    assert [text for text in sentences if TERMINAL.search(text) and not BEFORE_THE_PAGE.match(text)] == []


@pytest.mark.parametrize(
    ("fix", "python", "terminal", "page"),
    [
        (Argument("Use {}.", "column"), "Use `column`.", "Use --column.", "Use the Column field."),
        (
            Argument("So {}.", "header", False),
            "So pass header=False.",
            "So add --no-header.",
            "So set Header to “No header”.",
        ),
        (
            Argument("So {}.", "encoding", "cp1252"),
            "So pass encoding='cp1252'.",
            "So add --encoding cp1252.",
            "So set Encoding to “cp1252”.",
        ),
        (
            TokenizerOption("So {}.", "format", "words"),
            "So set format=words.",
            "So set format=words.",
            "So set Format to “Word list”.",
        ),
        (InTerminal("Run `x`."), "Run `x`.", "Run `x`.", ""),
        (InEnvironment("Set X."), "Set X.", "Set X.", "If you run the server, see Deployment in the manual."),
    ],
)
def test_each_interface_words_the_fix(fix, python, terminal, page, capsys):
    cause = "notes (--draft) {}.txt has no --column."
    error = pickle.loads(pickle.dumps(UserError("a:", UserError(cause, fix))))
    warn(error)
    shown = [str(error), capsys.readouterr().err.strip(), for_the_page(error)]
    assert shown == [f"a: {cause} {each}".strip() for each in (python, terminal, page)]


def failure(function, *arguments, **options):
    with pytest.raises(UserError) as raised:
        function(*arguments, **options)
    return failure_of(raised.value)


def test_a_fix_is_a_button_and_only_what_may_pass_has_a_retry(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"title": "One thing", "body": "Another"}')
    found = failure(tokenloupe.measure, "llama-3", path)
    assert [(fix["name"], fix["value"]) for fix in found["fixes"]] == [("column", "title"), ("column", "body")]
    assert not found["retry"]
    assert failure_of(UserError("It broke off.", Retry("Try again.")))["retry"]
    assert failure_of(KeyError())["retry"]


def test_the_choice_that_failed_is_not_advised(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"caf\x81\n")
    assert [fix["value"] for fix in failure(tokenloupe.measure, "llama-3", path)["fixes"]] == ["cp1252"]
    assert failure(tokenloupe.measure, "llama-3", path, encoding="cp1252")["fixes"] == []

    shutil.copy(EXAMPLES / "tokenizer.json", tmp_path)
    (tmp_path / "chat_template.jinja").write_text("{{ messages[0].content }}")
    with pytest.raises(UserError) as raised:
        load(tmp_path).tokenize_chat({"messages": [{"role": "user", "content": "Hi"}], "tools": [TOOL]})
    assert "llama-4 or gpt-5" in str(raised.value)
    assert Notice(raised.value).without_tokenizer("llama-4").endswith("such as gpt-5.")


TOOL = {"type": "function", "function": {"name": "tide", "parameters": {"type": "object"}}}
