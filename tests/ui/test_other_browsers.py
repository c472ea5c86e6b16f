"""The main flows in Firefox and in WebKit, which lay text out differently from Chromium."""

import base64
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from devtools import other_browsers
from tests import needs
from tests.registry.publishers import publisher

from .boxes import ARABIC_WORD, JOINED_WIDTH, MIXED_TEXT, TORN_BOXES, check_picture
from .pages import in_one_process

# Selenium's own class for WebKit calls a part of Selenium that is deprecated.
quiet = pytest.mark.filterwarnings("ignore:setting remote_server_addr")
pytestmark = [in_one_process, pytest.mark.wide, quiet]
NAMES = ["llama-3", "mistral-v3"]
LISTEN = """
    window.problems = [];
    addEventListener("error", ({ error }) => error && problems.push(`${error}`));
    addEventListener("unhandledrejection", ({ reason }) => problems.push(`${reason}`));
    // WebKit's driver has no folder for downloads, so the file is caught on its way out.
    HTMLAnchorElement.prototype.click = async function () {
        const reader = new FileReader();
        reader.onload = () => (window.saved = reader.result.split(",")[1]);
        reader.readAsDataURL(await (await fetch(this.href)).blob());
    };"""


@pytest.fixture(params=["firefox", "webkit"])
def driver(request):
    find, start = {
        "firefox": (other_browsers.find_firefox, other_browsers.firefox),
        "webkit": (other_browsers.find_webkit, other_browsers.webkit),
    }[request.param]
    if not find():
        needs.lacking(f"{request.param} or its driver is not installed. See .ci/run.", request.param)
    with start() as running:
        running.set_window_size(1280, 1200)
        yield running


def test_the_main_flows(driver, app):
    def until(expression):
        return WebDriverWait(driver, 60, 0.1).until(lambda _: driver.execute_script(f"return {expression}"), expression)

    def shown(selector):
        return until(f"[...document.querySelectorAll({selector!r})].find((element) => element.offsetParent)")

    def expect_counts(*texts):
        counts = ",".join(str(len(publisher(name).encode(text, False))) for text in texts for name in NAMES)
        until(f"[...document.querySelectorAll('.pane [data-count]')].map((it) => it.dataset.count) == {counts!r}")

    def run(function):
        return driver.execute_script(f"return ({function})()")

    driver.get(f"{app.url}/?t={NAMES[0]}&t={NAMES[1]}#text={quote(MIXED_TEXT)}")
    expect_counts(MIXED_TEXT)
    driver.execute_script(LISTEN)
    assert run(TORN_BOXES) == []
    fetched = run("() => performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [name for name in fetched if "/loupe/static/" in name and name.endswith(".js")] == []

    box = driver.find_element(By.CSS_SELECTOR, "#text textarea")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys("unhappily")
    expect_counts("unhappily")
    shown("[data-segment]").click()
    shown("#inspector .lead")

    shown("[data-part=addVersion]").click()
    expect_counts("unhappily", "unhappily")
    shown("[data-part=savePicture]").click()
    check_picture(base64.b64decode(until("window.saved")))

    for tab, result in [
        ("leaderboard", "#leaderboard-tab tbody tr"),
        ("vocabulary", "#vocabulary-tab .chip"),
        ("data", "#data-tab button.primary"),
        ("train", "#train-tab button.primary"),
    ]:
        shown(f"#{tab}-tab-button").click()
        shown(result)
    size = shown("#train-tab [data-part=add]")
    size.clear()
    size.send_keys("2k")
    assert size.get_attribute("value") == "2000"
    assert driver.execute_script("return problems") == []

    driver.get(f"{app.url}/?t={NAMES[1]}#text={quote(ARABIC_WORD)}")
    shown(".shaped")
    assert run(JOINED_WIDTH) == pytest.approx(1, abs=0.1)
