"""Every test process gets a home of its own, before anything reads the environment."""

import os

import pytest
from huggingface_hub import close_session, constants  # Imported here, the library learns of the real Hub.
from hypothesis import HealthCheck, settings

from tests.needs import SCRATCH, WHOLE_GRID, find_mirror, fresh_home, hide_downloads
from tests.servers import file_server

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


def pytest_collection_modifyitems(config, items):
    """Leave out the tests marked `wide`, unless `TOKENLOUPE_WHOLE_GRID` asks for them."""
    if not WHOLE_GRID:
        config.hook.pytest_deselected(items=[test for test in items if test.get_closest_marker("wide")])
        items[:] = [test for test in items if not test.get_closest_marker("wide")]


def pytest_collection_finish():
    # No sooner, because xdist's workers inherit the environment.
    hide_downloads()


def pytest_runtest_logfinish():
    hide_downloads()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home for one test, with the Hub's downloads in it."""
    monkeypatch.setenv("TOKENLOUPE_HOME", str(fresh_home(tmp_path / "home")))
    return tmp_path / "home"


@pytest.fixture
def server():
    with file_server() as running:
        yield running


@pytest.fixture
def mock_hub(server, tmp_path, monkeypatch):
    """The server as the Hub, for a user with no token, proxy, mirror or download."""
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
