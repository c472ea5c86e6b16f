"""The tokens' boxes in different scripts, and "Save as a picture", in Chromium."""

from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from .boxes import ARABIC_WORD, MIXED_TEXT, TORN_BOXES, check_picture
from .pages import button, expect_text, in_one_process, pane, set_text

pytestmark = in_one_process
KEEP_THE_SHEET = """() => {
    const serialize = XMLSerializer.prototype.serializeToString;
    XMLSerializer.prototype.serializeToString = function (sheet) {
        window.words = sheet.querySelector(".picture").textContent;
        return serialize.call(this, sheet);
    };
}"""


def saved_words(page):
    """Save a picture, check it, and return the words that were drawn in it."""
    page.evaluate(KEEP_THE_SHEET)
    with page.expect_download() as download:
        button(page, "Save as a picture").click()
    check_picture(Path(download.value.path()).read_bytes())
    return page.evaluate("words")


def test_boxes_stay_whole_and_readable_and_are_saved_as_a_picture(visit):
    text = MIXED_TEXT + " <b>\0"
    page = visit("?t=llama-3&t=mistral-v3&t=mistral-v7&t=llama-4#text=" + quote(text))
    expect_text(page, "llama-3", text)
    expect(page.locator(".pane [data-count]")).to_have_count(4)
    assert page.evaluate(TORN_BOXES) == []
    expect(pane(page, "llama-3").locator(".tall")).to_have_text(["လေ", "ယာ", "ဉ်", "မှူး"])
    links = [button(pane(page, "llama-3"), name).bounding_box() for name in ("Copy ids", "JSON", "CSV")]
    assert len({link["y"] for link in links}) == 1

    words = saved_words(page)
    count = pane(page, "llama-3").locator("[data-count]").text_content()
    assert f"{count} tokens" in words
    assert "mistral-v3" in words
    assert text in words
    assert "Copy ids" not in words
    assert "only part" not in words


@pytest.mark.wide
def test_a_long_arabic_text_is_edited_from_the_right_and_saved_in_part(visit):
    page = visit("?t=llama-3")
    text = f"{ARABIC_WORD} إلى رموز.\nA line in English.\n" * 1000
    set_text(page, text)
    expect_text(page, "llama-3", text)
    gaps = """line => {
        const letters = new Range();
        letters.selectNodeContents(line);
        const [inner, outer] = [letters.getBoundingClientRect(), line.getBoundingClientRect()];
        return inner.left - outer.left > outer.right - inner.right ? "right" : "left" }"""
    assert [page.locator("#text .cm-line").nth(line).evaluate(gaps) for line in (0, 1)] == ["right", "left"]

    words = saved_words(page)
    assert "only part of the text" in words
    assert len(words) < 2000
