"""Set up every test process. Each gets a home of its own, before anything reads the environment."""

import gc
import importlib.util
import os

import pytest
from huggingface_hub import close_session, constants  # Imported first, so that it reads the real Hub's address.
from hypothesis import HealthCheck, settings

from tests.needs import ROOT, SCRATCH, find_mirror, fresh_home, hide_downloads
from tests.servers import file_server
from tests.wide import listed_as_wide

WIDE = listed_as_wide()
# Large libraries and vocabularies make millions of objects. By default, collecting garbage takes a seventh of the time.
gc.set_threshold(100_000)

os.environ["TOKENLOUPE_HOME"] = str(fresh_home(SCRATCH / "home"))
# Downloads also go to the Hub library's cache, which must not be the developer's own.
os.environ["HF_HOME"] = str(SCRATCH / "hub" / ".library")
os.environ.pop("HF_HUB_CACHE", None)
constants.HF_HUB_CACHE = str(SCRATCH / "hub" / ".library" / "hub")
if mirror := find_mirror():
    os.environ["TOKENLOUPE_MIRROR"] = str(mirror)
for name in ("TOKENLOUPE_PUBLIC", "SPACE_ID"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    if not importlib.util.find_spec("ctok"):  # Under Python 3.11, this module cannot be imported for its doctests.
        config.option.ignore.append(str(ROOT / "tokenizers_registry" / "engines" / "claude.py"))


def pytest_itemcollected(item):
    if (item.path, item.name) in WIDE or (item.path, item.name.partition("[")[0]) in WIDE:
        item.add_marker("wide")


def pytest_collection_finish():
    # This cannot happen sooner, because xdist's workers inherit the environment.
    hide_downloads()
    gc.freeze()


def pytest_runtest_logfinish():
    hide_downloads()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Give one test an empty home, which holds only the downloads from the Hub."""
    monkeypatch.setenv("TOKENLOUPE_HOME", str(fresh_home(tmp_path / "home")))
    return tmp_path / "home"


@pytest.fixture
def server():
    with file_server() as running:
        yield running


@pytest.fixture
def mock_hub(server, tmp_path, monkeypatch):
    """Make the local file server stand in for the Hub, for a user with no token, proxy, mirror or download."""
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name in {"HF_HUB_OFFLINE", "HF_TOKEN", "TOKENLOUPE_MIRROR"}:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("TOKENLOUPE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TOKENLOUPE_TIMEOUT", "30")
    # The library has read the environment already.
    for name, value in {
        "HF_HUB_CACHE": str(tmp_path / "standard-cache"),
        "HF_TOKEN_PATH": str(tmp_path / "token"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_DOWNLOAD_TIMEOUT": 30,
    }.items():
        monkeypatch.setattr(constants, name, value)
    close_session()
    yield server
    close_session()
