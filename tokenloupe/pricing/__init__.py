"""What requests cost in dollars. The list prices come from the `genai-prices` package: we keep no table of our own."""

from .costs import CURRENT_MODELS, Cost, cheapest_first, dollars
from .prices import Price, own_price, price_of, source_of_prices
from .traffic import Traffic, traffic_of
