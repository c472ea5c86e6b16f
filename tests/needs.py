"""What some tests need of the machine: the mirror, the Hub or a browser.

Without it they skip, with the reason. Under `CI=true` they fail instead, unless `TOKENLOUPE_TESTS_WITHOUT` excuses
the kind, as in `TOKENLOUPE_TESTS_WITHOUT=mirror,chromium`.

A test sees the mirror and the Hub only once it has asked for them here. So one that forgets to ask fails on every
machine, and not just on a bare one.
"""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import platformdirs
import pytest

from devtools.running import SHELL_FIRST, find_chromium

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "tokenizers"
SAMPLE = ROOT / "compression" / "sample"
FROM_THE_HUB = {
    *("gpt2", "roberta", "xlm-roberta", "t5", "modernbert", "pythia", "smollm2", "smollm3", "whisper"),
    *("bert-base-cased", "bert-base-uncased", "bert-base-multilingual-cased"),
}
"""The catalog entries that tests ask the Hub for. The rest, but for OpenAI's, come from the mirror or not at all."""

_HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
_DEAF = socket.socket()
_DEAF.bind(("127.0.0.1", 0))
NOWHERE = f"http://127.0.0.1:{_DEAF.getsockname()[1]}"
"""An address that takes no connection: its port is held, and nothing listens there."""

SCRATCH = Path(tempfile.mkdtemp(prefix="tokenloupe-tests-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)


def hide_downloads():
    os.environ.update(TOKENLOUPE_MIRROR="", HF_ENDPOINT=NOWHERE)
    _keep_hub_downloads_in(SCRATCH / "from-stand-in-hubs")


def _show_mirror():
    os.environ["TOKENLOUPE_MIRROR"] = str(find_mirror() or "")


def _show_hub():
    """Let the test reach the Hub. Its downloads are stored by commit, so later runs can safely reuse them."""
    os.environ["HF_ENDPOINT"] = _HUB
    _keep_hub_downloads_in(ROOT / ".hub_cache")


def _keep_hub_downloads_in(folder):
    folder.mkdir(exist_ok=True)
    (SCRATCH / "next-hub").symlink_to(folder, target_is_directory=True)
    (SCRATCH / "next-hub").replace(SCRATCH / "hub")


def fresh_home(folder):
    (folder / "downloads").mkdir(parents=True)
    (folder / "downloads" / "hub").symlink_to(SCRATCH / "hub", target_is_directory=True)
    return folder


def lacking(reason, kind=None):
    """Skip the test for want of something, or fail it in CI. `kind` is `mirror`, `hub` or the name of a browser."""
    excused = [word.strip() for word in os.environ.get("TOKENLOUPE_TESTS_WITHOUT", "").split(",")]
    if os.environ.get("CI", "").lower() == "true" and kind not in excused:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@cache
def find_mirror():
    """Return the mirror's folder, or None. A packed mirror is first laid out, outside the checkout."""
    folder = Path(os.environ.get("TOKENLOUPE_MIRROR") or ROOT.parent / "shared" / "data")
    if (folder / "lay-out").is_file():
        laid_out = platformdirs.user_cache_path("tokenloupe-tests") / "mirror"
        subprocess.run(["bash", folder / "lay-out", laid_out], check=True)
        return laid_out
    return folder.resolve() if folder.is_dir() else None


def need_mirror():
    _show_mirror()
    return find_mirror() or lacking("There is no mirror: set TOKENLOUPE_MIRROR.", "mirror")


def need_hub():
    _show_hub()
    if problem := _hub_problem():
        lacking(f"The Hub is out of reach. {problem}", "hub")


@cache
def _hub_problem():
    from tokenizers_registry import DownloadError
    from tokenizers_registry.system import request

    try:
        with request(f"{_HUB}/api/models/openai-community/gpt2/revision/main"):
            return None
    except DownloadError as error:
        return str(error)


def need_chromium():
    return find_chromium(SHELL_FIRST) or lacking("Chromium is not installed.", "chromium")


def tokenizer(name):
    """Load a catalog tokenizer or a Hub id, or skip the test. Tokenizers that come in a package always load."""
    from tokenizers_registry import load
    from tokenizers_registry.sources import catalog

    if "/" in name:
        need_hub()
        return load(name)
    entry = catalog.entries()[name]
    if entry.needs:
        pytest.importorskip(entry.package, reason=f"{name} needs {entry.needs}")
    if not entry.package:
        _show_mirror()
        _show_hub()
    may_download = name in FROM_THE_HUB or entry.organization == "OpenAI"
    if not may_download and not entry.local_path():
        lacking(f"The mirror does not have {name}: set TOKENLOUPE_MIRROR.", "mirror")
    if not entry.package and (problem := _download_problem(name)):
        lacking(problem, "hub" if name in FROM_THE_HUB else "mirror")
    return load(name)


@cache
def _download_problem(name):
    from tokenizers_registry import DownloadError
    from tokenizers_registry.sources import catalog

    try:
        catalog.entries()[name].source()
    except DownloadError as error:
        return str(error)
    return None
