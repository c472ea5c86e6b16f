"""The released routes, links and selectors, tried on `app.demo` with the home folder that the releases wrote."""

import json
import re
import sys
from urllib.parse import quote

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from devtools.running import ROOT, serving
from tests.released.release import FOLDER, add_second_home, assert_kept, assert_rows_kept, copy_home, recorded

from .pages import button, expect_count, in_one_process, pane, pick, segments, set_text, unfold
from .test_agents import answer, over_mcp

pytestmark = in_one_process
STORED = recorded("home")
IDS = STORED["ids"] | recorded("d9c291f/home")["ids"]
ROUTES = {
    "tokenize": ["text", "tokenizer", "chat", "finished"],
    "decode": ["ids", "tokenizer"],
    "leaderboard": ["corpora", "measure", "search", "baseline", "weights", "kind", "tokenizers"],
    "count": ["text", "tokenizers", "chat", "finished"],
    "cut": ["text", "n", "tokenizer", "chat", "finished", "tail"],
    "prefix": ["first", "second", "tokenizer", "chat", "finished"],
}


@pytest.fixture(scope="module")
def app(tmp_path_factory, hub):
    home = copy_home(tmp_path_factory.mktemp("released"))
    add_second_home(home, results=False)
    environment = {"TOKENLOUPE_HOME": str(home), "TOKENLOUPE_MIRROR": "", "HF_HOME": str(home), "HF_ENDPOINT": hub.url}
    with serving(
        [sys.executable, "-c", "import app; app.demo.launch(mcp_server=True)"], environment, cwd=ROOT
    ) as served:
        yield served


@pytest.fixture(scope="module")
def client(app):
    return Client(app.url, verbose=False, analytics_enabled=False)


@pytest.mark.parametrize(("route", "names"), ROUTES.items())
def test_a_route_keeps_its_arguments_in_order(client, route, names):
    parameters = client.view_api(return_format="dict")["named_endpoints"][f"/{route}"]["parameters"]
    assert [each["parameter_name"] for each in parameters[: len(names)]] == names


def test_tokenize_and_decode(client):
    (released,) = recorded("commands")["encode -t llama-3 'hi 😀'"]
    assert_kept(released, client.predict(text="hi 😀", tokenizer="llama-3", api_name="/tokenize"))
    assert_kept({"text": "hi 😀"}, client.predict(ids=released["ids"], tokenizer="llama-3", api_name="/decode"))
    with pytest.raises(AppError, match="no-such-name"):
        client.predict(text="hi", tokenizer="no-such-name", api_name="/tokenize")


def test_leaderboard(client):
    rows = client.predict(corpora=["cc100/fr"], measure="char/token", search="meta", api_name="/leaderboard")
    assert_rows_kept(recorded("leaderboard"), rows, "tokenizer", "corpus")
    assert {row["measure"] for row in client.predict(api_name="/leaderboard")} == {"b_tokens/g_bytes"}


def test_count_and_a_weighted_leaderboard(client):
    released = recorded("d9c291f/commands")["count -t llama-3 --tokenizer my-pair --text '<|eot_id|> hi'"]
    assert_kept(released, client.predict("<|eot_id|> hi", ["llama-3", "my-pair"], api_name="/count"))
    released = next(rows for line, rows in recorded("d9c291f/rows").items() if "--weights 70,30" in line)
    arguments = [["cc100/th", "cc100/en"], "relative", "llama-4", "gpt-4", [70, 30], "chat"]
    assert_rows_kept(released, client.predict(*arguments, api_name="/leaderboard"), "tokenizer", "corpus")


def test_the_routes_are_mcp_tools(app):
    tools = {tool.name: tool.inputSchema for tool in over_mcp(app, lambda client: client.list_tools()).tools}
    assert [route for route, names in ROUTES.items() if not set(names) <= set(tools[route]["properties"])] == []
    assert_kept([{"tokenizer": "llama-3", "tokens": 2}], answer(app, "count", text="hi 😀", tokenizers=["llama-3"]))
    (released,) = recorded("commands")["encode -t llama-3 'hi 😀'"]
    assert answer(app, "tokenize", text="hi 😀", tokenizer="llama-3")["ids"] == released["ids"]
    assert_kept({"text": "hello world"}, answer(app, "decode", ids=[15339, 1917], tokenizer="llama-3"))


@pytest.mark.parametrize("name", IDS)
def test_a_stored_tokenizer_gives_the_same_ids(client, name):
    assert client.predict(text=STORED["text"], tokenizer=name, api_name="/tokenize")["ids"] == IDS[name]


def test_stored_results_are_ranked(client):
    rows = client.predict(["upload:table.csv", "notes.txt", "table.csv"], "bytes/token", "", api_name="/leaderboard")
    assert_rows_kept(STORED["leaderboard"], rows, "tokenizer", "corpus")


def test_the_playgrounds_link_and_selectors(visit):
    page = visit("?tab=playground&t=llama-3&t=mistral-v3#text=hello%20world")
    expect_count(page, "llama-3", 2)
    expect(page.locator("#text textarea")).to_have_value("hello world")
    expect(page.locator("#whitespace input")).not_to_be_checked()
    assert page.locator("[data-pane]").evaluate_all("panes => panes.map(pane => pane.dataset.pane)") == [
        "llama-3",
        "mistral-v3",
    ]
    assert segments(page, "llama-3") == ["hello", " world"]

    page = visit("?tab=playground&t=llama-3&t=mistral-v3&whitespace=1&differences=1")
    set_text(page, "in 202")
    expect(page.locator("#whitespace input")).to_be_checked()
    expect(page.get_by_role("checkbox", name="differ")).to_be_checked()
    expect(pane(page, "llama-3").locator("[data-differs]")).to_have_text(["202"])
    expect(pane(page, "mistral-v3").locator("[data-differs]")).to_have_text(["2", "0", "2"])


