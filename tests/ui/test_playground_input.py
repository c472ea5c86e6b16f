"""The input is never lost, and what leaves the page is what is on it."""

import json
from urllib.parse import quote, unquote

from playwright.sync_api import expect

from tests.registry.publishers import publisher

from .pages import (
    button,
    clipboard,
    downloaded,
    drop,
    expect_count,
    expect_text,
    in_one_process,
    modes,
    pane,
    set_text,
    unfold,
)

pytestmark = in_one_process


def ids_of(text):
    return publisher("llama-3").encode(text, False)


def test_every_replacement_can_be_undone_and_a_reload_keeps_them_all(visit):
    page = visit("?t=llama-3#text=linked")
    box = page.locator("#text textarea")
    expect_text(page, "llama-3", "linked")
    box.fill("my own work")
    button(page, "Strawberry").click()
    expect(page.locator(".caption")).to_contain_text("tokens, not letters")
    example = box.input_value()
    box.press("Control+z")
    expect(box).to_have_value("my own work")
    expect(page.locator(".caption")).to_be_hidden()
    box.press("Control+Shift+z")
    expect(box).to_have_value(example)

    drop(page, "#text textarea", "a.txt", "from\r\na file")
    expect_text(page, "llama-3", "from\r\na file")
    long = "a long paste " * 2000
    page.evaluate("text => navigator.clipboard.writeText(text)", long)
    box.press("Control+a")
    box.press("Control+v")
    expect_text(page, "llama-3", long)
    page.locator("#text .cm-content").press("Control+End")
    page.keyboard.type("end")

    page.reload()
    expect_text(page, "llama-3", long + "end")
    for text in ("from\na file", example, "my own work", "linked"):
        button(page, "Undo").click()
        expect(box).to_have_value(text)
    expect(button(page, "Undo")).to_be_disabled()
    button(page, "Redo").click()
    assert "work" not in page.url + page.evaluate("JSON.stringify([localStorage, history.state, document.cookie])")

    page.evaluate("location.hash = 'text=another%20link'")
    expect(box).to_have_value("another link")
    button(page, "Undo").click()
    expect(box).to_have_value("my own work")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.locator("[data-segment]").first).to_have_text("A")


def test_back_returns_to_the_previous_view(visit):
    page = visit("?t=llama-3#text=mine")
    box = page.locator("#text textarea")
    expect_count(page, "llama-3", 1)
    box.press("End")
    box.press_sequentially(" too")
    page.check("#whitespace input")
    page.get_by_role("tab", name="Vocabulary").click()
    entry = page.locator("#entries td a").nth(20)
    entry.scroll_into_view_if_needed()
    entry.click()
    expect(pane(page, "llama-3").locator("[data-segment]")).to_have_count(1)

    page.go_back()
    expect(entry).to_be_in_viewport()
    page.go_back()
    expect(box).to_be_visible()
    expect(box).to_have_value("mine too")
    expect(page.locator("#whitespace input")).to_be_checked()
    page.go_back()
    expect(page.locator("#whitespace input")).not_to_be_checked()
    expect(box).to_have_value("mine too")
    page.go_forward()
    page.go_forward()
    expect(entry).to_be_visible()


def test_a_link_holds_what_is_on_screen_and_nothing_else(visit):
    page = visit("?t=llama-3&t=mistral-v3#text=secret")
    expect_count(page, "llama-3", 1)
    unfold(page, "Model input")
    page.get_by_label("Sentence pair").check()
    page.get_by_label("Second sequence").fill("secret too")
    page.get_by_label("Maximum length").fill("500")
    unfold(page, "Model input")
    expect(page.locator(".model-input .settings > *")).to_have_text(["Sentence pair", "Maximum length: 500"])
    button(modes(page), "Chat").click()
    expect(page.locator(".model-input .settings > *")).to_have_count(0)
    unfold(page, "Model input")
    page.get_by_label("Maximum length").fill("400")
    expect(pane(page, "mistral-v3").locator(".flow.main")).to_contain_text("[INST]")
    button(pane(page, "mistral-v3"), "Ids").click()
    button(page, "Copy link").click()
    link = clipboard(page)
    assert "secret" not in unquote(link)

    again = visit(link)
    for name, view in [("llama-3", "text"), ("mistral-v3", "ids")]:
        expect(pane(again, name).locator(".flow.main")).to_have_attribute("data-view", view)
        expect(pane(again, name).locator(".figures")).to_have_text(pane(page, name).locator(".figures").text_content())
    expect(again.locator(".model-input .settings")).to_have_text("Maximum length: 400")

    again.evaluate("hash => location.hash = hash", "text=kept&input=" + quote('{"mode": "ids", "text": 7'))
    expect(again.get_by_role("alert")).to_contain_text("model input is damaged")
    expect_text(again, "llama-3", "kept")


def test_ids_and_exports_follow_the_text_though_the_pane_is_behind(visit):
    page = visit("?t=llama-3#text=old")
    expect_count(page, "llama-3", 1)
    held = []
    # Holds back the requests that draw the pane, but not those that a button makes.
    page.route("**/call/pane", lambda it: held.append(it) if "with_pieces" in it.request.post_data else it.continue_())
    text = " ".join(map(str, range(300)))
    set_text(page, text)
    assert json.loads(downloaded(page, button(page, "JSON")))["ids"] == ids_of(text)
    assert len(downloaded(page, button(page, "CSV")).splitlines()) == len(ids_of(text)) + 1
    expect(pane(page, "llama-3")).to_contain_text("added apostrophe")
    button(page, "Copy ids").click()
    expect(button(page, "Copied")).to_be_visible()
    assert json.loads(clipboard(page)) == ids_of(text)
    button(modes(page), "Ids").click()
    ids = page.get_by_label("Token ids to decode", exact=True)
    expect(ids).to_have_value(", ".join(map(str, ids_of(text))))
    expect_count(page, "llama-3", 1)
    held.pop().continue_()
    page.unroute("**/call/pane")

    ids.fill("15339 1917")
    for mode in ("Text", "Ids"):
        button(modes(page), mode).click()
    expect(ids).to_have_value("15339 1917")
    button(modes(page), "Text").click()
    page.fill("#text textarea", "new")
    button(modes(page), "Ids").click()
    expect(ids).to_have_value(str(*ids_of("new")))
    button(page, "Undo").click()
    expect(ids).to_have_value("15339 1917")
