"""One module for each file format. Each has `recognises(file)` and `read(file, options)`."""

from .declarations import CONFIG_SETTINGS, STORED_LIMITS, Declarations, declared
from .in_transformers import ids_in_transformers
from .main_file import identify
from .rank_file import pattern_file_of, rank_files
from .reading import read, read_engine
from .settings import with_options
from .training_files import (
    NEW_TOKENS,
    SENTENCE_PIECE_COPY,
    corpora_file_of,
    corpora_record,
    learnt_from,
    training_files_beside,
)
from .word_dictionary import DEFAULT_SPECIAL_IDS
