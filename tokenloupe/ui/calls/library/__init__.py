"""The calls that all tabs share: listing tokenizers and corpora, and managing the visitor's uploads."""

from .choices import fetch_catalog, list_tokenizers
from .own_files import store_tokenizer
