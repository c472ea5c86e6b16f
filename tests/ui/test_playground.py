import json
import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.needs import EXAMPLES
from tests.registry.publishers import publisher
from tests.registry.texts import HARD
from tests.servers import publish
from tokenizers_registry import load

from .pages import (
    MARKUP,
    button,
    clipboard,
    downloaded,
    drop,
    expect_count,
    expect_text,
    file,
    in_one_process,
    modes,
    pane,
    pick,
    segments,
    set_text,
    unfold,
)

pytestmark = in_one_process


def test_typing_draws_the_inputs_own_text(visit):
    page = visit()
    for name in ("llama-3", "mistral-v3"):
        expect(pane(page, name).locator("[data-segment]").first).to_be_visible()
    page.check("#whitespace input")
    text = MARKUP + "".join(HARD.values()).replace("\r", "")
    set_text(page, text)
    for name in ("llama-3", "mistral-v3"):
        expect_text(page, name, text)
        assert segments(page, name) == [segment.text for segment in load(name).tokenize(text).segments]

    page.fill("#text textarea", "")
    expect_count(page, "llama-3", 0)
    page.locator("#text textarea").press_sequentially("fast typing leaves nothing stale!")
    page.keyboard.press("Backspace")
    page.wait_for_function("() => !document.querySelector('[data-pane][aria-busy=true]')")
    assert "".join(segments(page, "llama-3")) == "fast typing leaves nothing stale"
    button(pane(page, "llama-3"), "Copy ids").click()
    assert json.loads(clipboard(page)) == publisher("llama-3").encode("fast typing leaves nothing stale", False)
    assert "stale" not in page.url + page.evaluate("JSON.stringify([localStorage, history.state])")


def test_a_failing_pane_says_why_and_the_others_go_on(visit, hub):
    publish(hub, "org/toy", {"tokenizer.json": (EXAMPLES / "tokenizer.json").read_bytes()})
    page = visit(f"?t=llama-3&t=org/missing&t={quote(MARKUP)}#text=hello%20world")
    expect(pane(page, "org/missing").get_by_role("alert")).to_contain_text("Check the spelling")
    expect(page.locator("[data-pane]").last.get_by_role("alert")).to_contain_text(MARKUP)
    expect_count(page, "llama-3", 2)
    pick(pane(page, "org/missing").get_by_role("combobox"), "org/toy")
    expect_count(page, "org/toy", load(EXAMPLES / "tokenizer.json").count("hello world"))
    pane(page, "org/toy").get_by_role("combobox").fill("GPT-4o")
    expect(pane(page, "org/toy").get_by_role("option").first).to_contain_text("o200k_base")


def test_comparing_panes(visit):
    page = visit("?t=llama-3&t=mistral-v3#text=the%20year%202026")
    expect_text(page, "mistral-v3", "the year 2026")
    expect_text(page, "llama-3", "the year 2026")
    assert segments(page, "llama-3", "[data-differs]") == ["202"]
    assert segments(page, "mistral-v3", "[data-differs]") == ["2", "0", "2"]
    page.check("#differences input")
    expect(page.get_by_text("66.7% of the boundaries agree (4 of 6)")).to_be_visible()

    pane(page, "llama-3").locator("[data-differs]").hover()
    assert segments(page, "mistral-v3", "[data-segment].lit") == ["2", "0", "2"]
    pane(page, "llama-3").locator("[data-id]").nth(1).hover()
    assert segments(page, "llama-3", "[data-segment].lit") == [" year"]

    page.locator('#survey [data-bar="llama-4"]').click()
    expect_text(page, "llama-4", "the year 2026")
    button(pane(page, "mistral-v3"), "Remove this pane").click()
    button(page, "Copy link").click()
    again = visit(clipboard(page))
    expect_text(again, "llama-4", "the year 2026")
    assert again.locator("[data-pane]").count() == 2
    assert again.is_checked("#differences input")


