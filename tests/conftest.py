"""Every test process gets a home of its own, before anything reads the environment."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings

from tests.needs import ROOT, find_mirror

HUB_CACHE = ROOT / ".hub_cache"


def _fresh_home():
    home = Path(tempfile.mkdtemp(prefix="tokenloupe-tests-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    # Hub downloads are stored by commit, so they can safely outlive a run.
    HUB_CACHE.mkdir(exist_ok=True)
    (home / "downloads").mkdir()
    (home / "downloads" / "hub").symlink_to(HUB_CACHE, target_is_directory=True)
    return home


os.environ["TOKENLOUPE_HOME"] = str(_fresh_home())
if mirror := find_mirror():
    os.environ["TOKENLOUPE_MIRROR"] = str(mirror)
for name in ("TOKENLOUPE_PUBLIC", "SPACE_ID"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
