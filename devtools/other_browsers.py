"""Start Firefox or WebKit. Playwright drives only its own builds of them, so Selenium drives the system's."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver


def find_firefox() -> str | None:
    """Return Firefox's path, if both it and its driver are installed."""
    return shutil.which("geckodriver") and (shutil.which("firefox-esr") or shutil.which("firefox"))


def find_webkit() -> str | None:
    """Return the path of WebKit's driver, if both it and the virtual screen that it needs are installed."""
    return shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


@contextmanager
def firefox() -> Iterator[WebDriver]:
    options = webdriver.FirefoxOptions()
    options.binary_location = find_firefox() or ""
    options.add_argument("-headless")
    # Without the driver's path, Selenium would try to download a driver.
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as browser:
        yield browser


@contextmanager
def webkit() -> Iterator[WebDriver]:
    with _virtual_screen() as display:
        # There is no graphics card, and imitating one is slower than drawing without it.
        environment = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(find_webkit(), env=environment)) as browser:
            yield browser


@contextmanager
def _virtual_screen() -> Iterator[str]:
    """Run Xvfb until the block ends, and yield the `DISPLAY` that it chose."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1400x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            assert screen.stdout
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