def test_the_inspector_by_keyboard_and_the_exports(visit):
    page = visit("?t=llama-3#text=so%20Unhappily%20%3D")
    pane(page, "llama-3").locator(".flow.main").press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#inspector")).to_contain_text("LATIN CAPITAL LETTER U")
    steps = load("llama-3").explain(" Unhappily")["words"][0]["steps"]
    assert page.locator("#inspector .steps .hint").all_text_contents() == [step["note"] for step in steps]
    page.keyboard.press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()

    expected = load("llama-3").tokenize("so Unhappily =")
    button(pane(page, "llama-3"), "Tokens").click()
    expect(page.locator(".flow .chip")).to_have_text([token.piece for token in expected.tokens])
    assert json.loads(downloaded(page, button(page, "JSON"))) == expected.to_dict()
    assert downloaded(page, button(page, "CSV")).splitlines()[-1] == "284,' =,text,0,12,14,0"


def test_a_long_replay_leaves_its_token_in_sight(visit):
    page = visit("?t=llama-3#text=antidisestablishmentarianism", viewport={"width": 1200, "height": 700})
    with page.expect_response("**/call/inspect"):
        pane(page, "llama-3").get_by_text("establish").click()
    expect(page.locator("#inspector .steps")).to_be_visible()
    page.wait_for_function("Math.abs(document.querySelector('.inspected').getBoundingClientRect().top - 24) < 2")
    expect(page.locator("#inspector h2")).to_be_in_viewport()


def test_undo_does_not_wait_for_the_count_of_a_long_paste(visit):
    page = visit("?t=llama-3#text=hello%20world")
    expect_count(page, "llama-3", 2)
    page.route("**/call/pane", lambda _: None, times=1)
    with page.expect_request("**/call/pane"):
        drop(page, "#text", "long.txt", "the morning train " * 4000)
    expect(page.get_by_text("Counting the rest")).to_be_visible()
    button(page, "Undo").click()
    expect_count(page, "llama-3", 2)


def test_model_input(visit):
    page = visit("?t=llama-3#text=a%20b%20c%20d")
    expect_count(page, "llama-3", 4)
    unfold(page, "Model input")
    page.get_by_label("Add special tokens").check()
    page.get_by_label("Sentence pair").check()
    page.get_by_label("Second sequence").fill("x y")
    page.get_by_label("Maximum length").fill("6")
    expect(pane(page, "llama-3").locator("[data-segment].cut")).to_have_text(" c d")
    expect(pane(page, "llama-3")).to_contain_text("0 0 0 1 1 1")
    page.get_by_label("Maximum length").fill("1")
    expect(pane(page, "llama-3").get_by_role("alert")).to_contain_text("cannot be met")
    assert not page.locator("[data-count]").count()
    page.get_by_label("Maximum length").fill("")

    button(page, "Chat").click()
    button(page, "Remove message 1").click()
    page.get_by_label("Message 1", exact=True).fill("Hi")
    expect(pane(page, "llama-3").locator("[data-segment]:not(.template)")).to_have_text(["Hi"])
    expect(pane(page, "llama-3")).to_contain_text("template 10")
    button(page, "Copy link").click()
    expect_count(visit(clipboard(page)), "llama-3", 11)

    button(modes(page), "Ids").click()
    page.get_by_label("Token ids to decode").fill("tensor([[15339, 1917]])")
    expect(page.locator("[data-segment]")).to_have_text(["hello", " world"])
    page.get_by_label("Token ids to decode").fill("1 999999")
    expect(pane(page, "llama-3").get_by_role("alert")).to_contain_text("999999 is out of range")


def test_an_upload_opens_in_a_pane_and_shows_its_losses(visit):
    page = visit("?t=llama-3#text=" + quote("The 中 train"))
    unfold(page, "Your own tokenizer")
    files = page.get_by_label("Tokenizer files")
    files.set_input_files(list((EXAMPLES / "gpt2-pair").iterdir()))
    expect(pane(page, "upload:vocab.json").locator("[data-count]")).to_be_visible()

    files.set_input_files(EXAMPLES / "wordpiece" / "vocab.txt")
    lossy = pane(page, "upload:vocab.txt")
    expect(lossy.locator("[data-segment].unknown")).to_have_text("中")
    expect(lossy.locator("[data-segment].dropped")).to_have_count(2)
    expect(lossy.locator(".diff ins")).to_have_text(["t", "[UNK]"])


