"""The tokenizer in a GGUF file, with the ids that llama.cpp (build 9222) gives.

llama.cpp itself is not used. Its own steps, in which it often differs from the tokenizer that was converted, are
followed here, and `tokenizers` and `sentencepiece` do the merging and scoring.
"""

from .engine import LlamaCppEngine
from .merges import MergeModel, SpacelessModel
from .model import Entries, EntryType, Model
from .pre_tokenizers import PRE_TOKENIZERS
from .scores import ScoreModel
from .unigram import UnigramModel
from .wordpiece import WordPieceModel
