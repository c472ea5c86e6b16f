"""The manual's examples run with no mirror and no network, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import NOWHERE, ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("[!.]*/*.md"), *ROOT.glob("docs/reference/*.md")]
INTERPRETERS = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}
BLOCKS = [
    pytest.param(language, code, id=f"{page.stem}-{language}")
    for page in sorted(ROOT.glob("docs/**/*.md"))
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]


@pytest.mark.parametrize(("language", "code"), BLOCKS)
def test_an_example_runs(home, tmp_path, language, code):
    if "claude" in code:
        pytest.importorskip("ctok", reason="ctok needs Python 3.12 or later.")
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
    environment |= {"PATH": path, "ALL_PROXY": NOWHERE, "HF_HOME": str(home), "TIKTOKEN_CACHE_DIR": ""}
    subprocess.run([*INTERPRETERS[language], code], cwd=tmp_path, env=environment, check=True)


def test_the_readme_shows_the_real_first_answer(home):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    ((command, shown),) = re.findall(r"```console\n\$ (.*?)\n(.*?)```", readme, re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-m", *shlex.split(command)], text=True)
    assert printed.strip() == shown.strip()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in anchors, (page, anchor)
