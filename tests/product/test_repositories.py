"""`count` on a folder takes what git lists, and adds it up."""

import os
import shutil
import subprocess
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenloupe
from tests.corpora.reading import write
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe.folders import files_below

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="It compares with git.")
FILES = {
    "a.py": "a",
    "b.md": "b b",
    "src/c.py": "c c c",
    "src/d.md": "d d d d",
    "src/lib/e.py": "e " * 9,
    "docs/f.md": "f",
}
ALLOW_LIST = "*\n!*/\n!*.py\n"


def git(*arguments, cwd="."):
    return subprocess.run(["git", *arguments], cwd=cwd, check=True, capture_output=True, text=True).stdout


def tokens(*names):
    return sum(len(publisher("llama-3").encode(FILES[name], True)) for name in names)


def taken(*arguments):
    return {Path(file["path"]).as_posix() for file in run("count", "--json", *arguments).json[0]["files"]}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        write(tmp_path / "project" / name, text)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("TOKENLOUPE_TOKENIZER", "llama-3")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    git("init", "-q")


@pytest.mark.parametrize("has_git", [True, False])
def test_an_allow_list(has_git):
    Path(".gitignore").write_text(ALLOW_LIST)
    if has_git:
        assert taken("src") == {"src/c.py", "src/lib/e.py"}
        assert run("count", "docs") == (0, "0\ttotal\n", "git ignores every file in docs. To count some, name them.\n")
    else:
        shutil.rmtree(".git")
    assert taken(".") == {"a.py", "src/c.py", "src/lib/e.py"}


def test_a_tracked_file_counts_and_the_users_own_ignore_file_applies(tmp_path):
    git("add", "b.md")
    write(tmp_path / "ignore", "*.md")
    git("config", "--global", "core.excludesFile", str(tmp_path / "ignore"))
    assert taken(".") == {"a.py", "b.md", "src/c.py", "src/lib/e.py"}
    assert taken(tmp_path) >= {(tmp_path / "project" / "b.md").as_posix()}  # A folder of repositories asks each.
    assert not any(name.endswith("d.md") for name in taken(tmp_path))


def test_a_named_folder_that_git_ignores_is_counted():
    Path(".gitignore").write_text("docs/\n")
    assert taken("docs") == {"docs/f.md"}
    assert "because it was named" in run("count", "docs").errors


def test_the_repositorys_config_runs_nothing(tmp_path):
    write(hook := tmp_path / "hook", f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    hook.chmod(0o755)
    git("add", ".")
    git("config", "core.fsmonitor", str(hook))
    assert taken(".") == set(FILES)
    assert not (tmp_path / "ran").exists()
    git("ls-files", "-co", "--exclude-standard")
    assert (tmp_path / "ran").exists()


def test_what_git_lists_but_is_no_file_is_named():
    git("add", "a.py")
    os.remove("a.py")
    git("init", "-q", "docs")
    os.symlink("src", "link")
    os.symlink("b.md", "a.md")
    assert run("count", ".").errors.splitlines() == [
        "Skipped 1 deleted file: a.py",
        "Skipped 1 submodule: docs",
        "Skipped 1 linked folder: link",
        "Skipped 1 duplicate link: a.md",
    ]
    assert "docs/f.md" in taken(".", "docs")


def test_in_a_hook(monkeypatch):
    git("add", "src/d.md")
    Path(".gitignore").write_text(ALLOW_LIST)
    monkeypatch.setenv("GIT_DIR", ".git")
    assert taken("src") == {"src/c.py", "src/d.md", "src/lib/e.py"}


def test_without_git_it_says_what_it_followed(monkeypatch):
    Path(".gitignore").write_text(ALLOW_LIST)
    monkeypatch.setenv("PATH", "")
    assert taken(".") == {"a.py", "src/c.py", "src/lib/e.py"}
    assert "git could not list . (it is not installed)" in run("count", ".").errors


def test_the_walk_agrees_with_git_on_any_patterns():
    names = st.sampled_from(["*", "**", "src", "lib", "*.py", "*.md", "[a-c].*", "?.py", "l*"])
    paths = st.lists(names, min_size=1, max_size=3).map("/".join)
    lines = st.tuples(st.sampled_from(["", "", "!", "/", "!/"]), paths, st.sampled_from(["", "", "/", " "])).map(
        "".join
    )

    @settings(max_examples=150)
    @given(st.lists(lines, min_size=1, max_size=4), st.lists(lines, max_size=1))
    def holds(top, inner):
        Path(".gitignore").write_text("\n".join(top))
        Path("src/.gitignore").write_text("\n".join(inner))
        listed = git("ls-files", "-o", "--exclude-standard").splitlines()
        assert set(files_below(Path(), Counter(), hidden=True)) == set(map(Path, listed))

    holds()


@pytest.mark.parametrize(
    ("paths", "patterns", "kept"),
    [
        (["."], ["*.md"], "a.py src/c.py src/lib/e.py"),
        (["."], ["src", "./b.md"], "a.py docs/f.md"),
        (["."], ["*.md", "!f.md", "lib/"], "a.py src/c.py docs/f.md"),
        (["src"], ["src/lib/*"], "src/c.py src/d.md"),
        (["src"], ["/lib"], "src/c.py src/d.md"),
        (["a.py", "b.md"], ["*.md"], "a.py"),
        (["a.py"], ["*.py"], ""),
    ],
)
def test_exclude(paths, patterns, kept):
    assert taken(*paths, *(f"--exclude={pattern}" for pattern in patterns)) == set(kept.split())
    assert tokenloupe.count(paths=paths, exclude=patterns)[0]["tokens"] == tokens(*kept.split())


def test_a_pattern_that_does_nothing_is_named():
    assert run("count", ".", "--exclude", "*.lokc").errors == "No file matches '*.lokc', so it excludes nothing.\n"
    assert "not a valid pattern" in run("count", ".", "--exclude", "").errors


def test_subtotals():
    src, total = tokens("src/c.py", "src/d.md", "src/lib/e.py"), tokens(*FILES)
    assert run("count", ".", "--depth", 1).output == f"{src}\tsrc\n2\tb.md\n1\ta.py\n1\tdocs\n{total}\ttotal\n"
    assert run("count", "src", "docs", "--depth", 0).output == f"{src}\tsrc\n1\tdocs\n{src + 1}\ttotal\n"
    with chdir("src"):
        assert run("count", ".", "../docs", "--depth", 0).output == f"{src}\t.\n1\t../docs\n{src + 1}\ttotal\n"
    (row,) = tokenloupe.count(paths=".", depth=2)
    assert [row] == run("count", ".", "--depth", 2, "--json").json
    assert (len(row["files"]), row["tokens"]) == (len(FILES), total)
    assert row["folders"] == [
        {"path": "src", "tokens": src, "files": 3},
        {"path": os.path.join("src", "lib"), "tokens": tokens("src/lib/e.py"), "files": 1},
        {"path": "docs", "tokens": 1, "files": 1},
    ]


@pytest.mark.parametrize(
    "options", [{"text": "a", "depth": 1}, {"text": "a", "exclude": "a"}, {"paths": ".", "depth": -1}]
)
def test_an_option_that_cannot_apply_is_refused(options):
    with pytest.raises(UserError, match="Give"):
        tokenloupe.count(**options)
