"""The Leaderboard's cost table. Its figures are those of the command `cost`, which has its own tests."""

import json

import pytest
from playwright.sync_api import expect

from tokenloupe import cost, leaderboard
from tokenloupe.pricing import dollars

from .pages import button, downloaded, in_one_process

pytestmark = in_one_process
MODELS = ["gpt-5", "llama-3", "mistral-v3"]
TICKETS = (
    "subject,body\n質問,ログインできません。確認メールが届きません。\n苦情,先週注文した商品がまだ届いていません。\n"
)
"""Model-written support tickets."""


@pytest.mark.wide
def test_a_corpus_and_then_uploaded_requests_are_priced(visit, home, tmp_path):
    page = visit("?tab=leaderboard&c=cc100/ja&" + "&".join(f"t={model}" for model in MODELS))
    fold = page.locator("#cost")
    title = fold.locator('[data-part="costTitle"]')
    button(page, "In dollars ↓").click()
    fold.get_by_label("Unit of the amount").select_option("GB")
    expect(title).to_contain_text("1 GB of text")
    own_price = fold.get_by_label("Your price for llama-3")
    own_price.fill("2, 4")
    own_price.press("Enter")
    millions = 1000 * leaderboard(["cc100/ja"]).set_index("tokenizer").value["llama-3"]
    expect(fold.locator('[data-model="llama-3"] .dollars')).to_have_text(dollars(2 * millions))
    expect(fold.locator("tbody tr").last).to_contain_text("no price")
    figure = downloaded(page, button(fold, "SVG"))
    assert dollars(2 * millions) in figure and "No cost is known for mistral-v3" in figure and "list prices" in figure

    (tickets := tmp_path / "tickets.csv").write_text(TICKETS, encoding="utf-8")
    fold.get_by_label("Unit of the amount").select_option("requests")
    fold.get_by_label("Amount", exact=True).fill("50k")
    fold.get_by_label("Tokens in each reply").fill("300")
    fold.get_by_label("Corpus files").set_input_files(tickets)
    expect(title).to_be_hidden()
    button(fold, "Set Column to “body”").click()
    expect(title).to_contain_text("50,000 requests like those of tickets.csv")
    page.reload()
    expect(title).to_contain_text("50,000 requests like those of tickets.csv")
    exported = json.loads(downloaded(page, button(fold, "JSON")))
    options = {"column": "body", "times": "50k", "reply": 300, "prices": {"llama-3": (2, 4)}, "workers": 1}
    with pytest.warns(UserWarning, match="No price is known for mistral-v3"):
        expected = cost(tokenizers=MODELS, corpora=tickets, **options)
    fields = ["tokenizer", "provider", "tokens", "usd", "fits"]
    assert [[row[name] for name in fields] for row in exported] == [[row[name] for name in fields] for row in expected]
