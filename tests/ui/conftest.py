"""One app in each mode and one browser, shared by these tests. They run in one process, so each starts once."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from devtools.running import chromium, serving
from tests import needs
from tests.servers import file_server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def hub():
    """Stands in for the Hub, so that the app reaches nothing else."""
    with file_server() as server:
        yield server


def _app(tmp_path_factory, hub, **environment):
    # No mirror and no cache: the app has only the tokenizers that come in packages, as on a fresh machine.
    home = tmp_path_factory.mktemp("home")
    bare = {"TOKENLOUPE_HOME": str(home), "TOKENLOUPE_MIRROR": "", "HF_HOME": str(home), "TIKTOKEN_CACHE_DIR": ""}
    return serving(environment={**bare, "HF_ENDPOINT": hub.url, "TMPDIR": str(home), **environment})


@pytest.fixture(scope="package")
def app(tmp_path_factory, hub):
    with _app(tmp_path_factory, hub) as served:
        yield served


@pytest.fixture(scope="package")
def public_app(tmp_path_factory, hub):
    with _app(tmp_path_factory, hub, TOKENLOUPE_PUBLIC="1", HF_TOKEN="owners-secret") as served:
        yield served


@pytest.fixture(scope="package")
def browser():
    needs.need_chromium()
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, app):
    """Opens a link in a new browser profile. A script error or a request to another host fails the test."""
    problems = []

    def open_page(link="", **options):
        options = {"viewport": {"width": 1280, "height": 900}, **options}
        context = stack.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith((app.url, "blob:", "data:")) or problems.append(sent.url))
        page.goto(link if link.startswith("http") else f"{app.url}/{link}")
        return page

    with ExitStack() as stack:
        yield open_page
    assert not problems
    assert "Traceback" not in app.log.read_text()
