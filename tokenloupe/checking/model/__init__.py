"""Check a tokenizer alone, with no original to compare it with."""

from .report import KINDS, ModelReport, check_model, find_untrained, in_users_words
from .untrained import Suspect, is_one_byte
from .weights import Embeddings
