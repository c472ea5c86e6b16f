"""Every test process gets a home of its own, before anything reads the environment."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.needs import find_mirror, fresh_home
from tests.servers import file_server

_home = Path(tempfile.mkdtemp(prefix="tokenloupe-tests-"))
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["TOKENLOUPE_HOME"] = str(fresh_home(_home))
if mirror := find_mirror():
    os.environ["TOKENLOUPE_MIRROR"] = str(mirror)
for name in ("TOKENLOUPE_PUBLIC", "SPACE_ID"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home for one test, with the Hub downloads at hand."""
    monkeypatch.setenv("TOKENLOUPE_HOME", str(fresh_home(tmp_path / "home")))
    return tmp_path / "home"


@pytest.fixture
def server():
    with file_server() as running:
        yield running
