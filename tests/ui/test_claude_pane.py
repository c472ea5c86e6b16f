"""A pane for Claude, which has counts but no ids."""

import pytest
from playwright.sync_api import expect

from .pages import button, expect_count, in_one_process, modes, pane, segments

pytestmark = in_one_process


@pytest.mark.wide
def test_a_pane_shows_the_count_and_its_label_but_no_ids(visit):
    ctok = pytest.importorskip("ctok", reason="ctok needs Python 3.12 or later.")
    page = visit("?tab=playground&t=claude-opus-5&t=llama-3#text=hello, world")
    claude = pane(page, "claude-4.8")
    expect_count(page, "claude-4.8", ctok.token_count("hello, world", "4.8") - 6)
    assert segments(page, "claude-4.8") == ["hello", ", world"]
    expect(claude).to_contain_text("no single tokens or ids")
    expect(claude.locator("[data-id], .verdict")).to_have_count(0)
    expect(button(claude, "Copy ids")).to_be_hidden()
    claude.locator("[data-segment]").first.click()
    expect(page.locator("#inspector")).to_contain_text("not known where they are cut")
    with page.expect_popup() as manual:
        claude.get_by_role("link", name="unofficial").click()
    expect(manual.value.locator("main")).to_contain_text("Sander Land")

    button(modes(page), "Chat").click()
    expect(claude.locator(".main")).to_contain_text("the frame of a message")
    button(modes(page), "Ids").click()
    expect(page.locator("[data-pane^=claude]")).to_contain_text("Its tokens can be counted, but their ids")
