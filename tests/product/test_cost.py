"""`cost`. Expected counts come from the publishers' libraries, and expected dollars from genai-prices itself."""

import csv
import json
from datetime import UTC, date, datetime

import pytest
from genai_prices import Usage, calc_price

import tokenloupe
from tests import needs
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenloupe.pricing import Cost, price_of, prices

TICKETS = [
    "注文した商品がまだ届きません。",
    "パスワードを忘れました。再設定の方法を教えてください。",
    "返品は可能ですか。",
]
"""Model-written support tickets."""


@pytest.fixture
def count():
    needs.tokenizer("o200k_base")
    return lambda text: len(publisher("o200k_base").encode(text, True))


def listed(model, tokens, reply=0):
    return float(calc_price(Usage(input_tokens=tokens, output_tokens=reply), model).total_price)


def test_models_of_one_tokenizer_are_ranked_by_their_own_prices(count):
    models = ["-t", "llama-3", "-t", "gpt-5", "-t", "gpt-5-nano"]
    ran = run("cost", *models, "--text", TICKETS[0], "--reply", "1k", "--times", "50k", "--json")
    nano, large, unpriced = ran.json
    assert [row["model"] for row in ran.json] == ["gpt-5-nano", "gpt-5", "llama-3"]
    for row in (nano, large):
        assert (row["tokenizer"], row["provider"], row["tokens"]) == ("o200k_base", "OpenAI", count(TICKETS[0]))
        assert row["usd"] == pytest.approx(50_000 * listed(row["model"], row["tokens"], 1000))
    assert (large["context"], large["fits"]) == (400_000, True)
    assert (unpriced["usd"], unpriced["context"], unpriced["fits"]) == (None, None, None) and unpriced["tokens"]
    assert "No price is known for llama-3" in ran.errors and "list prices for" in ran.errors


def test_a_tier_applies_to_one_request_and_never_to_the_total():
    price = price_of("claude-sonnet-4-5")
    assert Cost("", "", price, {100_000: 1}, times=3).usd == pytest.approx(0.9)
    assert Cost("", "", price, {300_000: 1}).usd == pytest.approx(1.8)
    mixed = Cost("", "", price, {300_000: 1, 1000: 3}, times=8)
    assert (mixed.usd, mixed.tokens, mixed.fits) == (pytest.approx(2 * (1.8 + 0.009)), 75_750, False)


def test_the_reply_must_fit_too_and_a_low_count_proves_nothing():
    price = price_of("gpt-4")
    assert [Cost("", "", price, {8000: 1}, reply).fits for reply in (192, 193)] == [True, False]
    assert [Cost("", "", price, {size: 1}, labels={"at_least": True}).fits for size in (10, 9000)] == [None, False]