def test_a_link_to_stored_tokenizers(visit):
    page = visit(f"?tab=playground&t=upload:ranks.tiktoken&t=trained:bpe-300&t=My-Pieces#text={quote(STORED['text'])}")
    for name in ("upload:ranks.tiktoken", "trained:bpe-300", "My-Pieces"):
        expect_count(page, name, len(STORED["ids"][name]))


def test_uploads_are_listed_and_the_corpus_is_read_with_its_stored_options(visit, client):
    """Only the page lists and reads uploads. Its labels are no promise, so these steps may follow them."""
    page = visit("?tab=leaderboard&c=upload:table.csv")
    unfold(page, "Measure your own")
    page.get_by_role("combobox", name="Add a tokenizer").click()
    for name in STORED["ids"]:
        expect(page.get_by_role("listbox").get_by_role("option", name=name)).to_be_visible()
    page.keyboard.press("Escape")
    expect(button(page, "Delete upload:table.csv")).to_be_visible()

    pick(page.get_by_role("combobox", name="Add a tokenizer"), "llama-3")
    expect(page.locator('#measuring .tag[title="llama-3"]')).to_be_visible()
    button(page, "The selected corpora").click()
    button(page, "Measure").click()
    expect(page.locator('[data-tokenizer="llama-3"] [data-corpus="upload:table.csv"]')).to_contain_text(".")
    rows = client.predict(["upload:table.csv"], "bytes/token", "llama-3", api_name="/leaderboard")
    # The column that was chosen for the upload holds the lines of notes.txt.
    tokens = next(row["tokens"] for row in STORED["measure"]["notes.txt"] if row["tokenizer"] == "llama-3")
    assert_rows_kept([{"tokenizer": "llama-3", "tokens": tokens}], rows, "tokenizer")


def test_the_leaderboards_link_and_selectors(visit):
    page = visit("?tab=leaderboard&c=cc100/fr&measure=char/token&search=meta")
    table = page.locator("#leaderboard")
    value = next(row["value"] for row in recorded("leaderboard") if row["tokenizer"] == "llama-3")
    expect(table.locator("tr", has_text="llama-3").first).to_contain_text(f"{value:.3f}")
    expect(page.locator("#search-bar input")).to_have_value("meta")
    expect(table).to_contain_text("xlm-roberta")
    expect(table).not_to_contain_text("mistral-v3")
    page.fill("#search-bar input", "mistral")
    expect(table).to_contain_text("mistral-v3")

    table = visit("?tab=leaderboard&preset=Code&lossless=1").locator("#leaderboard")
    expect(table.locator("thead")).to_contain_text("Rust", ignore_case=True)
    expect(table).to_contain_text("llama-3")
    expect(table).not_to_contain_text("bert-base-uncased")


def test_the_vocabularys_link(visit):
    page = visit("?tab=vocabulary&t=llama-3&t=mistral-v3")
    shared = recorded("commands")["overlap -t llama-3 -t mistral-v3"]["shared"]
    for number in (128_256, shared):
        expect(page.get_by_text(f"{number:,}").locator("visible=true").first).to_be_visible()


def test_the_train_tabs_link(visit):
    expect(visit("?tab=train").get_by_role("tab", name="Train")).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize(("name", "entry"), [("trained:bpe-280", "uploads/*/*"), ("my-trained", "registry/*")])
def test_a_stored_training_report_shows(visit, name, entry):
    """Only the page reads a `training.json`. Its labels are no promise, so these steps may follow them."""
    (stored,) = (FOLDER / "d9c291f" / "home").glob(f"{entry}/training.json")
    report = json.loads(stored.read_bytes())["report"]
    page = visit("?tab=train")
    row = page.locator(f'[data-trained="{name}"]')
    expect(row).to_contain_text(report["corpora"][-1])
    button(row, name).click()
    shown = page.locator("#trained")
    expect(shown.locator(".places [aria-current]")).to_contain_text(name)
    for place in report["places"]:
        line = shown.locator(".places tr", has_text=name if place["is_trained"] else place["name"])
        expect(line).to_contain_text(place["reason"] or f"{place['bytes_per_token']:.2f}")
    expect(shown.locator(".js-plotly-plot:visible")).to_have_count(1 if report["curve"] else 0)


def test_the_second_releases_links(visit):
    page = visit("?tab=playground&t=llama-3&t=mistral-v3&views=text,ids#text=hello%20world")
    expect(pane(page, "mistral-v3")).to_contain_text("2294")

    page = visit("?tab=leaderboard&c=cc100/th&c=cc100/en&measure=relative&baseline=gpt-4&weights=70,30&kind=chat")
    row = page.locator("#leaderboard tr", has_text="llama-4").first
    expect(row).to_contain_text("0.41")
    expect(page.locator("#leaderboard")).not_to_contain_text("bert-base-uncased")

    page = visit("?tab=vocabulary&t=llama-3&by=regex&search=^.tokeniz")
    expect(page.get_by_text(re.compile("47,?058")).first).to_be_visible()
