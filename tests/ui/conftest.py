"""One app in each mode and one browser, shared by these tests. They run in one process, so each starts once."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from devtools.running import SHELL_FIRST, chromium, serving
from tests import needs
from tests.servers import file_server

from .visitor import Visitor

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def hub():
    """Stands in for the Hub, so that the app reaches nothing else."""
    with file_server() as server:
        yield server


@pytest.fixture(scope="package")
def bare_environment(tmp_path_factory, hub):
    """No mirror and no cache: an app has only the tokenizers that come in packages, as on a fresh machine."""

    def environment(**more):
        home = str(tmp_path_factory.mktemp("home"))
        bare = {"TOKENLOUPE_HOME": home, "TOKENLOUPE_MIRROR": "", "HF_HOME": home, "TIKTOKEN_CACHE_DIR": ""}
        bare["TOKENLOUPE_MODELS"] = "llama-3,mistral-v3"  # Many tests are about how these two differ.
        return {**bare, "HF_ENDPOINT": hub.url, "TMPDIR": home, **more}

    return environment


@pytest.fixture(scope="package")
def app(bare_environment):
    with serving(environment=bare_environment()) as served:
        yield served


@pytest.fixture(scope="package")
def public_app(bare_environment):
    with serving(environment=bare_environment(TOKENLOUPE_PUBLIC="1", HF_TOKEN="owners-secret")) as served:
        yield served


@pytest.fixture(scope="module")
def uploads_removed(app):
    """After the module, so that others find the shared app as it started."""
    yield
    owner = Visitor(app.url)
    lists = {"tokenizer": owner.call("list_tokenizers"), "corpus": owner.call("list_corpora")["corpora"]}
    for kind, listed in lists.items():
        for name in [each["name"] for each in listed if each.get("own")]:
            owner.call(f"remove_{kind}", name=name)


@pytest.fixture(scope="package")
def browser():
    needs.need_chromium()
    with chromium(SHELL_FIRST, ["--disable-gpu"]) as running:
        yield running


@pytest.fixture
def visit(browser, app):
    """Opens a link in a new browser profile. A script error, or a request beyond `hosts`, fails the test."""
    problems = []

    def open_page(link="", hosts=(), **options):
        allowed = (*(hosts or [app.url]), "blob:", "data:")
        options = {"viewport": {"width": 1280, "height": 900}, **options}
        context = stack.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(allowed) or problems.append(sent.url))
        page.goto(link if link.startswith("http") else f"{app.url}/{link}")
        return page

    with ExitStack() as stack:
        yield open_page
    assert not problems
    assert "Traceback" not in app.log.read_text()
