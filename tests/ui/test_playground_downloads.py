"""What the Playground does about tokenizers that it does not have yet."""

import re

from playwright.sync_api import expect

from tests.needs import EXAMPLES
from tokenizers_registry.sources import catalog

from .pages import button, drop, expect_text, in_one_process, pane, pick
from .visitor import Visitor

pytestmark = in_one_process


def test_the_table_says_what_is_missing_and_takes_in_what_a_pane_downloads(visit, app):
    listed = Visitor(app.url).call("list_tokenizers")
    missing = sum(entry.is_tried and not entry.package for entry in catalog.entries().values())
    page = visit("?t=llama-3#text=a")
    # This server cannot download, so the page is told at first that one of its packaged tokenizers is missing.
    before = [row | {"at_hand": False, "is_offered": True} if row["name"] == "mistral-v1" else row for row in listed]
    page.route("**/call/list_tokenizers", lambda route: route.fulfill(json=before), times=1)
    page.reload()
    offer = page.locator("#survey .downloads")
    expect(offer).to_contain_text(f"GPT-5, Gemini 3.5 Flash, DeepSeek-V4 and {missing - 2} more")
    pick(page.get_by_role("combobox", name="Tokenizer"), "mistral-v1")
    expect(offer).to_contain_text(f"and {missing - 3} more")
    expect(offer.get_by_role("button")).to_have_text(re.compile(r"Download them \(\d+ MB\)"))


def test_a_misspelt_name_has_a_button_and_a_dropped_tokenizer_loads(visit, uploads_removed):
    page = visit("?t=lama-3#text=hello")
    button(page, "Use llama-3").click()
    expect_text(page, "llama-3", "hello")
    drop(page, "#text textarea", "tokenizer.json", (EXAMPLES / "tokenizer.json").read_text(encoding="utf-8"))
    expect(pane(page, "upload:tokenizer.json").locator(".flow.main")).to_have_text("hello")