def test_a_sample_is_scaled_to_the_number_of_requests(count, tmp_path):
    with (path := tmp_path / "tickets.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "body"], *enumerate(TICKETS)])
    sizes = list(map(count, TICKETS))
    whole = sum(listed("gpt-5", size, 300) for size in sizes)
    (row,) = run("cost", "-t", "gpt-5", "-c", path, "--reply", 300, "--json").json
    assert (row["tokens"], row["usd"]) == (pytest.approx(sum(sizes) / 3), pytest.approx(whole))
    (row,) = tokenloupe.cost(None, "gpt-5", records=TICKETS, reply=300, times=3000)
    assert row["usd"] == pytest.approx(1000 * whole)
    assert "give it with --corpus" in run("cost", "-t", "gpt-5", path).errors


def test_logged_requests_count_as_they_do_alone(tmp_path):
    requests = [{"messages": [{"role": "user", "content": ticket}]} for ticket in TICKETS]
    (path := tmp_path / "log.jsonl").write_text("".join(json.dumps(request) + "\n" for request in requests))
    alone = [tokenloupe.count(request, "llama-3", chat=True)[0]["tokens"] for request in requests]
    for flags in ([], ["--chat"]):
        (row,) = run("cost", "-t", "llama-3", "-c", path, *flags, "--price", "2", "--json").json
        assert (row["requests"], row["usd"]) == (3, pytest.approx(sum(alone) * 2e-6))


def test_a_priced_reply_is_reported_even_if_the_first_model_refuses(tmp_path):
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    (path := tmp_path / "log.jsonl").write_text(json.dumps({"messages": messages}) + "\n")
    ran = run("cost", "-t", needs.EXAMPLES / "tokenizer.json", "-t", "llama-3", "-c", path)
    assert "has no chat template" in ran.errors and ran.errors.count("end with a reply") == 1


def test_an_own_price_applies_to_its_model_alone():
    flags = ["-t", "llama-4", "-t", "llama-3", "--text", "hello world", "--times", "1M", "--reply", 10]
    own, other = run("cost", *flags, "--price", "llama-3=$0.20,0.60", "--json").json
    assert (own["model"], own["provider"], own["usd"], other["usd"]) == ("llama-3", "your price", 6.4, None)
    assert run("cost", *flags, "--price", "llama-3=0.20", "--json").json[0]["usd"] is None


def test_an_unknown_model_hides_no_other():
    ran = run("cost", "-t", "lama-3", "-t", "llama-3", "--text", "hello world", "--json")
    counted, unknown = json.loads(ran.output)
    assert (ran.status, counted["tokens"], unknown["tokens"], unknown["usd"]) == (2, 2, None, None)


@pytest.mark.parametrize(
    ("name", "provider", "model"),
    [
        ("GPT-4o", "OpenAI", "gpt-4o"),
        ("openai/gpt-5", "OpenAI", "gpt-5"),
        ("anthropic/claude-sonnet-4.5", "Anthropic", "claude-sonnet-4-5"),
        ("claude-sonnet-4-5@20250929", "Google", "claude-sonnet-4-5"),
        ("anthropic.claude-sonnet-4-5-20250929-v1:0", "AWS Bedrock", "claude-sonnet-4-5"),
        ("Gemini 3.1 Pro", "Google", "gemini-3.1-pro-preview"),
        ("llama-3.3-70b-versatile", "Groq", "llama-3.3-70b-versatile"),
        ("text-embedding-3-small", "OpenAI", "text-embedding-3-small"),
    ],
)
def test_a_name_tells_its_provider(name, provider, model):
    assert price_of(name).provider == provider and model in price_of(name).model


@pytest.mark.parametrize("name", ["qwen3", "o200k_base", "gemma-3", "Qwen/Qwen3-8B", "claude-opus-5-9", "gpt-5.9"])
def test_no_price_is_borrowed_from_another_model(name):
    assert price_of(name) is None


def test_a_price_follows_the_date_and_ignores_night_rates():
    for day in (date(2026, 12, 31), date(2027, 1, 1)):
        noon = datetime(day.year, day.month, day.day, 12, tzinfo=UTC)
        expected = calc_price(Usage(input_tokens=1000), "gemini-2.5-pro", genai_request_timestamp=noon).total_price
        assert prices._price_on("gemini-2.5-pro", day).usd(1000) == float(expected)
    hours = [datetime(2025, 6, 1, hour, tzinfo=UTC) for hour in range(24)]
    hourly = {
        calc_price(Usage(input_tokens=1000), "deepseek-chat", genai_request_timestamp=at).total_price for at in hours
    }
    price = prices._price_on("deepseek-chat", date(2025, 6, 1))
    assert (len(hourly), price.usd(1000), price.is_peak) == (2, float(max(hourly)), True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--times", "0"], "at least one request"),
        (["--times", "often"], "not a number of requests"),
        (["--price", "free"], "not a price for llama-3"),
        (["--price", "0"], "must be above 0"),
        (["--price", "gpt-5=1"], "not among the models"),
        (["-c", "sample/en"], "Give one input"),
        (["--column", "body"], "only to a corpus"),
    ],
)
def test_bad_input_names_its_cause(flags, cause):
    ran = run("cost", "-t", "llama-3", "--text", "hi", *flags)
    assert (ran.status, ran.output) == (2, "") and cause in ran.errors
