"""The Playground's table of models: its rows, one input's count under each of them, and what that costs."""

from .counts import Survey
from .prices import PriceList
from .rows import Row, counted_as, first_models, known_models, table_rows
