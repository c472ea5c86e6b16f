"""No message on the page advises a flag, a command or an environment variable."""

import ast
import re

import pytest

from tests.needs import ROOT
from tokenloupe.ui.wording import for_the_page

TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|`(tokenloupe|git|pip) |command line|[Ss]et \w\w+=|(?!HF_TOKEN)\b[A-Z]+_[A-Z]+"
)
ONLY_IN_A_TERMINAL = re.compile(r"--workers must|--scheduler needs|TOKENLOUPE_AUTH must")


def messages():
    """Every sentence-like string below the command line, with an x for each value."""
    for path in sorted(ROOT.glob("token*/**/*.py")):
        if "cli" in path.relative_to(ROOT).parts or path.name == "wording.py":
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        inner |= {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in nodes:
            if id(node) not in inner and isinstance(node, ast.JoinedStr | ast.Constant):
                parts = getattr(node, "values", [node])
                yield "".join(str(part.value) if isinstance(part, ast.Constant) else "x" for part in parts)


def test_no_message_of_the_library_reaches_the_page_with_a_flag_or_a_command():
    advising = [
        text for text in messages() if TERMINAL.search(text) and " " in text and not ONLY_IN_A_TERMINAL.match(text)
    ]
    assert len(advising) > 20
    # A string may be the end of a message, whose first sentence gives the cause.
    shown = [for_the_page(text if ". " in text else f"It failed. {text}") for text in advising]
    assert [text for text in shown if TERMINAL.search(text)] == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "It has 'a--b', '--column'. Choose with --column.",
            "It has 'a--b', '--column'. Choose with the Column field.",
        ),
        (
            "The model's text is folded. If not, set lowercase=no.",
            "The model's text is folded. If not, set Lower-case the text to “No”.",
        ),
        (
            "a.org cannot be reached: this machine seems offline. Put the file where TOKENLOUPE_MIRROR says.",
            "a.org cannot be reached: the server seems offline. "
            "Try again later. If you run the server, see Deployment in the manual.",
        ),
        ("For a list, set format=words.", "For a list, set Format to “Word list”."),
        (
            "a is too large. Use a part of it, or the command line, which has no limit.",
            "a is too large. Use a part of it.",
        ),
        ("a is taken. Choose another name, or run `tokenloupe remove a`.", "a is taken. Choose another name."),
    ],
)
def test_the_page_names_its_own_fields(message, shown):
    assert for_the_page(message) == shown
