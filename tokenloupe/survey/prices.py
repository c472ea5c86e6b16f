"""Price the rows of the Playground's table. Another process does it, so loading the prices never delays typing."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers_registry.system import Worker

from ..pricing import Cost, dollars, own_price, price_of, source_of_prices

_DEADLINE_SECONDS = 60
OwnRates = Mapping[str, Sequence[float]]


class PriceList:
    def __init__(self) -> None:
        self._worker = Worker("The prices could not be read. Try again.")

    def costs(self, counts: Mapping[str, tuple[int, bool]], reply: int, times: int, own: OwnRates) -> dict[str, Any]:
        """Return what `times` requests cost on each model, and a sentence about the source of the prices.

        Args:
            counts: Each model's input tokens, and whether that count is known to be too low.
            reply: The number of tokens in each reply.
            times: The number of requests.
            own: The user's own dollars for a million input and reply tokens, by model.
        """
        return self._worker.call(_costs, counts, reply, times, own, seconds=_DEADLINE_SECONDS)

    def context(self, model: str) -> int | None:
        """Return the size of a model's context, or None if it is not known."""
        return self._worker.call(_context, model, seconds=_DEADLINE_SECONDS)


def _context(model: str) -> int | None:
    price = price_of(model)
    return price.context if price else None


def _costs(counts: Mapping[str, tuple[int, bool]], reply: int, times: int, own: OwnRates) -> dict[str, Any]:
    costs = {}
    for model, (tokens, is_too_low) in counts.items():
        price = own_price(model, own[model]) if model in own else price_of(model)
        cost = Cost(model, None, price, {tokens: 1}, reply, times, {"at_least": is_too_low})
        row = cost.to_dict()
        shown = "" if row["usd"] is None else dollars(row["usd"])
        costs[model] = row | {"shown": shown, "is_peak": bool(price and price.is_peak)}
    return {"costs": costs, "about": source_of_prices()}
