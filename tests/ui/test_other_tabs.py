import csv
import json

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.needs import EXAMPLES, SAMPLE
from tests.registry.publishers import publisher
from tokenloupe import leaderboard

from .pages import MARKUP, button, clipboard, downloaded, expect_count, file, in_one_process, pane, pick, unfold

pytestmark = in_one_process


def names(page):
    return page.locator("#leaderboard tbody tr").evaluate_all("rows => rows.map(row => row.dataset.tokenizer)")


def test_the_table_searches_sorts_exports_and_has_a_link(visit, home):
    page = visit("?tab=leaderboard")
    expect(page.locator("#leaderboard")).to_contain_text("Unranked: loses 88.0% of the characters of cc100/zh-Hans")
    assert names(page) == list(leaderboard().tokenizer.unique())
    for search in "(*\\":
        page.fill("#search-bar input", search)
        expect(page.locator("#leaderboard")).to_contain_text("No tokenizer matches")
    page.fill("#search-bar input", "META")
    button(page.locator("#leaderboard"), "Vocabulary").click()
    assert names(page) == ["roberta", "llama-3", "llama-4", "xlm-roberta"]
    page.check("#lossless-only input")
    rows = list(csv.DictReader(downloaded(page, button(page, "CSV")).splitlines()))
    assert [row["tokenizer"] for row in rows[::4]] == names(page) == ["roberta", "llama-3", "llama-4"]

    button(page, "All FLORES").click()
    page.select_option("#measure select", "premium")
    expect(page.locator("#leaderboard tbody tr").first.locator("[data-corpus]")).to_have_count(204)
    expect(page.locator("#leaderboard")).to_contain_text("Gini")
    button(page.locator("#corpora"), "Clear").click()
    pick(page.get_by_role("combobox", name="Add a corpus"), "Thai flores")
    button(page, "Copy link").click()
    again = visit(clipboard(page))
    value = leaderboard(["flores/tha_Thai"], "premium").set_index("tokenizer").value["llama-4"]
    expect(again.locator("#leaderboard [data-corpus]").first).to_have_text(f"{value:.3f}")
    expect(again.locator(".js-plotly-plot")).to_have_count(3)


def test_evidence_and_the_converter(visit):
    page = visit("?tab=leaderboard&c=cc100/zh-Hans")
    page.click('[data-tokenizer="xlm-roberta"] [data-corpus]')
    expect(page.locator("#evidence")).to_contain_text("， became ,")
    expect(page.locator("#evidence")).to_contain_text("ZERO WIDTH SPACE")

    unfold(page, "Converter")
    page.locator("#converter").get_by_label("Tokenizer").select_option("gpt2")
    page.get_by_label("Price per million tokens").fill("2")
    millions = 1000 * leaderboard(["cc100/zh-Hans"]).set_index("tokenizer").value["gpt2"]
    assert float(page.get_by_label("Tokens", exact=True).input_value()) == pytest.approx(millions, rel=1e-4)
    expect(page.locator("#converter output")).to_contain_text(f"{2 * millions:,.2f}")
    page.get_by_label("Tokens", exact=True).fill(str(3 * millions))
    assert float(page.get_by_label("Size", exact=True).input_value()) == 3


def test_an_own_corpus_becomes_a_column_and_an_own_tokenizer_a_row(visit):
    page = visit("?tab=leaderboard&c=sample/en")
    unfold(page, "Measure your own")
    unfold(page, "Upload a tokenizer")
    page.get_by_label("Tokenizer files").set_input_files(file("=words.json", (EXAMPLES / "words.json").read_bytes()))
    expect(page.locator("#measuring .tag", has_text="upload:=words.json")).to_be_visible()
    page.get_by_label("Corpus files").set_input_files(file("${7}{{7}}.csv", f"title;body\na;the cat\nb;{MARKUP}\n"))
    button(page, "Measure").click()
    expect(page.get_by_role("alert")).to_contain_text("'title', 'body'. Choose one with the Column option")
    page.get_by_label("Column").fill("body")
    button(page, "Measure").click()

    cell = '[data-corpus="upload:${7}{{7}}.csv"]'
    page.click(f'[data-tokenizer="llama-3"] {cell}')
    tokens = sum(len(publisher("llama-3").encode(text, True)) for text in ("the cat", MARKUP))
    expect(page.locator("#evidence dt:text-is('Tokens') + dd")).to_have_text(str(tokens))
    page.click(f'[data-tokenizer="upload:=words.json"] {cell}')
    page.get_by_role("link", name="Open in the Playground").last.click()
    expect_count(page, "upload:=words.json", 3)
    assert page.input_value("#text textarea") == MARKUP


def test_the_vocabulary_tab(visit):
    page = visit("?tab=vocabulary")
    expect(page.locator("#fact-sheet")).to_contain_text("128,256 ids")
    button(page, "Next page").click()
    expect(page.locator("#entries td").first).to_have_text("50")
    page.get_by_label("by", exact=False).last.select_option("regex")
    page.get_by_label("Search entries").fill("^ world(")
    expect(page.get_by_role("alert")).to_contain_text("not a regex")
    page.get_by_label("Search entries").fill("^ world$")
    expect(page.locator("#entries td")).to_have_text(["1917", " world", "20 77 6F 72 6C 64", "text", "Latin", "no"])

    pick(page.get_by_role("combobox", name="Tokenizer to compare with"), "mistral-v3")
    page.click('[data-bar="only in mistral-v3"]')
    expect(page.locator(".tag", has_text="only in mistral-v3")).to_be_visible()
    pick(page.get_by_role("combobox", name="Corpus"), "sample/en")
    button(page, "Count unused entries").click()
    used = {
        id for line in (SAMPLE / "en.txt").read_text().splitlines() for id in publisher("llama-3").encode(line, True)
    }
    button(page, "Browse them").click()
    expect(page.get_by_text(f"{128_000 - len(used):,} entries")).to_be_visible()
    page.locator("#entries a").first.click()
    expect(pane(page, "llama-3").locator("[data-segment]")).to_have_text(
        [publisher("llama-3").decode([min(set(range(99)) - used)])]
    )


def test_the_train_tab(visit):
    page = visit("?tab=train")
    expect(page.locator(".train .tag").first).to_be_visible()
    page.get_by_label("Vocabulary size").fill("100")
    button(page, "Train").click()
    expect(page.get_by_role("alert")).to_contain_text("from 256 to 500,000")
    page.get_by_label("Vocabulary size").fill("500")
    button(page, "Train").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    expect(page.locator("#trained")).to_be_hidden()

    button(page, "Train").click()
    expect(page.locator("#trained")).to_contain_text("It ranks 7 of 7")
    expect(page.locator("#trained .js-plotly-plot")).to_be_visible()
    trained = tokenizers.Tokenizer.from_str(json.dumps(json.loads(downloaded(page, button(page, "Download")))))
    page.get_by_role("link", name="Open in the Playground").click()
    page.fill("#text textarea", "the morning train")
    expect_count(page, "trained:bpe-500", len(trained.encode("the morning train").ids))
    expect_count(page, "llama-3", 3)