def test_a_file_keeps_its_line_ends_through_an_edit(visit):
    page = visit("?t=llama-3#text=")
    expect_count(page, "llama-3", 0)
    drop(page, "#text textarea", "a.txt", "\ufeffa\r\nb\r\n")
    expect(page.locator("#text textarea")).to_have_value("a\nb\n")
    page.locator("#text textarea").press("Control+End")
    page.keyboard.type("c")
    expect_text(page, "llama-3", "a\r\nb\r\nc")
    assert "".join(segments(page, "llama-3")) == "a\r\nb\r\nc"
    page.get_by_label("Text file").set_input_files(file("old.txt", b"caf\xe9"))
    expect(page.get_by_role("alert")).to_contain_text("old.txt is not UTF-8")


def test_long_text_is_counted_whole_scrolls_to_its_end_and_stays_editable(visit):
    page = visit("?t=llama-3&t=mistral-v3#text=")
    text = "".join(f"Line {number} of a long text 😀\n" for number in range(12_000)) + "END"
    expect_count(page, "llama-3", 0)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#text textarea").press("Control+v")
    for name in ("llama-3", "mistral-v3"):
        expect_text(page, name, text)
    assert len(segments(page, "llama-3")) < 3000

    def top_line(name):
        script = """flow => { const top = flow.getBoundingClientRect().top
            return [...flow.querySelectorAll('[data-segment]')].filter(it => it.getBoundingClientRect().top >= top)
              .map(it => it.textContent).join('') }"""
        return int(re.search(r"Line (\d+)", pane(page, name).locator(".flow.main").evaluate(script))[1])

    flow = pane(page, "llama-3").locator(".flow.main")
    flow.evaluate("flow => flow.scrollTop = flow.scrollHeight / 2")
    expect(pane(page, "mistral-v3").locator(".flow.main")).to_contain_text(re.compile(r"Line [56]\d\d\d"))
    assert abs(top_line("llama-3") - top_line("mistral-v3")) <= 1
    flow.evaluate("flow => flow.scrollTop = flow.scrollHeight")
    for name in ("llama-3", "mistral-v3"):
        expect(pane(page, name).locator("[data-segment]").last).to_have_text("END")

    page.keyboard.type(" and more")
    expect_text(page, "llama-3", text + " and more")
    page.fill("#text textarea", "short again")
    expect_count(page, "llama-3", 2)
    page.locator("#text textarea").evaluate(
        "box => { box.value = 'a '.repeat(2500001); box.dispatchEvent(new Event('input')) }"
    )
    expect(page.get_by_role("alert")).to_contain_text("the limit is 5,000,000")
    assert not page.locator("[data-count]").count()


def test_long_text_stays_in_the_textarea_if_gradios_editor_does_not_appear(visit):
    page = visit("?t=llama-3#text=")
    page.locator("#long-text").evaluate("lender => lender.remove()")
    text = "a long text\n" * 2000
    set_text(page, text)
    expect(page.locator("#text textarea")).to_have_css("opacity", "1")
    page.locator("#text textarea").press("Control+End")
    page.keyboard.type("typed on")
    expect_text(page, "llama-3", text + "typed on")


def test_arabic_reads_from_the_right_and_every_tab_fits_a_phone(visit):
    page = visit(
        "?t=llama-3#text=" + quote("مرحبا بالعالم"), viewport={"width": 390, "height": 800}, color_scheme="dark"
    )
    expect_text(page, "llama-3", "مرحبا بالعالم")
    lefts = page.locator("[data-segment]").evaluate_all("all => all.map(each => each.getBoundingClientRect().left)")
    assert lefts == sorted(lefts, reverse=True)
    for tab, shown in [("Leaderboard", "#leaderboard td"), ("Vocabulary", "#entries td"), ("Train", ".train .tag")]:
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(shown).first).to_be_visible()
        assert f"tab={tab.lower()}" in page.url
