"""Start a Gradio app and a browser on loopback. Tests, benchmarks and rehearsals all use this."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import httpx
from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
APP = [sys.executable, str(ROOT / "app.py")]
# Benchmarks and screenshots prefer the full browser that people use. Tests prefer the headless shell, which draws the
# same pages with a quarter less work.
WHOLE_BROWSER_FIRST = ("chromium", "google-chrome", "chromium-browser", "chromium-headless-shell")
SHELL_FIRST = ("chromium-headless-shell", *WHOLE_BROWSER_FIRST)


class Served(NamedTuple):
    url: str
    pid: int
    log: Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: Sequence[str] = APP, environment: Mapping[str, str] = {}, **options: Any) -> Iterator[Served]:
    """Run a server's command on a free port until the block ends. `options` are passed to `Popen`."""
    port = free_port()
    address = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port), "PYTHONUNBUFFERED": "1"}
    with tempfile.NamedTemporaryFile() as log:
        variables = {**os.environ, **address, **environment}
        process = subprocess.Popen(command, env=variables, stdout=log, stderr=log, **options)
        try:
            served = Served(f"http://127.0.0.1:{port}", process.pid, Path(log.name))
            deadline = time.monotonic() + 180
            while b"Running on" not in served.log.read_bytes():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The app did not start:\n{served.log.read_text()}")
                time.sleep(0.02)
            httpx.get(f"{served.url}/gradio_api/startup-events", trust_env=False, timeout=60)
            yield served
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def find_chromium(programs: Sequence[str]) -> str | None:
    return next(filter(None, map(shutil.which, programs)), None)


@contextmanager
def chromium(programs: Sequence[str] = WHOLE_BROWSER_FIRST, flags: Sequence[str] = ()) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(programs), args=flags)
        yield browser
        browser.close()
