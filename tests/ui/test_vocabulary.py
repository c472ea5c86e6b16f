import re
from pathlib import Path

from playwright.sync_api import expect

from tests.needs import EXAMPLES, SAMPLE
from tests.registry.publishers import publisher

from .pages import button, clipboard, file, in_one_process, pane, pick, unfold

pytestmark = in_one_process


def total(page):
    return page.locator('.vocabulary [data-part="total"]')


def ids(page):
    return page.locator("#entries td:first-child")


def upload(page, name, content):
    page.locator("#entries td").first.wait_for()
    unfold(page, "Your own tokenizer")
    page.locator(".vocabulary").get_by_label("Tokenizer files").set_input_files(file(name, content))
    chosen = page.get_by_role("combobox", name="Tokenizer", exact=True)
    expect(chosen).to_have_value(re.compile(f"^upload:{name}"))
    return chosen.input_value()


def test_it_opens_on_words_and_searches_as_people_type(visit):
    page = visit("?tab=vocabulary")
    expect(page.locator("#fact-sheet")).to_contain_text("128,256 ids")
    expect(page.locator("#entries .chip").first).to_have_text(re.compile("[A-Za-z]{20}"))
    expect(page.locator("#entries th")).to_have_text(["Id", "Entry", "Bytes", "Kind", "Script"])
    button(page, "Show all entries").click()
    button(page, "Next page").click()
    expect(ids(page).first).to_have_text("50")
    page.reload()
    expect(ids(page).first).to_have_text("50")

    search = page.get_by_label("Search entries")
    for typed, first in [("Ġworld", "1917"), ("128,000", "128000"), ("▁the", "279")]:
        search.fill(typed)
        expect(ids(page).first).to_have_text(first)
    search.fill("<0xA1>")
    expect(page.get_by_text("it is how a single byte is shown")).to_be_visible()
    search.fill("1917")
    button(page, "Search by id").click()
    expect(ids(page)).to_have_text(["1917"])
    page.locator('.vocabulary [data-part="by"]').select_option("regex")
    search.fill("^ world(")
    expect(page.get_by_role("alert")).to_contain_text("regex is not valid")
    search.fill("^ world$")
    expect(ids(page)).to_have_text(["1917"])
    button(page, "Copy link").click()
    expect(visit(clipboard(page)).locator("#entries td")).to_have_text(
        ["1917", " world", "20 77 6F 72 6C 64", "Text", "Latin"]
    )


def test_a_bars_number_is_the_length_of_its_list_and_the_comparison_clears(visit):
    page = visit("?tab=vocabulary&t=mistral-v3&t=llama-3")
    expect(page.locator(".overlap .bar")).to_have_count(3)
    scripts, lengths = page.locator('[data-part="scripts"] .bar'), page.locator(".vocabulary .histogram button")
    page.get_by_label("Search entries").fill("a filter that a bar must clear")
    bars = [scripts.nth(0), scripts.nth(2), lengths.nth(0), lengths.nth(13), lengths.last, page.get_by_text("List all")]
    for bar in [*bars, *page.locator(".overlap .bar").all()]:
        shown = bar.locator(".shown").inner_text() if bar.locator(".shown").count() else bar.get_attribute("title")
        bar.click()
        expect(total(page)).to_have_text(re.compile(f"^{re.search('[0-9,]+', shown or bar.inner_text())[0]} entr"))

    expect(page.locator(".vocabulary .tag")).to_contain_text("only in llama-3")
    button(page, "Clear the comparison").click()
    expect(total(page)).to_have_text("32,768 entries")
    expect(page.locator(".overlap .bar")).to_have_count(0)
    assert "llama-3" not in page.url
    page.go_back()
    expect(page.locator(".vocabulary .tag")).to_contain_text("only in llama-3")


def test_an_entry_opens_as_that_very_token(visit):
    page = visit("?tab=vocabulary")
    name = upload(page, "vocab.txt", "[UNK]\n#\ning\n##ing\n")
    page.get_by_label("Search entries").fill("##ing")
    expect(ids(page)).to_have_text(["3"])
    page.locator("#entries a").click()
    expect(pane(page, name).locator("[data-count]")).to_have_attribute("data-count", "1")
    expect(page.get_by_role("textbox", name="ids")).to_have_value("3")


def test_a_sentencepiece_normalizer_is_put_in_words(visit):
    page = visit("?tab=vocabulary")
    upload(page, "words.model", (Path(__file__).parents[1] / "registry/misread/spm-custom/words.model").read_bytes())
    expect(page.locator("#fact-sheet")).to_contain_text("NFKC; control characters are dropped")


def test_blocked_and_unreachable_entries_and_a_removed_tokenizer(visit):
    page = visit("?tab=vocabulary")
    upload(page, "blocked.json", (EXAMPLES / "words.json").read_bytes())
    expect(page.locator("#entries th").last).to_have_text("Blocked")
    # "ab" is merged first, so "a" + "bc" never forms.
    page.locator(".vocabulary").get_by_label("Tokenizer files").set_input_files(
        file("never.model", "minbpe v1\n\n0\n97 98\n98 99\n97 257\n")
    )
    expect(page.locator("#fact-sheet")).to_contain_text("259 ids")
    button(page, "List entries that their own text never encodes to").click()
    expect(ids(page)).to_have_text(["258"])

    button(page.locator(".vocabulary"), "Remove upload:never.model").click()
    button(page, "Yes, remove").click()
    expect(page.locator("#fact-sheet")).to_contain_text("128,256 ids")


def test_unused_entries_outlast_a_reload_and_a_failure_has_a_retry(visit):
    page = visit("?tab=vocabulary")
    pick(page.get_by_role("combobox", name="Corpus"), "sample/en")
    expect(page.get_by_role("combobox", name="Corpus")).to_have_attribute("aria-expanded", "false")
    button(page, "Count unused entries").click()
    expect(button(page, "Browse them")).to_be_visible()
    page.route("**/call/vocabulary_facts", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/call/vocabulary_facts")
    button(page, "Retry").click()

    button(page, "Browse them").click()
    lines = (SAMPLE / "en.txt").read_text().splitlines()
    used = {id for line in lines for id in publisher("llama-3").encode(line, True)}
    expect(total(page)).to_have_text(f"{128_000 - len(used):,} entries")
