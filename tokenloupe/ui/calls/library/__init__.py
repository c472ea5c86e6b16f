"""The calls that all tabs share: listing tokenizers and corpora, and managing the visitor's uploads."""

from . import downloads, own_corpora
from .choices import list_tokenizers
from .own_tokenizers import store_tokenizer
