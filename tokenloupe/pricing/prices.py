"""Find a model's list price and context window. Importing the price data takes most of a second, so that waits."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, Provider

_BEDROCK = re.compile(r"(\w+(-gov)?\.)?(anthropic|amazon|meta|mistral|cohere|deepseek|openai|qwen|google)\.[a-z].*")
_LATER_VERSION = re.compile(r"[-.]\d{1,2}(?![\da-z])")


@dataclass(frozen=True)
class Price:
    """What one provider charges for a model, and how many tokens the model takes."""

    provider: str
    model: str
    """The provider's own name for the model."""
    rates: "ModelPrice"
    context: int | None = None
    is_peak: bool = False
    """Whether the provider charges less at some hours of the day than these rates."""
    is_own: bool = False
    """Whether the user gave these rates."""

    def usd(self, tokens: int, reply: int = 0) -> float | None:
        """Return the cost of one request, or None if a rate that it needs is not known.

        A long request may have a higher rate, so never pass the sum of several requests.
        """
        from genai_prices import Usage

        if reply and self.rates.output_mtok is None:
            return None
        return float(self.rates.calc_price(Usage(input_tokens=tokens, output_tokens=reply))["total_price"])


def price_of(name: str) -> Price | None:
    """Return today's list price for a model's name, or None if no one provider can be told from the name.

    >>> price = price_of("Claude Sonnet 4.5")
    >>> price.provider, price.model, price.context
    ('Anthropic', 'claude-sonnet-4-5', 200000)
    >>> price_of("qwen3") is None
    True
    """
    return _price_on(name.strip(), datetime.now(UTC).date())


@lru_cache(1024)
def _price_on(name: str, day: date) -> Price | None:
    if not (listed := _listing(name)):
        return None
    provider, model = listed
    # Some providers have night rates. Traffic does not wait for the night, so the dearest hour is the honest one.
    hourly = [model.get_prices(datetime.combine(day, time(hour), UTC)) for hour in range(24)]
    rates = max(hourly, key=lambda rates: Price("", "", rates).usd(1) or 0)
    return Price(provider.name, model.id, rates, model.context_window, any(other != rates for other in hourly))


def _listing(name: str) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot

    providers = get_snapshot().providers
    for provider, model_name in _offers(name, providers):
        dashed = re.sub(r"\s+", "-", model_name.lower())
        # People write Claude Sonnet 4.5, and Anthropic writes claude-sonnet-4-5. Google often adds -preview.
        for spelling in (dashed, re.sub(r"(?<=\d)\.(?=\d)", "-", dashed), f"{dashed}-preview"):
            model = provider.find_model(spelling, all_providers=providers)
            if model and model.get_prices(datetime.now(UTC)).input_mtok and not _is_later_model(spelling, model):
                return provider, model
    return None


def _offers(name: str, providers: "Sequence[Provider]") -> "Iterator[tuple[Provider, str]]":
    """Yield each provider that the name may point to, the likeliest first, with the name to look up there."""
    from genai_prices.data_snapshot import find_provider_by_id

    by_id = {provider.id: provider for provider in providers}
    prefix, slash, rest = name.partition("/")
    if slash and name == name.lower():  # With capitals it is a Hub id, and a repository has no price.
        prefix = {"bedrock": "aws", "models": "google"}.get(prefix, prefix)
        if provider := find_provider_by_id(list(providers), prefix):
            yield provider, rest
        yield by_id["openrouter"], name
    if _BEDROCK.fullmatch(name):
        yield by_id["aws"], name
    elif re.search(r"@\d{8}$", name):
        yield by_id["google"], name
    elif makers := [provider for provider in providers if _makes(provider, name)]:
        yield makers[0], name
    elif not slash:
        # Only Groq spells a model llama-3.3-70b-versatile. A name that several hosts list has no single price.
        hosts = [provider for provider in providers if any(model.id == name for model in provider.models)]
        yield from ((host, name) for host in hosts if len(hosts) == 1 or host.id == "openai")


def _makes(provider: "Provider", name: str) -> bool:
    return bool(provider.model_match and provider.model_match.is_match(re.sub(r"\s+", "-", name.lower())))


def _is_later_model(name: str, model: "ModelInfo") -> bool:
    """Tell whether a name matches only because it starts like an earlier model's, as `x-5-9` starts like `x-5`."""
    stem = re.sub(r"\.", "-", model.id)
    rest = re.sub(r"\.", "-", name).partition(stem)[2]
    return bool(_LATER_VERSION.match(rest)) and model.is_match(f"{name}9")


def own_price(model: str, rates: str | float | Sequence[float]) -> Price:
    """Make a price from the user's dollars per million input tokens and, optionally, per million reply tokens.

    >>> own_price("qwen3", "0.20,0.60").usd(1_000_000, reply=500_000)
    0.5
    """
    from genai_prices.types import ModelPrice

    given = rates.replace("$", "").split(",") if isinstance(rates, str) else rates
    try:
        numbers = [float(number) for number in (given if isinstance(given, Sequence) else [given])]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) not in {1, 2} or not numbers[0] or not all(math.isfinite(n) and 0 <= n < 1e6 for n in numbers):
        raise UserError(
            f"{quoted(rates)} is not a price for {model}. Give the dollars for a million input tokens, which must be "
            "above 0, and optionally for a million reply tokens. For example: 0.20,0.60"
        )
    listed = price_of(model)
    named = zip(("input_mtok", "output_mtok"), numbers, strict=False)
    own = ModelPrice(**{key: Decimal(str(number)) for key, number in named})
    return Price("your price", model, own, listed.context if listed else None, is_own=True)


def source_of_prices() -> str:
    """Say which prices these are, and of which date."""
    today = datetime.now(UTC).date()
    return (
        f"These are list prices for {today.day} {today:%B %Y}, as genai-prices {version('genai-prices')} records them. "
        "They include no discount for caching or batches."
    )
