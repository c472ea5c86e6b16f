"""The Playground's table of models, and the models that the page opens on."""

import pytest
from genai_prices import Usage, calc_price
from playwright.sync_api import expect

from tests.registry.publishers import publisher

from .pages import button, expect_text, in_one_process, set_text

pytestmark = in_one_process
TEXT = "Where is my order? It was due on 12 March."


def test_the_table_prices_a_text_and_keeps_a_users_price_for_its_model(visit):
    page = visit(f"?t=Mistral Large 2411#text={TEXT}")
    table = page.locator("[data-chart]")

    def line(model):
        return table.locator(f'[data-model="{model}"]')

    def dollars(within):
        expect(table).to_have_attribute("aria-busy", "false")
        return [float(cell.get_attribute("data-usd")) for cell in within.locator("[data-usd]").all()]

    page.locator("[data-count]").wait_for()
    page.get_by_label("Requests", exact=True).fill("lots")
    expect(page.locator("#survey").get_by_role("alert")).to_contain_text("'lots' is not a number of requests")
    assert dollars(table) == []
    page.get_by_label("Requests", exact=True).fill("100k")
    page.get_by_label("Tokens in each reply").fill("300")
    usage = Usage(input_tokens=len(publisher("mistral-v7").encode(TEXT, False)), output_tokens=300)
    listed = float(calc_price(usage, "mistral-large-2411").total_price)
    assert dollars(line("Mistral Large 2411")) == pytest.approx([100_000 * listed])
    expect(page.locator("#survey")).to_contain_text("These are list prices for")

    button(table, "Your price for Llama 4 Scout").click()
    page.get_by_label("Input", exact=True).fill("2")
    page.get_by_label("Reply", exact=True).fill("5")
    button(table, "Save").click()
    button(table, "Cost of 100,000 requests").click()
    page.reload()
    own = (2 * len(publisher("llama-4").encode(TEXT, False)) + 5 * 300) / 10
    assert dollars(line("Llama 4 Scout")) == pytest.approx([own])
    assert dollars(table) == sorted(dollars(table))

    page.get_by_role("button", name="Show all").click()
    assert dollars(line("Llama 3")) == []
    button(table, "Llama 3").click()
    expect_text(page, "llama-3", TEXT)
    button(table, "Your price for Llama 4 Scout").click()
    button(table, "Remove").click()
    assert dollars(line("Llama 4 Scout")) == []

    set_text(page, "a")
    expect(line("Llama 3").locator(".shown")).to_have_text("1")
