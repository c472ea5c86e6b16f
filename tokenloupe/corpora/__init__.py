"""Open a corpus by its name or path, and read its documents."""

from .catalog import CorpusEntry, CorpusInfo, corpus_entries, presets
from .copying import check_copyable, copy_name, copy_records, created
from .corpus import Corpus, unchanged
from .description import totals
from .fetching import is_downloaded
from .in_memory import open_records
from .readers import BrokenRecord, Completion, Conversation, CorpusFile, Document
from .size_limit import check_size, open_upload
from .source import CorpusSource, find_corpus, open_corpus
