"""The app works, and stays guarded, wherever Gradio apps are hosted. Chromium takes NAME.localhost for loopback."""

import re
import sys
from urllib.parse import urlencode

import httpx
import pytest
from gradio_client import Client
from playwright.sync_api import expect

from devtools.running import ROOT, serving
from tests.needs import EXAMPLES
from tokenizers_registry import UserError

from .pages import expect_count, in_one_process, set_text, unfold
from .visitor import Visitor

pytestmark = in_one_process
HELLO = {"text": "hello world", "tokenizer": "llama-3"}


@pytest.fixture(scope="module")
def app(bare_environment):
    with serving([sys.executable, "-m", "tests.ui.hosts"], bare_environment(), cwd=ROOT) as site:
        yield site


@pytest.fixture(scope="module")
def apps(app):
    return httpx.get(f"{app.url}/apps").json()


def named(url, host):
    return url.replace("127.0.0.1", f"{host}.localhost")


def embedding(site, url):
    """A page of the site that holds a <gradio-app>. Gradio's script comes from the app, in place of a CDN."""
    script = re.search(r'src="\./(assets/index-.+?\.js)"', httpx.get(re.sub(r"\w+\.localhost", "127.0.0.1", url)).text)
    return f"{site}/blog/embed?{urlencode({'script': f'{url}/{script[1]}', 'src': url})}"


def assert_works(page):
    set_text(page, "hello world")
    expect_count(page, "llama-3", 2)
    assert page.locator(".masthead img").evaluate("icon => icon.decode().then(() => icon.naturalWidth)")
    unfold(page, "Your own tokenizer")
    page.locator("details[open] input[type=file]").first.set_input_files(EXAMPLES / "words.json")
    expect(page.locator('[data-pane="upload:words.json"] [data-count]')).to_be_visible()


def assert_api_works(url, **options):
    client = Client(url, verbose=False, analytics_enabled=False, **options)
    assert client.predict(**HELLO, api_name="/tokenize")["ids"] == [15339, 1917]


@pytest.mark.parametrize("how", ["auth", "TOKENLOUPE_AUTH"])
def test_a_login_guards_everything(visit, apps, how):
    stranger = Visitor(apps[how])
    for route in ("loupe/call/remove_tokenizer", "loupe/upload", "gradio_api/call/tokenize"):
        assert stranger.http.post(route, json={"data": []}).status_code == 401
    assert stranger.http.post("login", data={"username": "ann", "password": "open"}).status_code == 400
    assert_api_works(apps[how], auth=("ann", "open: sesame"))

    page = visit(apps[how], hosts=[apps[how]])
    page.get_by_label("username").fill("ann")
    page.get_by_label("password").fill("open: sesame")
    page.get_by_role("button", name="Login").click()
    assert_works(page)
    (other := page.context.new_page()).goto(apps[how])
    other.get_by_role("link", name="Log out").click()
    expect(other.get_by_label("password")).to_be_visible()
    set_text(page, "more")
    expect(page.get_by_text("You are not logged in").first).to_be_visible()


@pytest.mark.parametrize("how", ["ALL_PROXY", "an unusable proxy", "a starved machine"])
def test_it_starts_in_spite_of(apps, how):
    assert_api_works(apps[how])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_server_that_cannot_start_is_not_waited_for(monkeypatch):
    from .hosts import launched_on_a_starved_machine

    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(OSError, match="port"):
        launched_on_a_starved_machine(breaks=True)


def test_a_login_without_a_password_is_refused(monkeypatch):
    from tokenloupe.ui import build

    monkeypatch.setenv("TOKENLOUPE_AUTH", "secret")
    with pytest.raises(UserError, match="must be user:password"):
        build().launch(prevent_thread_lock=True)


@pytest.mark.parametrize("path", ["/team/tokens", "/loupe", "/tools/loupe"], ids=["proxy", "proxy-loupe", "mount"])
def test_under_a_path(visit, app, path):
    page = visit(f"{app.url}{path}/")
    assert_works(page)
    page.get_by_role("tab", name="Vocabulary").click()
    expect(page.get_by_text("128,256").locator("visible=true").first).to_be_visible()
    expect(page).to_have_url(re.compile(f"{path}/\\?tab=vocabulary"))
    assert_api_works(f"{app.url}{path}/")
    assert httpx.get(f"{app.url}{path}/loupe/plotly.js").status_code == 200
    assert httpx.post(f"{app.url}{path}/gradio_api/upload", files={"files": b"a"}).status_code == 404


def test_a_mounted_app_takes_the_hosts_login(app):
    visitor = Visitor(f"{app.url}/members")
    assert visitor.post("list_tokenizers").status_code == 401
    visitor.http.headers["x-member"] = "ann"
    assert "llama-3" in [tokenizer["name"] for tokenizer in visitor.call("list_tokenizers")]


def test_app_kwargs_add_to_the_apps_own(visit, apps):
    greeting = httpx.get(f"{apps['plain']}/greeting")
    assert (greeting.text, greeting.headers["x-stamp"]) == ("hello from the lifespan", "host")
    assert httpx.post(f"{apps['plain']}/gradio_api/upload", files={"files": b"a"}).status_code == 404
    assert_works(visit(apps["plain"], hosts=[apps["plain"]]))


@pytest.mark.parametrize(("which", "site"), [("plain", ""), ("plain", "trusted"), ("share", "any")])
def test_an_embed_on_another_origin(visit, app, apps, which, site):
    url, site = (named(apps[which], "app"), named(app.url, site)) if site else (apps[which], app.url)
    link = embedding(site, url)
    assert_works(visit(link, hosts=[url, link, f"{site}/favicon.ico"]))


def test_an_iframe_on_another_site(visit, app, apps):
    url, site = named(apps["plain"], "app"), named(app.url, "any")
    page = visit(f"{site}/blog/iframe?src={url}", hosts=[url, site])
    assert_works(page.frame_locator("iframe"))


def test_another_sites_page_cannot_call_a_private_app(visit, app, apps):
    url, site = named(apps["plain"], "app"), named(app.url, "any")
    page = visit(f"{site}/apps", hosts=[url, site])
    status = """url => fetch(url, {
        method: "POST", body: "{}", headers: {"X-Visitor": "a".repeat(32), "Content-Type": "application/json"}
    }).then(reply => reply.status)"""
    for route in ("loupe/call/list_tokenizers", "loupe/upload", "gradio_api/call/leaderboard"):
        assert page.evaluate(status, f"{url}/{route}") == 403

    # Over plain HTTP to another machine, a browser sends only these two headers.
    visitor = Visitor(apps["plain"])
    for origin, expected in [("http://lab.test:7860", 200), ("http://other.test", 403), ("null", 403)]:
        visitor.http.headers.update({"Host": "lab.test:7860", "Origin": origin})
        assert visitor.post("list_tokenizers").status_code == expected
    assert_api_works(apps["plain"])


@pytest.mark.parametrize("how", ["share", "GRADIO_SHARE"])
def test_sharing_turns_public_mode_on(visit, apps, how):
    owners = Visitor(apps["plain"]).add("tokenizer", "owners.json", (EXAMPLES / "words.json").read_bytes())["name"]
    assert "uploads are private" in Visitor(apps[how]).call("options_in_use", tokenizer=owners)["error"]
    page = visit(apps[how], hosts=[apps[how]])
    assert_works(page)
    expect(page.get_by_text(owners)).to_have_count(0)
    expect(page.get_by_text("Your work is deleted after 60 minutes idle")).to_be_visible()
    expect(page.get_by_role("link", name="Log out")).to_have_count(0)
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)
