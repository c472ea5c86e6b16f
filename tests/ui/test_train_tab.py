import json
import re

import psutil
import pytest
import tokenizers
from playwright.sync_api import expect

from tests.needs import SAMPLE
from tests.registry.publishers import publisher
from tokenloupe.corpora import open_corpus
from tokenloupe.training.holdout import split_held_out
from tokenloupe.ui.calls.train.listing import list_trained
from tokenloupe.ui.server import limits
from tokenloupe.ui.server.gateway import Gateway

from .pages import button, downloaded, expect_count, file, in_one_process, unfold

pytestmark = [in_one_process, pytest.mark.usefixtures("uploads_removed")]
ENGLISH = (SAMPLE / "en.txt").read_text(encoding="utf-8")


def train(page, size, algorithm="bpe"):
    button(page, "From scratch").click()
    page.get_by_label("Algorithm").select_option(algorithm)
    page.get_by_label("Vocabulary size").fill(str(size))
    button(page, "Train").click()


def row(page, name):
    return page.locator(f'[data-trained="{name}"]')


def paste(page, text):
    button(page, "Paste text").click()
    page.locator(".train").get_by_label("Corpus text").fill(text)


def test_a_run_outlasts_a_reload_and_its_tokenizer_a_restart(visit, app, monkeypatch):
    page = visit("?tab=train")
    train(page, 100)
    expect(page.get_by_role("alert")).to_contain_text("from 256 to 500,000")
    paste(page, ENGLISH)
    with page.expect_response("**/job_state"):
        train(page, 400)
    page.reload()
    expect(row(page, "trained:bpe-400")).to_contain_text(re.compile(r"Rank (\d+) of \1"))
    expect(page.locator("#trained .js-plotly-plot")).to_be_visible()
    held_out = [text for text, is_held_out in split_held_out([open_corpus("sample/en")]) if is_held_out]
    tokens = sum(len(publisher("llama-3").encode(text, True)) for text in held_out)
    expect(page.locator(".places tr", has_text="llama-3")).to_contain_text(
        f"{len(''.join(held_out).encode()) / tokens:.2f}"
    )

    trained = tokenizers.Tokenizer.from_str(downloaded(page, button(row(page, "trained:bpe-400"), "Download")))
    page.get_by_role("link", name="Open in the Playground").click()
    page.fill("#text textarea", "the morning train")
    expect_count(page, "trained:bpe-400", len(trained.encode("the morning train").ids))

    unfold(page, "Your own tokenizer")
    button(page.locator('[data-own="trained:bpe-400"]'), "Keep").click()
    page.keyboard.press("Enter")
    expect_count(page, "my-bpe-400", len(trained.encode("the morning train").ids))
    page.get_by_role("tab", name="Train").click()
    expect(row(page, "my-bpe-400")).to_contain_text("Rank")

    monkeypatch.setenv("TOKENLOUPE_HOME", psutil.Process(app.pid).environ()["TOKENLOUPE_HOME"])
    after_restart = {each["name"]: each for each in list_trained(Gateway(limits.LOCAL).context(""))}
    assert after_restart["my-bpe-400"]["places"][-1]["is_trained"]

    button(page, "Remove my-bpe-400").click()
    button(page, "Yes, remove").click()
    expect(row(page, "my-bpe-400")).to_have_count(0)


def test_each_algorithm_trains_on_an_upload(visit):
    page = visit("?tab=train")
    button(page, "Upload files").click()
    table = "".join(f"{number}|{line}\n" for number, line in enumerate(ENGLISH.splitlines()))
    page.locator(".train").get_by_label("Corpus files").set_input_files(file("train.csv", table))
    page.locator(".train").get_by_label("Delimiter").fill("|")
    page.locator(".train").get_by_label("Header").select_option("No header")
    page.locator(".train").get_by_label("Column").fill("2")
    for algorithm, size, verdict in [
        ("wordpiece", 200, ""),
        ("unigram", 120, ""),
        ("words", 100, "unranked: it loses"),
    ]:
        train(page, size, algorithm)
        expect(page.locator("#trained .places [aria-current]")).to_contain_text(f"trained:{algorithm}-{size}")
        expect(page.locator("#trained")).to_contain_text(verdict)
    expect(page.locator("#trained")).to_contain_text("no header")

    words = row(page, "trained:words-100")
    dictionary = json.loads(downloaded(page, button(words, "Download")))
    word_level = tokenizers.Tokenizer.from_str(downloaded(page, button(words, "Download as WordLevel")))
    assert word_level.encode("the qqq").ids == [0, 3 + dictionary["tokens"].index("the"), 2, 1]
    button(page, "trained:unigram-120").click()
    expect(page.locator("#trained .headline")).to_contain_text("trained:unigram-120 has 120 ids")


def test_a_ranked_tokenizer_that_changes_text_is_marked(visit):
    page = visit("?tab=train")
    paste(page, "".join(f"two  spaces {number:b}\n" for number in range(100)))
    train(page, 60, "wordpiece")
    expect(page.locator("#trained .headline")).to_contain_text("but it changes 100.0% of them. It ranks")
    expect(page.locator(".places [aria-current] .badge")).to_have_text("lossy")
    page.reload()
    expect(page.locator(".sentence")).to_contain_text("spaces 1001")
    expect(page.locator(".places tr", has_text="llama-3")).not_to_contain_text("lossy")


def test_a_public_run_waits_out_being_offline_and_is_cancelled_after_a_reload(visit, public_app):
    page = visit(f"{public_app.url}/?tab=train", hosts=[public_app.url])
    # The run ends when it will, so the page is kept from hearing of that until it has asked to cancel.
    waiting = {"done": False, "share": 0.5, "label": "training", "elapsed": 1}
    page.route(
        "**/job_state",
        lambda route: route.fallback() if route.request.post_data_json.get("cancel") else route.fulfill(json=waiting),
    )
    train(page, 300)
    expect(page.get_by_text("50% · training")).to_be_visible()
    page.route("**/job_state", offline := lambda route: route.abort())
    expect(page.get_by_text("Trying again")).to_be_visible()
    page.unroute("**/job_state", offline)
    page.reload()
    expect(page.get_by_text("50% · training")).to_be_visible()
    expect(button(page, "Train")).to_be_disabled()
    button(page, "Cancel").click()
    expect(button(page, "Train")).to_be_enabled()
    expect(page.get_by_text(re.compile("Cancelled.|it was not ranked|It ranks"))).to_be_visible()


@pytest.mark.parametrize("failing", ["list_trained", "list_corpora"])
def test_what_fails_to_load_has_a_retry(visit, failing):
    page = visit("?tab=train")
    page.route(f"**/{failing}", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute(f"**/{failing}")
    button(page, "Retry").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(button(page, "Extend")).to_be_enabled()
