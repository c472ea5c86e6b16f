"""Work out what some requests cost on a model, and whether they fit its context."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.notices import Notice

from .prices import Price

CURRENT_MODELS = (
    *("gpt-6-astra", "gpt-6-sol", "gpt-6-luna", "gpt-5"),
    *("claude-opus-5", "claude-sonnet-5", "claude-haiku-4-5"),
    *("gemini-3.1-pro-preview", "gemini-3.5-flash", "gemini-3.1-flash-lite"),
)
"""The models that are priced when the user names none: a large, a middle and a small one of each of the main makers."""


@dataclass
class Cost:
    """The cost of a number of requests on one model."""

    model: str
    tokenizer: str | None
    price: Price | None
    sizes: Mapping[int, int]
    """How many of the counted requests have each number of input tokens."""
    reply: int = 0
    times: float | None = None
    """How many requests to price, with the same mix of sizes. By default, the counted ones."""
    labels: Mapping[str, bool] = field(default_factory=dict)
    """What limits the count, such as `unofficial` or `at_least`."""
    refusal: UserError | None = None
    """The reason why the model has no count, if it has none."""

    @property
    def requests(self) -> float:
        return sum(self.sizes.values()) if self.times is None else self.times

    @property
    def tokens(self) -> int | float | None:
        """The input tokens of one request. Of several, their mean."""
        if not self.sizes:
            return None
        mean = sum(size * number for size, number in self.sizes.items()) / sum(self.sizes.values())
        return int(mean) if mean.is_integer() else mean

    @property
    def usd(self) -> float | None:
        """The cost of all the requests. Each size is priced on its own, because a long request may cost more."""
        if not (self.price and self.sizes) or self.price.usd(1, self.reply) is None:
            return None
        counted = math.fsum((self.price.usd(size, self.reply) or 0) * number for size, number in self.sizes.items())
        return float(f"{counted * self.requests / sum(self.sizes.values()):.12g}")

    @property
    def context(self) -> int | None:
        return self.price.context if self.price else None

    @property
    def too_long(self) -> int | None:
        """How many of the counted requests leave no room for their reply, or None if the context is not known."""
        if not (self.context and self.sizes):
            return None
        return sum(number for size, number in self.sizes.items() if size + self.reply > self.context)

    @property
    def fits(self) -> bool | None:
        """Whether every request fits with its reply. A count that is known to be too low cannot show that."""
        if self.too_long is None or (self.labels.get("at_least") and not self.too_long):
            return None
        return not self.too_long

    def to_dict(self) -> dict[str, Any]:
        """Return the row that `cost --json` prints."""
        return {
            "model": self.model,
            "tokenizer": self.tokenizer,
            "provider": self.price.provider if self.price else None,
            "tokens": self.tokens,
            "usd": self.usd,
            "context": self.context,
            "fits": self.fits,
            "requests": self.requests,
            "priced_as": self.price.model if self.price else None,
            **self.labels,
            **({"error": Notice(self.refusal)} if self.refusal else {}),
        }


def cheapest_first(costs: Iterable[Cost]) -> list[Cost]:
    """Sort by dollars. Models with no price come after those, by their tokens, and those with no count come last."""

    def place(cost: Cost) -> tuple[float, float]:
        usd, tokens = cost.usd, cost.tokens
        return math.inf if usd is None else usd, math.inf if tokens is None else tokens

    return sorted(costs, key=place)


def dollars(usd: float) -> str:
    """Write an amount with cents, and a small one with three significant digits.

    >>> [dollars(usd) for usd in (1234.5, 0.5, 0.0123456, 0.0000031, 0)]
    ['$1,234.50', '$0.500', '$0.0123', '$0.00000310', '$0.00']
    """
    return f"${usd:,.{2 - math.floor(math.log10(usd)) if 0 < usd < 1 else 2}f}"
