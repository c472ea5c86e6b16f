"""The engines: one module for each library that encodes. No code outside this package asks which one is in use."""

from .base import Batch, Engine, EngineError, Facts, NoIdsError, Slot
from .counting import TokenCount, count_tokens, fast_counts
from .fast_counter import DisagreementError, FastCounter, FastWords
