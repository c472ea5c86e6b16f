"""Install and try the project in the ways that users get it: `python -m devtools.rehearse space wheel git`.

Each way starts from a clean environment and a copy of the tracked files, and ends with a browser that uses every tab.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from . import floors
from .running import ROOT, chromium, serving

UV = [sys.executable, "-m", "uv", "--quiet"]
IS_ROOT = os.geteuid() == 0


def run(*command: object, folder: Path = ROOT, environment: dict[str, str] | None = None) -> str:
    return subprocess.check_output(list(map(str, command)), cwd=folder, env=os.environ | (environment or {}), text=True)


def tracked_files(scratch: Path) -> Path:
    for name in run("git", "ls-files", "-z").split("\0")[:-1]:
        (scratch / "copy" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, scratch / "copy" / name)
    return scratch / "copy"


def install(scratch: Path, *requirements: object) -> Path:
    """Install the requirements in a new virtual environment, and return its `bin` folder."""
    # A Python in root's home is out of reach for any other user.
    python = "/usr/bin/python3" if IS_ROOT and Path(sys.base_prefix).is_relative_to(Path.home()) else sys.executable
    run(*UV, "venv", "--python", python, scratch / "env")
    run(*UV, "pip", "install", "--python", scratch / "env", *requirements)
    return scratch / "env" / "bin"


def bare_machine(scratch: Path) -> dict[str, str]:
    """Return the environment variables of a machine with no mirror, no Hub and an empty home."""
    (scratch / "home").mkdir(exist_ok=True)
    (scratch / "home").chmod(0o777)
    unset = dict.fromkeys(["TOKENLOUPE_HOME", "TOKENLOUPE_MIRROR", "XDG_DATA_HOME", "PYTHONDONTWRITEBYTECODE"], "")
    folders = dict.fromkeys(["HOME", "HF_HOME", "PYTHONPYCACHEPREFIX"], str(scratch / "home"))
    return {**unset, **folders, "HF_HUB_OFFLINE": "1"}


def use_every_tab(url: str, characters: int) -> None:
    expect.set_options(timeout=120_000)
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        hosts = set()
        page.on("request", lambda request: hosts.update(re.findall(r"^https?://[^/]+", request.url)))
        page.goto(url)
        page.wait_for_selector('[data-pane="mistral-v7"] [data-segment]')
        page.fill("#text textarea", "hello world")
        expect(page.locator('[data-pane="llama-4"] [data-id]')).to_have_text(["25681", "3817"])
        page.locator("#text textarea").evaluate(
            "(box, size) => { box.value = 'a'.repeat(size); box.dispatchEvent(new Event('input')) }", characters + 1
        )
        expect(page.get_by_role("alert")).to_contain_text(f"the limit is {characters:,}")
        page.get_by_role("tab", name="Leaderboard").click()
        expect(page.locator("#leaderboard")).to_contain_text("llama-4")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        page.get_by_role("tab", name="Vocabulary").click()
        expect(page.locator("#fact-sheet")).to_contain_text("202,048 ids")
        page.get_by_role("tab", name="Train").click()
        page.wait_for_selector(".train .tag")
        page.get_by_role("button", name="Extend", exact=True).click()
        expect(page.locator("#trained .headline")).to_contain_text("and the base")
        page.get_by_role("button", name="From scratch").click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.locator("#trained .headline")).to_contain_text("bytes in a token")
        assert page.request.get(page.get_by_role("link", name="Manual").evaluate("link => link.href")).ok
        assert hosts == {url}, hosts


def space(scratch: Path) -> None:
    """Try `app.py` as a Space runs it: with the pins, the packages and variables that a Space adds, and not as root."""
    copy = tracked_files(scratch)
    (version,) = re.findall(r"^sdk_version: (\S+)$", (copy / "README.md").read_text(), re.MULTILINE)
    programs = install(scratch, "-r", copy / "requirements.txt", f"gradio[oauth,mcp]=={version}", "spaces")
    environment = {**bare_machine(scratch), "SYSTEM": "spaces", "SPACE_ID": "rehearsal/tokenloupe"}
    user = {"user": 65534, "group": 65534, "extra_groups": []} if IS_ROOT else {}
    with serving([str(programs / "python"), "app.py"], environment, cwd=copy, **user) as app:
        use_every_tab(app.url, characters=1_000_000)


def wheel(scratch: Path) -> None:
    """Build the wheel, and try it with the oldest version of each dependency that `pyproject.toml` allows."""
    run(*UV, "build", "--wheel", "--out-dir", scratch, tracked_files(scratch))
    (built,) = scratch.glob("*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"tokenloupe", "tokenizers_registry"}
    assert {"tokenloupe/py.typed", "tokenizers_registry/py.typed"} <= set(names)
    shutil.rmtree(scratch / "copy")
    direct = ["-r", ROOT / "pyproject.toml", "--extra", "cluster", "--extra", "mcp"]
    programs = install(scratch, built, *direct, "--resolution", "lowest-direct")
    installed = json.loads(run(*UV, "pip", "list", "--python", scratch / "env", "--format", "json"))
    version = run(scratch / "env" / "bin" / "python", "-c", "import sysconfig; print(sysconfig.get_python_version())")
    floors.check_versions(installed, version.strip())
    floors.compare_commands(programs / "python", scratch, bare_machine(scratch))
    _use_installed(scratch, programs, "--mcp")


def git(scratch: Path) -> None:
    """Install the last commit with pip and the newest dependencies that fit, and try it."""
    programs = install(scratch, "pip")
    run(programs / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
    _use_installed(scratch, programs)


def _use_installed(scratch: Path, programs: Path, *serve_flags: str) -> None:
    environment, command = bare_machine(scratch), programs / "tokenloupe"

    def answer(*arguments: str) -> dict[str, object]:
        return dict(json.loads(run(command, *arguments, "--json", folder=scratch, environment=environment))[0])

    assert answer("encode", "-t", "llama-3", "hello world")["ids"] == [15339, 1917]
    assert answer("leaderboard")["rank"] == 1
    with serving([str(command), "serve", *serve_flags], environment, cwd=scratch) as app:
        use_every_tab(app.url, characters=5_000_000)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["space", "wheel"]:
        with tempfile.TemporaryDirectory(prefix="tokenloupe-rehearsal-") as folder:
            Path(folder).chmod(0o755)
            {"space": space, "wheel": wheel, "git": git}[name](Path(folder))
        print(f"{name}: works")
